"""What the tests ask of a service, with what it should answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Search:
    connector: dict
    claim: str
    words: str
    """What one of the passages found has, in lower case."""


@dataclass(frozen=True)
class Citation:
    identifier: str
    title: str | None = None


@dataclass(frozen=True)
class Place:
    true: str
    false: str


def place_questions(*, flooded, historic, polluted):
    """Each layer has a record for its address. An empty reply would not show that its fields are unchanged."""
    sites = f"There are {{}} EPA sites within a quarter mile of {polluted}."
    district = f"{historic} {{}} in a National Register historic district."
    flood = f"{flooded} {{}} in a flood zone."
    return {
        "fema_flood": Place(flood.format("is"), flood.format("is not")),
        "national_register": Place(district.format("is"), district.format("is not")),
        "epa_sites": Place(sites.format("some"), sites.format("no")),
    }
