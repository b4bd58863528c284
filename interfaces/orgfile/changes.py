"""What differs between two hierarchies, in words. Pure."""

from collections.abc import Iterator

from hierarchies.spec import Hierarchy, Source, Weighing


def hierarchy_changes(old: Hierarchy, new: Hierarchy) -> Iterator[str]:
    yield from (f"~ {name}" for name in Weighing.model_fields if getattr(old, name) != getattr(new, name))
    if [(each.name, each.max_grade) for each in old.tiers] != [(each.name, each.max_grade) for each in new.tiers]:
        yield f"~ tiers: {', '.join(each.name for each in new.tiers) or 'none'}"
    yield from _differences("connector", *({each.id: dict(each) for each in side.connectors} for side in (old, new)))
    yield from _differences("store", *({store.id: dict(store) for store in side.stores} for side in (old, new)))
    yield from _differences("source", _sources(old), _sources(new))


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
