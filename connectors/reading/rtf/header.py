"""The fonts, colours and heading styles that an RTF document declares."""

import re
from collections.abc import Iterator

from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.rtf.syntax import ControlWord, RtfGroup
from connectors.reading.symbol_fonts import is_symbol_font
from connectors.reading.visibility import Colour

_CHARSETS = {
    0: "cp1252",
    77: "mac_roman",
    128: "cp932",
    129: "cp949",
    130: "johab",
    134: "gbk",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
    254: "cp437",
    255: "cp850",
}
_PLATFORMS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_CODE_PAGES = {10000: "mac_roman", 65001: "utf-8"}
_HEADING = re.compile(rb"heading ([1-9])|title", re.I)


class RtfHeader:
    def __init__(self, document: RtfGroup) -> None:
        words = document.words
        tables = {group.name: group for group in document.groups}
        platform = next((name for word, name in _PLATFORMS.items() if word in words), "cp1252")
        self._encoding = _code_page(words.get("ansicpg")) or platform
        self.default_font = words.get("deff") or 0
        self._names: dict[int, str] = {}
        self._encodings: dict[int, str] = {}
        self._read_fonts(tables.get("fonttbl", RtfGroup()))
        self._colours = dict(enumerate(_colours(tables.get("colortbl", RtfGroup()))))
        self.levels = dict(_levels(tables.get("stylesheet", RtfGroup())))
        """Of the heading styles, by their numbers."""

    def font(self, number: int) -> str:
        return self._names.get(number, "").partition(";")[0].strip()

    def colour(self, number: int | None) -> Colour | None:
        return None if number is None else self._colours.get(number)

    def decode(self, text: bytes, font: int) -> str:
        encoding = "latin-1" if is_symbol_font(self.font(font)) else self._encodings.get(font) or self._encoding
        try:
            return text.decode("ascii" if text.isascii() else encoding)
        except (UnicodeError, LookupError) as error:
            message = f"The RTF file's text is not valid {encoding.upper()}, as it claims; save it as DOCX."
            raise UnreadableFileError(Fault.ENCODING, message) from error

    def _read_fonts(self, table: RtfGroup) -> None:
        """Each font may have a group of its own, or they may follow each other."""
        number = 0
        tokens: list[ControlWord | bytes | RtfGroup] = []
        for child in table:
            tokens += child if isinstance(child, RtfGroup) else [child]
        for token in tokens:
            match token:
                case ControlWord("f", int(given)):
                    number = given
                case ControlWord("fcharset", int(charset)):
                    self._encodings[number] = _CHARSETS.get(charset, "")
                case ControlWord("cpg", page):
                    self._encodings[number] = _code_page(page)
                case bytes():
                    self._names[number] = (self._names.get(number, "") + token.decode("latin-1"))[:100]


def _code_page(number: int | None) -> str:
    return _CODE_PAGES.get(number, f"cp{number}") if number else ""


def _colours(table: RtfGroup) -> Iterator[Colour | None]:
    parts: dict[str, float] = {}
    for token in table:
        if isinstance(token, ControlWord) and token.name in {"red", "green", "blue"}:
            parts[token.name] = (token.number or 0) / 255
        elif isinstance(token, bytes):
            for _ in range(min(token.count(b";"), 2)):
                yield (parts.get("red", 0), parts.get("green", 0), parts.get("blue", 0)) if parts else None
                parts = {}


def _levels(sheet: RtfGroup) -> Iterator[tuple[int, int]]:
    for style in sheet.groups:
        named = _HEADING.fullmatch(style.text().strip(b"; "))
        if named and (number := style.words.get("s")):
            yield number, int(named[1] or 0)
