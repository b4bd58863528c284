"""Whether each figure of a row can be told to belong to its column."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from connectors.reading.blocks import Block, Row
from connectors.reading.grid import is_amount, is_figure, is_year, shape_of
from connectors.reading.notices import NoticeKind

_MOST_BETWEEN = 3
_INTERRUPTION = re.compile(r"(?:page )?[\W\d]{0,20}(?:of \d+)?|.{0,80}\bcont(?:inued|['’]?d)\b.{0,40}", re.IGNORECASE)
"""A page number, or a line that says that the table goes on. Any other words may name another table."""


def placed(blocks: Iterable[Block]) -> Iterator[Block]:
    """Give the rest of an interrupted table its header. Doubt a row that still has no names to tell figures apart."""
    last: Row | None = None
    between = 0
    for block in blocks:
        if not isinstance(block, Row):
            between += 1 if _INTERRUPTION.fullmatch(block.text.strip()) else _MOST_BETWEEN + 1
            yield block
            continue
        if last and between <= _MOST_BETWEEN and not any(block.header) and _is_like(block, last):
            block = replace(block, header=last.header)
        last = block
        between = 0
        yield replace(block, doubt=NoticeKind.UNPLACED) if not block.doubt and _lacks_names(block) else block


def _is_like(row: Row, last: Row) -> bool:
    if len(row.cells) != len(last.cells) or not any(map(is_amount, row.cells)):
        return False
    pairs = zip(row.cells, last.cells, strict=True)
    return all(is_figure(cell) == is_figure(above) for cell, above in pairs if cell and above)


def _lacks_names(row: Row) -> bool:
    """Two figures of one kind need two names. Neighbours may share one, as the ends of a range do."""
    seen: dict[tuple[str, frozenset[str]], tuple[int, str]] = {}
    start = 0  # Of the neighbours that share this column's name.
    for at, (name, cell) in enumerate(zip(row.header, row.cells, strict=True)):
        start = start if name and name == row.header[start] else at
        if not at or not is_amount(cell) or is_year(cell):
            continue
        if not name and row.page and any(row.header):  # It may have strayed in from a chart.
            return True
        twin_at, twin = seen.setdefault((name, shape_of(cell)), (at, cell))
        if twin != cell and twin_at < start:
            return True
    return False
