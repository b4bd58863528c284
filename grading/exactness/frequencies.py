"""How often: "monthly", "every other day", "twice a day", "q8h". "Every 8 hours" is read as any quantity is."""

import re
from collections.abc import Iterator

from grading.exactness.numbers import CARDINALS
from grading.exactness.units import unit_named
from grading.exactness.values import Quantity

_ADVERBS = {
    "hourly": (1, "hour"),
    "daily": (1, "day"),
    "nightly": (1, "day"),
    "weekly": (1, "week"),
    "fortnightly": (2, "week"),
    "monthly": (1, "month"),
    "quarterly": (3, "month"),
    "semiannually": (6, "month"),
    "semi-annually": (6, "month"),
    "half-yearly": (6, "month"),
    "yearly": (1, "year"),
    "annually": (1, "year"),
    "annual": (1, "year"),
    "biennially": (2, "year"),
}
_NOUNS = {name: (1, name) for name in ("second", "minute", "hour", "day", "week", "fortnight", "month", "year")}
_NOUNS |= {"night": (1, "day"), "morning": (1, "day"), "quarter": (3, "month"), "annum": (1, "year")}
_TIMES = {"once": 1, "twice": 2, "thrice": 3} | CARDINALS
_PRESCRIPTIONS = {"bid": 2, "tid": 3, "tds": 3, "qid": 4, "qds": 4}

_ADVERB = "|".join(_ADVERBS)
_NOUN = "|".join(_NOUNS)
_COUNTED = re.compile(
    rf"(?<![\w–-])(?<!\d to )(?<!\d or )(?:(?P<word>once|twice|thrice)|(?P<count>\d{{1,3}}|{'|'.join(CARDINALS)})"
    rf"(?: times?| ?x))[ -](?:(?:an?|per|each|every|in a) (?P<noun>{_NOUN})|(?P<adverb>{_ADVERB}))\b"
    r"|\b(?P<latin>(?-i:BID|TID|TDS|QID|QDS)|b\.i\.d|t\.i\.d|q\.i\.d)\b|\bq(?P<hours>\d\d?)h\b",
    re.IGNORECASE,
)
_SIMPLE = re.compile(
    rf"\b(?:(?:every|each|per) (?P<other>other |second )?(?P<noun>{_NOUN})|(?P<adverb>{_ADVERB}))\b", re.IGNORECASE
)


def _frequency(
    found: re.Match[str], period: tuple[int, str], times: int, *, essential: bool = True
) -> Iterator[Quantity]:
    if unit := unit_named(period[1]):
        start, end = found.span()
        yield Quantity(
            text=found[0], start=start, end=end, amount=period[0], unit=unit, times=times, essential=essential
        )


def _period(found: re.Match[str]) -> tuple[int, str]:
    return (_NOUNS | _ADVERBS).get((found["noun"] or found["adverb"]).lower(), (1, ""))


def find_counted_frequencies(text: str) -> Iterator[Quantity]:
    for found in _COUNTED.finditer(text):
        if found["hours"]:
            yield from _frequency(found, (int(found["hours"]), "hour"), 1)
        elif found["latin"]:
            yield from _frequency(found, (1, "day"), _PRESCRIPTIONS.get(found["latin"].lower().replace(".", ""), 1))
        else:
            count = (found["word"] or found["count"]).lower()
            yield from _frequency(found, _period(found), int(count) if count.isdigit() else _TIMES.get(count, 1))


def find_simple_frequencies(text: str) -> Iterator[Quantity]:
    """None is essential: "annual leave" and "the Daily Post" state no frequency."""
    for found in _SIMPLE.finditer(text):
        length, name = _period(found)
        yield from _frequency(found, (length * (2 if found["other"] else 1), name), 1, essential=False)
