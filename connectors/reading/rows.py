"""Cutting one table row into parts that can each be read alone."""

import re
from collections.abc import Iterator, Sequence

from connectors.passages import CELL_SEPARATOR
from connectors.reading.characters import one_line
from connectors.reading.splitting import LONGEST, TARGET, pack_prose

WIDEST = 4 * LONGEST
"""Characters of short cells and column names. A wider row is cut between its columns."""

_SHORT = TARGET // 2
_MOST_KEYS = 3
_LONE_BAR = re.compile(r"(?<!\S)\|(?!\S)")

Part = tuple[str, tuple[str, ...]]
"""A passage's text, and the names of its cells."""


def row_parts(row: Sequence[str], header: tuple[str, ...]) -> Iterator[Part]:
    cells = [_LONE_BAR.sub("¦", one_line(cell)) if cell else "" for cell in row]  # A bar would pass for the separator.
    is_cut = sum(map(len, cells)) > LONGEST
    long = {at: cell for at, cell in enumerate(cells) if is_cut and len(cell) > _SHORT}
    short = ["" if at in long else cell for at, cell in enumerate(cells)]
    widths = [len(cell) + len(name) + len(CELL_SEPARATOR) for cell, name in zip(short, header, strict=True)]
    if sum(widths) > WIDEST:
        yield from _wide_parts(short, long, header, widths)
    elif long:
        for at, cell in long.items():
            for piece in pack_prose(cell):
                yield CELL_SEPARATOR.join([*short[:at], piece, *short[at + 1 :]]), header
    elif any(cells):
        yield CELL_SEPARATOR.join(cells), header


def _wide_parts(short: list[str], long: dict[int, str], header: tuple[str, ...], widths: list[int]) -> Iterator[Part]:
    """Yield a few columns at a time. Only the first cells, which say whose row it is, are repeated."""
    filled = [at for at, cell in enumerate(short) if cell]
    keys = next(_runs(filled[:_MOST_KEYS], widths, TARGET), [])

    def part(cells: dict[int, str]) -> Part:
        shown = {at: short[at] for at in keys} | cells
        columns = sorted(shown)
        return CELL_SEPARATOR.join(shown[at] for at in columns), tuple(header[at] for at in columns)

    others = filled[len(keys) :]
    if keys and not others and not long:
        yield part({})
    for run in _runs(others, widths, LONGEST):
        yield part({at: short[at] for at in run})
    for at, cell in long.items():
        for piece in pack_prose(cell):
            yield part({at: piece})


def _runs(columns: list[int], widths: list[int], most: int) -> Iterator[list[int]]:
    run: list[int] = []
    width = 0
    for at in columns:
        if run and width + widths[at] > most:
            yield run
            run = []
            width = 0
        run.append(at)
        width += widths[at]
    if run:
        yield run
