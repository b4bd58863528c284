"""An HTML table into a grid, with its cells where a browser puts them."""

from collections.abc import Callable, Iterator
from itertools import groupby

from lxml.html import HtmlElement

from connectors.reading.grid import GridRow, check_size
from connectors.reading.html.styles import HtmlStyles

_CELLS = frozenset({"td", "th"})
_PAGE_PARTS = ("h1", "h2", "h3", "h4", "h5", "h6", "pre")
_WIDEST_SPAN = 1000


class HtmlTable:
    def __init__(self, element: HtmlElement, styles: HtmlStyles) -> None:
        self._styles = styles
        self._rows: list[tuple[HtmlElement, list[HtmlElement]]] = []
        """Each row's group, such as a `tbody`, and its cells."""
        self.captions: list[HtmlElement] = []
        self.strays: list[HtmlElement | str] = []
        """What stands in no cell. A browser shows it above the table."""
        for (group, _), placed in groupby(self._cells(element, element, None), key=lambda cell: cell[:2]):
            self._rows.append((group, [cell for *_, cell in placed]))
        self._is_presentation = element.get("role") in {"presentation", "none"}

    @property
    def is_layout(self) -> bool:
        """Tell a table that only places things on the page from one that holds data."""
        cells = [cell for _, row in self._rows for cell in row]
        if self._is_presentation or not cells:
            return True
        if any(cell.tag == "th" for cell in cells):
            return False
        if len(self._rows) == 1 and any(cell.find(".//p") is not None or len(cell) > 2 for cell in cells):
            return True
        return any(next(cell.iter("table", *_PAGE_PARTS), None) is not None for cell in cells)

    @property
    def is_keyed_by_row(self) -> bool:
        group, cells = self._rows[0]
        return group.tag != "thead" and [cell.tag for cell in cells] == ["th", "td"]

    def grid(self, text_of: Callable[[HtmlElement], str]) -> list[GridRow]:
        grid: list[GridRow] = []
        size = 0
        for group, rows in groupby(self._rows, key=lambda row: row[0]):  # A cell spans no further than its group.
            hanging: dict[int, tuple[str, bool, int]] = {}  # By column: the text, whether merged, and its last row.
            for index, (_, cells) in enumerate(rows):
                hanging = {column: cell for column, cell in hanging.items() if cell[2] >= index}
                column = 0
                for cell in cells:
                    while column in hanging:
                        column += 1
                    # A hidden cell stays as a gap, so that no value changes column.
                    text = "" if self._styles.hides(cell) else text_of(cell)
                    last_row = index + (integer(cell.get("rowspan"), default=1) or _WIDEST_SPAN) - 1
                    for offset in range(min(integer(cell.get("colspan"), default=1) or 1, _WIDEST_SPAN)):
                        hanging[column + offset] = (text, offset > 0, last_row)
                    check_size(size + len(hanging))
                texts = [hanging[at][0] if at in hanging else "" for at in range(max(hanging, default=-1) + 1)]
                size += len(texts)
                is_header = group.tag == "thead" or all(cell.tag == "th" for cell in cells)
                grid.append(GridRow(texts, is_header, frozenset(at for at, cell in hanging.items() if cell[1])))
        return grid

    def _cells(
        self, parent: HtmlElement, group: HtmlElement, row: HtmlElement | None
    ) -> Iterator[tuple[HtmlElement, HtmlElement | None, HtmlElement]]:
        """Yield each cell after its group and its row, and set aside the captions and strays on the way."""
        self.strays.append(parent.text or "")
        if parent.tag == "tr" and not any(cell.tag in _CELLS for cell in parent.iter()):
            yield group, row, parent.makeelement("td")  # An empty row still counts towards the spans above it.
        for child in parent:
            if child.tag in _CELLS:
                yield group, row, child
            elif self._styles.hides(child):
                pass
            elif child.tag == "caption":
                self.captions.append(child)
            elif child.tag != "table" and next(child.iter("tr", *_CELLS), None) is not None:
                is_group = child.tag in {"thead", "tbody", "tfoot"}
                yield from self._cells(child, child if is_group else group, child if child.tag == "tr" else row)
            else:
                self.strays.append(child)
            self.strays.append(child.tail or "")


def integer(text: str | None, default: int) -> int:
    return int(text) if text and len(text) < 10 and text.strip().isdecimal() else default
