"""Finds every value in a text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from grading.exactness import dates, frequencies, identifiers, quantities
from grading.exactness.bounds import with_bound
from grading.exactness.units import declared_units
from grading.exactness.values import COUNT, Quantity, Value

_FINDERS: tuple[Callable[[str], Iterable[Value]], ...] = (
    identifiers.find_addresses,
    dates.find_days,
    dates.find_times,
    dates.find_decades,
    frequencies.find_counted_frequencies,
    quantities.find_quantities,
    frequencies.find_simple_frequencies,
    quantities.find_ordinals,
    identifiers.find_codes,
)
"""The most particular first: each sees only what those before it left."""

_TAKEN = "\ufffc"
_NOT_STATED = re.compile(
    r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]|^\s{0,8}\d{1,2}[.)](?=\s)|\b(?i:passages?|steps?) \d{1,2}\b|\b24/7\b"
)
"""Citation marks and list numbers."""
_LISTED = re.compile(r"[,-]? (?:and|or) |, | ?[x×/±] ?| by | ?\+/- ?")
_THREE_PLACES = re.compile(r"(?<![\d.,])([1-9]\d{0,2})([.,])(\d{3})(?!\d|[.,]\d)")
_DECIMAL_POINT = frozenset("en ar bn cy ga gu he hi ja kn ko ml mr ms mt ne sw ta te th tl ur wuu yue zh".split())  # noqa: SIM905
"""The languages that write one and a half as 1.5. The others write 1,5."""


@lru_cache(maxsize=4096)
def find_values(text: str, context: str = "", language: str = "en") -> tuple[Value, ...]:
    """Return the values of a text, in order.

    `context` may declare the unit of its bare numbers. `language` says whether 1.500 is a thousand and a half.
    """
    text = re.sub(r"[\x00-\x08\x0b-\x1f\t\u00a0]", " ", text)
    left = _NOT_STATED.sub(lambda found: _TAKEN * len(found[0]), text)
    if language not in _DECIMAL_POINT:
        left = _THREE_PLACES.sub(lambda found: found[1] + ("," if found[2] == "." else ".") + found[3], left)
    found: list[Value] = []
    for finder in _FINDERS:
        characters = list(left)
        for value in finder(left):
            if _TAKEN not in characters[value.start : value.end]:
                characters[value.start : value.end] = _TAKEN * (value.end - value.start)
                found.append(replace(value, text=text[value.start : value.end]))
        left = "".join(characters)
    found.sort(key=lambda value: value.start)
    found = _with_declared_units(_with_shared_units(found, text), text, context)
    found = [with_bound(value, text) for value in found]
    return tuple(sorted([*found, *identifiers.find_literals(text)], key=lambda value: value.start))


def _with_shared_units(values: list[Value], text: str) -> list[Value]:
    """Give the unit of "5, 10 or 20 mg" to all three."""
    for index in reversed(range(len(values) - 1)):
        value, after = values[index], values[index + 1]
        if not (isinstance(value, Quantity) and isinstance(after, Quantity)) or after.times > 1:
            continue
        is_year = len(value.text) == 4 and 1900 <= value.amount < 2100
        if value.unit == COUNT and not is_year and _LISTED.fullmatch(text, value.end, after.start):
            values[index] = replace(value, unit=after.unit)
    return values


def _with_declared_units(values: list[Value], text: str, context: str) -> list[Value]:
    """Read the 22 of "Torque (Nm): 22" as 22 Nm."""
    if not any(isinstance(value, Quantity) for value in values):
        return values
    current = next(((unit, scale) for _, unit, scale in declared_units(context)), None)
    ahead = list(declared_units(text))[::-1]
    for index, value in enumerate(values):
        while ahead and ahead[-1][0] < value.start:
            current = ahead.pop()[1:]
        if not current or not isinstance(value, Quantity):
            continue
        unit, scale = current
        scaled = replace(value, amount=value.amount * scale, step=value.step * scale)
        if value.unit == COUNT and not re.match(r"[ -]?[^\W\d_]", text[value.end : value.end + 2]):
            values[index] = replace(scaled, unit=unit)
        elif value.unit.family == "money" and value.step <= 1:
            values[index] = scaled
    return values
