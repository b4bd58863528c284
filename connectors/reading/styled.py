"""A paragraph of styled text into a block, for the formats that say how each piece of it looks."""

from dataclasses import dataclass

from connectors.reading.blocks import Block, Heading, ListItem, Paragraph
from connectors.reading.gaps import masked
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.runs import RunRole, join_runs
from connectors.reading.symbol_fonts import as_shown
from connectors.reading.visibility import WHITE, Colour, blends_in, is_tiny
from connectors.reading.wrapping import BULLET, could_be_heading, section_depth

_UNSTYLED_LEVEL = 10_000  # The level of a heading that is only set in bold, before its size counts.


@dataclass(frozen=True, slots=True)
class Look:
    is_removed: bool = False
    """Formatted as hidden, struck out or deleted."""
    is_bold: bool = False
    role: RunRole = RunRole.PLAIN
    font: str = ""
    points: float = 12
    ink: Colour | None = None
    ground: Colour | None = WHITE
    opacity: float = 1


class StyledText:
    """Collects what a reader sees of one paragraph."""

    def __init__(self, notices: Notices, page: int | None = None, place: str = "") -> None:
        self._notices = notices
        self._page = page
        self._place = place
        self._runs: list[tuple[str, RunRole]] = []
        self._looks: list[Look] = []
        """Of each piece that shows more than spaces."""

    def add(self, text: str, look: Look) -> None:
        if not text.strip():
            self._runs.append(("" if look.is_removed else text, look.role))
        elif look.is_removed or is_tiny(look.points) or blends_in(look.ink, look.ground, look.opacity):
            self._notices.add(NoticeKind.HIDDEN, self._page, self._place)
            if not look.is_removed:
                self.add_mark(" " if is_tiny(look.points) else masked(text))
        else:
            self._runs.append((as_shown(text, look.font), look.role))
            self._looks.append(look)

    def add_mark(self, mark: str) -> None:
        self._runs.append((mark, RunRole.PLAIN))

    def add_unread(self, what: str) -> None:
        """Leave a gap, since the sentence may mean something else without this part of it."""
        self._notices.add(NoticeKind.UNREAD, self._page, what)
        self.add_mark(masked("x"))

    @property
    def text(self) -> str:
        return join_runs(self._runs).strip()

    @property
    def is_bold(self) -> bool:
        return bool(self._looks) and all(look.is_bold for look in self._looks)

    def block(self, level: int | None = None, label: str | None = None, depth: int = 0) -> Block | None:
        """A heading has a level. A list item has a label, which is empty for a bullet."""
        if not (text := self.text):
            return None
        text = f"{label or ''} {text}".strip()
        if level is not None:
            return Heading(text, level)
        if self.is_bold and label != "" and could_be_heading(text):
            points = min(look.points for look in self._looks)
            return Heading(text, _UNSTYLED_LEVEL - round(20 * points) + section_depth(text))
        if label is not None:
            return ListItem(text, depth)
        return ListItem(text[bullet.end() :]) if (bullet := BULLET.match(text)) else Paragraph(text)


def as_aside(mark: str, blocks: list[Block]) -> list[Block]:
    """A heading in a note or a box must not head the body text that comes after it."""
    return [Paragraph(f"{mark} {block.text}") if isinstance(block, Heading | Paragraph) else block for block in blocks]
