"""The text of one Word paragraph, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from connectors.reading.characters import SOFT_HYPHEN, note_mark, tick_box
from connectors.reading.docx.styles import DocxStyles, is_on, value
from connectors.reading.runs import SCRIPT_ROLES, RunRole, is_monospace, join_runs
from connectors.reading.symbol_fonts import as_shown

SKIPPED = frozenset({"del", "moveFrom", "Fallback", "pPr", "sdtPr", "rt"})  # A fallback repeats what precedes it.
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "softHyphen": SOFT_HYPHEN}
_CLEAR_SHIFT = 5  # Half points. Converters move type by less than this for no reason.
_SIMPLE_FRACTION = re.compile(r"\((\d+)\)/\((\d+)\)")
_MATH = {"num": "({})/", "den": "({})", "sup": "^({})", "sub": "_({})", "rad": "√({})", "d": "({})"}


def outermost(element: Element, *tags: str) -> Iterator[Element]:
    """Yield the descendants with these tags, through links, content controls and insertions but not deletions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in SKIPPED and not is_on(child.find("sdtPr/showingPlcHdr")):
            yield from outermost(child, *tags)


@dataclass(slots=True)
class ParagraphText:
    runs: list[tuple[str, RunRole]] = field(default_factory=list)
    is_bold: bool = True
    size: int = 0
    """Of its smallest type, in half points."""
    line: tuple[int, int] | None = None
    """The size and the height of its last type that is neither raised nor lowered."""
    attached: list[tuple[str, Element]] = field(default_factory=list)
    """Its notes, each with its mark, and its text boxes."""

    @property
    def plain(self) -> str:
        return "".join(text for text, _ in self.runs)

    @property
    def is_code(self) -> bool:
        return {role for text, role in self.runs if text.strip()} == {RunRole.CODE}

    def __str__(self) -> str:
        return join_runs(self.runs).strip()


class DocxTextReader:
    def __init__(self, styles: DocxStyles, notes: dict[tuple[str, str], Element], *, marks_code: bool) -> None:
        self._styles = styles
        self._notes = notes
        self._marks_code = marks_code
        self._marks: dict[tuple[str, str], str] = {}

    def read(self, paragraph: Element) -> ParagraphText:
        text = ParagraphText()
        for run in outermost(paragraph, "r", "oMath"):
            settings = self._styles.of_run(run, paragraph)
            if run.tag == "oMath":
                text.runs.append((_formula(run), RunRole.PLAIN))
            elif not any(is_on(settings.get(tag)) for tag in ("vanish", "strike", "dstrike")):
                self._add(run, settings, text)
        return text

    def _add(self, run: Element, settings: dict[str, Element], text: ParagraphText) -> None:
        font = settings["rFonts"].get("ascii", "") if "rFonts" in settings else ""
        role = SCRIPT_ROLES.get(
            value(settings.get("vertAlign"), "."),
            RunRole.CODE if self._marks_code and is_monospace(font) else RunRole.PLAIN,
        )
        size = half_points(settings.get("sz"), "20")
        height = half_points(settings.get("position"), "0")
        if shifted := _shifted(size, height, text.line):
            role = shifted
        elif run.findtext("t", "").strip():
            text.line = size, height
        for child in run:
            if child.tag == "t" and child.text:
                text.runs.append((as_shown(child.text, font), role))
                if child.text.strip():
                    text.is_bold &= is_on(settings.get("b"))
                    text.size = min(size, text.size or size)
            elif child.tag == "sym":
                char = chr(int(child.get("char", "FFFD"), 16))
                text.runs.append((as_shown(char, child.get("font", "")), role))
            elif child.tag in _CHARACTERS:
                text.runs.append((_CHARACTERS[child.tag], role))
            elif child.tag == "fldChar":
                text.runs.append((_choice(child), RunRole.PLAIN))
            elif child.tag in {"footnoteReference", "endnoteReference"}:
                self._add_note((child.tag.removesuffix("Reference"), child.get("id", "")), text)
            else:
                text.attached.extend(("", box) for box in outermost(child, "txbxContent"))

    def _add_note(self, key: tuple[str, str], text: ParagraphText) -> None:
        mark = self._marks.setdefault(key, note_mark(str(len(self._marks) + 1)))
        text.runs.append((mark, RunRole.PLAIN))
        if key in self._notes:
            text.attached.append((mark, self._notes.pop(key)))


def half_points(setting: Element | None, default: str) -> int:
    length = value(setting, ".", default)
    return round(float(length.removesuffix("pt")) * (2 if length.endswith("pt") else 1))


def _shifted(size: int, height: int, line: tuple[int, int] | None) -> RunRole | None:
    """Tell a superscript or a subscript that is only moved off the line, as LibreOffice saves some."""
    if line is None or not height:
        return None
    line_size, line_height = line
    is_slight = size >= line_size and abs(height - line_height) < _CLEAR_SHIFT
    if height == line_height or is_slight:
        return None
    return RunRole.at_height(height - line_height)


def _choice(field_mark: Element) -> str:
    """Return what a form's tick box or drop-down list shows. The file holds neither as text."""
    if (box := field_mark.find("ffData/checkBox")) is not None:
        state = box.find("checked")
        return f"{tick_box(is_on(box.find('default') if state is None else state))} "
    entries = field_mark.findall("ffData/ddList/listEntry")
    chosen = int(value(field_mark, "ffData/ddList/result", value(field_mark, "ffData/ddList/default", "0")))
    return entries[chosen].get("val", "") if chosen < len(entries) else ""


def _formula(element: Element) -> str:
    """Write an equation on one line, so that a half does not come out as 12."""
    if element.tag == "t":
        inner = element.text or ""
    else:
        inner = "".join(_formula(part) for part in element if part.tag not in SKIPPED)
    if element.tag == "f" and (simple := _SIMPLE_FRACTION.fullmatch(inner)):
        return f" {simple[1]}/{simple[2]}"  # The space keeps it from a whole number before it.
    return _MATH.get(element.tag, "{}").format(inner) if inner else ""
