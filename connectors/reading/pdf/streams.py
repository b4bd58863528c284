"""A PDF's streams, checked before use: pdfminer unpacks without bound, and makes do with part of a damaged one."""

import io
import zlib
from functools import cached_property
from typing import Any

from pdfminer import pdftypes
from pdfminer.ascii85 import ascii85decode, asciihexdecode
from pdfminer.lzw import LZWDecoder
from pdfminer.pdfparser import PDFParser
from pdfminer.runlength import rldecode

from connectors.reading.errors import Fault, UnreadableFileError, damaged

MAX_STREAM = 64 * 2**20
"""Bytes that one page's instructions, one font, one group of objects or one picture's mask may unpack to."""

_HIGHEST_RUN_LENGTH_RATIO = 64


class CheckingParser(PDFParser):
    def push(self, *entries: tuple[int, Any]) -> None:
        super().push(*((place, _checked(entry)) for place, entry in entries))


def _checked(entry: Any) -> Any:
    return _Stream(entry.attrs, entry.rawdata or b"", entry.decipher) if type(entry) is pdftypes.PDFStream else entry


class _Stream(pdftypes.PDFStream):
    def decode(self) -> None:
        self._unpacked()
        super().decode()

    @cached_property
    def is_all_ones(self) -> bool:
        try:
            data = self._unpacked()
        except (UnreadableFileError, zlib.error):  # It is packed as a photograph is, or is too large to look at.
            return False
        return bool(data) and data.count(0xFF) == len(data)

    def _unpacked(self) -> bytes:
        data = self.rawdata or b""
        if data and self.decipher and self.objid is not None:
            data = self.decipher(self.objid, self.genno or 0, data, self.attrs)
        for name, _ in self.get_filters():
            data = _unpack(data, name) if data.strip() else b""
        return data


def is_solid_mask(mask: object) -> bool:
    """Say whether a picture's mask lets nothing through, as that of a pasted screenshot does."""
    return isinstance(mask, _Stream) and mask.get("Decode") in (None, [0, 1]) and mask.is_all_ones


def _unpack(data: bytes, method: object) -> bytes:
    if method in pdftypes.LITERALS_FLATE_DECODE:
        data = zlib.decompressobj().decompress(data, MAX_STREAM + 1)
        _check_size(len(data))
        return data
    if method in pdftypes.LITERALS_LZW_DECODE:
        unpacked = bytearray()
        for piece in LZWDecoder(io.BytesIO(data)).run():
            unpacked += piece
            _check_size(len(unpacked))
        return bytes(unpacked)
    if method in pdftypes.LITERALS_RUNLENGTH_DECODE:
        _check_size(len(data) * _HIGHEST_RUN_LENGTH_RATIO)
        return rldecode(data)
    if method in pdftypes.LITERALS_ASCII85_DECODE:
        return ascii85decode(data)
    if method in pdftypes.LITERALS_ASCIIHEX_DECODE:
        return asciihexdecode(data)
    raise damaged("PDF")  # The other methods are for pictures.


def _check_size(size: int) -> None:
    if size > MAX_STREAM:
        raise UnreadableFileError(Fault.TOO_LARGE, f"Part of the file unpacks to more than {MAX_STREAM // 2**20} MB.")
