"""Reads the unit after a number, the currency before it, and a unit that a header gives for many numbers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import pint

from grading.exactness.numbers import MONEY_SCALES, SCALES, read_number
from grading.exactness.spellings import CURRENCIES, MEASURES, RATES, UNCONVERTED
from grading.exactness.values import COUNT, Unit
from truthlock.core.text import STOP_WORDS, stem, terms

_JOINT = r"[ \u00a0·⋅.*-]"
_END = r"(?![A-Za-z0-9²³])"
_GAP = re.compile(r"[ \u00a0\u202f\u2009]{0,2}|-")
_PER = re.compile(r" ?/ ?| per[ -]| (?P<article>an?|each|every) ", re.IGNORECASE)
_FACTOR = re.compile(
    r"(?:[ \u00a0·⋅](?P<symbol>[A-Za-zµΩ]{1,3}))?(?P<power>\^[-−]?\d|⁻[¹²³⁴]|(?<=[A-Za-z])−\d)?(?![\w'’-])"
)
_BARE = frozenset({"s", "h", "K", "m", "kg", "mol", "Hz", "sr"})
"""The symbols that, with no power, are still no word."""
_RAISED = str.maketrans("⁻−¹²³⁴", "--1234")
_NOUN = re.compile(r"[A-Za-z]{1,30}\b")
_AFTER_INCHES = re.compile(r"\s*(?:$|[.,;:)|/(]|(?:x|×|by|wide|long|high|tall|deep|thick|of|and|or|to)\b)")
_OPEN_QUOTATION = re.compile(r'(?<![^\s(])["“][^"“”]*$')
_DECLARATION = re.compile(
    r"[(\[]([^()\[\]]{1,120})[)\]]|(?:\b[Ii]n|,) ([^,:;|()]{1,30}?)\s*(?=$|[,:;|.]| except\b| unless\b)", re.MULTILINE
)
_ASIDE = re.compile(
    r"^(?:all )?(?:amounts|figures|values|numbers) (?:are )?|[,;]? (?:except|unless|other than|omitted)\b.*", re.I
)
_WITH_EXCEPTION = re.compile(r"\b(?:thousands|millions|billions)\b[^().\n]{0,40}\bexcept\b([^().\n]{1,100})", re.I)
_VAGUE = "per data amounts figures information where otherwise noted stated indicated"
_IN = re.compile(r"(?:^| )in ", re.IGNORECASE)
_DECLARED_SCALE = re.compile(rf"\b({'|'.join(SCALES)})s?\b(?: of)?|['’]?(000)s?\b", re.IGNORECASE)


def _split(spellings: str) -> Iterator[str]:
    for spelling in spellings.split(", "):
        yield spelling
        if len(spelling) > 3 and spelling.islower():
            yield spelling + "s"


def _pattern(spellings: list[str]) -> re.Pattern[str]:
    def one(spelling: str) -> str:
        body = _JOINT.join(re.escape(part) for part in spelling.split(" "))
        body = f"(?i:{body})" if len(spelling) > 1 and spelling.islower() else body
        return body + _END if spelling[-1].isalnum() and spelling != "x" else body

    return re.compile("|".join(one(spelling) for spelling in sorted(spellings, key=len, reverse=True)))


@cache
def _table() -> dict[str, Unit]:
    """Built on first use, since pint takes a moment to load."""
    registry: pint.UnitRegistry[float] = pint.UnitRegistry()
    table: dict[str, Unit] = {}
    for family, members in MEASURES.items():
        for expression, spellings in members.items():
            size = registry.Quantity(1.0, expression) if family == "temperature" else registry(f"1.0*{expression}")
            offset = registry.Quantity(0.0, size.units).to_base_units().magnitude
            unit = Unit(family, size.to_base_units().magnitude - offset, offset)
            table |= dict.fromkeys(_split(spellings), unit)
    for (family, variant, factor), spellings in UNCONVERTED.items():
        table |= dict.fromkeys(_split(spellings), Unit(family, factor, variant=variant))
    for code, spellings in CURRENCIES.items():
        table |= dict.fromkeys([code, *_split(spellings)], Unit("money", variant=code))
    for spellings, rate in RATES.items():
        over, under = rate.split("/")
        table |= dict.fromkeys(_split(spellings), replace(table[over], per=(table[under],)))
    return table


@cache
def _any_unit() -> re.Pattern[str]:
    return _pattern(list(_table()))


def unit_named(spelling: str) -> Unit | None:
    table = _table()
    spaced = re.sub(_JOINT, " ", spelling)
    return table.get(spelling) or table.get(spaced) or table.get(spelling.lower()) or table.get(spaced.lower())


_SIGNS = [sign for code, names in CURRENCIES.items() for sign in [code, *names.split(", ")] if not sign.islower()]
CURRENCY_SIGN = re.compile("|".join(re.escape(sign) for sign in sorted(_SIGNS, key=len, reverse=True)))


def read_unit(text: str, at: int) -> tuple[Unit, int] | None:
    """Return the unit that follows a number which ends at `at`, without any rate, and where it ends."""
    gap = _GAP.match(text, at)
    start = gap.end() if gap else at
    if text.startswith("-", at):
        start = at + 1
    found = _any_unit().match(text, start)
    if not found or not (unit := unit_named(found[0])):
        return None
    spelling = found[0]
    apart = start > at
    if spelling.lower() == "in" and apart and not _AFTER_INCHES.match(text, found.end()):
        return None
    if spelling in '"”' and (apart or _OPEN_QUOTATION.search(text, max(0, at - 200), at)):
        return None
    if len(spelling) == 1 and spelling.isalpha() and text.startswith("-", at) and spelling not in "mghl":
        return None  # 5120-A is a part, not a current.
    if spelling in "x×" and re.match(r" ?\d|[A-Za-z]", text[found.end() : found.end() + 2]):
        return None
    return unit, found.end()


def read_rate(text: str, at: int, unit: Unit) -> tuple[Unit, int]:
    """Add each further factor, "/kg" or "per day" that follows."""
    unit, at = _read_factors(text, at, unit)
    is_price = unit.family == "money"
    while len(unit.per) < 4 and (per := _PER.match(text, at)):
        number = None if per["article"] else read_number(text, per.end())
        size, start = (number.amount, number.end) if number and number.amount > 0 else (1, per.end())
        if (found := read_unit(text, start)) and (found[0].family == "time" or not per["article"] or is_price):
            if number and "/" in per[0] and found[0].family == unit.family and not unit.per:
                break  # "5 kg / 11 lb" says one thing twice.
            under = replace(found[0], factor=found[0].factor * size)
            at = found[1]
        elif number and "per" in per[0]:
            under = Unit("count", size)
            at = number.end
        elif not per["article"] and (noun := _NOUN.match(text, start)) and noun[0].lower() not in STOP_WORDS:
            under = Unit("count", variant=stem(noun[0].lower()))
            at = noun.end()
        else:
            break
        unit = replace(unit, per=(*unit.per, under))
    return unit, at


def _read_factors(text: str, at: int, unit: Unit) -> tuple[Unit, int]:
    """Read the rest of a product such as "J s" or "m s^-1". What is no plain rate matches only its own spelling."""
    while unit != COUNT and (factor := _FACTOR.match(text, at)) and (factor["power"] or factor["symbol"] in _BARE):
        symbol = factor["symbol"] or ""
        power = (factor["power"] or "").translate(_RAISED).lstrip("^")
        if power == "-1" and (under := unit_named(symbol)):
            unit = replace(unit, per=(*unit.per, under))
        else:
            unit = replace(unit, variant=f"{unit.variant} {symbol}{power}")
        at = factor.end()
    return unit, at


def as_it_holds_for(row_name: str, context: str) -> str:
    """Leave out a note such as "in millions, except per share data" where that names this row or its group."""
    if not (note := _WITH_EXCEPTION.search(context)):
        return context
    rest = context[: note.start()] + context[note.end() :]
    excepted = set(terms(note[1])).difference(terms(_VAGUE))
    return context if excepted.isdisjoint(terms(f"{row_name} {rest}")) else rest


def declared_units(text: str) -> Iterator[tuple[int, Unit, float]]:
    """Yield the place, unit and scale of each declaration such as "Torque (Nm)" or "in millions of euros"."""
    for found in _DECLARATION.finditer(text):
        words = _IN.sub(" ", _ASIDE.sub("", found[1] or found[2])).strip()
        scale = 1.0
        if scaled := _DECLARED_SCALE.search(words):
            scale = 1000 if scaled[2] else SCALES.get(scaled[1].lower(), 1)
            words = (words[: scaled.start()] + words[scaled.end() :]).strip(" ,")
        elif (sign := CURRENCY_SIGN.match(words)) and (suffix := words[sign.end() :].strip().lower()) in MONEY_SCALES:
            scale = MONEY_SCALES[suffix]
            words = sign[0]
        if not words and scale != 1:
            yield found.start(), COUNT, scale
        elif named := read_unit(words, 0):
            unit, end = read_rate(words, named[1], named[0])
            if end == len(words):
                yield found.start(), unit, scale
