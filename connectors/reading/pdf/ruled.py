"""Tables whose cells are drawn with lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass

from connectors.reading.pdf.cells import Cell, has_cells, split_row
from connectors.reading.pdf.lattice import find_tables
from connectors.reading.pdf.lines import Line, lines_of, spans_of, turned_text
from connectors.reading.pdf.marks import Box, Canvas, Glyph

_MOST_LINES = 30
"""A cell with more is a frame around a page's text."""


@dataclass(frozen=True, slots=True)
class Grid:
    box: Box
    page: int
    rows: list[list[Cell]]

    @property
    def lines(self) -> list[Line]:
        return [line for row in self.rows for cell in row for line in cell.lines]


def take_grids(canvas: Canvas, page: int, *, has_spaces: bool) -> list[Grid]:
    """Return the page's ruled tables, and remove their text from the canvas."""
    grids = []
    for boxes in find_tables(canvas.rules):
        xs = sorted({x for box in boxes for x in (box.left, box.right)})
        ys = sorted({y for box in boxes for y in (box.top, box.bottom)})
        owners = _owners(boxes, xs, ys)
        upright = _by_cell(canvas.glyphs, owners, xs, ys)
        turned = _by_cell(canvas.turned, owners, xs, ys)
        lines = {box: lines_of(spans_of(upright[box], has_spaces=has_spaces), page) for box in boxes}
        filled = [box for box in boxes if lines[box]]
        is_frame = max(map(len, lines.values())) > _MOST_LINES
        if len({box.left for box in filled}) < 2 or is_frame or _lacks_lines(lines):
            continue
        rows = []
        for row in range(len(ys) - 1):
            cells = []
            for column, x in enumerate(xs[:-1]):
                box = owners.get((row, column))
                cells.append(Cell(lines[box], turned_text(turned[box]), box.left < x) if box else Cell([]))
            rows += split_row(cells)
        grids.append(Grid(Box(xs[0], ys[0], xs[-1], ys[-1]), page, rows))
        canvas.glyphs = upright[None]
        canvas.turned = turned[None]
    return grids


def _owners(boxes: list[Box], xs: list[float], ys: list[float]) -> dict[tuple[int, int], Box]:
    """Return the box that covers each row and column. A merged cell covers several."""
    owners = {}
    for box in boxes:
        for row in range(bisect_left(ys, box.top), bisect_left(ys, box.bottom)):
            for column in range(bisect_left(xs, box.left), bisect_left(xs, box.right)):
                owners[row, column] = box
    return owners


def _by_cell(
    glyphs: list[Glyph], owners: dict[tuple[int, int], Box], xs: list[float], ys: list[float]
) -> dict[Box | None, list[Glyph]]:
    placed: dict[Box | None, list[Glyph]] = defaultdict(list)
    owner = None
    for last, glyph in zip([None, *glyphs], glyphs, strict=False):
        x, y = glyph.centre
        if not (owner and last and _are_one_word(last, glyph)):  # A word may run on over its cell's line.
            owner = owners.get((bisect_right(ys, y) - 1, bisect_right(xs, x) - 1))
        placed[owner].append(glyph)
    return placed


def _are_one_word(last: Glyph, glyph: Glyph) -> bool:
    touches = abs(glyph.left - last.right) < 0.1 * glyph.size and abs(glyph.baseline - last.baseline) < 0.1
    return touches and " " not in (last.text, glyph.text)


def _lacks_lines(lines: dict[Box, list[Line]]) -> bool:
    """Whether one ruled column holds several columns of figures, so that white space and not lines divides them."""
    columns: dict[tuple[float, float], list[Line]] = defaultdict(list)
    for box, own in lines.items():
        columns[box.left, box.right] += own
    return any(sum(map(has_cells, column)) >= max(2, len(column) / 3) for column in columns.values())
