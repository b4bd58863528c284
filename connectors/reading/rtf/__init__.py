"""RTF into blocks.

The codes are read directly, because striprtf gives hidden, struck-out and deleted text like any other, and 10³ as 103.
"""

from dataclasses import dataclass
from itertools import count, groupby

from connectors.reading.allowance import TEXT_PER_BYTE, Allowance
from connectors.reading.blocks import Block, Options
from connectors.reading.characters import SOFT_HYPHEN, note_mark
from connectors.reading.errors import parsing
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.rtf import table
from connectors.reading.rtf.fields import computed_text
from connectors.reading.rtf.header import RtfHeader
from connectors.reading.rtf.state import State, heading_level, is_removed, look, update
from connectors.reading.rtf.syntax import ControlWord, RtfGroup, parse
from connectors.reading.styled import StyledText, as_aside
from connectors.reading.visibility import WHITE, Colour, is_large_picture

_CHARACTERS = {
    "line": "\n",
    "tab": " ",
    "~": " ",
    "emspace": " ",
    "enspace": " ",
    "qmspace": " ",
    "_": "-",
    "-": SOFT_HYPHEN,
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "nestcell": "; ",
    "nestrow": "\n",
}
_SKIPPED = frozenset(
    """fonttbl colortbl stylesheet info listtable listoverridetable revtbl nonshppict nonesttables fldinst xe tc
    annotation pn""".split()  # noqa: SIM905
)
_MARGINS = frozenset(f"{margin}{pages}" for margin in ("header", "footer") for pages in ("", "l", "r", "f"))
_TWIPS = 15  # To a pixel.


def read_blocks(data: bytes, options: Options) -> list[Block]:
    with parsing("RTF"):
        root = parse(data)
        document = _Document(RtfHeader(root), options.notices, Allowance(len(data), TEXT_PER_BYTE), count(1))
        is_behind_text = (shape.words.get("shpfblwtxt") for shape in root.find("shpinst"))
        has_backdrop = any(root.find("background")) or any(is_behind_text)
        return _Story(document, None if has_backdrop else WHITE).blocks(root, {})


@dataclass(frozen=True, slots=True)
class _Document:
    header: RtfHeader
    notices: Notices
    allowance: Allowance
    note_numbers: "count[int]"


