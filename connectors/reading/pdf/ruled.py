"""Tables whose cells are drawn with lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high, median_low
from typing import Any

from pdfplumber.table import cells_to_tables, edges_to_intersections, intersections_to_cells, merge_edges

from connectors.reading.pdf.cells import Cell, has_cells, parted
from connectors.reading.pdf.lines import Line, lines_of, spans_of, turned_text
from connectors.reading.pdf.marks import Box, Canvas, Glyph

_TOLERANCE = 3
_MOST_EDGES = 400  # Beyond this a page holds a drawing, and the search for cells takes minutes.
_MOST_CROSSINGS = 4000
_MOST_LINES = 30  # A cell with more is a frame around a page's text.

Edge = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Grid:
    box: Box
    page: int
    rows: list[list[Cell]]


def take_grids(canvas: Canvas, page: int, *, has_spaces: bool) -> list[Grid]:
    """Return the page's ruled tables, and remove their text from the canvas."""
    grids = []
    for boxes in _tables(canvas.rules):
        xs = sorted({x for box in boxes for x in (box.left, box.right)})
        ys = sorted({y for box in boxes for y in (box.top, box.bottom)})
        owners = {
            (row, column): box
            for box in boxes
            for row in range(bisect_left(ys, box.top), bisect_left(ys, box.bottom))
            for column in range(bisect_left(xs, box.left), bisect_left(xs, box.right))
        }
        upright = _by_cell(canvas.glyphs, owners, xs, ys)
        turned = _by_cell(canvas.turned, owners, xs, ys)
        lines = {box: lines_of(spans_of(upright[box], has_spaces=has_spaces), page) for box in boxes}
        filled = [box for box in boxes if lines[box]]
        is_frame = max(map(len, lines.values())) > _MOST_LINES
        if len({box.left for box in filled}) < 2 or is_frame or _lacks_lines(lines):
            continue
        rows = [
            [
                Cell(lines[box], turned_text(turned[box]), box.left < x)
                if (box := owners.get((row, column)))
                else Cell([])
                for column, x in enumerate(xs[:-1])
            ]
            for row in range(len(ys) - 1)
        ]
        grids.append(Grid(Box(xs[0], ys[0], xs[-1], ys[-1]), page, [part for row in rows for part in parted(row)]))
        canvas.glyphs = upright[None]
        canvas.turned = turned[None]
    return grids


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
    """Say whether a column holds several of figures. Then the lines only frame a table that white space divides."""
    columns: dict[tuple[float, float], list[Line]] = defaultdict(list)
    for box, own in lines.items():
        columns[box.left, box.right] += own
    return any(sum(map(has_cells, column)) >= max(2, len(column) / 3) for column in columns.values())


def _tables(rules: list[Box]) -> list[list[Box]]:
    edges = [_edge(rule) for rule in set(rules)]
    if len({edge["orientation"] for edge in edges}) < 2:
        return []
    edges = merge_edges(edges, _TOLERANCE, _TOLERANCE, _TOLERANCE, _TOLERANCE)
    if len(edges) > _MOST_EDGES:
        return []
    edges = merge_edges(edges + _missing_sides(edges), _TOLERANCE, _TOLERANCE, _TOLERANCE, _TOLERANCE)
    crossings = edges_to_intersections(edges, _TOLERANCE, _TOLERANCE)
    if len(crossings) > _MOST_CROSSINGS:
        return []
    return [[Box(*cell) for cell in table] for table in cells_to_tables(intersections_to_cells(crossings))]


def _edge(rule: Box) -> Edge:
    is_level = rule.width > rule.height
    x = (rule.left + rule.right) / 2
    y = (rule.top + rule.bottom) / 2
    box = Box(rule.left, y, rule.right, y) if is_level else Box(x, rule.top, x, rule.bottom)
    sides = {"x0": box.left, "x1": box.right, "top": box.top, "bottom": box.bottom, "doctop": box.top}
    return {
        **sides,
        "width": box.width,
        "height": box.height,
        "orientation": "h" if is_level else "v",
        "object_type": "line",
    }


def _missing_sides(edges: list[Edge]) -> list[Edge]:
    """Close a table that has lines only between its cells, or its outer cells would be left out of it."""
    level = [edge for edge in edges if edge["orientation"] == "h"]
    sides = []
    for upright in (edge for edge in edges if edge["orientation"] == "v"):
        top = upright["top"]
        bottom = upright["bottom"]
        crossing = [
            edge
            for edge in level
            if edge["x0"] + _TOLERANCE < upright["x0"] < edge["x1"] - _TOLERANCE
            and top - _TOLERANCE <= edge["top"] <= bottom + _TOLERANCE
        ]
        if crossing:
            # Not the widest, which may be the page's own line under its header or over its footer.
            left = median_low(edge["x0"] for edge in crossing)
            right = median_high(edge["x1"] for edge in crossing)
            corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
            sides += [
                Box(min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1])) for a, b in pairwise(corners)
            ]
    return [_edge(side) for side in set(sides)]
