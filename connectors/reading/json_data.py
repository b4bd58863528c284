"""JSON into blocks: each object is a table row whose column names are its keys, and whose caption says where it is."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from connectors.reading.allowance import Allowance
from connectors.reading.blocks import Block, Options, Paragraph, Row
from connectors.reading.decoding import unfenced
from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.grid import is_amount

Value = str | bool | None | list["Value"] | dict[str, "Value"]
"""A number is the text that was typed, so that 64.20 keeps its zero and a long id its digits."""

_SPACE = re.compile(r"\s*")
_OPENS_RECORD = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_NAMING_KEY = re.compile(r"(?:^|[\W_])(?i:id|name|title|key|code|sku|number|label|date)$|[a-z](?:Id|ID|Name)$")
_COLUMN_KEYS = ("columns", "headers", "header", "fields")
_NAMES_PER_BYTE = 50
_MOST_NAMES = 3
_LONGEST_NAME = 80


def read_blocks(data: bytes, options: Options) -> list[Block]:
    text = unfenced(data.decode())
    try:
        values = _values(text)
    except json.JSONDecodeError as error:
        message = f"Line {error.lineno} is not valid JSON at column {error.colno}; mend it, or export the file again."
        raise UnreadableFileError(Fault.DAMAGED, message) from error
    blocks = _blocks(values, allowance_for(text))
    if values and not blocks:
        raise UnreadableFileError(Fault.NO_TEXT, "The JSON holds no values.")
    return blocks


def allowance_for(text: str) -> Allowance:
    """A key is repeated in the name of everything under it. One allowance serves all the JSON in a text."""
    return Allowance(len(text), _NAMES_PER_BYTE)


def record_blocks(text: str, allowance: Allowance) -> list[Block]:
    """Read text that is all JSON objects, or arrays of them. Any other text gives no blocks."""
    values = _records(text)
    return _blocks(values, allowance) if values else []


def _records(text: str) -> list[Value]:
    if _OPENS_RECORD.match(text):
        with suppress(json.JSONDecodeError, UnreadableFileError, RecursionError):
            return _values(text)
    return []


def _values(text: str) -> list[Value]:
    """Parse one value, or one after another as in JSON Lines."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_object, parse_float=str, parse_int=str, parse_constant=str, strict=False
    )
    values: list[Value] = []
    at = 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        if values and text[space.end()] not in "{[" and "\n" not in space[0]:
            raise json.JSONDecodeError("Extra data", text, space.end())
        value, at = decoder.raw_decode(text, space.end())
        values.append(value)
    return values


def _object(pairs: list[tuple[str, Value]]) -> dict[str, Value]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise UnreadableFileError(Fault.DAMAGED, f"A JSON object has the key {key[:_LONGEST_NAME]!r} twice; keep one.")
    return fields


def _blocks(values: list[Value], allowance: Allowance) -> list[Block]:
    return list(_Walker(allowance).blocks(values[0] if len(values) == 1 else values, ""))


