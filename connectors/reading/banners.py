"""Which columns a banner names, where the file does not merge it over them.

A banner is a header over a group of columns, such as "2024" over "Q1" and "Q2".
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from connectors.reading.grid import GridRow, is_amount, is_year
from connectors.reading.headers import MOST_HEADER_ROWS
from connectors.reading.notices import NoticeKind

_MOST_KEYS = 3
"""The groups start at one of the first few columns."""


def with_merges(rows: list[GridRow]) -> list[GridRow]:
    first_figures = (at for at, row in enumerate(rows[: MOST_HEADER_ROWS + 1]) if _has_figures(row))
    depth = next(first_figures, 0)
    if depth < 2:
        return rows
    names = rows[depth - 1]
    banner_rows = [_spread(banners, names, rows[depth]) for banners in rows[: depth - 1]]
    return banner_rows + rows[depth - 1 :]


def _has_figures(row: GridRow) -> bool:
    return any(is_amount(cell) and not is_year(cell) for cell in row.cells)


def _spread(banners: GridRow, names: GridRow, figures: GridRow) -> GridRow:
    own = ["" if at in banners.merged else cell for at, cell in enumerate(banners.cells)]
    cells = _over_repeats(own, names.cells) or _centred(banners)
    if not cells and banners.merged:
        return banners
    is_guess = not cells
    cells = cells or list(accumulate(banners.cells, _own_or_left))
    gaps = {at for at, cell in enumerate(banners.cells) if cell != cells[at]}
    if not gaps or not all(names.cells[at] for at in gaps):
        return banners
    # On a page, a banner may be centred over figures that come before it.
    passed_over = (cell for cell, banner in zip(figures.cells[1:], cells[1:], strict=True) if not banner)
    if is_guess and banners.page and any(map(is_amount, passed_over)):
        banners = replace(banners, doubt=NoticeKind.UNPLACED)
    merged = {at for at in range(1, len(cells)) if cells[at] == cells[at - 1] and {at, at - 1} & gaps}
    return replace(banners, cells=cells, merged=banners.merged | merged)


def _own_or_left(left: str, cell: str) -> str:
    return cell or left


def _over_repeats(banners: Sequence[str], names: Sequence[str]) -> list[str] | None:
    """Where the column names repeat, each repetition is a group, and its banner may stand anywhere over it."""
    for start in range(min(_MOST_KEYS, len(names))):
        own = list(names[start:])
        size = own.index(own[0], 1) if own[0] in own[1:] else 0
        if size < 2 or own != own[:size] * (len(own) // size):
            continue
        groups = [list(filter(None, banners[at : at + size])) for at in range(start, len(names), size)]
        if all(len(group) == 1 for group in groups):
            return [*banners[:start], *(group[0] for group in groups for _ in range(size))]
    return None


def _centred(banners: GridRow) -> list[str] | None:
    """Return the cells if the banners, each in the middle of its group, fill the table from some column on."""
    row = banners.cells
    firsts = [at for at, cell in enumerate(row) if at and cell and at not in banners.merged]
    if len(firsts) < 2:
        return None
    for start in range(1, min(_MOST_KEYS, firsts[0]) + 1):
        cells = _spread_from(start, firsts, banners)
        if cells and len(cells) == len(row):
            return cells
    return None


def _spread_from(start: int, firsts: list[int], banners: GridRow) -> list[str] | None:
    """Widen each banner by as many columns on its right as are free on its left. Return None if two would overlap."""
    cells = list(banners.cells[:start])
    for first in firsts:
        margin = first - len(cells)
        if margin < 0:
            return None
        width = 1
        while first + width in banners.merged:
            width += 1
        cells += [banners.cells[first]] * (margin + width + margin)
    return cells
