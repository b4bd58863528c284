"""EPUB books into blocks: each chapter is read as HTML, in the order of the spine."""

import re
import zipfile
from contextlib import suppress
from functools import cache
from html import unescape

from PIL import Image

from connectors.reading.allowance import COMPRESSION_FACTOR, Allowance
from connectors.reading.blocks import Block, Options
from connectors.reading.decoding import decode
from connectors.reading.errors import encrypted, parsing
from connectors.reading.html import html_blocks
from connectors.reading.notices import NoticeKind
from connectors.reading.office import linked_name, open_archive, parse_part
from connectors.reading.visibility import is_large_picture

_ENCRYPTION = "META-INF/encryption.xml"
_FONT_MANGLING = {"http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC"}
"""Books without DRM use these too."""
_PAGES = {"application/xhtml+xml", "text/html"}
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img|link|meta|col|input|wbr)\b)(\w+)(\s[^<>]*)?/>")
_STYLE_SHEET = re.compile(r"<link\s[^<>]*>")
_PICTURE = re.compile(r"<(?:img|image)\s[^<>]*>")
_SPAN = re.compile(r"<(?:span|a|div)(\s[^<>]*>)")
_PAGE_NUMBER = re.compile(r"""(?:epub:type|role)=["'](?:doc-)?pagebreak["']|class=["']pagenum["']""")
_ADDRESS = re.compile(r"""\b(?:href|src)\s{0,9}=\s{0,9}["']([^"']*)""")
_MARKUP_PER_BYTE = 10  # A style sheet is read again for each chapter.


def read_blocks(data: bytes, options: Options) -> list[Block]:
    allowance = Allowance(COMPRESSION_FACTOR * len(data), _MARKUP_PER_BYTE)
    blocks: list[Block] = []
    with parsing("EPUB"), open_archive(data, "EPUB") as archive:
        _check_is_open(archive)
        book = _Book(archive, allowance)
        chapters = _spine(archive)
        for done, (name, media_type) in enumerate(chapters.items(), 1):
            if media_type in _PAGES:
                markup = book.chapter(name)
                blocks += html_blocks(markup, options.notices)
                if any(book.is_large(_target(name, tag)) for tag in _PICTURE.findall(markup)):
                    options.notices.add(NoticeKind.PICTURE)
            else:
                options.notices.add(NoticeKind.UNREAD, detail="a page that is not HTML")
            options.progress(done, len(chapters))
    return blocks


def _check_is_open(archive: zipfile.ZipFile) -> None:
    names = archive.namelist()
    methods = parse_part(archive, _ENCRYPTION).iter("EncryptionMethod") if _ENCRYPTION in names else []
    if "META-INF/sinf.xml" in names or any(method.get("Algorithm") not in _FONT_MANGLING for method in methods):
        raise encrypted()


def _spine(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return each chapter's name and media type, in reading order."""
    name = next(parse_part(archive, "META-INF/container.xml").iter("rootfile")).attrib["full-path"]
    package = parse_part(archive, name)
    resources = {resource.get("id"): resource for resource in package.iterfind("manifest/item")}
    chapters = [resources[entry.get("idref")] for entry in package.iterfind("spine/itemref")]
    return {linked_name(name, chapter.attrib["href"]): chapter.get("media-type", "") for chapter in chapters}


def _target(chapter: str, tag: str) -> str:
    address = _ADDRESS.search(tag)
    return linked_name(chapter, unescape(address[1])) if address else ""


class _Book:
    def __init__(self, archive: zipfile.ZipFile, allowance: Allowance) -> None:
        self._archive = archive
        self._allowance = allowance
        self._names = set(archive.namelist())
        self.is_large = cache(self._is_large)

    def chapter(self, name: str) -> str:
        """Return a chapter as HTML that holds its own style sheets, since those may hide text."""
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", self._text(name))  # In HTML, <script/> would never end.
        markup = _SPAN.sub(_page_number_as_navigation, markup)
        return _STYLE_SHEET.sub(lambda link: self._style(name, link[0]), markup)

    def _style(self, chapter: str, link: str) -> str:
        name = _target(chapter, link)
        if "stylesheet" not in link or "alternate" in link or name not in self._names:
            return link
        return f"<style>{self._text(name).replace('</', ' ')}</style>"

    def _text(self, name: str) -> str:
        self._allowance.spend(self._archive.getinfo(name).file_size)
        return decode(self._archive.read(name))

    def _is_large(self, picture: str) -> bool:
        if picture not in self._names:
            return False
        with suppress(OSError, Image.DecompressionBombError), self._archive.open(picture) as file:
            return is_large_picture(*Image.open(file, formats=["JPEG", "PNG", "GIF"]).size)
        return True


def _page_number_as_navigation(tag: re.Match[str]) -> str:
    """The printed edition's page numbers stand in the middle of sentences, where they would pass for values."""
    if not _PAGE_NUMBER.search(tag[1]):
        return tag[0]
    return tag[0].removesuffix(tag[1]) + ' role="navigation">'
