"""A PDF table's cells, and splitting rows that have no line between them."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import pairwise

from connectors.reading.grid import is_amount, is_figure
from connectors.reading.pdf.lines import Line
from connectors.reading.stacks import is_stack, is_wrapped
from connectors.reading.wrapping import runs_on

_LEVEL = 0.35
"""Baselines within this share of the type's size are one."""


@dataclass(frozen=True, slots=True)
class Cell:
    lines: list[Line]
    turned: str = ""
    is_merged: bool = False
    """Whether it continues the cell to its left."""


def split_row(row: list[Cell]) -> list[list[Cell]]:
    """Where figures stand one under another, each level with a name of its own, return a row for each."""
    stack = max(row, key=lambda cell: len(_figures(cell)))
    levels = [line.baseline for line in _figures(stack)]
    if len(levels) < 2 or 2 * len(levels) < len(stack.lines) or levels != sorted(levels):
        return [row]
    full = [at for at, cell in enumerate(row) if _names_each(cell, levels) and not cell.is_merged]
    if len(full) < 2 or (_figures(row[full[0]]) and not is_stack([line.text for line in row[full[0]].lines])):
        return [row]
    spanning = {at for at, cell in enumerate(row) if _spans(cell, levels, is_leading=at < full[0])}
    bands = _bands([(at, line) for at, cell in enumerate(row) if at not in spanning for line in cell.lines], levels)
    rows = []
    for band in bands:
        cells = [cell if at in spanning else replace(cell, lines=band.get(at, [])) for at, cell in enumerate(row)]
        rows.append(cells)
    return rows


def has_cells(line: Line) -> bool:
    """Say whether a line has a figure that a wide gap sets apart from another, or from a name."""
    return any(
        is_amount(right.text) and right.left - left.right > 0.8 * line.size and any(map(str.isalnum, left.text))
        for left, right in pairwise(line.spans[line.has_marker and len(line.spans) > 2 :])
    )


def _figures(cell: Cell) -> list[Line]:
    return [line for line in cell.lines if is_figure(line.text)]


def _is_at(line: Line, levels: list[float]) -> bool:
    nearest = bisect_left(levels, line.baseline - _LEVEL * line.size)
    return nearest < len(levels) and levels[nearest] <= line.baseline + _LEVEL * line.size


def _names_each(cell: Cell, levels: list[float]) -> bool:
    level = [line for line in cell.lines if _is_at(line, levels)]
    is_one_name = len(level) == len(cell.lines) and len(level) < 4 and is_wrapped([line.text for line in level])
    return len(level) == len(levels) and not is_one_name


def _spans(cell: Cell, levels: list[float], *, is_leading: bool) -> bool:
    """One name before the rows' own, or one figure that is centred beside them, holds for them all."""
    texts = [line.text for line in cell.lines]
    if is_leading:
        return len(texts) == 1 or all(map(runs_on, texts, texts[1:]))
    return len(texts) == 1 and levels[0] < cell.lines[0].baseline < levels[-1] and not _is_at(cell.lines[0], levels)


def _bands(placed: list[tuple[int, Line]], levels: list[float]) -> list[dict[int, list[Line]]]:
    """Group lines by their baseline. One with no figure beside it joins the row whose words it continues or opens."""
    rows: list[dict[int, list[Line]]] = []
    baseline = float("-inf")
    is_open = False
    for column, line in sorted(placed, key=lambda pair: (round(pair[1].baseline), pair[0])):
        if line.baseline - baseline > _LEVEL * line.size:
            above = rows[-1].get(column) if rows else None
            is_level = _is_at(line, levels)
            goes_on = above and runs_on(above[-1].text, line.text) and (is_open or not is_level)
            if not goes_on:
                rows.append({})
                is_open = True
            baseline = line.baseline
            is_open = is_open and not is_level
        rows[-1].setdefault(column, []).append(line)
    return rows
