"""The formats that can be read, and which of them a file is in."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath

from connectors.reading.blocks import Block, Options
from connectors.reading.containers import in_compound_file, in_zip
from connectors.reading.errors import Fault, UnreadableFileError


@dataclass(frozen=True, slots=True)
class Format:
    suffixes: tuple[str, ...]
    """The usual one first."""
    is_text: bool
    module: str
    """Has `read_blocks`. It is imported on first use, since some readers load large libraries."""

    def read_blocks(self, data: bytes, options: Options) -> list[Block]:
        blocks: list[Block] = import_module(self.module).read_blocks(data, options)
        return blocks


FORMATS = {
    "markdown": Format((".md", ".markdown"), True, "connectors.reading.markdown"),
    "text": Format((".txt", ".text"), True, "connectors.reading.plain"),
    "html": Format((".html", ".htm", ".xhtml"), True, "connectors.reading.html"),
    "csv": Format((".csv", ".tsv"), True, "connectors.reading.delimited"),
    "json": Format((".json", ".jsonl", ".ndjson"), True, "connectors.reading.json_data"),
    "pdf": Format((".pdf",), False, "connectors.reading.pdf"),
    "docx": Format((".docx", ".docm"), False, "connectors.reading.docx"),
    "xlsx": Format((".xlsx", ".xlsm"), False, "connectors.reading.xlsx"),
    "pptx": Format((".pptx", ".pptm", ".ppsx"), False, "connectors.reading.pptx"),
    "doc": Format((".doc",), False, "connectors.reading.doc"),
    "xls": Format((".xls",), False, "connectors.reading.xls"),
    "odt": Format((".odt",), False, "connectors.reading.odf.writer"),
    "ods": Format((".ods",), False, "connectors.reading.odf.calc"),
    "rtf": Format((".rtf",), False, "connectors.reading.rtf"),
    "epub": Format((".epub",), False, "connectors.reading.epub"),
    "eml": Format((".eml",), False, "connectors.reading.eml"),
    "image": Format((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".webp"), False, "connectors.reading.image"),
}

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # Office before 2007, and every encrypted Office file.
_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF87a", b"GIF89a")
_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)", re.I)
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
_OTHER_SIGNATURES = {
    b"\x1f\x8b\x08": "Gzip archives",
    b"7z\xbc\xaf\x27\x1c": "7-Zip archives",
    b"Rar!\x1a\x07": "RAR archives",
    b"PK\x05\x06": "ZIP archives",
    b"%!PS-": "PostScript files",
    b"AT&TFORM": "DjVu files",
    b"\xffWPC": "WordPerfect files",
    b"!BDN": "Outlook mailboxes (PST)",
    b"SQLite format 3\0": "SQLite databases",
}
_OTHER_MARKUP = {
    b"urn:schemas-microsoft-com:office:spreadsheet": "Excel 2003 XML workbooks",
    b"schemas.microsoft.com/office/word/2003/wordml": "Word 2003 XML documents",
    b"multipart/related": "Web archives (MHTML)",
}
"""Programs that export these often name them .xls or .doc."""


def identify(name: str, data: bytes) -> str:
    """Return a file's format. A signature in its bytes counts for more than its suffix."""
    suffix = PurePath(name).suffix.lower()
    named = next((key for key, known in FORMATS.items() if suffix in known.suffixes), None)
    if signed := _by_signature(data, named):
        return signed
    if named and (FORMATS[named].is_text or named == "eml"):
        return named
    if named in {"doc", "xls"}:
        if _HTML.match(data):
            return "html"
        if other := next((name for sign, name in _OTHER_MARKUP.items() if sign in data[:4096]), None):
            raise _unsupported(other)
    if named:
        raise UnreadableFileError(Fault.DAMAGED, f"The file is empty, damaged or not really in {named.upper()} format.")
    if _HTML.match(data):
        return "html"
    if not suffix:
        return "text"
    raise _unsupported(f"{suffix} files")


def _by_signature(data: bytes, named: str | None) -> str | None:
    if data.startswith(b"%PDF-") or (named == "pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(_ZIP):
        return _contained(in_zip(data, (named or "ZIP").upper()), "ZIP archives")
    if data.startswith(_COMPOUND_FILE):
        return _contained(in_compound_file(data, (named or "Office").upper()), "OLE compound files of this kind")
    if data.startswith(_IMAGES) or (data.startswith(b"RIFF") and data[8:12] == b"WEBP"):
        return "image"
    if _RTF.match(data):
        return "rtf"
    if other := next((name for start, name in _OTHER_SIGNATURES.items() if data.startswith(start)), None):
        raise _unsupported(other)
    if data[60:68] == b"BOOKMOBI":
        raise _unsupported("Kindle books (MOBI, AZW)")
    return None


def _contained(found: str | None, container: str) -> str:
    if found and found in FORMATS:
        return found
    raise _unsupported(found or container)


def _unsupported(kind: str) -> UnreadableFileError:
    suffixes = ", ".join(known.suffixes[0] for known in FORMATS.values())
    return UnreadableFileError(Fault.UNSUPPORTED, f"{kind} cannot be read; save it as one of {suffixes}.")
