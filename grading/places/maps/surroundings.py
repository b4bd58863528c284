"""Fetching the shapes around a point and its property. Without them an answer stands, but is not verified."""

from typing import Any

from shapely.errors import ShapelyError
from shapely.geometry.base import BaseGeometry

from connectors.base import ConnectorUnavailableError
from connectors.outside.service import expected_shape
from grading.places.addresses import Address, read_address
from grading.places.maps import uncertainty
from grading.places.maps.arcgis import LayerService
from grading.places.maps.geometry import Plane, area_of
from grading.places.maps.reviewed import entry_for, rings_of
from grading.places.maps.spec import PlaceSpec
from grading.places.maps.uncertainty import CENTRE, SURROUNDINGS, Mapped
from grading.places.records import (
    Certainty,
    Displacement,
    GeocodedAddress,
    LayerQuery,
    PropertyReview,
    SpotAnswer,
    Stability,
)

_FARTHEST_PROPERTY = 300
"""The geocoder interpolates along the street, and is often 100 m out. An outline past this is another place's."""
_AROUND_A_PROPERTY = 25


class Surroundings:
    def __init__(self, spec: PlaceSpec, address: Address, identity: GeocodedAddress) -> None:
        self._spec = spec
        self._rule = spec.rule
        self._addresses = [address, *filter(None, [read_address(identity.matched)])]
        self._plane = Plane(float(identity.longitude), float(identity.latitude))
        self.queries: list[LayerQuery] = []

    def examine(self, official: SpotAnswer) -> dict[str, Any]:
        """Return the `displacement`, `review` and `drawing` of a record."""
        outline = None
        review = None
        try:
            outline, source = self._outline()
            if outline:
                mapped = self._mapped(outline, _AROUND_A_PROPERTY, "property")
                review = uncertainty.review(self._rule, mapped, outline, source)
        except ConnectorUnavailableError as error:
            review = PropertyReview(result=Certainty.BLOCKED, note=error.message)
        try:
            mapped = self._mapped(CENTRE, uncertainty.reach_of(outline) + 10, "displacement")
        except ConnectorUnavailableError as error:
            return {"displacement": Displacement(result=Stability.UNAVAILABLE, note=error.message), "review": review}
        displacement = uncertainty.displace(self._rule, mapped, official)
        if review is None and displacement.result != Stability.STABLE:
            review = PropertyReview(result=Certainty.BLOCKED, note="No building or parcel is known to be this address.")
        drawing = uncertainty.draw(self._rule, mapped, official, outline)
        return {"displacement": displacement, "review": review, "drawing": drawing}

    def _mapped(self, around: BaseGeometry, margin: float, purpose: str) -> list[Mapped]:
        box = self._plane.box(around, margin + self._rule.metres)
        mapped = []
        for service in self._spec.services:
            features, query = service.around(box, purpose)
            self.queries.append(query)
            with expected_shape(f"The layer “{service.name}”"):
                self._rule.outcome(features)  # Every field that the rule reads must be there.
                counting = [feature for feature in features if self._rule.admits(feature)]
                mapped += [Mapped(feature, self._shape(feature.geometry, box)) for feature in counting]
        return mapped

    def _shape(self, geometry: Any, box: tuple[float, float, float, float] | None = None) -> BaseGeometry:
        try:
            return self._plane.shape(geometry, box)
        except ShapelyError as error:
            raise ValueError("not a shape") from error

    def _outline(self) -> tuple[BaseGeometry | None, str]:
        recorded = next(filter(None, (entry_for(address, self._spec.outlines) for address in self._addresses)), None)
        found = [({"rings": rings_of(recorded.geometry)}, recorded.source)] if recorded else self._parcels()
        if not found:
            return None, ""
        if len(found) > 1:
            raise ConnectorUnavailableError("Several parcels have this address.")
        with expected_shape("The layer of parcels"):
            outline = area_of(self._shape(found[0][0]))
        if outline.area < 1 or outline.distance(CENTRE) > _FARTHEST_PROPERTY:
            raise ConnectorUnavailableError(f"Its outline is empty, or over {_FARTHEST_PROPERTY} m from the point.")
        return outline, found[0][1]

    def _parcels(self) -> list[tuple[Any, str]]:
        """Parcels are fetched by place and compared here, so that no address becomes part of a `where` clause."""
        if not (parcels := self._spec.parcels):
            return []
        service = LayerService("Parcels", parcels.url, parcels.headers, parcels.address_field)
        features, query = service.around(self._plane.box(CENTRE, SURROUNDINGS), "outline")
        self.queries.append(query)
        with expected_shape("The layer of parcels"):
            named = [(feature, read_address(feature.value(parcels.address_field))) for feature in features]
        asked = self._addresses[0]
        return [(feature.geometry, parcels.url) for feature, own in named if own and not own.difference(asked)]
