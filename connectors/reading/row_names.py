"""Whose row it is, where its first cell was left blank. Here the second row is of the P40 too:

| Model | Bolt | Torque |
| P40   | M8   | 25     |
|       | M10  | 45     |
| P60   | M8   | 30     |
|       | M10  | 50     |

A row's key is its first cell that is not blank. That keys repeat is what shows the rows to be in groups.
"""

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
    counts = Counter((column, cell) for row in rows for column, cell in enumerate(row.cells[:3]))

    def key_repeats(row: GridRow) -> bool:
        return counts[_blanks(row), _key(row)] > 1

    has_repeated_key = any(key_repeats(row) for row in rows if _blanks(row) and not _is_sum(row))
    second_cells = [row.cells[1] for row in rows if row.cells[1]]
    is_grouped = has_repeated_key or any(counts[1, cell] > 1 and not is_figure(cell) for cell in second_cells)
    # On a page, a name may stand in the middle of its rows. In a sheet it is in the first, or it would be merged.
    is_at_top = bool(rows[0].cells[0]) and (rows[0].page is None or _groups_start_alike(rows))
    replacements: dict[int, GridRow] = {}  # By identity, since two rows may be equal.
    above = rows[0]
    for row in rows:
        blanks = _blanks(row)
        may_be_total = blanks and row is rows[-1] and not key_repeats(row)
        if not blanks:
            above = row
        elif _is_sum(row) or (is_grouped and not is_at_top):
            replacements[id(row)] = replace(row, doubt=row.doubt or NoticeKind.UNPLACED)
        elif is_grouped and not may_be_total:
            above = replace(row, cells=[*above.cells[:blanks], *row.cells[blanks:]])
            replacements[id(row)] = above
    return [replacements.get(id(row), row) for row in body]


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
