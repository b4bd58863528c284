"""The zip archive around an Office, OpenDocument or EPUB file."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from lxml import etree

from connectors.reading.errors import Fault, UnreadableFileError, damaged, encrypted

MAX_UNPACKED = 100 * 2**20
"""Bytes that unpacking may add. Pictures add next to none, being compressed already."""

MAX_NODES = 5_000_000
"""XML elements and attributes. Each takes some hundreds of bytes once parsed, however few it took in the file."""

_MOST_PARTS = 20_000
_MOST_ATTRIBUTES = 500  # On one element. lxml searches through them all for each one, so the cost is quadratic.
_HIGHEST_RATIO = 200
_SMALL = 10 * 2**20
_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}  # All that Office allows. zipfile unpacks others without bound.


@contextmanager
def open_archive(data: bytes, kind: str) -> Iterator[zipfile.ZipFile]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise encrypted()
        size = sum(part.file_size for part in parts)
        if len(parts) > _MOST_PARTS or size - len(data) > min(MAX_UNPACKED, max(_SMALL, _HIGHEST_RATIO * len(data))):
            raise UnreadableFileError(
                Fault.TOO_LARGE, f"The file unpacks to {size // 2**20:,} MB in {len(parts):,} parts, too much to read."
            )
        if any(part.compress_type not in _METHODS for part in parts):
            raise damaged(kind)
        for nodes in accumulate(_nodes_in(archive)):
            check_nodes(nodes)
        yield archive


def parse_part(archive: zipfile.ZipFile, name: str) -> Element:
    """Parse a part, and drop its namespaces. An attribute that had one wins over its namesake, as r:id over id."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    root: Element = etree.fromstring(archive.read(name), parser)
    for element in root.iter():
        if len(element.attrib) > _MOST_ATTRIBUTES:
            raise UnreadableFileError(Fault.TOO_LARGE, f"An XML element has more than {_MOST_ATTRIBUTES} attributes.")
        element.tag = element.tag.rpartition("}")[2]
        for key, text in element.items():
            if "}" in key:
                element.set(key.rpartition("}")[2], text)
    return root


def linked_name(part: str, address: str) -> str:
    """Return the name of the part that an address in another part points to."""
    path = unquote(address.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), path)).lstrip("/")


def check_nodes(nodes: int) -> None:
    if nodes > MAX_NODES:
        raise UnreadableFileError(Fault.TOO_LARGE, f"The file has more than {MAX_NODES:,} XML nodes; split it up.")


def _nodes_in(archive: zipfile.ZipFile) -> Iterator[int]:
    """Unpack a little at a time, so that a part that understates its size fails before it fills the memory.

    No name is trusted to tell XML from a picture. By chance, a megabyte of picture counts for 8,000.
    """
    for part in archive.infolist():
        with archive.open(part) as file:
            while piece := file.read(2**20):
                yield piece.count(b"<") - piece.count(b"</") + piece.count(b"=")
