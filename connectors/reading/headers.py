"""Which rows of a table are titles and which name its columns."""

import re
from dataclasses import replace
from functools import reduce

from connectors.reading.chunking import LONGEST_HEADING
from connectors.reading.grid import GridRow, is_amount, is_figure, is_title, is_value, is_year, shape_of
from connectors.reading.wrapping import ends_sentence

_MOST_PAIRS = 12
MOST_HEADER_ROWS = 4
_LONGEST_UNIT = 16
_NAMES_VALUES = re.compile(
    r"\b(?:value|spec|descr|detail|param|propert|item|field|limit|amount|setting|quantit|dose|price|cost|total)", re.I
)


def count_titles(rows: list[GridRow]) -> int:
    """Count the rows above the header: titles, and pairs such as "Printed, 1 May" over a wider table."""
    titles = next((index for index, row in enumerate(rows) if not is_title(row)), len(rows))
    for index, row in enumerate(rows[titles : titles + _MOST_PAIRS], titles):
        if not is_title(row) and (row.merged or row.texts != list(row.cells[:2])):
            is_header = len(row.texts) == len(row.cells) and not any(map(is_amount, row.texts))
            return index if is_header and index + 1 < len(rows) else titles
    return titles


def header_depth(rows: list[GridRow]) -> int:
    """Return how many rows name the columns. A row of data taken for a header would be tied to every other row."""
    first = rows[0]
    if len(rows) == 1 or any(len(cell) > LONGEST_HEADING for cell in first.cells):
        return 0
    if not first.is_header and (_is_data(first, rows[1]) or _are_pairs(rows)):
        return 0
    depth = 1
    while depth < min(MOST_HEADER_ROWS, len(rows) - 1) and not is_title(rows[depth]):
        above, row, below = rows[depth - 1 : depth + 2]
        if depth > 1 and _is_first_of_series(row, below):
            break
        refines = above.merged and not _is_data(row, below)
        is_marked = first.is_header and row.is_header and not rows[-1].is_header
        if not (refines or is_marked or _is_units(row, below) or _finishes_names(above, row, below)):
            break
        depth += 1
    return depth


def _is_first_of_series(row: GridRow, below: GridRow) -> bool:
    """Rows that are named alike but for a number, as R1 and R2 are, are both data."""
    name = row.cells[0]
    next_name = below.cells[0]
    return name != next_name and re.sub(r"\d+", "0", name) == re.sub(r"\d+", "0", next_name)


def column_names(rows: list[GridRow], width: int) -> tuple[str, ...]:
    return tuple(reduce(_refined, (row.cells[at] for row in rows), "") for at in range(width))


def with_bracketed_units(header: list[GridRow]) -> list[GridRow]:
    """Write a row of units as "Weight (kg)" does, so that each is known for the unit of its column."""
    if len(header) < 2 or header[-2].merged or not _is_units_label(header[-1].cells[0]):
        return header
    if len(set(header[-2].texts)) < len(header[-2].texts):  # Groups of columns, as over "Min" and "Max".
        return header
    units = map(_bracketed, header[-2].cells[1:], header[-1].cells[1:])
    return [*header[:-1], replace(header[-1], cells=["", *units])]


def _bracketed(name: str, unit: str) -> str:
    if unit in {"", "-"}:
        return ""
    return f"({unit})" if name and unit != name and unit[0] not in "([" else unit


def _refined(name: str, below: str) -> str:
    return name if f" {name}".endswith((f" {below}", f"({below})")) else f"{name} {below}".strip()


def is_new_header(row: GridRow, above: GridRow, below: GridRow | None, header: tuple[str, ...]) -> bool:
    """Tell new names for the columns from a row of data that is set in bold to stand out."""
    if below is None or below.is_header or is_title(below) or any(map(is_value, row.texts)):
        return False
    if row.cells[0] and row.cells[0] == header[0]:
        return row.is_header or (all(row.cells) and any(map(is_value, below.texts)))
    is_like_data = any(
        cell and cell != name and cell in (over, under)
        for cell, name, over, under in zip(row.cells, header, above.cells, below.cells, strict=True)
    )
    is_named_alike = _has_digit(row.cells[0]) and _has_digit(below.cells[0])
    return row.is_header and not is_like_data and not is_named_alike


def _is_units(row: GridRow, below: GridRow) -> bool:
    pairs = [(cell, under) for cell, under in zip(row.cells[1:], below.cells[1:], strict=True) if cell not in {"", "-"}]
    has_label = _is_units_label(row.cells[0]) or all(cell[0] in "([" for cell, _ in pairs)
    return has_label and all(
        len(cell) <= _LONGEST_UNIT and not is_amount(cell) and (is_figure(under) or not under) for cell, under in pairs
    )


def _is_units_label(text: str) -> bool:
    return text.strip("()[]:").lower() in {"", "-", "unit", "units"}


def _finishes_names(above: GridRow, row: GridRow, below: GridRow) -> bool:
    """Tell the last line of names that were typed over two rows. The first column's name has only that line."""
    names = row.cells[1:]
    if above.cells[0] or not all(map(is_figure, below.cells[1:])) or any(map(is_figure, names)):
        return False
    return all(name[:1].islower() for name in names)


def _are_pairs(rows: list[GridRow]) -> bool:
    """Tell a list of properties and their values, which has no header, by values of different kinds."""
    top = rows[0].cells
    if len(top) != 2 or not top[0] or is_year(rows[1].cells[0]) or _NAMES_VALUES.search(" ".join(top)):
        return False
    kinds = {_kind(row.cells[1]) for row in rows[1:] if is_amount(row.cells[1])}
    return len(kinds) > 1 and not _has_digit(top[1])


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_data(row: GridRow, below: GridRow) -> bool:
    if row.cells[0].endswith(":") and below.cells[0].endswith(":"):
        return True
    if any(ends_sentence(text) and len(text.split()) > 2 and not text.endswith(("?", ")")) for text in row.texts):
        return True
    pairs = [(cell, under) for cell, under in zip(row.cells, below.cells, strict=True) if not is_year(cell)]
    amounts = [(cell, under) for cell, under in pairs if is_amount(cell) or _are_alike(cell, under)]
    if len(row.cells) == 2 or not amounts:
        return bool(amounts) and bool(row.cells[0])
    if sum(is_amount(under) and bool(cell) and not is_figure(cell) for cell, under in pairs[1:]) > len(amounts):
        return False  # Most columns of figures have a word here.
    # A matrix has amounts for column names ("10 kg", "20 kg") over bare numbers, or an empty corner.
    return bool(row.cells[0]) and all(shape_of(cell) == shape_of(under) for cell, under in amounts if is_value(under))


def _are_alike(cell: str, under: str) -> bool:
    return is_value(cell) and is_value(under) and shape_of(cell) == shape_of(under)


def _kind(text: str) -> str:
    return re.sub(r"[-−\d., *†‡¹²³⁴⁵⁶⁷⁸⁹]", "", text)
