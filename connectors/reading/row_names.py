"""Whose row it is, where its first cell was left blank."""

from collections import Counter
from dataclasses import replace
from itertools import takewhile

from connectors.reading.grid import GridRow, is_amount, is_figure, is_title, is_year, shape_of
from connectors.reading.notices import NoticeKind


def with_names(body: list[GridRow]) -> list[GridRow]:
    """A group's name that is written once stands for the rows under it. A row that no name sets apart is in doubt."""
    rows = [row for row in body if not is_title(row) and any(map(is_amount, row.cells))]
    if all(row.cells[0] for row in rows) or not any(row.cells[0] for row in rows):
        return body
    counts = Counter((at, cell) for row in rows for at, cell in enumerate(row.cells[:3]))
    is_grouped = any(counts[_blanks(row), _key(row)] > 1 for row in rows if _blanks(row) and not _is_sum(row))
    is_grouped |= any(counts[1, row.cells[1]] > 1 and not is_figure(row.cells[1]) for row in rows if row.cells[1])
    # On a page, a name may stand in the middle of its rows. In a sheet it is in the first, or it would be merged.
    is_at_top = bool(rows[0].cells[0]) and (rows[0].page is None or _groups_start_alike(rows))
    named: dict[int, GridRow] = {}
    above = rows[0]
    for row in rows:
        blanks = _blanks(row)
        if blanks and (_is_sum(row) or (is_grouped and not is_at_top)):
            named[id(row)] = replace(row, doubt=row.doubt or NoticeKind.UNPLACED)
        elif blanks and is_grouped and (row is not rows[-1] or counts[blanks, _key(row)] > 1):
            above = replace(row, cells=[*above.cells[:blanks], *row.cells[blanks:]])
            named[id(row)] = above
        elif not blanks:
            above = row
    return [named.get(id(row), row) for row in body]


def _blanks(row: GridRow) -> int:
    return len(list(takewhile(lambda cell: not cell, row.cells)))


def _key(row: GridRow) -> str:
    return row.cells[_blanks(row)]


def _is_sum(row: GridRow) -> bool:
    """Tell a row with no name of its own from one that a word, a year or a size sets apart."""
    key = _key(row)
    return is_figure(key) and not is_year(key) and not shape_of(key) - {"%"}


def _groups_start_alike(rows: list[GridRow]) -> bool:
    groups: list[list[str]] = []
    for row in rows:
        if row.cells[0]:
            groups.append([])
        groups[-1].append(row.cells[1])
    longest = max(groups, key=len)
    return all(group == longest[: len(group)] for group in groups)
