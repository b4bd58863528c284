"""Where the marks of a plot go, in percent of its area. Templates draw them, and so escape any text."""

from collections.abc import Sequence
from dataclasses import dataclass

from interfaces.evaluation.rates import Rate

BINS = 10
_TALLEST = 88
"""Room is left above a bar for its count."""


@dataclass(frozen=True)
class Whisker:
    low: float
    value: float
    high: float


@dataclass(frozen=True)
class Bar:
    x: float
    y: float
    width: float
    height: float
    count: int
    series: int

    @property
    def middle(self) -> float:
        return round(self.x + self.width / 2, 2)


def whisker(rate: Rate) -> Whisker:
    return Whisker(*(round(100 * each, 2) for each in (rate.low, rate.value, rate.high)))


def histogram(series: Sequence[Sequence[float]]) -> list[Bar]:
    """Bin values from 0 to 1. A bar's height is its share of its own series, so that a small one can be seen."""
    counts = [[0] * BINS for _ in series]
    for row, values in zip(counts, series, strict=True):
        for value in values:
            row[min(int(value * BINS), BINS - 1)] += 1
    shares = [[count / (sum(row) or 1) for count in row] for row in counts]
    most = max(map(max, shares))
    width = 80 / BINS / len(series)
    return [
        Bar(round((place + 0.1) * 100 / BINS + at * width, 2), 100 - height, round(width, 2), height, count, at)
        for at, row in enumerate(counts)
        for place, count in enumerate(row)
        if count and (height := round(max(1.0, _TALLEST * shares[at][place] / most) * 4) / 4)
    ]
