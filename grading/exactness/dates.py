"""Dates and times of day."""

import re
from collections.abc import Iterator

from grading.exactness.values import Date, Day, Quantity, Unit

HALF_DAY = 720
"""Minutes."""

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:3]: number for number, name in enumerate(_NAMES.split(), 1)}
_FULL = _NAMES.replace(" ", "|")
_MONTH = rf"(?P<month>{_FULL}|(?:{'|'.join(_MONTHS)}|sept)\b\.?)"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12]\d{3})"
_START = r"(?<![A-Za-z0-9$€£#/])(?<!\d[.,:])"
_END = r"(?![A-Za-z0-9%]|[.,:/]\d)"

_CALENDAR = [
    re.compile(_START + pattern, re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}(?P<mark>[-/.])(?P<month>1[0-2]|0?[1-9])(?P=mark){_DAY}(?:T|{_END})",
        rf"{_DAY}(?: of |[ -]|\. ){_MONTH}(?:(?: ?, |[ -]){_YEAR})?{_END}",
        rf"{_MONTH} (?:the )?{_DAY}(?:(?: ?, ?| ){_YEAR})?{_END}",
        rf"{_MONTH}(?: ?,| of)? {_YEAR}{_END}",
        rf"(?P<month>1[0-2]|0[1-9])/{_YEAR}{_END}",
    )
]
_OTHER_DAY = r"(?P<other>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_TWO_DAYS = [
    re.compile(_START + pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<one>{_MONTH} {_DAY})(?:[-–]| (?:[-–]|and|to|through) )(?P<two>{_OTHER_DAY}(?:,? {_YEAR})?){_END}"
        r"(?(year)|(?= ?[.,;:)]|$| (?:at|in|on|as|for|of|with|and|when|is|are|was|were)\b))",
        rf"(?P<one>{_DAY})(?:[-–]| (?:[-–]|and|to) )(?P<two>{_OTHER_DAY} {_MONTH}(?: {_YEAR})?){_END}",
    )
]
"""Days that share their month and year: "May 3-5, 2024", "3 and 4 May"."""
_NUMERIC = re.compile(rf"{_START}(\d\d?)(?:([-/.])(\d\d?)\2([12]\d{{3}})|/(\d\d?)/(\d\d)){_END}")
_LONE_MONTH = re.compile(
    rf"\b(?:in|of|since|until|by|from|to|and|last|early|late|mid|before|after)[ -]({_FULL})\b", re.I
)
_DECADE = re.compile(rf"{_START}(1\d\d0|20\d0)['’]?s{_END}")
_CLOCK = re.compile(
    r"(?<![\w:.])(?:(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])(?:m\b|\. ?m\b\.?)"
    r"|(?P<hours>2[0-4]|[01]?\d):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d))?(?:Z|(?![\w:]))"
    r"|(?:12 )?(?P<word>noon|midday|midnight)\b)",
    re.IGNORECASE,
)
_OPENING_HOUR = re.compile(r"(?<![\w:.$€£-])(1[0-2]|[1-9])(?::([0-5]\d))?(?: ?[-–] ?| to )(?=\d)")
"""The first half of "9–11 am"."""


def _date(found: re.Match[str], *readings: Day, group: int | str = 0, years: int = 1) -> Date:
    return Date(text=found[group], start=found.start(group), end=found.end(group), readings=readings, years=years)


def find_days(text: str) -> Iterator[Date]:
    """Yield dates that name a month, fullest first. They may overlap."""
    for found in _NUMERIC.finditer(text):
        first = int(found[1])
        second = int(found[3] or found[5])
        year = int(found[4] or found[6])
        if found[6]:
            year += 2000 if year < 50 else 1900
        month_and_day = dict.fromkeys([(first, second), (second, first)])
        if readings := [(year, month, day) for month, day in month_and_day if 1 <= month <= 12 and 1 <= day <= 31]:
            yield _date(found, *readings)
    yield from _find_two_days(text)
    dates = []
    for pattern in _CALENDAR:
        for found in pattern.finditer(text):
            parts = found.groupdict()
            name = found["month"]
            if name.lower() in ("may", "march", "mar") and name.islower() and not parts.get("year"):
                continue
            month = int(name) if name.isdigit() else _MONTHS.get(name[:3].lower())
            year_number = int(parts["year"]) if parts.get("year") else None
            day_number = int(parts["day"]) if parts.get("day") else None
            dates.append(_date(found, (year_number, month, day_number)))
    yield from sorted(dates, key=lambda date: date.readings[0].count(None))
    for found in _LONE_MONTH.finditer(text):
        if found[1].istitle():
            yield _date(found, (None, _MONTHS.get(found[1][:3].lower()), None), group=1)


def _find_two_days(text: str) -> Iterator[Date]:
    for found in (found for pattern in _TWO_DAYS for found in pattern.finditer(text)):
        first = int(found["day"])
        last = int(found["other"])
        name = found["month"]
        if first < last and not name.islower():
            year = int(found["year"]) if found["year"] else None
            month = _MONTHS[name[:3].lower()]
            yield _date(found, (year, month, first), group="one")
            yield _date(found, (year, month, last), group="two")


def find_decades(text: str) -> Iterator[Date]:
    """A year alone is read as a bare number, since nothing tells it from a price or a count."""
    for found in _DECADE.finditer(text):
        year = int(found[1])
        yield _date(found, (year, None, None), years=100 if year % 100 == 0 and year < 2000 else 10)


def find_times(text: str) -> Iterator[Quantity]:
    """Yield times of day, as minutes after midnight. They may overlap."""
    for found in _OPENING_HOUR.finditer(text):
        if (closing := _CLOCK.match(text, found.end())) and closing["half"]:
            on_dial = int(found[1]) * 60 + int(found[2] or 0)
            length = (_minutes(closing) - on_dial) % HALF_DAY or HALF_DAY
            minutes = (_minutes(closing) - length) % (2 * HALF_DAY)
            yield _time(text, found.start(), found.end(2 if found[2] else 1), minutes)
    for found in _CLOCK.finditer(text):
        yield _time(text, *found.span(), _minutes(found))


def _minutes(found: re.Match[str]) -> float:
    if found["word"]:
        return 0 if found["word"].lower() == "midnight" else HALF_DAY
    if found["half"]:
        return int(found["hour"]) % 12 * 60 + int(found["minute"] or 0) + (HALF_DAY if found["half"] in "pP" else 0)
    return int(found["hours"]) % 24 * 60 + int(found["minutes"]) + int(found["seconds"] or 0) / 60


def _time(text: str, start: int, end: int, minutes: float) -> Quantity:
    return Quantity(text=text[start:end], start=start, end=end, amount=minutes, step=0, unit=Unit("clock"))
