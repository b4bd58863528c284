"""An RTF table. Each row gives the right edges of its own cells, so the columns have to be worked out."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from connectors.reading.allowance import Allowance
from connectors.reading.blocks import Block, Heading, text_of
from connectors.reading.rtf.syntax import ControlWord
from connectors.reading.spanning import GridBuilder
from connectors.reading.tables import table_blocks

WORDS = frozenset({"trowd", "trhdr", "cellx", "clmrg", "clvmrg", "clcbpat", "clcbpatraw", "clshdng"})
"""Those that define a row."""

_SAME_EDGE = 100  # Twentieths of a point.

_Cell = dict[str, int]
"""The words that define a cell, and their numbers."""


@dataclass(slots=True)
class Layout:
    """A row's definition. It holds for later rows too, until there is another."""

    cells: list[_Cell] = field(default_factory=lambda: [{}])
    """The last is still open."""
    is_header: bool = False

    def after(self, word: ControlWord) -> "Layout":
        if word.name == "trowd":
            return Layout()
        self.is_header |= word.name == "trhdr"
        self.cells[-1][word.name.removesuffix("raw")] = word.number or 0
        if word.name == "cellx":
            self.cells.append({})
        return self

    def cell(self, at: int) -> _Cell:
        return self.cells[at] if at < len(self.cells) else {}


class RtfTable:
    def __init__(self) -> None:
        self._rows: list[tuple[Layout, list[list[Block]]]] = []
        self.cells: list[list[Block]] = [[]]
        """Of the open row. The last is still open."""

    @property
    def is_mid_row(self) -> bool:
        return len(self.cells) > 1

    def end_row(self, layout: Layout) -> None:
        if cells := self.cells if self.cells[-1] else self.cells[:-1]:
            self._rows.append((layout, cells))
        self.cells = [[]]

    def blocks(self, allowance: Allowance) -> Iterator[Block]:
        if len(self._rows) == 1 and len(self._rows[0][1]) == 1:  # One cell only frames its text.
            yield from self._rows[0][1][0]
            return
        builder = GridBuilder(allowance)
        ends = self._column_ends()
        above: dict[int, str] = {}
        for top, (layout, cells) in enumerate(self._rows):
            texts: dict[int, str] = {}
            left = 0
            start = 0
            for at, blocks in enumerate(cells):
                given = layout.cell(at)
                right = max(ends.get(given.get("cellx", 0), 0), left + 1)
                own = "\n".join(map(text_of, blocks))
                start = start if "clmrg" in given and at else left
                text = texts.setdefault(start, above.get(left, own) if "clvmrg" in given else own)
                is_header = layout.is_header or all(isinstance(block, Heading) for block in blocks)
                first = left - 1 if start < left else left  # Overlapping the cell before marks this one as merged.
                builder.put(text, range(top, top + 1), range(first, right), is_header=is_header)
                left = right
            above = texts
        yield from table_blocks(builder.grid())

    def _column_ends(self) -> dict[int, int]:
        """Return how many columns lie left of each edge. Where all rows have as many cells, edges do not matter."""
        if len({len(cells) for _, cells in self._rows}) == 1:
            return {}
        edges = {layout.cell(at).get("cellx", 0) for layout, cells in self._rows for at in range(len(cells))}
        ends: dict[int, int] = {}
        count = 0
        last = -_SAME_EDGE
        for edge in sorted(edge for edge in edges if edge > 0):
            if edge - last > _SAME_EDGE:
                count += 1
                last = edge
            ends[edge] = count
        return ends
