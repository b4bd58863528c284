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
    return Whisker(*(round(100 * bound, 2) for bound in (rate.low, rate.value, rate.high)))


def histogram(series: Sequence[Sequence[float]]) -> list[Bar]:
    """Bin values from 0 to 1. A bar's height is its share of its own series, so that a small one can be seen."""
    counts = [_bin_counts(values) for values in series]
    largest_share = max(max(row) / (sum(row) or 1) for row in counts)
    width = 80 / BINS / len(series)
    bars = []
    for series_index, row in enumerate(counts):
        for bin_index, count in enumerate(row):
            if not count:
                continue
            exact_height = _TALLEST * (count / sum(row)) / largest_share
            height = round(max(1.0, exact_height) * 4) / 4
            x = (bin_index + 0.1) * 100 / BINS + series_index * width
            bars.append(Bar(round(x, 2), 100 - height, round(width, 2), height, count, series_index))
    return bars


def _bin_counts(values: Sequence[float]) -> list[int]:
    counts = [0] * BINS
    for value in values:
        counts[min(int(value * BINS), BINS - 1)] += 1
    return counts