class _Story:
    """Reads the body, a note, a text box or the label of a list item."""

    def __init__(self, document: _Document, page: Colour | None) -> None:
        self._document = document
        self._header = document.header
        self._notices = document.notices
        self._page = page
        self._blocks: list[Block] = []
        self._asides: list[Block] = []
        """Notes and boxes, until the paragraph or table that they belong to ends."""
        self._line = StyledText(self._notices)
        self._label: str | None = None
        self._table: table.RtfTable | None = None
        self._layout = table.Layout()
        self._written: State = {}
        """The state at the paragraph's last text, for a paragraph whose group ends before it does."""
        self._to_skip = 0
        """What is left of the stand-in that follows a Unicode character, for readers that know no Unicode."""
        self._high_surrogate = ""

    def blocks(self, group: RtfGroup, state: State) -> list[Block]:
        self._children(group, state)
        self._end_paragraph(self._written)
        self._end_table()
        return self._blocks

    def _children(self, group: RtfGroup, around: State) -> None:
        state = dict(around)
        for is_text, children in groupby(group, lambda child: isinstance(child, bytes)):
            if is_text:  # Joined first, since a character may take two bytes.
                self._bytes(b"".join(child for child in children if isinstance(child, bytes)), state)
                continue
            for child in children:
                if isinstance(child, RtfGroup):
                    self._to_skip = 0
                    self._group(child, state)
                elif isinstance(child, ControlWord):
                    self._word(child, state)
        self._to_skip = 0

    def _group(self, group: RtfGroup, state: State) -> None:
        match group.name:
            case "listtext" | "pntext":
                self._label = self._read_label(group, state)
            case "footnote":
                self._add_note(group, state)
            case "shp" | "shpgrp" | "do":
                self._add_drawing(group, state)
            case "pict" | "shppict":
                self._report_pictures(RtfGroup([group]))
            case "object" | "mmath":
                if not is_removed(state):
                    self._line.add_unread("an equation, a chart or another object")
            case "upr":  # The same text twice, the second time in Unicode.
                for unicode in group.find("ud"):
                    self._children(unicode, state)
            case "field" if (text := computed_text(group)) is not None:
                self._write(text, state | {"f": -1})
            case "nesttableprops":
                self._line.add_mark("\n")
            case name if name in _MARGINS:
                if any(map(str.isalpha, group.text().decode("latin-1"))):
                    self._notices.add(NoticeKind.RUNNING)
            case name if name not in _SKIPPED and not group.is_optional:
                self._children(group, state)

    def _word(self, word: ControlWord, state: State) -> None:
        if self._to_skip and word.name != "u" and word.name in _CHARACTERS:
            self._to_skip -= 1
        elif word.name == "u":
            self._unicode(chr((word.number or 0) % 2**16), state)
        elif word.name in _CHARACTERS:
            self._write(_CHARACTERS[word.name], state)
        elif word.name in {"par", "sect", "page"}:
            self._end_paragraph(state)
        elif word.name == "cell":
            self._end_paragraph(state | {"intbl": 1})
            self._open_table().cells.append([])
        elif word.name == "row":
            self._open_table().end_row(self._layout)
        elif word.name in table.WORDS:
            self._layout = self._layout.after(word)
        else:
            update(state, word)

    def _bytes(self, text: bytes, state: State) -> None:
        kept = text[self._to_skip :]
        self._to_skip = max(self._to_skip - len(text), 0)
        self._write(self._header.decode(kept, state.get("f", self._header.default_font)), state)

    def _unicode(self, char: str, state: State) -> None:
        self._to_skip = max(state.get("uc", 1), 0)
        text = self._high_surrogate + char
        self._high_surrogate = ""
        if "\ud800" <= char <= "\udbff":
            self._high_surrogate = char
        else:
            self._write(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), state)

    def _write(self, text: str, state: State) -> None:
        if text:
            self._line.add(text, look(state, self._header, self._behind(state)))
            self._written = dict(state)

    def _behind(self, state: State) -> Colour | None:
        if not self._is_in_table(state):
            return self._page
        cell = self._layout.cell(len(self._table.cells) - 1 if self._table else 0)
        return None if cell.get("clshdng") else self._header.colour(cell.get("clcbpat") or None) or self._page

    def _is_in_table(self, state: State) -> bool:
        return bool(state.get("intbl") or (self._table and self._table.is_mid_row))

    def _open_table(self) -> table.RtfTable:
        self._table = self._table or table.RtfTable()
        return self._table

    def _end_paragraph(self, state: State) -> None:
        label = "" if self._label is None and state.get("ls") else self._label
        block = self._line.block(heading_level(state, self._header), label, state.get("ilvl", 0))
        self._line = StyledText(self._notices)
        self._label = None
        self._written = {}
        if self._is_in_table(state):
            self._open_table().cells[-1] += [block] if block else []
        else:
            self._end_table(followed_by=block)

    def _end_table(self, followed_by: Block | None = None) -> None:
        if self._table:
            self._table.end_row(self._layout)
            self._blocks += self._table.blocks(self._document.allowance)
        self._blocks += [followed_by, *self._asides] if followed_by else self._asides
        self._table = None
        self._asides = []

    def _read_label(self, group: RtfGroup, state: State) -> str:
        """Return an item's number, or nothing for a bullet."""
        story = _Story(self._document, None)
        story._children(group, state)
        label = story._line.text
        return label if any(map(str.isalnum, label)) and label != "o" else ""

    def _add_note(self, group: RtfGroup, state: State) -> None:
        if not is_removed(state):
            mark = note_mark(str(next(self._document.note_numbers)))
            self._line.add_mark(mark)
            self._asides += as_aside(mark, _Story(self._document, self._page).blocks(group, {}))

    def _add_drawing(self, group: RtfGroup, state: State) -> None:
        if not is_removed(state):
            self._report_pictures(group)
            for box in list(group.find("shptxt")) or group.find("dptxbxtext"):  # The second repeats the first.
                self._asides += as_aside("", _Story(self._document, None).blocks(box, {}))

    def _report_pictures(self, holder: RtfGroup) -> None:
        for words in (picture.words for picture in holder.find("pict")):
            width = (words.get("picwgoal") or 0) * (words.get("picscalex") or 100) / 100
            height = (words.get("pichgoal") or 0) * (words.get("picscaley") or 100) / 100
            if is_large_picture(width / _TWIPS, height / _TWIPS):
                self._notices.add(NoticeKind.PICTURE)
