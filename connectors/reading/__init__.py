"""Documents into passages.

`load` or `from_text` gives the content to store. `read` has its format's reader turn that into blocks (`blocks`), and
cuts those into passages (`chunking`).
"""

from dataclasses import dataclass, field, replace

from connectors.passages import Passage
from connectors.reading.allowance import COMPRESSION_FACTOR, PASSAGES_PER_BYTE, TEXT_PER_BYTE, Allowance
from connectors.reading.blocks import Options, Progress
from connectors.reading.chunking import cut
from connectors.reading.contents import without_contents
from connectors.reading.decoding import decode_with_guess
from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.formats import FORMATS, identify
from connectors.reading.notices import Notice, NoticeKind
from truthlock.core.limits import Limits

__all__ = [
    "FORMATS",
    "VERSION",
    "Content",
    "Fault",
    "Notice",
    "Progress",
    "Reading",
    "UnreadableFileError",
    "from_text",
    "load",
    "read",
    "read_with_notices",
]

VERSION = 8
"""Raise it with any change that gives other passages for the same content, so that stored documents are read again."""


@dataclass(frozen=True, slots=True)
class Content:
    format: str
    data: bytes
    """For a text format: UTF-8 with LF line ends and no BOM, so that the same text always has the same hash."""
    guessed_encoding: str = field(default="", compare=False)
    """What `load` took the file to be in, if nothing said. `data` cannot show it, so keep it wherever that is kept."""


@dataclass(frozen=True, slots=True)
class Reading:
    passages: list[Passage]
    notices: tuple[Notice, ...]


def load(name: str, data: bytes) -> Content:
    """Tell a file's format and decode its text, without parsing it."""
    format = identify(name, data)
    if not FORMATS[format].is_text:
        return Content(format, data)
    text, guessed = decode_with_guess(data, is_html=format == "html")
    if text.strip() and not _has_words(text):
        raise UnreadableFileError(Fault.NO_TEXT, "The file holds no letter or digit; save it again as UTF-8.")
    return replace(from_text(text, format), guessed_encoding=guessed)


def from_text(text: str, format: str = "markdown") -> Content:
    if format not in FORMATS or not FORMATS[format].is_text:
        names = ", ".join(name for name, known in FORMATS.items() if known.is_text)
        raise UnreadableFileError(Fault.UNSUPPORTED, f"Text cannot be read as {format!r}; use one of {names}.")
    try:
        return Content(format, text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").encode())
    except UnicodeEncodeError as error:
        raise UnreadableFileError(Fault.ENCODING, "The text holds a lone surrogate, which is not Unicode.") from error


def read(content: Content, *, max_pages: int = Limits.file_pages, progress: Progress | None = None) -> list[Passage]:
    """Return all of a document's passages, without OCR, or raise UnreadableFileError. Only blank text gives none."""
    return read_with_notices(content, max_pages=max_pages, progress=progress, use_ocr=False).passages


def read_with_notices(
    content: Content, *, max_pages: int = Limits.file_pages, progress: Progress | None = None, use_ocr: bool = True
) -> Reading:
    """Return the passages, and a short list of what was left unread, guessed or in doubt."""
    format = FORMATS[content.format]
    options = Options(max_pages, progress or (lambda done, total: None), use_ocr=use_ocr)
    if content.guessed_encoding:
        options.notices.add(NoticeKind.ENCODING, detail=content.guessed_encoding)
    size = len(content.data) * (1 if format.is_text else COMPRESSION_FACTOR)
    try:
        blocks = Allowance(size, TEXT_PER_BYTE).spend_on(format.read_blocks(content.data, options))
        passages = cut(without_contents(blocks), Allowance(size, PASSAGES_PER_BYTE), options.notices)
    except RecursionError as error:
        raise UnreadableFileError(Fault.DAMAGED, "The document is too deeply nested to be read in full.") from error
    if not format.is_text and not any(_has_words(passage.text) for passage in passages):
        advice = "" if content.format in {"pdf", "image"} else " If it holds pictures of text, save it as a PDF."
        raise UnreadableFileError(Fault.NO_TEXT, f"No text was found in the file.{advice}")
    return Reading(passages, options.notices.summary())


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
