"""How far an answer depends on exactly where the geocoder put its point."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from grading.places.maps.arcgis import Feature
from grading.places.maps.geometry import area_of, svg_area, svg_dots, zone
from grading.places.maps.rule import Rule
from grading.places.records import Certainty, Displacement, Drawing, MapFeature, PropertyReview, SpotAnswer, Stability

CENTRE = shapely.Point(0, 0)
SAMPLES = [(0, CENTRE)] + [
    (metres, shapely.Point(metres * math.sin(math.radians(bearing)), metres * math.cos(math.radians(bearing))))
    for metres in (1, 2, 5, 10, 25, 50, 100)
    for bearing in range(0, 360, 45)
]
SURROUNDINGS = 150
"""The metres around the point for which shapes are fetched."""

_CONTACT = 0.1
_SLIVER = 0.25
"""In square metres. Two maps of one line never quite agree."""


@dataclass(frozen=True)
class Mapped:
    feature: Feature
    shape: BaseGeometry


def _outcomes(rule: Rule, mapped: Sequence[Mapped]) -> list[SpotAnswer]:
    # An empty shape's distance is NaN, and one that holds the point, even on its edge, is at zero.
    return [
        rule.outcome([item.feature for item in mapped if item.shape.distance(point) <= rule.metres])
        for _, point in SAMPLES
    ]


def displace(rule: Rule, mapped: Sequence[Mapped], official: SpotAnswer) -> Displacement:
    """Each point, the centre too, is held against the service's own answer."""
    outcomes = _outcomes(rule, mapped)
    changed = [metres for (metres, _), outcome in zip(SAMPLES, outcomes, strict=True) if outcome != official]
    touches = any(zone(item.shape, rule.metres).boundary.distance(CENTRE) <= _CONTACT for item in mapped)
    if touches:
        result = Stability.CONTACT
    elif changed:
        result = Stability.SENSITIVE
    else:
        result = Stability.STABLE
    return Displacement(
        result=result,
        changed=len(changed),
        first_change_m=min(changed, default=None),
        outcomes=tuple(dict.fromkeys(outcomes)),
    )


def review(rule: Rule, mapped: Sequence[Mapped], outline: BaseGeometry, source: str) -> PropertyReview:
    """Cut the property along every boundary, and answer for each piece."""
    pieces: list[tuple[BaseGeometry, list[Feature]]] = [(outline, [])]
    for item in mapped:
        land = zone(item.shape, rule.metres)
        cut = []
        for piece, held in pieces:
            cut.append((area_of(piece & land), [*held, item.feature]))
            cut.append((area_of(piece - land), held))
        pieces = [(piece, held) for piece, held in cut if not piece.is_empty]
    areas = defaultdict[SpotAnswer, float](float)
    for piece, held in pieces:
        areas[rule.outcome(held)] += piece.area
    outcomes = tuple(outcome for outcome, area in areas.items() if area > _SLIVER)
    answers = {outcome.answer for outcome in outcomes}
    if answers >= {True, False}:
        result = Certainty.MIXED
    elif answers in ({True}, {False}):
        result = Certainty.YES if True in answers else Certainty.NO
    else:
        note = "The layer does not answer for all of it."
        return PropertyReview(result=Certainty.BLOCKED, outcomes=outcomes, outline=source, note=note)
    percent = 100 * sum(area for outcome, area in areas.items() if outcome.answer) / outline.area
    return PropertyReview(result=result, outcomes=outcomes, percent_yes=f"{percent:.2f}", outline=source)


def reach_of(outline: BaseGeometry | None) -> int:
    """Return the metres from the point that the map shows. It grows for a property, but not without end."""
    farthest = max(map(abs, outline.bounds)) if outline else 0
    return min(max(SURROUNDINGS, math.ceil(farthest) + 20), 4 * SURROUNDINGS)


def draw(rule: Rule, mapped: Sequence[Mapped], official: SpotAnswer, outline: BaseGeometry | None) -> Drawing:
    reach = reach_of(outline)
    frame = shapely.box(-reach - 5, -reach - 5, reach + 5, reach + 5)
    shapes = [
        MapFeature(name=rule.name(item.feature), counts=bool(rule.outcome([item.feature]).answer), path=path)
        for item in mapped
        if (path := svg_area(zone(item.shape, rule.metres) & frame))
    ]
    same = [outcome == official for outcome in _outcomes(rule, mapped)]
    return Drawing(
        reach=reach,
        shapes=tuple(sorted(shapes, key=lambda shape: (shape.counts, shape.name, shape.path))),
        outline=svg_area(outline) if outline else "",
        same=svg_dots(point for (_, point), agrees in zip(SAMPLES, same, strict=True) if agrees),
        changed=svg_dots(point for (_, point), agrees in zip(SAMPLES, same, strict=True) if not agrees),
    )
