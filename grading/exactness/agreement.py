"""Whether one value bears out another, whatever they are values of."""

import math
import re
from dataclasses import replace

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
    match = _as_read(claimed, stated)
    if not match and (claimed.alternative or stated.alternative):
        pairs = ((claimed.alternative or claimed, stated), (claimed, stated.alternative or stated))
        return Match.DERIVED if any(_as_read(*pair) for pair in pairs) else Match.MISSING
    return match


def are_alike(first: Value, second: Value) -> bool:
    """Whether one could stand in the other's place: two dates, two codes, two masses, or two counts of one thing."""
    if isinstance(first, Quantity) and isinstance(second, Quantity):
        return (first.unit.family, first.noun) == (second.unit.family, second.noun)
    return type(first) is type(second)


def _as_read(claimed: Value, stated: Value) -> Match:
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
        if stated.years == 1 and claimed.amount == year:
            return Match.EXACT
        if claimed.amount == day:
            return _as_bare_number(claimed)
        return _implied(claimed, claimed.amount, year) if year and _YEAR.fullmatch(claimed.text) else Match.MISSING
    if isinstance(claimed, Date) and isinstance(stated, Quantity) and claimed.years > 1:
        is_within = 0 <= stated.amount - (claimed.readings[0][0] or 0) < claimed.years
        return Match.DERIVED if is_within else Match.MISSING
    return Match.EXACT if _spells(claimed, stated) or _spells(stated, claimed) else Match.MISSING


def _spells(value: Value, identifier: Value) -> bool:
    """A sign is no mere punctuation: v2 is 2, but neither $2 nor 2%."""
    has_no_sign = value.text[0].isalnum() and value.text[-1].isalnum()
    return isinstance(identifier, Identifier) and has_no_sign and normal(value.text) == identifier.key


def _as_bare_number(claimed: Quantity) -> Match:
    """The 5 of "5 mg" is exactly that of "it is 5", but hardly that of "5 tablets"."""
    return Match.DERIVED if claimed.noun else Match.EXACT


def _quantities(claimed: Quantity, stated: Quantity) -> Match:
    if stated.doubtful_figure:
        if stated.doubtful_figure not in claimed.text:
            return Match.MISSING
        if same(claimed.amount, stated.amount * 1000):  # The claim's language is known, and is taken for the source's.
            stated = replace(stated, amount=claimed.amount, step=claimed.step)
    mine = claimed.unit
    theirs = stated.unit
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
    is_same_report = mine == COUNT and stated.bound.direction == claimed.bound.direction
    if not match and (is_same_report or not stated.bound.direction):
        match = _implied(claimed, claimed.amount, converted)
    return min(match, ceiling)


def _differ_as_versions(claimed: Quantity, stated: Quantity) -> bool:
    """3.10 is not 3.1."""
    are_decimals = "." in claimed.text and "." in stated.text and max(claimed.step, stated.step) < 1
    return are_decimals and claimed.step != stated.step and same(claimed.amount, stated.amount)


def _across_families(claimed: Quantity, stated: Quantity) -> Match:
    families = {claimed.unit.family, stated.unit.family}
    if families == {"count", "share"} and min(claimed.amount, stated.amount) < 1:
        converted = stated.amount * stated.unit.factor / claimed.unit.factor
        if match := _figures(claimed, converted, is_converted=True):
            return min(match, Match.DERIVED)
    if claimed.times > 1 or stated.times > 1:
        return Match.DERIVED if _counts_times(claimed, stated) or _counts_times(stated, claimed) else Match.MISSING
    periods = [per.factor for per in stated.unit.per if per.family == "time"]
    if claimed.unit.family == "time" and any(same(period, claimed.amount * claimed.unit.factor) for period in periods):
        # "Per month" states "monthly", but "1 month" may be how long something else lasts.
        return Match.DERIVED if claimed.essential else Match.EXACT
    if not same(claimed.amount, stated.amount):
        return Match.MISSING
    if claimed.unit == COUNT:
        is_abbreviated = stated.alternative and stated.alternative.unit == COUNT  # 5K is not 5.
        return Match.MISSING if is_abbreviated else _as_bare_number(claimed)
    is_loosely_named = families in _LOOSELY_NAMED and re.search("deg|pound", claimed.text + stated.text)
    return Match.DERIVED if "count" in families or is_loosely_named else Match.MISSING


def _counts_times(count: Quantity, frequency: Quantity) -> bool:
    """Whether they are like "2 doses" and "twice a day"."""
    return count.unit.family in ("count", "multiple") and count.amount == frequency.times > 1


def _rate_ratio(mine: Unit, theirs: Unit) -> tuple[float, Match] | None:
    """Return the factor between two units' denominators and the best match that they allow, if they allow one."""
    ratio = 1.0
    ceiling = Match.EXACT
    unpaired = list(theirs.per)
    added = []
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
    error = abs(amount - stated)
    size = max(abs(amount), abs(stated))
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
