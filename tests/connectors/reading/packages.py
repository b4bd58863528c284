"""Builders of zip packages and compound files, from the few parts that a test is about."""

import io
import struct
import zipfile

SECTOR = 512
END = 0xFFFFFFFE
FREE = 0xFFFFFFFF
TABLE = 0xFFFFFFFD


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def compound(name, stream=b""):
    """Return an OLE file with one stream: a header, a sector of links, a sector of names, and the stream."""
    stream = stream.ljust(8 * SECTOR, b"\0")  # A shorter one would be stored another way.
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16) + struct.pack("<5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<10I", 0, 1, 1, 0, 8 * SECTOR, END, 0, END, 0, 0)
    links = struct.pack("<10I", TABLE, END, *range(3, 10), END)
    names = _entry("Root Entry", 5, child=1, start=END, size=0) + _entry(name, 2, FREE, start=2, size=len(stream))
    return header.ljust(SECTOR, b"\xff") + links.ljust(SECTOR, b"\xff") + names.ljust(SECTOR, b"\0") + stream


def _entry(name, kind, child, start, size):
    spelt = f"{name}\0".encode("utf-16-le")
    return struct.pack("<64sHBB3I36x3I", spelt, len(spelt), kind, 1, FREE, FREE, child, start, size, 0)
