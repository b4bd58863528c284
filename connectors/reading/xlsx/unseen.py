"""Telling the text of a cell that is tiny, or in the colour of the cell's fill."""

import colorsys
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree
from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.worksheet.cell_range import CellRange

from connectors.reading.visibility import BLACK, WHITE, Colour, blends_in, from_hex, is_tiny

_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{at}" for at in range(1, 7)), "hlink", "folHlink")
_FORMAT_COLOUR = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|yellow|color ?\d+)\]", re.I)
_SHOWS_NOTHING = ";;;"
_MOST_RANGES = 100


class Palette:
    """A workbook's colours. All that it is given are openpyxl's objects, which have no type annotations."""

    def __init__(self, book: Any) -> None:
        listed = [from_hex(digits[-6:]) for digits in book._colors or COLOR_INDEX]
        self._indexed = [*listed[:64], BLACK, WHITE]  # The last two are the system's own.
        self._theme: list[Colour | None] = [WHITE, BLACK]
        if book.loaded_theme:
            theme = etree.fromstring(book.loaded_theme, etree.XMLParser(resolve_entities=False, recover=True))
            found = [theme.find(f".//{{*}}clrScheme/{{*}}{name}/*") for name in _THEME_ORDER]
            self._theme = [_theme_colour(entry) for entry in found]

    def colour(self, given: Any) -> Colour | None:
        if given is None or given.type == "auto":
            return BLACK
        if given.type == "rgb":
            colour = from_hex(given.rgb[-6:])
        else:
            choices = self._theme if given.type == "theme" else self._indexed
            colour = choices[given.value] if 0 <= given.value < len(choices) else None
        return _tinted(colour, given.tint) if colour and given.tint else colour

    def fill(self, fill: Any) -> Colour | None:
        pattern = getattr(fill, "patternType", "gradient")
        if pattern is None:
            return WHITE
        return self.colour(fill.fgColor) if pattern == "solid" else None


class CellVisibility:
    """Judges the cells of one sheet."""

    def __init__(self, sheet: Any, palette: Palette) -> None:
        self.found = False
        self._palette = palette
        ranges = [area.bounds for area in _recoloured(sheet)]
        if len(ranges) > _MOST_RANGES:  # So that a cell costs the same however many there are.
            lefts, tops, rights, bottoms = zip(*ranges, strict=True)
            ranges = [(min(lefts), min(tops), max(rights), max(bottoms))]
        self._recoloured = ranges

    def hide(self, cell: Any, font: Any) -> bool:
        """Say whether text in this font cannot be seen in this cell, and remember that some could not."""
        is_white = cell.number_format.lower().startswith("[white]") and ";" not in cell.number_format
        ink = WHITE if is_white else self._palette.colour(font.color)
        is_lost = blends_in(ink, self._palette.fill(cell.fill)) and not self._may_be_recoloured(cell)
        is_unseen = is_lost or cell.number_format == _SHOWS_NOTHING or bool(font.sz and is_tiny(font.sz))
        self.found |= is_unseen
        return is_unseen

    def _may_be_recoloured(self, cell: Any) -> bool:
        return bool(_FORMAT_COLOUR.search(cell.number_format)) or any(
            left <= cell.column <= right and top <= cell.row <= bottom for left, top, right, bottom in self._recoloured
        )


def _theme_colour(entry: Any) -> Colour | None:
    return None if entry is None else from_hex(entry.get("lastClr") or entry.get("val", ""))


def _recoloured(sheet: Any) -> Iterator[Any]:
    """Yield the ranges that get colours from elsewhere than their cells: from a condition, or a table's style."""
    for condition in sheet.conditional_formatting:
        yield from condition.sqref.ranges
    for pivot in sheet._pivots:
        yield CellRange(pivot.location.ref)
    for table in sheet.tables.values():
        if not (style := table.tableStyleInfo) or not style.name:
            continue
        area = CellRange(table.ref)
        has_pale_body = style.name.startswith(("TableStyleLight", "TableStyleMedium"))
        if has_pale_body and not (style.showFirstColumn or style.showLastColumn or table.totalsRowCount):
            area.max_row = area.min_row
        yield area


def _tinted(colour: Colour, tint: float) -> Colour:
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
    lightness = lightness * (1 + tint) if tint < 0 else lightness + (1 - lightness) * tint
    return colorsys.hls_to_rgb(hue, lightness, saturation)
