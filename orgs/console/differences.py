"""What differs between two values of a form or a section, in words. Pure."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_LONGEST = 200


@dataclass(frozen=True)
class Difference:
    place: str
    was: str
    now: str


def differences(was: Any, now: Any, path: tuple[str, ...] = ()) -> Iterator[Difference]:
    if was == now:
        return
    if _holds_fields(was) or _holds_fields(now):
        for name, inner_was, inner_now in _paired(_parts(was), _parts(now)):
            yield from differences(inner_was, inner_now, (*path, name))
    elif _in_words(was) != _in_words(now):
        place = " › ".join(path).replace("_", " ")
        yield Difference(place[:1].upper() + place[1:], _in_words(was)[:_LONGEST], _in_words(now)[:_LONGEST])


def _holds_fields(value: Any) -> bool:
    if isinstance(value, list):
        return any(isinstance(item, dict) for item in value)
    return isinstance(value, dict)


def _parts(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(number): item for number, item in enumerate(value, 1)}
    return value if isinstance(value, dict) else {}


def _paired(was: dict[str, Any], now: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    return ((name, was.get(name), now.get(name)) for name in was | now)


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if value in (None, "", []):
        return "none"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
