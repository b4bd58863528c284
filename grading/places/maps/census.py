"""Which place an address is, by the Census Bureau's geocoder. One match that differs is not that place."""

from collections.abc import Sequence
from dataclasses import dataclass

from connectors.outside.service import Service, expected_shape, listed, written
from grading.places.addresses import Address, read_address
from grading.places.maps.replies import ask
from grading.places.maps.reviewed import Alias, Position, entry_for
from grading.places.records import Doubt, GeocodedAddress, LayerQuery
from truthlock.core.schema import parse

GEOCODER = "https://geocoding.geo.census.gov/geocoder/locations/onelineaddress"

_NAME = "The Census geocoder"
_LONGEST_ADDRESS = 100
"""The service answers a longer one with an error, which would count as an outage."""


@dataclass(frozen=True)
class GeocoderMatch:
    text: str
    point: Position


def geocode(url: str, address: str) -> tuple[list[GeocoderMatch], LayerQuery]:
    params = {"address": address, "benchmark": "Public_AR_Current", "format": "json"}
    body, query = ask(Service(url, _NAME), "", params, "address")
    with expected_shape(_NAME):
        matches = [
            GeocoderMatch(
                written(sent["matchedAddress"]),
                parse(Position, {"longitude": sent["coordinates"]["x"], "latitude": sent["coordinates"]["y"]}),
            )
            for sent in listed(body["result"]["addressMatches"])
        ]
    return matches, query


def identify(url: str, address: Address, aliases: Sequence[Alias]) -> tuple[GeocodedAddress, list[LayerQuery]]:
    if not address.is_whole or len(str(address)) > _LONGEST_ADDRESS:
        note = f"{address} cannot be placed. An address needs a town and state, or a ZIP code, in 100 characters."
        return GeocodedAddress(asked=str(address), doubt=Doubt.NOT_FOUND, note=note), []
    alias = entry_for(address, aliases)
    if alias and alias.point and _reaches(alias, address, alias.matches):
        return _placed(address, GeocoderMatch(alias.matches, alias.point), alias.reason), []
    matches, query = geocode(url, str(address))
    if not alias or alias.point:
        return _judged(address, matches), [query]
    queries = [query]
    if not (accepted := _accepted(alias, matches)):
        others, second = geocode(url, str(read_address(alias.matches)))
        accepted = _accepted(alias, others)
        queries = [query, second]
    if len(accepted) == 1 and _reaches(alias, address, accepted[0].text):
        return _placed(address, accepted[0], alias.reason), queries
    return _judged(address, matches), queries


def _reaches(alias: Alias, address: Address, matched: str) -> bool:
    """A city can have one address in two ZIP codes. So each part of a claim's must be the alias's or its match's."""
    known = [reading for reading in map(read_address, (alias.address, matched)) if reading]
    return all(
        getattr(address, part) in ("", *(getattr(reading, part) for reading in known))
        for part in ("city", "state", "zip")
    )


def _accepted(alias: Alias, matches: Sequence[GeocoderMatch]) -> list[GeocoderMatch]:
    wanted = read_address(alias.matches)
    if not wanted:
        return []
    return [match for match in matches if (found := read_address(match.text)) and found.is_same(wanted)]


def _judged(address: Address, matches: Sequence[GeocoderMatch]) -> GeocodedAddress:
    if not matches:
        return GeocodedAddress(asked=str(address), doubt=Doubt.NOT_FOUND, note=f"{_NAME} has no match for {address}.")
    if len(matches) > 1:
        note = f"{_NAME} has {len(matches)} matches for {address}: {'; '.join(match.text for match in matches[:5])}."
        return GeocodedAddress(asked=str(address), doubt=Doubt.AMBIGUOUS, note=note)
    found = read_address(matches[0].text)
    if part := address.difference(found) if found else "form":
        note = f"For {address}, the Census geocoder gives {matches[0].text}, which has another {part}."
        return GeocodedAddress(asked=str(address), matched=matches[0].text, doubt=Doubt.MISMATCH, note=note)
    return _placed(address, matches[0])


def _placed(address: Address, match: GeocoderMatch, note: str = "") -> GeocodedAddress:
    longitude = repr(match.point.longitude)
    latitude = repr(match.point.latitude)
    return GeocodedAddress(asked=str(address), matched=match.text, longitude=longitude, latitude=latitude, note=note)