class _Walker:
    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance

    def blocks(self, value: Value, path: str) -> Iterator[Block]:
        if isinstance(value, dict) and _is_keyed(value):
            for key, record in value.items():
                yield from self._record({"": key}, record, path, owner=key)
        elif isinstance(value, dict):
            yield from self._record({}, value, path) if value else ()
        elif isinstance(value, list) and _is_matrix(value):
            yield from _matrix(value, path)
        elif isinstance(value, list):
            for element in value:
                yield from self.blocks(element, path)
        else:
            yield Row((_shown(value),), ("",), path) if path else Paragraph(_shown(value))

    def _record(self, named: dict[str, str], record: Value, path: str, owner: str = "") -> Iterator[Block]:
        """Yield an object's row, and then the tables inside it, which say whose they are."""
        fields = [*named.items()]
        tables: list[tuple[str, Value]] = []
        self._gather(record, "", fields, tables)
        if len(fields) > len(named):
            yield Row(tuple(cell for _, cell in fields), tuple(name for name, _ in fields), path)
        whose = self._joined(path, " > ", owner) if owner else _with_names(path, fields)
        for name, table in tables:
            yield from self.blocks(table, self._joined(whose, " > ", name))

    def _gather(self, value: Value, name: str, fields: list[tuple[str, str]], tables: list[tuple[str, Value]]) -> None:
        """An object inside another adds columns to its row, named like "address.city"."""
        if isinstance(value, str) and (records := _records(value)):  # Tools wrap their results in a string.
            tables.append((name, records))
        elif isinstance(value, dict) and value and not (name and _is_keyed(value)):
            for key, inner in _with_columns(value).items():
                self._gather(inner, self._joined(name, ".", key), fields, tables)
        elif not value or _is_scalar(value) or _is_flat(value):
            fields.append((name, _shown(value)))
        else:
            tables.append((name, value))

    def _joined(self, outer: str, joint: str, inner: str) -> str:
        self._allowance.spend(len(outer) + len(inner))
        return f"{outer}{joint}{inner}" if outer else inner


def _is_scalar(value: Value) -> bool:
    return not isinstance(value, list | dict)


def _is_flat(value: Value) -> bool:
    return isinstance(value, list) and all(map(_is_scalar, value))


def _is_matrix(items: list[Value]) -> bool:
    return bool(items) and all(map(_is_flat, items))


def _is_keyed(value: dict[str, Value]) -> bool:
    """Tell records of one kind that are listed by name, such as plans or products."""
    keys = [set(inner) for inner in value.values() if isinstance(inner, dict)]
    return len(keys) == len(value) > 1 and not keys[0].isdisjoint(keys[1])


def _shown(value: Value) -> str:
    if isinstance(value, list) and value:
        return "; ".join(map(_shown, value))  # With commas, 1 and 200 would be twelve hundred.
    return value if isinstance(value, str) else json.dumps(value)


def _with_names(path: str, fields: list[tuple[str, str]]) -> str:
    """Add the fields that say which record this is: its own id or name, or else its first few."""
    short = [(name, cell) for name, cell in fields if cell and len(name) + len(cell) <= _LONGEST_NAME]
    naming = [(name, cell) for name, cell in short if "." not in name and _NAMING_KEY.search(name)]
    chosen = sorted({*short[:1], *(naming or short)[:_MOST_NAMES]}, key=short.index)
    names = ", ".join(f"{name}: {cell}" for name, cell in chosen)
    return f"{path} ({names})".strip() if names else path


def _with_columns(record: dict[str, Value]) -> dict[str, Value]:
    """Turn a query's result, with its column names apart from its rows, into objects."""
    key = next((key for key in _COLUMN_KEYS if record.get(key) and _is_flat(record[key])), "")
    columns = record[key] if key else None
    if not isinstance(columns, list) or len(names := dict.fromkeys(map(_shown, columns))) < len(columns):
        return record
    changed: dict[str, Value] = {}
    for name, rows in record.items():
        if isinstance(rows, list) and rows and all(isinstance(row, list) and len(row) == len(names) for row in rows):
            changed[name] = [dict(zip(names, row, strict=True)) for row in rows if isinstance(row, list)]
    return {name: changed.get(name, value) for name, value in record.items() if name != key or not changed}


def _matrix(items: list[Value], path: str) -> Iterator[Block]:
    """An array of arrays has a header only if its first row is names, and stands over a column of amounts."""
    rows = [tuple(map(_shown, row)) for row in items if isinstance(row, list)]
    is_even = len(rows) > 1 and len(set(map(len, rows))) == 1
    has_header = (
        is_even
        and not any(is_amount(cell) or cell in {"", "null"} for cell in rows[0])
        and any(all(map(is_amount, column)) for column in zip(*rows[1:], strict=True))
    )
    for cells in rows[has_header:]:
        yield Row(cells, rows[0] if has_header else ("",) * len(cells), path)
