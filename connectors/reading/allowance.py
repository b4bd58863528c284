"""A bound on the text that reading gives out. Merged cells, headings and headers are repeated, and so multiply."""

from connectors.reading.blocks import Block, size_of
from connectors.reading.errors import Fault, UnreadableFileError

FREE = 2_000_000
"""Characters that a file of any size may give."""
TEXT_PER_BYTE = 5
"""Further characters of paragraphs and cells, a merged cell counting in each place that it covers."""
PASSAGES_PER_BYTE = 100
"""Further characters of passages, each with its headings, lead-in and table header."""
COMPRESSION_FACTOR = 10
"""How many bytes each byte of a PDF, Word or Excel file counts for, since those are compressed."""


class Allowance:
    def __init__(self, size: int, per_byte: int) -> None:
        self._most = FREE + per_byte * size
        self._spent = 0

    def spend(self, characters: int) -> None:
        self._spent += characters
        if self._spent > self._most:
            raise UnreadableFileError(
                Fault.TOO_LARGE,
                f"Repeating its headings, table headers and merged cells takes the text past {self._most:,} "
                "characters, the limit for a document of this size; shorten them, or split it up.",
            )

    def spend_on(self, blocks: list[Block]) -> list[Block]:
        self.spend(sum(map(size_of, blocks)))
        return blocks
