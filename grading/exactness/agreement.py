"""Whether one value bears out another, whatever they are values of."""

import math
import re

from grading.exactness.identifiers import normal
from grading.exactness.values import COUNT, Date, Day, Identifier, Match, Quantity, Unit, Value

ESTIMATE_TOLERANCE = 0.12
"""How far "about 2" may be from a value that rounds to it."""
ROUNDING_TOLERANCE = 0.01
"""How far a rounded value may be when nothing says that it is rounded. So 62 for 62.3, but never 2 for 1.8."""
LOOSE_TOLERANCE = 0.05
"""The same for an estimate that is no rounding, and for "1.2 million"."""
CONVERSION_TOLERANCE = 0.02

_YEAR = re.compile(r"1\d{3}|20\d\d")
_LOOSELY_NAMED = ({"angle", "temperature"}, {"mass", "money"})
"""Families that share a word: "degrees" and "pounds"."""


def agreement(claimed: Value, stated: Value) -> Match:
    if isinstance(claimed, Quantity) and isinstance(stated, Quantity):
        match = _quantities(claimed, stated)
    elif isinstance(claimed, Date) and isinstance(stated, Date):
        match = _dates(claimed, stated)
    elif isinstance(claimed, Identifier) and isinstance(stated, Identifier):
        match = Match.EXACT if claimed.key == stated.key else Match.MISSING
    else:
        match = _across_kinds(claimed, stated)
    # "After 90 days it lapses" can follow from "it holds for up to 90 days", but is not what the source states.
    return min(match, Match.DERIVED) if claimed.bound.direction * stated.bound.direction < 0 else match


def same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-12, abs_tol=1e-10 if 0 in (first, second) else 0)


def _across_kinds(claimed: Value, stated: Value) -> Match:
    """Whether 2048 is a year, a count or a version is a guess, which must not keep it from matching itself."""
    if isinstance(claimed, Quantity) and isinstance(stated, Date) and claimed.unit == COUNT:
        year, _, day = stated.readings[0]
        if stated.years == 1 and claimed.amount in (year, day):
            return Match.EXACT
        return _implied(claimed, claimed.amount, year) if year and _YEAR.fullmatch(claimed.text) else Match.MISSING
    if isinstance(claimed, Date) and isinstance(stated, Quantity) and claimed.years > 1:
        is_within = 0 <= stated.amount - (claimed.readings[0][0] or 0) < claimed.years
        return Match.DERIVED if is_within else Match.MISSING
    if isinstance(claimed, Identifier) and claimed.key == normal(stated.text):
        return Match.EXACT
    if isinstance(stated, Identifier) and normal(claimed.text) == stated.key and claimed.text[0].isdigit():
        return Match.EXACT
    return Match.MISSING


def _quantities(claimed: Quantity, stated: Quantity) -> Match:
    mine, theirs = claimed.unit, stated.unit
    if mine == theirs == COUNT and _differ_as_versions(claimed, stated):
        return Match.MISSING
    if mine.family != theirs.family:
        return _across_families(claimed, stated)
    rate = _rate_ratio(mine, theirs)
    if rate is None or mine.variant != theirs.variant:
        return Match.MISSING
    ratio, ceiling = rate
    converted = ratio * (stated.amount * theirs.factor + theirs.offset - mine.offset) / mine.factor
    converted = round(converted, 9) if mine.offset != theirs.offset else converted
    if claimed.times != stated.times:
        converted *= claimed.times / stated.times
        ceiling = Match.DERIVED
    if stated.approximate and not claimed.approximate:
        ceiling = Match.DERIVED
    match = _figures(claimed, converted, is_converted=(mine.factor, mine.offset) != (theirs.factor, theirs.offset))
    # "Over 100 came" follows from "over 120 came". "Orders over $25 ship free" does not follow from "over $50".
    if not match and (
        not stated.bound.direction or (mine == COUNT and stated.bound.direction == claimed.bound.direction)
    ):
        match = _implied(claimed, claimed.amount, converted)
    return min(match, ceiling)


def _differ_as_versions(claimed: Quantity, stated: Quantity) -> bool:
    """3.10 is not 3.1."""
    return claimed.step != stated.step and max(claimed.step, stated.step) < 1 and same(claimed.amount, stated.amount)


