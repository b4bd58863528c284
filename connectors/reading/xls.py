"""Excel 97-2003 workbooks into blocks. They are copied into openpyxl's objects, and read as XLSX is."""

import io
import struct
from collections.abc import Iterator
from copy import copy
from itertools import pairwise
from typing import Any

import xlrd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_timedelta_format
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.worksheet.cell_range import CellRange

from connectors.reading.blocks import Block, Options
from connectors.reading.errors import Fault, UnreadableFileError, encrypted, parsing
from connectors.reading.grid import check_size
from connectors.reading.notices import NoticeKind
from connectors.reading.xlsx import book_blocks
from connectors.reading.xlsx.scan import MOST_SPANNED

_EMPTY = {xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK}
_SCRIPTS = {1: "superscript", 2: "subscript"}
_TWIPS = 20  # To a point.
_SOLID = 1
_OBJECT_RECORD = 0x5D
_OBJECTS = {b"\x05\0": "a chart", b"\x06\0": "a text box", b"\x08\0": "a picture"}
_LAST_DAY = 2_958_465  # 31 December 9999.


def read_blocks(data: bytes, options: Options) -> list[Block]:
    with parsing("XLS"), _opened(data) as old:
        book = _Copier(old).book()
        for what in _objects(old):
            options.notices.add(NoticeKind.UNREAD, detail=what)
    return book_blocks(book, options, "XLS")


def _opened(data: bytes) -> Any:
    try:
        return xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise encrypted() from error
        raise


def _objects(old: Any) -> Iterator[str]:
    """Name what floats over the cells. xlrd passes over it, so the records are looked through here."""
    at = old.base
    while at + 4 <= old.base + old.stream_len:
        record, length = struct.unpack_from("<HH", old.mem, at)
        if record == _OBJECT_RECORD and (what := _OBJECTS.get(old.mem[at + 8 : at + 10])):
            yield what
        at += 4 + length


class _Copier:
    """Neither xlrd nor openpyxl has type annotations."""

    def __init__(self, old: Any) -> None:
        self._old = old
        self._styles: dict[int, Any] = {}
        self._cells = 0
        self._spanned = 0

    def book(self) -> Any:
        book = Workbook()
        book.remove(book.active)
        for at in range(self._old.nsheets):
            source = self._old.sheet_by_index(at)
            sheet = book.create_sheet(source.name)
            self._cells += source.nrows + sum(map(source.row_len, range(source.nrows)))
            check_size(self._cells)
            if source.visibility:
                sheet.sheet_state = "hidden"
            else:
                self._copy_cells(source, sheet)
                self._copy_layout(source, sheet)
            self._old.unload_sheet(at)
        return book

    def _copy_cells(self, source: Any, sheet: Any) -> None:
        for row in range(source.nrows):
            for column, kind in enumerate(source.row_types(row)):
                if kind not in _EMPTY:
                    old = source.cell(row, column)
                    cell = sheet.cell(row + 1, column + 1)
                    self._set_style(cell, old.xf_index)
                    runs = source.rich_text_runlist_map.get((row, column))
                    cell.value = self._rich_text(old, runs) if runs else self._value(old, cell.number_format)

    def _copy_layout(self, source: Any, sheet: Any) -> None:
        areas = set()
        for top, bottom, left, right in source.merged_cells:
            self._spanned += (bottom - top) * (right - left)
            if self._spanned > MOST_SPANNED:
                raise UnreadableFileError(Fault.TOO_LARGE, f"Merges span more than {MOST_SPANNED:,} cells.")
            areas.add(CellRange(min_col=left + 1, min_row=top + 1, max_col=right, max_row=bottom))
        sheet.merged_cells.ranges = areas  # Adding them one by one compares each with all the others.
        for at, row in source.rowinfo_map.items():
            if row.hidden:
                sheet.row_dimensions[at + 1].hidden = True
                sheet.row_dimensions[at + 1].outlineLevel = row.outline_level
        for at, column in source.colinfo_map.items():
            if column.hidden and not column.outline_level:
                span = sheet.column_dimensions[get_column_letter(at + 1)]
                span.hidden = True
                span.min = at + 1
                span.max = at + 1

    def _value(self, old: Any, pattern: str) -> object:
        match old.ctype:
            case xlrd.XL_CELL_TEXT:
                return ILLEGAL_CHARACTERS_RE.sub(" ", old.value)
            case xlrd.XL_CELL_BOOLEAN:
                return bool(old.value)
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[old.value]
        is_duration = is_timedelta_format(pattern)
        if (is_duration or old.ctype == xlrd.XL_CELL_DATE) and abs(old.value) <= _LAST_DAY:
            return from_excel(old.value, MAC_EPOCH if self._old.datemode else WINDOWS_EPOCH, is_duration)
        return old.value

    def _rich_text(self, old: Any, runs: list[tuple[int, int]]) -> Any:
        edges = [(0, self._old.xf_list[old.xf_index].font_index), *runs, (len(old.value), 0)]
        pieces = []
        for (start, index), (end, _) in pairwise(edges):
            font = self._old.font_list[index]
            pieces.append(TextBlock(InlineFont(rFont=font.name, **self._looks(font)), old.value[start:end]))
        return CellRichText(pieces)

    def _set_style(self, cell: Any, index: int) -> None:
        if index in self._styles:
            cell._style = copy(self._styles[index])  # The public setters search all styles each time.
            return
        style = self._old.xf_list[index]
        font = self._old.font_list[style.font_index]
        cell.font = Font(name=font.name, **self._looks(font))
        pattern = self._old.format_map[style.format_key].format_str
        cell.number_format = pattern or BUILTIN_FORMATS.get(style.format_key, "General")
        if style.background.fill_pattern:
            fill = "solid" if style.background.fill_pattern == _SOLID else "mediumGray"
            cell.fill = PatternFill(fill, self._colour(style.background.pattern_colour_index) or "FFFFFF")
        self._styles[index] = copy(cell._style)

    def _looks(self, font: Any) -> dict[str, object]:
        return {
            "b": font.weight > 400,
            "strike": bool(font.struck_out),
            "sz": font.height / _TWIPS,
            "vertAlign": _SCRIPTS.get(font.escapement),
            "color": self._colour(font.colour_index),
        }

    def _colour(self, index: int) -> str | None:
        parts = self._old.colour_map.get(index)
        return bytes(parts).hex() if parts else None
