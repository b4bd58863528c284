"""What every format's reader is given, and the blocks that it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field

from connectors.reading.notices import Doubt, Notices

Progress = Callable[[int, int], None]
"""Called with the pages or sheets done so far, and their total."""


@dataclass(frozen=True, slots=True)
class Options:
    max_pages: int
    progress: Progress
    notices: Notices = field(default_factory=Notices)
    """Where the reader says what it left unread."""
    use_ocr: bool = False
    """It takes seconds a page, so it is not for what is read while a claim waits."""


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int
    """Lower is further out. Only the order matters."""
    page: int | None = None
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    """A line break in it is one that the author meant: readers undo wrapping."""
    page: int | None = None
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class ListItem:
    text: str
    """With its number, without its bullet."""
    depth: int = 0
    page: int | None = None
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[str, ...]
    header: tuple[str, ...]
    """As many names as there are cells."""
    caption: str = ""
    page: int | None = None
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class Code:
    text: str
    page: int | None = None
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class SectionEnd:
    """Ends the sections at this level or deeper, as the edge of a sidebar does."""

    level: int
    text: str = ""


Placed = Heading | Paragraph | ListItem | Row | Code
Block = Placed | SectionEnd


def size_of(block: Block) -> int:
    """Count its characters without joining them, since merged cells share theirs."""
    return sum(map(len, block.cells)) if isinstance(block, Row) else len(block.text)


def text_of(block: Block) -> str:
    return " ".join(block.cells) if isinstance(block, Row) else block.text
