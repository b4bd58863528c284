"""A section as a tree that can be merged: the things in its lists go by their ids. Pure."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from claims.taxonomy import Taxonomy
from hierarchies.spec import Hierarchy
from interfaces.orgfile.merging import KeyedList, Ranking, Settings
from orgs.labels import Labels
from orgs.webhooks import Webhooks
from reliance.policy import Policy
from truthlock.core.errors import InvalidInputError
from truthlock.core.schema import parse
from truthlock.proofs.canonical import Json

_HOLDERS = ("connectors", "stores")


def as_tree(spec: BaseModel) -> Json:
    data: Any = spec.model_dump(mode="json")
    match spec:
        case Hierarchy():
            return _hierarchy_as_tree(data)
        case Taxonomy():
            return {**data, "types": Ranking(_by("name", data["types"]))}
        case Webhooks():
            return KeyedList(_by("id", data))
        case Labels() | Policy():
            return _as_settings(data)
        case _:
            return dict(data)


def from_tree(spec_type: type[BaseModel], tree: Json) -> BaseModel:
    """Raise InvalidInputError if its parts do not fit together."""
    if spec_type is Hierarchy:
        return parse(Hierarchy, _hierarchy_from_tree(tree))
    if spec_type is Taxonomy:
        return parse(Taxonomy, tree | {"types": list(tree["types"].values())})
    if spec_type is Webhooks:
        return parse(Webhooks, list(tree.values()))
    return parse(spec_type, tree)


def _hierarchy_as_tree(data: Json) -> Json:
    """Sources stand apart from their tiers, so that one that has moved is still the same source."""
    tiers = Ranking(_by("name", data["tiers"]))
    sources = KeyedList()
    for name, tier in tiers.items():
        for source in tier.pop("sources"):
            sources[source["id"]] = source | {"tier": name, "content": _whole(source["content"])}
    holders = {key: KeyedList(_by("id", data.get(key, []))) for key in _HOLDERS}
    return data | {"tiers": tiers, "sources": sources} | holders


def _hierarchy_from_tree(tree: Json) -> Json:
    tiers = {name: tier | {"sources": []} for name, tier in tree["tiers"].items()}
    for merged in tree["sources"].values():
        source = merged | {"content": merged["content"] and dict(merged["content"])}
        tier = source.pop("tier")
        if tier not in tiers:
            raise InvalidInputError(
                f"one side drops or renames the tier {tier!r}, and the other has {source['id']!r} in it"
            )
        tiers[tier]["sources"].append(source)
    others = {key: value for key, value in tree.items() if key != "sources"}
    return others | {"tiers": list(tiers.values())} | {key: list(tree[key].values()) for key in _HOLDERS}


def _whole(content: Json | None) -> list[tuple[str, Any]] | None:
    """One side's bytes must never be read in the other side's format."""
    return list(content.items()) if content else None


def _by(key: str, entries: Iterable[Json]) -> dict[str, Json]:
    return {entry[key]: entry for entry in entries}


def _as_settings(data: Json) -> Settings:
    given = {key: value for key, value in data.items() if value is not None}
    return Settings({key: _as_settings(value) if isinstance(value, dict) else value for key, value in given.items()})
