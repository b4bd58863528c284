"""Queries to an ArcGIS layer. Its errors come inside a 200, and a cut-off list looks like a whole one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from connectors.base import ConnectorUnavailableError
from connectors.outside.service import Service, expected_shape, listed
from grading.places.maps.replies import ask
from grading.places.records import LayerQuery

Box = tuple[float, float, float, float]
"""West, south, east and north."""

_PLACED = {"inSR": "4326", "spatialRel": "esriSpatialRelIntersects"}


@dataclass(frozen=True)
class Feature:
    layer: str
    attributes: dict[str, str | None]
    geometry: Any = None

    @classmethod
    def of(cls, layer: str, sent: Any) -> Self:
        attributes = {name: None if value is None else str(value) for name, value in sent["attributes"].items()}
        return cls(layer, attributes, sent.get("geometry"))

    def value(self, field: str) -> str:
        """Raise KeyError if there is no such field, so that a renamed one is never taken for an empty one."""
        return ({name.lower(): value for name, value in self.attributes.items()}[field.lower()] or "").strip()


@dataclass(frozen=True)
class LayerService:
    name: str
    url: str
    headers: Mapping[str, str]
    fields: str = "*"

    def at(self, longitude: str, latitude: str, within_miles: float | None) -> tuple[list[Feature], LayerQuery]:
        params = {"f": "json", "geometry": f"{longitude},{latitude}", "geometryType": "esriGeometryPoint", **_PLACED}
        params |= {"outFields": self.fields, "returnGeometry": "true" if within_miles else "false"}
        if within_miles:
            params |= {"distance": f"{within_miles:g}", "units": "esriSRUnit_StatuteMile", "outSR": "4326"}
        features, query = self._query(params, "answer")
        return features, query.model_copy(update={"records": tuple(feature.attributes for feature in features)})

    def around(self, box: Box, purpose: str) -> tuple[list[Feature], LayerQuery]:
        params = {"f": "json", "geometry": ",".join(f"{edge:.7f}" for edge in box)}
        params |= {"geometryType": "esriGeometryEnvelope", **_PLACED, "outFields": self.fields}
        params |= {"returnGeometry": "true", "outSR": "4326", "maxAllowableOffset": "5e-07", "geometryPrecision": "8"}
        return self._query(params, purpose)

    def _query(self, params: Mapping[str, str], purpose: str) -> tuple[list[Feature], LayerQuery]:
        name = f"The layer “{self.name}”"
        body, query = ask(Service(self.url, name, self.headers), "/query", params, purpose)
        with expected_shape(name):
            if "error" in body:  # Its message is left out, since it may repeat the point or a token.
                raise ConnectorUnavailableError(f"{name} reported error {int(body['error']['code'])}.")
            if body.get("exceededTransferLimit"):
                raise ConnectorUnavailableError(f"{name} sent only a part of its records.")
            reference = body.get("spatialReference", {})
            if "outSR" in params and reference.get("latestWkid", reference.get("wkid", 4326)) != 4326:
                raise ConnectorUnavailableError(f"{name} did not give longitudes and latitudes.")
            return [Feature.of(self.name, feature) for feature in listed(body["features"])], query
