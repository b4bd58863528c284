"""Blanking the text of a Word document that is hidden, tiny, or in the colour of what is behind it."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from connectors.reading.docx.styles import DocxStyles, is_on, value
from connectors.reading.docx.text import SKIPPED, half_points, outermost
from connectors.reading.gaps import masked
from connectors.reading.visibility import BLACK, WHITE, Colour, blends_in, from_hex, is_tiny

_HIGHLIGHTS = {
    "black": "000000",
    "white": "FFFFFF",
    "lightGray": "C0C0C0",
    "darkGray": "808080",
    "red": "FF0000",
    "green": "00FF00",
    "blue": "0000FF",
    "cyan": "00FFFF",
    "magenta": "FF00FF",
    "yellow": "FFFF00",
    "darkRed": "800000",
    "darkGreen": "008000",
    "darkBlue": "000080",
    "darkCyan": "008080",
    "darkMagenta": "800080",
    "darkYellow": "808000",
}
_NEAR = 20
"""Paragraphs. The file does not say where pages end, so a floating drawing may lie behind any this close to it."""


class HiddenTextMasker:
    def __init__(self, styles: DocxStyles) -> None:
        self.found = False
        self._styles = styles
        self._is_near_drawing = False

    def blank(self, container: Element, page: Colour | None) -> None:
        """Go through a body or a note, on a page of this colour."""
        blocks = list(outermost(container, "p", "tbl"))
        drawings = [list(outermost(block, "anchor", "inline", "pict")) for block in blocks]
        near_drawing = _near(at for at, found in enumerate(drawings) if any(map(_is_painted, found)))
        near_backdrop = _near(at for at, found in enumerate(drawings) if any(map(is_behind_text, found)))
        for at, block in enumerate(blocks):
            self._is_near_drawing = at in near_drawing
            self._visit(block, None if at in near_backdrop else page, block)

    def _visit(self, element: Element, ground: Colour | None, paragraph: Element) -> None:
        match element.tag:
            case "tbl":
                self._table(element, ground)
                return
            case "p":
                paragraph = element
                ground = _shaded(self._styles.of_paragraph(element, "shd"), ground)
            case "txbxContent" if self._is_near_drawing:
                ground = None  # The box's own fill, or a shape or a picture that it lies on.
            case "r":
                self._run(element, ground, paragraph)
        for child in element:
            if len(child) and child.tag not in SKIPPED:
                self._visit(child, ground, paragraph)

    def _table(self, table: Element, ground: Colour | None) -> None:
        ground = _shaded(table.find("tblPr/shd"), ground)
        shaded = _shaded_parts(self._styles.of_table(table))
        rows = list(outermost(table, "tr"))
        for row in rows:
            cells = list(outermost(row, "tc"))
            row_ground = _shaded(row.find("tblPrEx/shd"), ground)
            is_top = row is rows[0] or is_on(row.find("trPr/tblHeader"))
            for cell in cells:
                edges = {"firstRow": is_top, "lastRow": row is rows[-1]}
                edges |= {"firstCol": cell is cells[0], "lastCol": cell is cells[-1]}
                is_styled = any(edges.get(part, True) for part in shaded)
                self._visit(cell, _shaded(cell.find("tcPr/shd"), None if is_styled else row_ground), cell)

    def _run(self, run: Element, ground: Colour | None, paragraph: Element) -> None:
        # Spaces stay whatever their colour, since they part the words around them.
        written = [child for child in run if child.tag == "sym" or (child.tag == "t" and (child.text or "").strip())]
        if not written:
            return
        settings = self._styles.of_run(run, paragraph)
        has_vanished = is_on(settings.get("vanish"))
        is_too_small = _is_too_small(settings)
        if has_vanished or is_too_small or _is_lost(settings, ground):
            self.found = True
            for child in written:
                child.tag = "t"
                if has_vanished:
                    child.text = ""
                elif is_too_small:
                    child.text = " "
                else:
                    child.text = masked(child.text or "x")


def page_colour(document: Element) -> Colour:
    background = document.find("background")
    return WHITE if background is None else from_hex(background.get("color", "")) or WHITE


def is_behind_text(drawing: Element) -> bool:
    is_old_kind = drawing.tag == "pict" and any("z-index:-" in shape.get("style", "") for shape in drawing)
    return (is_old_kind or drawing.get("behindDoc") in {"1", "true"}) and _is_painted(drawing)


def _is_painted(drawing: Element) -> bool:
    """Tell any other drawing from a text box with no fill."""
    shapes = drawing.findall(".//spPr")
    return not shapes or drawing.find(".//pic") is not None or any(shape.find("noFill") is None for shape in shapes)


def _near(places: Iterable[int]) -> set[int]:
    return {near for at in places for near in range(at - _NEAR, at + _NEAR + 1)}


def _shaded_parts(styles: list[Element]) -> set[str]:
    """Return the parts of a table that its style fills, such as `firstRow`."""
    parts = set()
    for style in styles:
        for part in style:
            if any(_shaded(shading, WHITE) != WHITE for shading in part.iter("shd")):
                parts.add(part.get("type", "") if part.tag == "tblStylePr" else "wholeTable")
    return parts


def _shaded(shading: Element | None, ground: Colour | None) -> Colour | None:
    if shading is None or shading.get("val") == "nil":
        return ground
    if shading.get("val") == "solid":
        return from_hex(shading.get("color", "")) or BLACK
    if shading.get("val", "clear") != "clear":
        return None  # A pattern of two colours.
    return from_hex(shading.get("fill", "")) or (None if shading.get("themeFill") else ground)


def _is_too_small(settings: dict[str, Element]) -> bool:
    points = half_points(settings.get("sz"), "20") / 2
    stretch = float(value(settings.get("w"), ".", "100").removesuffix("%")) or 100
    return is_tiny(points * min(stretch / 100, 1))


def _is_lost(settings: dict[str, Element], ground: Colour | None) -> bool:
    edge = settings.get("textOutline")
    fill = settings.get("textFill")
    if is_on(settings.get("outline")) or (edge is not None and edge.find("solidFill") is not None):
        return False
    if fill is not None and fill.find("noFill") is not None:
        return True
    ink = from_hex(value(settings.get("color"), "."))
    if highlight := from_hex(_HIGHLIGHTS.get(value(settings.get("highlight"), "."), "")):
        return blends_in(ink or BLACK, highlight)
    # Type of no set colour turns white on dark shading, though not on a highlight.
    return blends_in(ink, _shaded(settings.get("shd"), ground))
