"""Shapes in metres around a point. With `uncertainty`, all that needs the `geo` extra."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
import shapely
from pyproj import Geod
from shapely.geometry.base import BaseGeometry

from grading.places.maps.arcgis import Box

_WGS84 = Geod(ellps="WGS84")
_SEGMENTS_IN_A_QUARTER = 128
"""At a quarter of a mile, the polygon is then within a centimetre of its circle."""


class Plane:
    """An azimuthal equidistant plane: a distance and a bearing from the centre are those of the geodesic."""

    def __init__(self, longitude: float, latitude: float) -> None:
        self._centre = longitude, latitude

    def box(self, around: BaseGeometry, margin: float) -> Box:
        left, bottom, right, top = around.bounds
        xs = np.array([left - margin, right + margin] * 2)
        ys = np.repeat([bottom - margin, top + margin], 2)
        longitudes, latitudes, _ = _WGS84.fwd(*self._centres(4), np.degrees(np.arctan2(xs, ys)), np.hypot(xs, ys))
        return float(min(longitudes)), float(min(latitudes)), float(max(longitudes)), float(max(latitudes))

    def shape(self, geometry: Any, window: Box | None = None) -> BaseGeometry:
        """Return an Esri geometry, or its part in the window. Raise ValueError or the like if it is not one."""
        if "rings" in geometry:
            whole = _filled(geometry["rings"], window)
        elif "paths" in geometry:
            whole = shapely.MultiLineString([_corners(path) for path in geometry["paths"]])
        else:
            whole = shapely.MultiPoint(_corners(geometry.get("points") or [[geometry["x"], geometry["y"]]]))
        return shapely.make_valid(shapely.transform(whole, self._project))

    def _centres(self, count: int) -> tuple[Any, Any]:
        return np.full(count, self._centre[0]), np.full(count, self._centre[1])

    def _project(self, points: Any) -> Any:
        if not len(points):
            return points
        longitudes, latitudes = (axis.tolist() for axis in self._centres(len(points)))
        bearings, _, metres = _WGS84.inv(longitudes, latitudes, points[:, 0].tolist(), points[:, 1].tolist())
        return np.column_stack([np.sin(np.radians(bearings)) * metres, np.cos(np.radians(bearings)) * metres])


def _corners(points: Any) -> Any:
    corners = np.array(points, dtype=float)[:, :2]
    if not (np.abs(corners) <= (180, 90)).all():
        raise ValueError("not longitudes and latitudes")
    return corners


def _filled(rings: Any, window: Box | None) -> BaseGeometry:
    """Rings fill even-odd, whichever way they wind. Each is cut first, since one may run for a county."""
    if not rings:
        raise ValueError("a polygon with no rings")
    areas: list[BaseGeometry] = [shapely.Polygon(_corners(ring)) for ring in rings]
    frame = shapely.box(*window) if window else shapely.GeometryCollection(areas).envelope
    near = [shapely.make_valid(area) for area in areas if area.envelope.intersects(frame)]
    nothing: BaseGeometry = shapely.Polygon()
    return reduce(lambda filled, ring: filled ^ area_of(area_of(ring) & frame), near, nothing)


def _polygons(shape: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def area_of(shape: BaseGeometry) -> BaseGeometry:
    """Drop the stray lines and points that cutting and mending leave."""
    return shapely.MultiPolygon(_polygons(shape))


def zone(shape: BaseGeometry, metres: float) -> BaseGeometry:
    """Return the land for which a shape counts."""
    return area_of(shape.buffer(metres, quad_segs=_SEGMENTS_IN_A_QUARTER) if metres else shape)


def svg_area(shape: BaseGeometry) -> str:
    rings = [ring for polygon in _polygons(shape.simplify(0.2)) for ring in (polygon.exterior, *polygon.interiors)]
    return "".join("M" + " ".join(f"{x:.1f},{-y:.1f}" for x, y in ring.coords[:-1]) + "Z" for ring in rings)


def svg_dots(points: Iterable[shapely.Point]) -> str:
    return "".join(f"M{point.x:.1f},{-point.y:.1f}h0" for point in points)
