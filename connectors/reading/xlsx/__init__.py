"""Excel workbooks into blocks: each visible sheet is a heading over its tables."""

import io
import re
from collections import defaultdict
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText

from connectors.reading.blocks import Block, Options
from connectors.reading.errors import damaged, parsing
from connectors.reading.gaps import is_all_masked, masked
from connectors.reading.grid import GridRow, check_size
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.office import open_archive
from connectors.reading.runs import SCRIPT_ROLES, RunRole, join_runs
from connectors.reading.sheets import on_sheet, titled_blocks, uncalculated
from connectors.reading.symbol_fonts import as_shown
from connectors.reading.visibility import is_large_picture, is_tiny
from connectors.reading.xlsx.display import display
from connectors.reading.xlsx.scan import WorkbookScan
from connectors.reading.xlsx.unseen import CellVisibility, Palette

_ESCAPE = re.compile(r"_x(000[9AD])_")  # How Excel stores a tab or a line end.

Sheet = Any
Cell = Any  # openpyxl has no type annotations.


def read_blocks(data: bytes, options: Options) -> list[Block]:
    with parsing("XLSX"), open_archive(data, "XLSX") as archive:
        scan = WorkbookScan(archive)
        book = load_workbook(io.BytesIO(data), data_only=True, rich_text=True, keep_links=False)
        if len(book.sheetnames) < scan.sheets:  # openpyxl skips a sheet whose part is missing.
            raise damaged("XLSX")
        if scan.has_formulas:
            _check_calculated(_visible(book), load_workbook(io.BytesIO(data), keep_links=False), scan.is_stale)
    if book.chartsheets or any(sheet._charts for sheet in _visible(book)):
        options.notices.add(NoticeKind.UNREAD, detail="a chart")
    return book_blocks(book, options, "XLSX")


def book_blocks(book: Any, options: Options, kind: str) -> list[Block]:
    """Read one of openpyxl's workbooks, which came from a file of this kind."""
    sheets = _visible(book)
    with parsing(kind):
        palette = Palette(book)
    if len(sheets) < len(book.worksheets):
        options.notices.add(NoticeKind.HIDDEN, detail="a hidden sheet")
    blocks: list[Block] = []
    for done, sheet in enumerate(sheets, 1):
        with parsing(kind):
            grid = _grid(sheet, CellVisibility(sheet, palette), options.notices)
            if any(is_large_picture(picture.width, picture.height) for picture in sheet._images):
                options.notices.add(NoticeKind.PICTURE, detail=on_sheet(sheet.title))
        blocks += titled_blocks(sheet.title, grid, is_first=not blocks)
        options.progress(done, len(sheets))
    return blocks


def _visible(book: Any) -> list[Sheet]:
    return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _cells(sheet: Sheet) -> dict[tuple[int, int], Cell]:
    """The public iterators would create every empty cell up to the furthest one that was ever formatted."""
    return dict(sheet._cells)


def _check_calculated(sheets: list[Sheet], formulas: Any, is_stale: bool) -> None:
    results = [
        sheet.cell(*place)
        for sheet in sheets
        for place, cell in _cells(formulas[sheet.title]).items()
        if cell.data_type == "f"
    ]
    missing = [cell for cell in results if cell.value is None and cell.data_type == "n"]
    if is_stale and all(cell.value == 0 for cell in results):  # Some writers store a zero for every result.
        missing = results
    if missing:
        raise uncalculated(missing[0].parent.title, missing[0].coordinate)


def _grid(sheet: Sheet, visibility: CellVisibility, notices: Notices) -> list[GridRow]:
    cells = _cells(sheet)
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    merged: dict[int, set[int]] = defaultdict(set)
    for (row, column), cell in cells.items():
        if cell.value is not None and (text := _text(cell, visibility)).strip():
            texts[row][column] = text
    for area in sheet.merged_cells.ranges:
        if text := texts.get(area.min_row, {}).get(area.min_col, ""):
            for row, column in area.cells:
                texts[row][column] = text
                if column > area.min_col:
                    merged[row].add(column)
    hidden_rows, hidden_columns = _hidden(sheet)
    filled_columns = {column for row in texts.values() for column in row}
    if visibility.found or hidden_rows & texts.keys() or hidden_columns & filled_columns:
        notices.add(NoticeKind.HIDDEN, detail=on_sheet(sheet.title))
    columns = sorted(filled_columns - hidden_columns)
    check_size(len(columns) * len(texts))
    grid: list[GridRow] = []
    for row in sorted(texts.keys() - hidden_rows):
        if grid and row - 1 not in texts:
            grid.append(GridRow([]))
        is_bold = all(
            cells[row, column].font.b for column in texts[row] if column not in merged[row] and (row, column) in cells
        )
        continued = frozenset(at for at, column in enumerate(columns) if column in merged[row])
        grid.append(GridRow([texts[row].get(column, "") for column in columns], is_bold, continued))
    return grid


def _hidden(sheet: Sheet) -> tuple[set[int], set[int]]:
    """Rows that a filter or a folded group hides are only out of view for now, so they are read."""
    filters = [sheet.auto_filter, *(table.autoFilter for table in sheet.tables.values())]
    is_filtered = any(area.filterColumn for area in filters if area)
    rows = {at for at, row in sheet.row_dimensions.items() if row.hidden and not row.outlineLevel and not is_filtered}
    spans = [span for span in sheet.column_dimensions.values() if span.hidden and not span.outlineLevel]
    return rows, {at for span in spans for at in range(span.min, min(span.max, 2**14) + 1)}


def _text(cell: Cell, visibility: CellVisibility) -> str:
    if isinstance(cell.value, CellRichText):
        pieces = [(str(piece), getattr(piece, "font", None) or cell.font) for piece in cell.value]
    else:
        pieces = [(display(cell.value, cell.number_format), cell.font)]
    visibility.found |= any(font.strike and text.strip() for text, font in pieces)
    runs = [
        (_as_seen(text, font, cell, visibility), SCRIPT_ROLES.get(font.vertAlign, RunRole.PLAIN))
        for text, font in pieces
        if not font.strike
    ]
    joined = _ESCAPE.sub(" ", join_runs(runs))
    return "" if is_all_masked(joined) else joined


def _as_seen(text: str, font: Any, cell: Cell, visibility: CellVisibility) -> str:
    if not text.strip() or not visibility.hide(cell, font):
        return as_shown(text, _font_name(font, cell))
    return " " if font.sz and is_tiny(font.sz) else masked(text)


def _font_name(font: Any, cell: Cell) -> str:
    return getattr(font, "rFont", None) or cell.font.name or ""
