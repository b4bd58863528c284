"""Bytes into text, in whichever encoding they were saved."""

import re

import chardet

from connectors.reading.errors import Fault, UnreadableFileError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_LEGACY = ("cp1252", "cp1251", "koi8-r", "cp1253", "cp932", "euc-jp", "gb18030", "big5", "cp949")
"""No other Latin one: in English with a single £ or ½, they cannot be told from Windows-1252."""
_LEAST_CONFIDENCE = 0.1
"""Below this, a guess at an encoding other than Unicode or Windows-1252 is refused."""
_SURE_CONFIDENCE = 0.9
"""Above this, no notice calls the encoding a guess."""
_CONTROLS_TO_SPACES = bytes.maketrans(b"\x07\x08\x1a\x1b", b"    ")
"""chardet would take a terminal's control characters, or the end mark of DOS, for binary data."""
_FENCED = re.compile(r"\s*```\w*\r?\n(.*\n)```\s*", re.DOTALL)


def decode(data: bytes, *, is_html: bool = False) -> str:
    return decode_with_guess(data, is_html=is_html)[0]


def decode_with_guess(data: bytes, *, is_html: bool = False) -> tuple[str, str]:
    """Return the text, and the name of its encoding if that had to be guessed. A web page may name any encoding."""
    may_name_charset = is_html and b"charset" in data[:1024].lower()
    found = chardet.detect(
        data.translate(_CONTROLS_TO_SPACES),
        max_bytes=len(data) + 1,
        include_encodings=None if may_name_charset else (*_UNICODE, *_LEGACY),
        prefer_superset=True,
        compat_names=False,
    )
    encoding = found["encoding"]
    confidence = found["confidence"]
    if not encoding:
        raise UnreadableFileError(Fault.DAMAGED, "The file holds binary data, not text.")
    if encoding not in (*_UNICODE, "cp1252") and confidence < _LEAST_CONFIDENCE:
        raise UnreadableFileError(
            Fault.ENCODING, "The text's encoding is mixed or unknown; save the file again as UTF-8."
        )
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = f"Line {line} is not valid {encoding.upper()} like the rest; save the file again as UTF-8."
        raise UnreadableFileError(Fault.ENCODING, message) from error
    is_certain = data.isascii() or encoding in _UNICODE or confidence > _SURE_CONFIDENCE
    return text, "" if is_certain else encoding


def unfenced(text: str) -> str:
    """Drop the code fence around data that was copied from a chat. Its lines keep their numbers."""
    fenced = _FENCED.fullmatch(text)
    return "\n" * text.count("\n", 0, fenced.start(1)) + fenced[1] if fenced else text
