"""Putting together a figure that a typesetter spread over cells, as in `$ | (1,200 | )`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from connectors.reading.grid import GridRow, is_figure

_OPENING = re.compile(r"\(?[A-Z]{0,2}[$€£¥₹] ?\(?|\(")
_CLOSING = re.compile(r"(?:\)|%|\) ?%|% ?\)|[€£])(?: ?(?:\(\^?\w\)|\[\w\]|[*†‡¹²³⁴⁵⁶⁷⁸⁹]{1,3}))?")

_Cell = tuple[str, bool]
"""Its text, and whether it continues the cell to its left."""


def with_whole_figures(rows: Sequence[GridRow]) -> list[GridRow]:
    """Make one column of neighbours that never hold two things. The rows are of one width."""
    columns: list[list[_Cell]] = []
    for at in range(len(rows[0].cells) if rows else 0):
        column = [(row.cells[at], at in row.merged) for row in rows]
        if columns and (both := _as_one(columns[-1], column)):
            columns[-1] = both
        else:
            columns.append(column)
    joined_rows = []
    for row, *cells in zip(rows, *columns, strict=True):
        merged = frozenset(at for at, (_, continues) in enumerate(cells) if continues)
        joined_rows.append(replace(row, cells=[text for text, _ in cells], merged=merged))
    return joined_rows


def _as_one(left: list[_Cell], right: list[_Cell]) -> list[_Cell] | None:
    joined: list[_Cell] = []
    is_linked = False
    for (before, continues), (after, is_merged) in zip(left, right, strict=True):
        if not before or not after or is_merged:
            joined.append((before or after, continues))
        elif _are_one_figure(before, after):
            joined.append((before + after, continues))
        else:
            return None
        is_linked |= bool(before and after)
    return joined if is_linked else None


def _are_one_figure(before: str, after: str) -> bool:
    return bool((_OPENING.fullmatch(before) and is_figure(after)) or (_CLOSING.fullmatch(after) and is_figure(before)))