def _across_families(claimed: Quantity, stated: Quantity) -> Match:
    families = {claimed.unit.family, stated.unit.family}
    if families == {"count", "share"} and min(claimed.amount, stated.amount) < 1:
        converted = stated.amount * stated.unit.factor / claimed.unit.factor
        if match := _figures(claimed, converted, is_converted=True):
            return min(match, Match.DERIVED)
    if claimed.times > 1 or stated.times > 1:
        return Match.DERIVED if claimed.times == stated.amount or claimed.amount == stated.times else Match.MISSING
    if claimed.unit.family == "time" and any(
        same(per.factor, claimed.amount * claimed.unit.factor) for per in stated.unit.per
    ):
        return Match.EXACT  # "Daily" for "4 g per day".
    if not same(claimed.amount, stated.amount):
        return Match.MISSING
    if claimed.unit == COUNT:
        return Match.EXACT
    is_loosely_named = families in _LOOSELY_NAMED and re.search("deg|pound", claimed.text + stated.text)
    return Match.DERIVED if "count" in families or is_loosely_named else Match.MISSING


def _rate_ratio(mine: Unit, theirs: Unit) -> tuple[float, Match] | None:
    """Return the factor between two units' denominators and the best match that they allow, if they allow one."""
    ratio, ceiling = 1.0, Match.EXACT
    unpaired, added = list(theirs.per), []
    for per in mine.per:
        twin = next((other for other in unpaired if (other.family, other.variant) == (per.family, per.variant)), None)
        if twin is None:
            added.append(per)
            continue
        unpaired.remove(twin)
        ratio *= per.factor / twin.factor
        if per.family == "time" and per.factor != twin.factor and max(per.factor, twin.factor) > 3600:
            if mine.family != "money":  # A daily dose does not add up to a weekly one.
                return None
            ceiling = Match.DERIVED
    # A price "per user" is still that price. A dose per kilogram is not that dose.
    if any(per.family not in ("count", "time") for per in (*added, *unpaired)):
        return None
    return ratio, Match.DERIVED if added or unpaired else ceiling


def _figures(claimed: Quantity, stated: float, *, is_converted: bool) -> Match:
    amount = claimed.amount
    if same(amount, stated):
        return Match.EXACT
    error, size = abs(amount - stated), max(abs(amount), abs(stated))
    if claimed.step == 0 or (claimed.unit.family == "share" and 99 <= size <= 100):  # 99.9% and 100% are far apart.
        return Match.MISSING
    place = claimed.step
    while amount and place < abs(amount) and same(round(amount / (place * 10)) * place * 10, amount):
        place *= 10
    rounds = error <= place / 2 * (1 + 1e-9)
    if claimed.approximate:
        is_near = error <= size * (ESTIMATE_TOLERANCE if rounds else LOOSE_TOLERANCE)
    elif is_converted:
        is_near = rounds and (error <= size * CONVERSION_TOLERANCE or (claimed.unit.offset > 0 and error <= 0.5))
    elif claimed.step >= 1e5:
        is_near = error <= claimed.step / 2 and error <= size * LOOSE_TOLERANCE
    elif claimed.unit.family == "frequency" or _YEAR.fullmatch(claimed.text):  # It names a channel, or a year.
        is_near = False
    else:
        is_near = (error < claimed.step / 2 or (rounds and place >= 1000)) and error <= size * ROUNDING_TOLERANCE
    return Match.DERIVED if is_near else Match.MISSING


def _implied(claimed: Value, limit: float, stated: float) -> Match:
    """Only a strict bound reports. "Up to" and "at least" set a rule, and a looser rule is another rule."""
    is_beyond = claimed.bound.strict and (stated - limit) * claimed.bound.direction > 0
    return Match.DERIVED if is_beyond else Match.MISSING


def _dates(claimed: Date, stated: Date) -> Match:
    if claimed.readings == stated.readings and claimed.years == stated.years:
        return Match.EXACT
    return min(_days(claimed, mine, stated, theirs) for mine in claimed.readings for theirs in stated.readings)


def _days(claimed: Date, my_day: Day, stated: Date, their_day: Day) -> Match:
    if claimed.years != stated.years:
        is_within = claimed.years > stated.years and 0 <= (their_day[0] or -1) - (my_day[0] or 0) < claimed.years
        return Match.DERIVED if is_within else Match.MISSING
    shared = [(mine, theirs) for mine, theirs in zip(my_day, their_day, strict=True) if mine and theirs]
    for mine, theirs in shared:
        if mine != theirs:
            return _implied(claimed, mine, theirs)
    return Match.EXACT if len(shared) == 3 - my_day.count(None) else Match.MISSING
