"""Finds the cells that a page's horizontal and vertical lines enclose, and groups them into tables. Pure."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from statistics import fmean, median_high, median_low
from typing import NamedTuple

from connectors.reading.pdf.marks import Box

_TOLERANCE = 3
"""In points. Lines that come this close are taken to touch."""
_MOST_SEGMENTS = 400
_MOST_CROSSINGS = 4000
"""A page with more of either holds a drawing, which would take too long to search for cells."""


class _Segment(NamedTuple):
    """A horizontal segment has a y for its `position`, and an x for each end. A vertical one has them the other way."""

    position: float
    start: float
    end: float

    def reaches(self, position: float) -> bool:
        return self.start - _TOLERANCE <= position <= self.end + _TOLERANCE


class _Lattice(NamedTuple):
    horizontal: list[_Segment]
    vertical: list[_Segment]


def find_tables(rules: Iterable[Box]) -> list[list[Box]]:
    """Return the cells of each table, from the top of the page down. A lone box is not a table."""
    lattice = _merged(_lattice_of(rules))
    if len(lattice.horizontal) + len(lattice.vertical) > _MOST_SEGMENTS:
        return []
    tables = [cells for cells in _touching_groups(_cells(_with_outer_borders(lattice))) if len(cells) > 1]
    return sorted(tables, key=lambda cells: min((cell.top, cell.left) for cell in cells))


def _lattice_of(rules: Iterable[Box]) -> _Lattice:
    """A rule has a thickness, and its segment runs along its middle."""
    lattice = _Lattice([], [])
    for rule in set(rules):
        if rule.width > rule.height:
            lattice.horizontal.append(_Segment((rule.top + rule.bottom) / 2, rule.left, rule.right))
        else:
            lattice.vertical.append(_Segment((rule.left + rule.right) / 2, rule.top, rule.bottom))
    return lattice


def _merged(lattice: _Lattice) -> _Lattice:
    """Many programs draw a line in pieces, one for each cell, and not quite in line with each other."""
    return _Lattice(_joined(_aligned(lattice.horizontal)), _joined(_aligned(lattice.vertical)))


def _aligned(segments: list[_Segment]) -> Iterator[_Segment]:
    """Move parallel segments that lie close together to their mean position."""
    bands: list[list[_Segment]] = []
    for segment in sorted(segments):
        if bands and segment.position <= bands[-1][-1].position + _TOLERANCE:
            bands[-1].append(segment)
        else:
            bands.append([segment])
    for band in bands:
        mean = fmean(segment.position for segment in band)
        yield from (segment._replace(position=mean) for segment in band)


def _joined(segments: Iterable[_Segment]) -> list[_Segment]:
    """Make one segment of those that continue each other."""
    joined: list[_Segment] = []
    for segment in sorted(segments):
        if joined and joined[-1].position == segment.position and joined[-1].reaches(segment.start):
            joined[-1] = joined[-1]._replace(end=max(joined[-1].end, segment.end))
        else:
            joined.append(segment)
    return joined


def _with_outer_borders(lattice: _Lattice) -> _Lattice:
    """Close a table that has lines only between its cells, or its outer cells would be left out of it."""
    horizontal = set[_Segment]()
    vertical = set[_Segment]()
    for divider in lattice.vertical:
        row_lines = [line for line in lattice.horizontal if _passes_through(line, divider)]
        if row_lines:
            # The widest line will not do, since it may be the one under the page's header or over its footer.
            left = median_low(line.start for line in row_lines)
            right = median_high(line.end for line in row_lines)
            horizontal |= {_Segment(divider.start, left, right), _Segment(divider.end, left, right)}
            vertical |= {divider._replace(position=left), divider._replace(position=right)}
    return _merged(_Lattice([*lattice.horizontal, *horizontal], [*lattice.vertical, *vertical]))


def _passes_through(line: _Segment, divider: _Segment) -> bool:
    """Whether a line goes on at both sides of a divider, and does not merely end at it."""
    return divider.reaches(line.position) and line.start + _TOLERANCE < divider.position < line.end - _TOLERANCE


def _cells(lattice: _Lattice) -> list[Box]:
    """Return the smallest closed rectangle that has its top left corner at each crossing, where there is one."""
    pairs = [
        (horizontal, vertical)
        for horizontal, vertical in product(lattice.horizontal, lattice.vertical)
        if horizontal.reaches(vertical.position) and vertical.reaches(horizontal.position)
    ]
    crossings = {(vertical.position, horizontal.position) for horizontal, vertical in pairs}
    if len(crossings) > _MOST_CROSSINGS:
        return []
    rightwards = _reachable(pairs)
    downwards = _reachable([(vertical, horizontal) for horizontal, vertical in pairs])
    cells = []
    for left, top in sorted(crossings):
        for bottom in sorted(downwards[left, top]):
            shared = rightwards[top, left] & rightwards[bottom, left]
            closing = [right for right in shared if bottom in downwards[right, top]]
            if closing:
                cells.append(Box(left, top, min(closing), bottom))
                break
    return cells


def _reachable(pairs: list[tuple[_Segment, _Segment]]) -> dict[tuple[float, float], set[float]]:
    """Return the later crossings that an unbroken line leads to, by the line's position and a crossing on it.

    Each pair is a line, and another that crosses it.
    """
    crossings = defaultdict[_Segment, set[float]](set)
    for line, crosser in pairs:
        crossings[line].add(crosser.position)
    reachable = defaultdict[tuple[float, float], set[float]](set)
    for line, positions in crossings.items():
        for position in positions:
            reachable[line.position, position].update(later for later in positions if later > position)
    return reachable


def _touching_groups(cells: list[Box]) -> Iterator[list[Box]]:
    """Group the cells that are linked by shared corners."""
    by_corner = defaultdict[tuple[float, float], list[Box]](list)
    for cell in cells:
        for corner in _corners(cell):
            by_corner[corner].append(cell)
    for first in cells:
        group = set[Box]()
        corners = _corners(first)
        while corners:
            for cell in by_corner.pop(corners.pop(), []):
                group.add(cell)
                corners += _corners(cell)
        if group:
            yield sorted(group)


def _corners(cell: Box) -> list[tuple[float, float]]:
    return list(product((cell.left, cell.right), (cell.top, cell.bottom)))
