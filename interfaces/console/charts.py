"""The geometry of the monitor's charts, which the templates draw as SVG. Pure."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class ColumnSegment:
    """Measured in days across, and in percent of the chart's height from the top."""

    series: str
    day: date
    value: float
    x: float
    y: float
    height: float


@dataclass(frozen=True)
class Columns:
    days: Sequence[date]
    series: Mapping[str, Sequence[float]]
    """Stacked from the bottom, each with a value for every day."""

    @property
    def top(self) -> float:
        return round_up(max((sum(values) for _, values in self.rows), default=0))

    @property
    def total(self) -> float:
        return sum(map(sum, self.series.values()))

    @property
    def rows(self) -> list[tuple[date, tuple[float, ...]]]:
        return list(zip(self.days, zip(*self.series.values(), strict=True), strict=True))

    @property
    def blocks(self) -> list[ColumnSegment]:
        top = self.top
        found = []
        for day_index, (day, values) in enumerate(self.rows):
            x = day_index + 0.15
            y = 100.0
            for name, value in zip(self.series, values, strict=True):
                height = 100 * value / top
                y -= height
                if value:
                    found.append(ColumnSegment(name, day, value, x, round(y, 2), round(height, 2)))
        return found


def round_up(value: float) -> float:
    """Return the least of 1, 2, 4, 6 or 8 times a power of ten that is not below the value."""
    if value <= 0:
        return 1
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 4, 6, 8, 10, 20) if step * power >= value)


def bars(values: Mapping[str, float]) -> list[tuple[str, float, float]]:
    """Return each name and value with its length, in percent of the longest."""
    longest = max(values.values(), default=0) or 1
    return [(name, value, round(100 * value / longest, 1)) for name, value in values.items()]
