"""The paragraphs of one shape or table cell, with the bullets, sizes and colours that they inherit."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from xml.etree.ElementTree import Element

from connectors.reading.blocks import Block, ListItem, Paragraph
from connectors.reading.notices import Notices
from connectors.reading.numerals import numeral
from connectors.reading.pptx.deck import Slide, placeholder_type
from connectors.reading.pptx.scene import FILLS, SlideScene
from connectors.reading.runs import RunRole
from connectors.reading.styled import Look, StyledText
from connectors.reading.symbol_fonts import as_shown
from connectors.reading.visibility import Colour
from connectors.reading.wrapping import BULLET

_MASTER_STYLES = {"title": "titleStyle", "ctrTitle": "titleStyle", "": "otherStyle"}
_BULLETS = frozenset({"buNone", "buChar", "buBlip", "buAutoNum"})
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_BRACKETS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_DEEPEST = 8


class PptxTextReader:
    def __init__(self, slide: Slide, scene: SlideScene, notices: Notices, page: int) -> None:
        self._slide = slide
        self._scene = scene
        self._notices = notices
        self._page = page

    def blocks(self, shape: Element, ground: Colour | None) -> Iterator[Block]:
        counts: dict[int, tuple[object, int]] = {}
        inherited = cache(partial(self._inherited, shape))
        # The style of a shape or of a table colours the text that sets no colour of its own.
        is_styled = shape.tag == "tc" or shape.find("style/fontRef/*") is not None
        for paragraph in shape.iterfind("txBody/p"):
            own = paragraph.findall("pPr")
            depth = min(max(int(own[0].get("lvl", "0")), 0), _DEEPEST) if own else 0
            settings = [*own, *inherited(depth)]
            if not (text := self._text(paragraph, settings, ground, is_styled=is_styled)):
                continue
            bullet = _first(settings, _BULLETS)
            label = _advance(counts, depth, bullet)
            if depth or (bullet is not None and bullet.tag != "buNone"):
                yield ListItem(f"{label} {text}".strip(), depth, self._page)
            elif typed := BULLET.match(text):
                yield ListItem(text[typed.end() :], page=self._page)
            else:
                yield Paragraph(text, self._page)

    def _inherited(self, shape: Element, depth: int) -> list[Element]:
        level = f"lvl{depth + 1}pPr"
        found = []
        for holder in self._slide.lineage(shape):
            found += holder.findall(f"txBody/lstStyle/{level}")
        style = _MASTER_STYLES.get(placeholder_type(shape), "bodyStyle")
        return found + self._slide.master.root.findall(f"txStyles/{style}/{level}")

    def _text(self, paragraph: Element, settings: list[Element], ground: Colour | None, *, is_styled: bool) -> str:
        line = StyledText(self._notices, self._page)
        defaults = [default for holder in settings for default in holder.findall("defRPr")]
        for run in paragraph:
            if run.tag == "br":
                line.add_mark("\n")
            elif run.tag in {"r", "fld"}:
                own = run.findall("rPr")
                look = self._look([*own, *defaults], ground)
                if is_styled and _first(own, FILLS) is None:
                    look = replace(look, ink=None)
                line.add(_with_symbols(run.findtext("t", ""), own), look)
            elif run.tag in {"m", "AlternateContent"}:
                line.add_unread("an equation")
        return line.text

    def _look(self, settings: list[Element], ground: Colour | None) -> Look:
        def setting(name: str, default: str) -> str:
            return next((holder.attrib[name] for holder in settings if name in holder.attrib), default)

        fill = _first(settings, FILLS)
        font = _first(settings, {"latin"})
        highlight = _first(settings, {"highlight"})
        is_outlined = any(holder.find("ln/solidFill") is not None for holder in settings)
        height = float(setting("baseline", "0").removesuffix("%"))
        return Look(
            is_removed=setting("strike", "noStrike") != "noStrike",
            role=RunRole.at_height(height),
            font="" if font is None else font.get("typeface", ""),
            points=float(setting("sz", "1800")) / 100,
            ink=None if fill is None or is_outlined else self._scene.colour(fill),
            ground=ground if highlight is None else self._scene.colour(highlight),
            opacity=1 if fill is None or is_outlined else _opacity(fill),
        )


def _first(settings: list[Element], tags: frozenset[str] | set[str]) -> Element | None:
    return next((child for holder in settings for child in holder if child.tag in tags), None)


def _opacity(fill: Element) -> float:
    if (alpha := fill.find("*/alpha")) is None:
        return float(fill.tag != "noFill")
    share = alpha.attrib["val"]
    return float(share.removesuffix("%")) / (100 if share.endswith("%") else 100_000)


def _with_symbols(text: str, settings: list[Element]) -> str:
    """A run names a second font for the characters that Windows keeps in a private range."""
    if (font := _first(settings, {"sym"})) is None:
        return text
    return "".join(as_shown(char, font.get("typeface", "")) if "\uf020" <= char <= "\uf0ff" else char for char in text)


def _advance(counts: dict[int, tuple[object, int]], depth: int, bullet: Element | None) -> str:
    """Return an item's number. Counting starts again after anything else at its depth or further out."""
    before, count = counts.get(depth, (None, 0))
    for deeper in range(depth, _DEEPEST + 1):
        counts.pop(deeper, None)
    if bullet is None or bullet.tag != "buAutoNum":
        return ""
    kind = bullet.get("type", "")
    start = int(bullet.get("startAt", "1"))
    count = count + 1 if before == (kind, start) else start
    counts[depth] = (kind, start), count
    brackets = next((shape for ending, shape in _BRACKETS.items() if kind.endswith(ending)), "{}.")
    return brackets.format(numeral(count, _NUMERALS.get(kind[:7], "1")))
