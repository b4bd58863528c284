"""Cells that are given by their place and their span, into a grid."""

from collections import defaultdict

from connectors.reading.allowance import Allowance
from connectors.reading.grid import GridRow, check_size

_PER_CELL = 4  # What a place costs beyond its text, in characters.


class GridBuilder:
    def __init__(self, allowance: Allowance, page: int | None = None) -> None:
        self._allowance = allowance
        self._page = page
        self._texts: dict[int, dict[int, str]] = defaultdict(dict)
        self._merged: dict[int, set[int]] = defaultdict(set)
        self._plain_rows: set[int] = set()

    def put(self, text: str, rows: range, columns: range, *, is_header: bool, is_merged: bool = True) -> None:
        """Fill an area with one merged cell, or with copies of a cell. Its cost is counted before it is spent."""
        if not text.strip() or not rows or not columns:
            return
        check_size(len(rows) * len(columns))
        self._allowance.spend(len(rows) * len(columns) * (len(text) + _PER_CELL))
        for row in rows:
            self._texts[row].update(dict.fromkeys(columns, text))
            if is_merged:
                self._merged[row].update(columns[1:])
        if not is_header:
            self._plain_rows.add(rows[0])
            self._plain_rows.update(() if is_merged else rows)

    def grid(self) -> list[GridRow]:
        """One empty row or column stands for each run of them, since it may part two tables."""
        filled = {column for row in self._texts.values() for column in row}
        columns = sorted(filled | {column + 1 for column in filled})[:-1]
        check_size(len(columns) * len(self._texts))
        self._allowance.spend(len(columns) * len(self._texts))
        grid: list[GridRow] = []
        for row, texts in sorted(self._texts.items()):
            if grid and row - 1 not in self._texts:
                grid.append(GridRow([]))
            cells = [texts.get(column, "") for column in columns]
            merged = frozenset(at for at, column in enumerate(columns) if column in self._merged[row])
            grid.append(GridRow(cells, row not in self._plain_rows, merged, self._page))
        return grid
