"""Which cases a source is for, and whether a request's is one of them. Pure."""

import re
import unicodedata
from collections.abc import Mapping
from enum import Enum, auto
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag
from typing_extensions import TypedDict

from truthlock.core.schema import Name

_MOST_NAMES = 20
_MOST_VALUES = 1_000
_WHOLE = re.compile(r"(-?(?:\d+|\d{1,3}(?:,\d{3})+))(?:\.0+)?")
_SEPARATOR = re.compile(r"[\s_\-\u2010-\u2015\u2212]")

_End = Annotated[int, Field(gt=-(2**53), lt=2**53)]
Range = TypedDict("Range", {"from": _End, "to": _End}, total=False)


def _checked(ends: dict[str, int]) -> dict[str, int]:
    if not ends or (len(ends) == 2 and ends["from"] > ends["to"]):
        raise ValueError("a range has `from`, `to` or both, and does not end before it starts")
    return ends


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


_Value = Annotated[Name, BeforeValidator(_as_text, json_schema_input_type=str | int)]
_Values = Annotated[
    tuple[_Value, ...],
    Field(min_length=1, max_length=_MOST_VALUES),
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
]
_Condition = Annotated[
    Annotated[_Values, Tag("values")] | Annotated[Range, AfterValidator(_checked), Tag("range")],
    Discriminator(lambda value: "range" if isinstance(value, dict) else "values"),
]

AppliesTo = Annotated[dict[Name, _Condition], Field(max_length=_MOST_NAMES)]
"""For each name that the organization chooses, such as `model` or `serial`, some values or a range of whole numbers."""
Scope = Annotated[dict[Name, _Value], Field(max_length=_MOST_NAMES)]
"""The case that a request is about."""


class Fit(Enum):
    IN = auto()
    OUT = auto()
    UNKNOWN = auto()


def fit(applies_to: Mapping[str, Any], scope: Mapping[str, str]) -> Fit:
    """A source is ruled out if any of its conditions fails, and ruled in only if all of them hold."""
    given = {_folded(name): value for name, value in scope.items()}
    fits = {_fit(condition, given.get(_folded(name))) for name, condition in applies_to.items()}
    if Fit.OUT in fits:
        return Fit.OUT
    return Fit.UNKNOWN if Fit.UNKNOWN in fits else Fit.IN


def _fit(condition: Any, value: str | None) -> Fit:
    """A value that may match in another spelling is UNKNOWN, because a source that is ruled out is ignored."""
    if value is None:
        return Fit.UNKNOWN
    number = _whole(value)
    if isinstance(condition, dict):
        if number is None:
            return Fit.UNKNOWN
        return Fit.IN if condition.get("from", number) <= number <= condition.get("to", number) else Fit.OUT
    if any(_is_same(value, listed) for listed in condition):
        return Fit.IN
    may_be_a_range = any(_whole(listed) is None and re.search(r"\d", listed) for listed in condition)
    return Fit.UNKNOWN if number is not None and may_be_a_range else Fit.OUT


def _is_same(one: str, other: str) -> bool:
    numbers = _whole(one), _whole(other)
    return _folded(one) == _folded(other) if None in numbers else numbers[0] == numbers[1]


def _whole(text: str) -> int | None:
    found = _WHOLE.fullmatch(text.strip())
    return int(found[1].replace(",", "")) if found else None


def _folded(text: str) -> str:
    """A caller's "P-40" is the "p40" of the source."""
    return _SEPARATOR.sub("", unicodedata.normalize("NFKC", text).casefold())
