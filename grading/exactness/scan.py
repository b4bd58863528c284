"""Finds every value in a text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

from grading.exactness import dates, frequencies, identifiers, quantities
from grading.exactness.alternatives import with_alternative
from grading.exactness.bounds import with_bound
from grading.exactness.units import declared_units
from grading.exactness.values import COUNT, Quantity, Value

_FINDERS: tuple[Callable[[str], Iterable[Value]], ...] = (
    identifiers.find_addresses,
    identifiers.find_quarters,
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
    r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]|^\s{0,8}\d{1,2}[.)](?=\s)"
    r"|\b(?i:passages?|steps?) \d{1,2}\b(?![.,]\d)|\b24/7\b"
)
"""Citation marks and list numbers."""
_ODD_SPACE = re.compile(r"[\x00-\x09\x0b-\x1f\u00a0]")
_LISTED = re.compile(r"[,-]? (?:and|or) | ?[x×/±] ?| by | ?\+/- ?")
_SPACED_GROUP = re.compile(r"(?<=\d)(?<!\d{4})(?P<space>[ \u00a0])(?=\d{3}(?!\d))")
_SPACED_FIGURE = re.compile(r"[-−]?[$€£]? ?\d{1,3}(?: \d{3}){1,4}(?:[.,]\d{1,9})?(?: ?[^\d\s]{1,8})?")
_SPACED_SIGN = re.compile(r"^[-−–] (?=[$€£]?\d[\d., ]{0,20}\D{0,3}$)")
_BRACKETED = re.compile(
    r"([$€£¥]?) ?\(([$€£¥]?(?!(?:19|20)\d\d\))\d[\d.,]{0,20}%?)\)(%?)(?: ?[(\[*†‡¹²³⁴⁵⁶⁷⁸⁹].{0,4})?"
)
_THREE_PLACES = re.compile(r"(?<![\d.,])([1-9]\d{0,2})([.,])(\d{3})(?!\d|[.,]\d)")
_DECIMAL_POINT = frozenset("en ar bn cy ga gu he hi ja kn ko ml mr ms mt ne sw ta te th tl ur wuu yue zh".split())  # noqa: SIM905
"""The languages that write one and a half as 1.5. The others write 1,5."""


def find_values(text: str, context: str = "", language: str = "en") -> tuple[Value, ...]:
    """Return the values of a text, in order.

    `context` may declare the unit of its bare numbers. `language` says whether 1.500 is a thousand and a half.
    """
    return tuple(value for value in scan(text, context, language) if not is_lone_one(value))


def is_lone_one(value: Value) -> bool:
    """The word is as often a pronoun as a number."""
    return isinstance(value, Quantity) and value.unit == COUNT and value.text.lower() == "one"


@lru_cache(maxsize=4096)
def scan(text: str, context: str, language: str) -> tuple[Value, ...]:
    """Like `find_values`, but with each lone "one" too."""
    left = _NOT_STATED.sub(lambda found: _TAKEN * len(found[0]), _with_english_marks(text, language))
    text = _ODD_SPACE.sub(" ", text)
    left = _ODD_SPACE.sub(" ", left)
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
    found = [with_alternative(with_bound(value, text)) for value in found]
    spans = {(value.start, value.end) for value in found}
    # Backticks around one value add nothing to it.
    found += [literal for literal in identifiers.find_literals(text) if (literal.start, literal.end) not in spans]
    return tuple(sorted(found, key=lambda value: value.start))


def scan_cell(cell: str, context: str, language: str) -> tuple[Value, ...]:
    """A cell holds one figure, so 4 750 is not two. In accounts, one in brackets is negative."""
    cell = _SPACED_SIGN.sub("-", cell)
    if _SPACED_FIGURE.fullmatch(cell):
        return scan(_SPACED_GROUP.sub("\u202f", cell), context, language)
    if bracketed := _BRACKETED.fullmatch(cell):
        return tuple(replace(value, text=cell) for value in scan(f"-{''.join(bracketed.groups())}", context, language))
    return scan(cell, context, language)


def _with_english_marks(text: str, language: str) -> str:
    """Return a text of the same length, with its thousands marked in a way that `read_number` knows."""
    if language in _DECIMAL_POINT:
        return _SPACED_GROUP.sub(lambda found: " " if found["space"] == " " else "\u202f", text)
    text = _THREE_PLACES.sub(lambda found: found[1] + ("," if found[2] == "." else ".") + found[3], text)
    return _SPACED_GROUP.sub("\u202f", text)


def _with_shared_units(values: list[Value], text: str) -> list[Value]:
    """Give the unit of "5, 10 or 20 mg" to all three. A comma alone makes no list: "on day 3, 20 mg"."""
    is_listed = False
    for index in reversed(range(len(values) - 1)):
        value = values[index]
        after = values[index + 1]
        gap = text[value.end : after.start]
        is_listed = bool(_LISTED.fullmatch(gap)) or (is_listed and gap == ", ")
        if not (is_listed and isinstance(value, Quantity) and isinstance(after, Quantity)):
            continue
        if value.unit == COUNT and after.times == 1 and not _may_be_year(value):
            values[index] = replace(value, unit=after.unit, noun=after.noun)
    return values


def _may_be_year(value: Quantity) -> bool:
    return len(value.text) == 4 and value.text.isdigit() and 1900 <= value.amount < 2100


def _with_declared_units(values: list[Value], text: str, context: str) -> list[Value]:
    """Read the 22 of "Torque (Nm): 22" as 22 Nm."""
    if not any(isinstance(value, Quantity) for value in values):
        return values
    current = next(((unit, scale) for _, unit, scale in declared_units(context)), None)
    ahead = list(declared_units(text))[::-1]
    years: list[Value] = []
    for index, value in enumerate(values):
        while ahead and ahead[-1][0] < value.start:
            current = ahead.pop()[1:]
        if not current or not isinstance(value, Quantity):
            continue
        unit, scale = current
        scaled = replace(value, amount=value.amount * scale, step=value.step * scale)
        if value.unit == COUNT and not re.match(r"[ -]?[^\W\d_]", text[value.end : value.end + 2]):
            values[index] = replace(scaled, unit=unit)
            if scale != 1 and _may_be_year(value):  # A table in millions still has its years.
                years.append(value)
        elif value.unit.family == "money" and value.step <= 1:
            values[index] = scaled
    return values + years
