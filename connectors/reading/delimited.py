"""CSV and its relatives into table rows."""

import csv
import io
import re
from collections import Counter
from itertools import dropwhile, groupby, islice

from connectors.reading.blocks import Block, Options
from connectors.reading.decoding import unfenced
from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.grid import GridRow, check_size
from connectors.reading.tables import sheet_blocks

_DELIMITERS = "\t;,|"  # On a tie the earlier wins: a comma may be a decimal mark.
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # How exports stop Excel from dropping leading zeros.
_NO_DELIMITER = "\x1f"
_SAMPLE_ROWS = 200

csv.field_size_limit(2**31 - 1)


def read_blocks(data: bytes, options: Options) -> list[Block]:
    rows = split_rows(data.decode())
    return list(sheet_blocks([GridRow(cells) for _, cells in rows]))


def split_rows(text: str) -> list[tuple[int, list[str]]]:
    """Return each row's cells with the number of its first line, whichever delimiter the text uses."""
    text = unfenced(text.replace("\0", " "))
    if declared := _DECLARED.match(text):
        text = text[declared.end() - 1 :]  # Its line end stays, so that line numbers are right.
    rows = _rows(text, declared[1] if declared else _delimiter(text))
    _check_widths(rows)
    return [(line, [_value(cell) for cell in cells]) for line, cells in rows]


def _delimiter(text: str) -> str:
    delimiter = max(_DELIMITERS, key=lambda mark: _fit(_widths(text, mark)))
    widths = _widths(text, delimiter)
    body = list(dropwhile(lambda width: width == 1, widths))
    # In one column, a few rows hold a comma, and the first of them would become the header of the rest.
    is_punctuation = 1 in body[:-1] and text.count(delimiter) == text.count(f"{delimiter} ")
    is_seldom = len(body) == 1 or 2 * body.count(1) >= len(body)
    return _NO_DELIMITER if len(body) < len(widths) and (is_punctuation or is_seldom) else delimiter


def _widths(text: str, delimiter: str) -> list[int]:
    rows = csv.reader(io.StringIO(text[:200_000]), delimiter=delimiter)
    return [len(row) for row in islice(rows, _SAMPLE_ROWS) if row]


def _fit(widths: list[int]) -> float:
    """Score a delimiter by the share of rows that it cuts, and cuts into the same number of cells."""
    split = Counter(width for width in widths if width > 1)
    return (max(split.values()) + split.total()) / len(widths) if split else 0


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    lines = io.StringIO(text).readlines()
    reader = csv.reader([*lines, "\n", "\0"], delimiter=delimiter, skipinitialspace=delimiter != " ")
    rows = []
    line = 1
    size = 0
    for cells in reader:
        if _holds_rows(lines[line - 1 : reader.line_num], cells, delimiter):
            raise UnreadableFileError(Fault.DAMAGED, f"A quotation mark on line {line} runs on into the rows below it.")
        rows.append((line, cells))
        line = reader.line_num + 1
        size += len(cells)
        check_size(size)
    line, last = rows.pop()
    if last != ["\0"]:  # The end mark was swallowed, and with it every row since the quote.
        raise UnreadableFileError(Fault.DAMAGED, f"A quotation mark on line {line} is never closed.")
    return rows


def _holds_rows(lines: list[str], cells: list[str], delimiter: str) -> bool:
    """Say whether two stray quotation marks made one row of several lines that are each a whole row."""
    is_whole = len(lines) > 1 and len(cells) > 1 and all(line.count(delimiter) == len(cells) - 1 for line in lines)
    return is_whole and not any(f"{delimiter} " in cell for cell in cells)


def _check_widths(rows: list[tuple[int, list[str]]]) -> None:
    """Refuse a row that is wider than its header, as when 1,200 is not quoted: its values are in the wrong columns."""
    for _, group in groupby(rows, key=lambda row: any(row[1])):
        table = [(line, cells) for line, cells in group if len(cells) > 1]
        for width, _ in Counter(len(cells) for _, cells in table).most_common(1):
            header = next(cells for _, cells in table if len(cells) >= width)
            for line, cells in table:
                if any(cell.strip() for cell in cells[len(header) :]):
                    raise UnreadableFileError(
                        Fault.DAMAGED,
                        f"Line {line} has {len(cells)} cells and its header has {len(header)}; "
                        "put quotation marks around values that hold the separator.",
                    )


def _value(cell: str) -> str:
    return text[1] if (text := _KEPT_AS_TEXT.fullmatch(cell)) else cell
