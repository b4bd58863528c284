"""Refusing the DOC files of which LibreOffice would give a part, or a jumble, and say nothing."""

import io
import re
import struct
from bisect import bisect_right

import olefile

from connectors.reading.errors import Fault, UnreadableFileError, damaged, encrypted, parsing

_STREAMS = ("WordDocument", "0Table", "1Table", "Data")
# Offsets in the file's header.
_VERSION = 0x02
_FLAGS = 0x0A
_BODY_LENGTH = 0x4C
_PIECE_TABLE = 0x1A2
_WORD_97 = 0xC1
_IS_ENCRYPTED = 0x100
_USES_SECOND_TABLE = 0x200
_IS_NARROW = 1 << 30  # A piece of text that takes one byte to a character.
_FORMATTING = 1
_CELL_END = 7
_INCLUDED_TEXT = re.compile(rb"\x13 {0,9}INCLUDETEXT", re.I)
"""A field that shows another file. LibreOffice drops its saved text."""


def check_doc(data: bytes) -> None:
    with parsing("DOC"), olefile.OleFileIO(io.BytesIO(data)) as file:
        streams = {name: file.openstream(name).read() for name in _STREAMS if file.exists(name)}
        if any(len(stream) < file.get_size(name) for name, stream in streams.items()):
            raise damaged("DOC")
        document = streams["WordDocument"]
        flags = _number("H", document, _FLAGS)
        if flags & _IS_ENCRYPTED:
            raise encrypted()
        if _INCLUDED_TEXT.search(document.replace(b"\0", b"")):
            raise UnreadableFileError(Fault.UNSUPPORTED, "The DOC file includes another file's text; save it as DOCX.")
        if _number("H", document, _VERSION) < _WORD_97:
            return
        # Word always puts a paragraph after a table. Without one, LibreOffice joins the cells 40 and 55 as 4055.
        if _last_character(document, streams["1Table" if flags & _USES_SECOND_TABLE else "0Table"]) == _CELL_END:
            raise UnreadableFileError(Fault.DAMAGED, "The DOC file ends inside a table; export it again as DOCX.")


def _last_character(document: bytes, table: bytes) -> int:
    """The body is stored in pieces. Their table lists where each starts in the text, and then where in the file."""
    at = _number("I", document, _PIECE_TABLE)
    while table[at] == _FORMATTING:
        at += 3 + _number("H", table, at + 1)
    pieces = _number("I", table, at + 1) // 12
    starts = struct.unpack_from(f"<{pieces}I", table, at + 5)
    last = _number("I", document, _BODY_LENGTH) - 1
    piece = bisect_right(starts, last) - 1
    place = _number("I", table, at + 5 + 4 * (pieces + 1) + 8 * piece + 2)
    if place & _IS_NARROW:
        return _number("B", document, (place - _IS_NARROW) // 2 + last - starts[piece])
    return _number("H", document, place + 2 * (last - starts[piece]))


def _number(kind: str, data: bytes, at: int) -> int:
    return int(struct.unpack_from(f"<{kind}", data, at)[0])
