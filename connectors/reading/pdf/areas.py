"""Parts of a page, and which points lie in them. Here distances are from the bottom left corner, as in the file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pdfminer.utils import Point, Rect

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Spend = Callable[[int], None]
"""Is told how many comparisons are about to be made."""

_CURVE_STEPS = (0.25, 0.5, 0.75, 1.0)
_MOST_OUTLINES = 8
_POINTS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class Outline:
    rings: list[list[Point]]
    is_even_odd: bool = False

    @cached_property
    def box(self) -> Rect:
        xs, ys = zip(*(point for ring in self.rings for point in ring), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    @property
    def is_box(self) -> bool:
        left, bottom, right, top = self.box
        ring = self.rings[0]
        corners = {(left, bottom), (left, top), (right, top), (right, bottom)}
        is_square = all(start[0] == end[0] or start[1] == end[1] for start, end in pairwise(ring))
        return len(self.rings) == 1 and len(ring) <= 5 and set(ring) == corners and is_square

    def holds(self, points: Floats, spend: Spend) -> Flags:
        """Count how often the outline winds around each point."""
        windings = []
        for start in range(0, len(points), _POINTS_AT_ONCE):
            x, y = points[start : start + _POINTS_AT_ONCE].T
            heights = self._edges[:, 1::2]
            near = self._edges[(heights.max(axis=1) >= y.min()) & (heights.min(axis=1) <= y.max())]
            spend(10 * len(self._edges) + len(near) * len(x))
            x0, y0, x1, y1 = near.T[:, :, None]
            side = (x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)
            upward = (y0 <= y) & (y < y1) & (side > 0)
            downward = (y1 <= y) & (y < y0) & (side < 0)
            windings.append(upward.sum(axis=0) - downward.sum(axis=0))
        turns = np.concatenate(windings)
        return np.asarray(turns % 2 if self.is_even_odd else turns, dtype=np.bool_)

    @cached_property
    def _edges(self) -> Floats:
        edges = [(*start, *end) for ring in self.rings for start, end in pairwise([*ring, ring[0]])]
        return np.array(edges, dtype=np.float64)


@dataclass(frozen=True, slots=True, eq=False)
class Area:
    """What lies in a box, and in each of some outlines."""

    box: Rect
    outlines: tuple[Outline, ...] = ()

    def within(self, outline: Outline) -> "Area":
        mine = self.box
        other = outline.box
        box = max(mine[0], other[0]), max(mine[1], other[1]), min(mine[2], other[2]), min(mine[3], other[3])
        # Of outlines nested deeper than any drawing needs, the outer ones count as their boxes.
        return Area(box, self.outlines if outline.is_box else (*self.outlines, outline)[-_MOST_OUTLINES:])

    def holds(self, points: Floats, spend: Spend) -> Flags:
        spend(len(points))
        left, bottom, right, top = self.box
        x, y = points.T
        inside: Flags = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
        for outline in self.outlines:
            if inside.any():
                inside[inside] = outline.holds(points[inside], spend)
        return inside


def corners(box: Sequence[float]) -> list[Point]:
    left, bottom, right, top = box
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def flattened(path: Sequence[Any]) -> list[list[Point]]:
    """Return the points along each part of one of pdfminer's paths, with short lines for its curves."""
    rings: list[list[Point]] = []
    for operator, *numbers in path:
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
        if operator == "m":
            rings.append(points)
        elif rings:
            ring = rings[-1]
            match operator:
                case "h":
                    ring.append(ring[0])
                case "l":
                    ring += points
                case "c":
                    ring += _curve(ring[-1], *points)
                case "v":
                    ring += _curve(ring[-1], ring[-1], *points)
                case "y":
                    ring += _curve(ring[-1], *points, points[-1])
    return [ring for ring in rings if len(ring) > 1]


def _curve(*controls: Point) -> list[Point]:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = controls
    weights = (((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3) for t in _CURVE_STEPS)
    return [(a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3) for a, b, c, d in weights]


def stroked(rings: list[list[Point]], width: float) -> Iterator[list[Point]]:
    """Yield the band that a pen of this width leaves along each line."""
    for ring in rings:
        for (x0, y0), (x1, y1) in pairwise(ring):
            if length := abs(complex(x1 - x0, y1 - y0)):
                dx = (y0 - y1) * width / 2 / length
                dy = (x1 - x0) * width / 2 / length
                yield [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)]
