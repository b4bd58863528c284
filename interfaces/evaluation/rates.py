"""Shares with their 95% intervals, and whether a difference could be chance."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

_Z = 1.959964


@dataclass(frozen=True)
class Rate:
    value: float
    low: float
    high: float
    of: int

    def __str__(self) -> str:
        return f"{self.value:.1%} ({100 * self.low:.1f} to {100 * self.high:.1f})"


def share(outcomes: Iterable[bool]) -> Rate | None:
    """Wilson's interval, which stays honest near zero, where the rate of false passes should be."""
    listed = list(outcomes)
    if not (count := len(listed)):
        return None
    value = sum(listed) / count
    correction = _Z**2 / count
    centre = (value + correction / 2) / (1 + correction)
    margin = math.sqrt(correction * value * (1 - value) + correction**2 / 4) / (1 + correction)
    return Rate(value, max(0.0, min(value, centre - margin)), min(1.0, max(value, centre + margin)), count)


def mean_of(first: Rate, second: Rate) -> Rate:
    """The mean of two independent shares. Their intervals add in quadrature, as in Newcombe's method."""
    value = (first.value + second.value) / 2
    below = math.hypot(first.value - first.low, second.value - second.low) / 2
    above = math.hypot(first.high - first.value, second.high - second.value) / 2
    return Rate(value, value - below, value + above, first.of + second.of)


def chance_of_split(one_way: int, other_way: int) -> float:
    """McNemar's exact test: the chance of changes so lopsided, were neither way more likely."""
    count = one_way + other_way
    tail: int = sum(math.comb(count, successes) for successes in range(min(one_way, other_way) + 1))
    return min(1.0, 2 * tail / (1 << count))
