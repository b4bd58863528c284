"""One spelling for each value, so that one value has one hash."""

import base64
import hashlib
import json
from datetime import UTC, datetime
from typing import Any

import rfc8785

from truthlock.proofs.errors import UnreadableError

Json = dict[str, Any]

DEEPEST = 100
"""Far deeper than any real document, and far shallower than Python's stack."""
_MOST_DIGITS = 500


def canonical(value: Any) -> bytes:
    """Return the RFC 8785 bytes of a JSON value."""
    return rfc8785.dumps(value)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(value: Any) -> str:
    return sha256(canonical(value))


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def to_url64(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def from_base64(text: str) -> bytes:
    """Decode, or raise ValueError. Base64 has spare bits, so a second spelling of the same bytes is refused."""
    data = base64.b64decode(text, validate=True)
    if to_base64(data) != text:
        raise ValueError("not canonical base64")
    return data


def parse_json(data: bytes) -> Any:
    """Parse a file that holds signed values, or raise UnreadableError."""
    try:
        value = load_json(data)
        canonical(value)
    except ValueError as error:
        raise UnreadableError(f"The file is not usable JSON: {error}") from error
    return value


def load_json(data: bytes | str) -> Any:
    """Parse JSON that every reader sees alike, or raise ValueError. A repeated key could be read in two ways."""
    too_deep = ValueError(f"it is nested more than {DEEPEST} deep")
    try:
        value = json.loads(data, object_pairs_hook=_without_repeats, parse_int=_whole_number)
    except RecursionError:
        raise too_deep from None
    level = [value]
    for _ in range(DEEPEST):
        level = _nested_in(level)
        if not level:
            return value
    raise too_deep


def _nested_in(values: list[Any]) -> list[Any]:
    """Return the objects and arrays that are directly inside any of these values."""
    nested = []
    for value in values:
        if isinstance(value, dict | list):
            members = value.values() if isinstance(value, dict) else value
            nested += [member for member in members if isinstance(member, dict | list)]
    return nested


def _whole_number(digits: str) -> int:
    if len(digits) > _MOST_DIGITS:
        raise ValueError(f"a number has more than {_MOST_DIGITS} digits")
    return int(digits)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    value = dict(pairs)
    if len(value) != len(pairs):
        raise ValueError("an object repeats a key")
    return value
