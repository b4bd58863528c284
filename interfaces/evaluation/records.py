"""A file of records, in JSON Lines, a JSON list or CSV, as people save them."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from interfaces.orgfile.files import read_text
from truthlock.core.errors import InvalidInputError

_DELIMITERS = ",;\t|"
_LINES_ABOVE_A_HEADER = 20
_BETWEEN_OBJECTS = re.compile(r"[\s,\ufeff]*")


@dataclass(frozen=True)
class FileRow:
    name: str
    """The name of its file."""
    line: int
    fields: dict[str, Any]
    """Their names are in lower case."""

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """Put the file's name and the line in front of a mistake."""
        try:
            yield
        except InvalidInputError as error:
            raise InvalidInputError(f"{self.name}:{self.line}: {error.message.rstrip('.')}.") from None


class LenientModel(BaseModel):
    """What is read from a record. Other fields are ignored, and an id may be a number."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class _LineError(Exception):
    """Its arguments are a line's number and what is wrong there."""


def read_records(path: Path, *, columns: Collection[str]) -> list[FileRow]:
    return records_in(read_text(path), str(path), columns=columns)


def records_in(text: str, name: str, *, columns: Collection[str]) -> list[FileRow]:
    """A CSV file's header is the first row that has all of `columns`."""
    is_json = re.match(r"\s*(\[\s*)?\{", text)
    try:
        found = list(_objects(text) if is_json else _rows(text, columns)) if text.strip() else []
    except _LineError as error:
        raise InvalidInputError(f"{name}:{error.args[0]}: {error.args[1]}.") from None
    if not found:
        raise InvalidInputError(f"{name}: it has no rows.")
    return [FileRow(name, line, fields) for line, fields in found]


def _name(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", text.lower()))


def _objects(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    text = text.rstrip()
    if text.lstrip().startswith("[") and text.endswith("]"):
        text = text[:-1].replace("[", " ", 1)
    decoder = json.JSONDecoder()
    line = 1
    counted = 0
    end = 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and (start := gap.end()) < len(text):
        line = line + text.count("\n", counted, start)
        counted = start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise _LineError(line, f"this is not valid JSON ({getattr(error, 'msg', 'too large')})") from None
        if not isinstance(value, dict):
            raise _LineError(line, "each row must be a JSON object")
        yield line, {_name(key): field for key, field in value.items() if field is not None}


def _table(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    # Without skipping, a quoted cell after ", " would keep its quotation marks.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise _LineError(line, "a quotation mark here is never closed, or is not doubled within its cell") from None


def _header(text: str, columns: Collection[str]) -> tuple[str, int, list[str]]:
    for delimiter in _DELIMITERS:
        with suppress(_LineError):
            for line, cells in islice(_table(text, delimiter, strict=False), _LINES_ABOVE_A_HEADER):
                if set(names := [_name(cell) for cell in cells]).issuperset(columns):
                    return delimiter, line, names
    noun = "columns" if len(columns) > 1 else "column"
    raise _LineError(1, f"this is neither JSON Lines nor CSV with the {noun} {' and '.join(columns)}")


def _rows(text: str, columns: Collection[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    delimiter, header_line, names = _header(text, columns)
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise _LineError(header_line, f"the column {repeated[0]} is there twice")
    width = max(at for at, name in enumerate(names) if name) + 1
    for line, cells in _table(re.sub(r'(?m)" +(?=\r?$)', '"', text), delimiter, strict=True):
        if line <= header_line or not any(cells) or [_name(cell) for cell in cells] == names:
            continue
        if any(cells[width:]):
            raise _LineError(line, "this has more cells than the header; quote any value that holds the separator")
        yield line, {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
