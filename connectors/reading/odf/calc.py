"""OpenDocument spreadsheets into blocks: each visible sheet is a heading over its tables."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from xml.etree.ElementTree import Element

from openpyxl.utils import get_column_letter

from connectors.reading.allowance import COMPRESSION_FACTOR, TEXT_PER_BYTE, Allowance
from connectors.reading.blocks import Block, Options
from connectors.reading.errors import parsing
from connectors.reading.gaps import is_all_masked
from connectors.reading.grid import GridRow
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.odf import open_document
from connectors.reading.odf.styles import OdfStyles
from connectors.reading.odf.tables import Track, area, cells, tracks
from connectors.reading.odf.text import DRAWINGS, OdfTextReader, report_unread
from connectors.reading.odf.values import mended, stored
from connectors.reading.sheets import on_sheet, titled_blocks, uncalculated
from connectors.reading.spanning import GridBuilder
from connectors.reading.styled import Look, StyledText
from connectors.reading.visibility import WHITE


def read_blocks(data: bytes, options: Options) -> list[Block]:
    allowance = Allowance(COMPRESSION_FACTOR * len(data), TEXT_PER_BYTE)
    blocks: list[Block] = []
    with parsing("ODS"):
        body, styles = open_document(data, "ODS", "spreadsheet")
        texts = OdfTextReader(body, styles, options.notices)
        tables = body.findall("table")
        for done, table in enumerate(tables, 1):
            if styles.settings("table", table.get("style-name", "")).get("display") == "false":
                options.notices.add(NoticeKind.HIDDEN, detail="a hidden sheet")
            else:
                grid = _Sheet(table, styles, texts, options.notices).grid(GridBuilder(allowance))
                blocks += titled_blocks(table.get("name", ""), grid, is_first=not blocks)
            options.progress(done, len(tables))
    return blocks


class _Axis:
    """A sheet's rows or its columns, looked up without going through their repeats."""

    def __init__(self, found: Iterable[Track]) -> None:
        self.tracks = list(found)
        self._starts = [track.places.start for track in self.tracks]
        self._hidden_before = [0, *accumulate(len(track.places) * track.is_hidden for track in self.tracks)]

    def style(self, place: int) -> str:
        track = self.tracks[bisect_right(self._starts, place) - 1] if self.tracks else None
        return track.element.get("default-cell-style-name", "") if track and place in track.places else ""

    def visible(self, places: range) -> range:
        """Count as if what is hidden were not there."""
        return range(self._visible_before(places.start), self._visible_before(places.stop))

    def _visible_before(self, place: int) -> int:
        if not self.tracks:
            return place
        at = bisect_right(self._starts, place) - 1
        track = self.tracks[at]
        within = min(place - track.places.start, len(track.places)) * track.is_hidden
        return place - self._hidden_before[at] - within


class _Sheet:
    def __init__(self, table: Element, styles: OdfStyles, texts: OdfTextReader, notices: Notices) -> None:
        self._table = table
        self._styles = styles
        self._texts = texts
        self._notices = notices
        self._title = table.get("name", "")
        self._place = on_sheet(self._title)
        self._rows = _Axis(tracks(table, "row"))
        self._columns = _Axis(tracks(table, "column"))

    def grid(self, builder: GridBuilder) -> list[GridRow]:
        self._report_drawings()
        for row in self._rows.tracks:
            for cell, columns in cells(row.element):
                text, is_bold = self._text(cell, row.places.start, columns.start)
                if not text:
                    continue
                rows, columns, is_merged = area(cell, row.places, columns)
                shown = self._rows.visible(rows), self._columns.visible(columns)
                if not all(shown):
                    self._notices.add(NoticeKind.HIDDEN, detail=self._place)
                builder.put(text, *shown, is_header=is_bold, is_merged=is_merged)
        return builder.grid()

    def _report_drawings(self) -> None:
        for drawing in (element for element in self._table.iter() if element.tag in DRAWINGS):
            report_unread(drawing, self._notices, self._place)
            boxes = [*drawing.findall("p"), *drawing.findall("text-box")]
            if any("".join(box.itertext()).strip() for box in boxes):
                self._notices.add(NoticeKind.UNREAD, detail=f"a text box {self._place}")

    def _text(self, cell: Element, row: int, column: int) -> tuple[str, bool]:
        """Return what the cell shows, and whether that is bold."""
        paragraphs = cell.findall("p")
        value = stored(cell)
        if not paragraphs and not value:
            if cell.get("formula") and not cell.get("value-type"):
                raise uncalculated(self._title, f"{get_column_letter(column + 1)}{row + 1}")
            return "", False
        style = cell.get("style-name") or self._rows.style(row) or self._columns.style(column) or "Default"
        data_style = self._styles.named(self._styles.settings("table-cell", style).get("data-style-name", ""))
        look = self._styles.look("table-cell", style, Look(ground=WHITE))
        line = StyledText(self._notices, place=self._place)
        for paragraph in paragraphs:
            self._texts.read(paragraph, look, line)
            line.add_mark("\n")
        if not paragraphs:
            line.add(value, replace(look, is_removed=True) if _shows_nothing(data_style) else look)
        text = line.text
        if value and not text:
            self._notices.add(NoticeKind.HIDDEN, detail=self._place)
        if not text or is_all_masked(text):
            return "", False
        return mended(text, cell, data_style), line.is_bold


def _shows_nothing(data_style: Element | None) -> bool:
    return data_style is not None and all(part.tag in {"text", "map"} and not part.text for part in data_style)
