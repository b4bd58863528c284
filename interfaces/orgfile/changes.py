"""What differs between two hierarchies, in words. Pure."""

from collections.abc import Iterator

from hierarchies.spec import GradingRules, Hierarchy, Source


def hierarchy_changes(old: Hierarchy, new: Hierarchy) -> Iterator[str]:
    yield from (f"~ {name}" for name in GradingRules.model_fields if getattr(old, name) != getattr(new, name))
    if _tiers(old) != _tiers(new):
        yield f"~ tiers: {', '.join(tier.name for tier in new.tiers) or 'none'}"
    yield from _differences("connector", _connectors(old), _connectors(new))
    yield from _differences("store", _stores(old), _stores(new))
    yield from _differences("source", _sources(old), _sources(new))


def _tiers(hierarchy: Hierarchy) -> list[tuple[str, str]]:
    return [(tier.name, tier.max_grade) for tier in hierarchy.tiers]


def _connectors(hierarchy: Hierarchy) -> dict[str, dict[str, object]]:
    return {connector.id: dict(connector) for connector in hierarchy.connectors}


def _stores(hierarchy: Hierarchy) -> dict[str, dict[str, object]]:
    return {store.id: dict(store) for store in hierarchy.stores}


def _sources(hierarchy: Hierarchy) -> dict[str, dict[str, object]]:
    return {source.id: _fields(source) | {"tier": tier.name} for tier in hierarchy.tiers for source in tier.sources}


def _fields(source: Source) -> dict[str, object]:
    """A document that has only moved to another store has the same content."""
    content = source.content.model_dump(exclude={"store"}) if source.content else None
    return dict(source) | {"content": content, "store": source.content.store if source.content else ""}


def _differences(kind: str, old: dict[str, dict[str, object]], new: dict[str, dict[str, object]]) -> Iterator[str]:
    for name, fields in new.items():
        if name not in old:
            yield f"+ {kind} {name}"
        elif differing := [field for field, value in fields.items() if old[name].get(field) != value]:
            yield f"~ {kind} {name}: {', '.join(differing)}"
    yield from (f"- {kind} {name}" for name in old if name not in new)
