"""From an address to a record: first which place it is, then what the layers say, then how sure that is."""

import secrets
from importlib.util import find_spec
from typing import Any, Literal

from django.utils import timezone

from connectors.base import Connector, ConnectorUnavailableError
from connectors.inference.embedder import Embedder
from connectors.outside.service import expected_shape
from connectors.passages import Hit, Passage, Validity
from grading.places.addresses import Address, read_address
from grading.places.maps import census
from grading.places.maps.spec import PlaceSpec
from grading.places.records import GeocodedAddress, LayerQuery, PlaceRecord
from grading.places.render import account
from truthlock.proofs.canonical import digest

_CENSUS_BUREAU = "4600 Silver Hill Rd, Washington, DC 20233", "-76.927", "38.846"
"""An address and a point to ask about, when the question is only whether the services answer."""


class ArcgisSpec(PlaceSpec):
    label = "ArcGIS layer, by street address"

    type: Literal["arcgis"]

    def connect(self, embedder: Embedder) -> Connector:
        return PlaceConnector(self)


def as_hit(record: PlaceRecord) -> Hit:
    """A live layer says nothing of the past, so its record is in force from the day that it was first seen."""
    validity = Validity(record.retrieved_at.date(), revision=digest(record.model_dump(mode="json"))[:12])
    answering = [query for query in record.queries if query.purpose == "answer"] or record.queries
    link = max(answering, key=lambda query: len(query.records)).url if answering else ""
    return Hit(Passage(account(record), attachment=record), "address", stamp=validity, url=link)


class PlaceConnector:
    def __init__(self, spec: PlaceSpec) -> None:
        self._spec = spec

    def search(self, query: str, *, limit: int) -> list[Hit]:
        spec = self._spec
        if not (address := spec.address_in(query)):
            return []
        _require_geometry()
        identity, queries = census.identify(spec.geocoder, address, spec.aliases)
        found = {} if identity.doubt else self._answer(address, identity, queries)
        record = PlaceRecord(
            question=spec.question,
            identity=identity,
            queries=tuple(queries),
            subject=spec.subject(address),
            retrieved_at=timezone.now().replace(microsecond=0),
            salt=secrets.token_hex(32),
            **found,
        )
        return [as_hit(record)]

    def health(self) -> None:
        _require_geometry()
        address, longitude, latitude = _CENSUS_BUREAU
        census.geocode(self._spec.geocoder, address)
        for service in self._spec.services:
            service.at(longitude, latitude, self._spec.rule.within_miles)

    def _answer(self, address: Address, identity: GeocodedAddress, queries: list[LayerQuery]) -> dict[str, Any]:
        """Return the fields of the record that the layers decide, and add to `queries` what they were asked."""
        from grading.places.maps.surroundings import Surroundings

        spec = self._spec
        features = []
        if not spec.is_covered(read_address(identity.matched) or address):
            return {"note": f"The layer does not cover {identity.matched}."}
        for service in spec.services:
            found, query = service.at(identity.longitude, identity.latitude, spec.rule.within_miles)
            features += found
            queries.append(query)
        with expected_shape("The layer"):
            outcome = spec.rule.outcome(features)
        if outcome.answer is None:
            count = len(outcome.found)
            note = f"The layer has {count} record{'s' * (count != 1)} at {address}, and no answer. {spec.rule.words}"
            return {"outcome": outcome, "note": note}
        surroundings = Surroundings(spec, address, identity)
        examined = surroundings.examine(outcome)
        queries += surroundings.queries
        return {"outcome": outcome, **examined}


def _require_geometry() -> None:
    if not (find_spec("shapely") and find_spec("pyproj")):
        raise ConnectorUnavailableError("Places need Shapely and PyProj. Run: pip install 'truthlock-server[geo]'")
