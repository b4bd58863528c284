"""What an operator has established about single addresses: which place one is, and where its property ends."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, FiniteFloat, TypeAdapter, ValidationError

from grading.places.addresses import Address, read_address
from truthlock.core.schema import Line, Name, Spec

Rings = list[list[list[float]]]

_RINGS = TypeAdapter(list[Annotated[list[Annotated[list[FiniteFloat], Field(min_length=2)]], Field(min_length=4)]])


def _address(text: str) -> str:
    if not (address := read_address(text)) or not address.is_whole:
        raise ValueError("write a whole street address, such as 12 Main St, Springfield, MA")
    return text


def rings_of(geometry: dict[str, Any]) -> Rings:
    """Return the rings of a GeoJSON polygon or multipolygon, or raise ValueError."""
    try:
        polygons = {"Polygon": [geometry["coordinates"]], "MultiPolygon": geometry["coordinates"]}[geometry["type"]]
        rings = _RINGS.validate_python([ring for polygon in polygons for ring in polygon])
    except (KeyError, TypeError, ValidationError):
        rings = []
    if not rings or not all(abs(x) <= 180 and abs(y) <= 90 for ring in rings for x, y, *_ in ring):
        raise ValueError("this must be a GeoJSON Polygon or MultiPolygon, in longitude and latitude")
    return rings


def _polygon(geometry: dict[str, Any]) -> dict[str, Any]:
    rings_of(geometry)
    return geometry


WholeAddress = Annotated[Name, AfterValidator(_address)]


class Position(Spec):
    longitude: float = Field(ge=-180, le=180)
    latitude: float = Field(ge=-90, le=90)


class Alias(Spec):
    address: WholeAddress
    matches: WholeAddress = Field(description="The geocoder's address that is this same place.")
    reason: Name = Field(description="Who checked it, and against what. It is shown with the evidence.")
    point: Position | None = Field(None, description="For a place that the geocoder does not know at all.")
    url: Line = ""


class PropertyOutline(Spec):
    address: WholeAddress
    source: Name = Field(description="The official record of the building or parcel.")
    geometry: Annotated[dict[str, Any], AfterValidator(_polygon)] = Field(description="A GeoJSON polygon.")


EntryT = TypeVar("EntryT", Alias, PropertyOutline)


def entry_for(address: Address, entries: Sequence[EntryT]) -> EntryT | None:
    near = (candidate for candidate in entries if candidate.address.strip().upper().startswith(address.number))
    for entry in near:
        own = read_address(entry.address)
        if own and own.is_same(address):
            return entry
    return None
