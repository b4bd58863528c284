"""Spellings that have a second meaning. A match by that meaning is never exact."""

import re
from dataclasses import replace

from grading.exactness.dates import HALF_DAY
from grading.exactness.numbers import MONEY_SCALES
from grading.exactness.values import Quantity, Value

_ABBREVIATED = re.compile(r"(\d{1,3}(?:\.(\d{1,2}))?)([KMB])")
_ON_DIAL = re.compile(r"(?:[1-9]|1[01]):\d\d")


def with_alternative(value: Value) -> Value:
    return replace(value, alternative=alternative) if (alternative := _alternative(value)) else value


def _alternative(value: Value) -> Quantity | None:
    if found := _ABBREVIATED.fullmatch(value.text):  # "5M users"
        scale = MONEY_SCALES[found[3].lower()]
        amount = float(found[1]) * scale
        step = scale / 10 ** len(found[2] or "")
        return Quantity(text=value.text, start=value.start, end=value.end, amount=amount, step=step, bound=value.bound)
    if not isinstance(value, Quantity):
        return None
    if value.unit.family == "clock" and _ON_DIAL.fullmatch(value.text):  # "It closes at 5:30."
        return replace(value, amount=value.amount + HALF_DAY)
    if value.unit.family in ("money", "share") and value.text.lower().startswith("minus"):  # "The price minus 10%"
        return replace(value, amount=-value.amount)
    if value.unit.family == "money" and "cent" in value.text:
        return replace(value, unit=replace(value.unit, variant="EUR"))
    return None
