"""Changing the hierarchy. Every change is a new version."""

from collections.abc import Callable, Sequence

from connectors.index import tasks
from connectors.index.documents import ManagedDocument
from connectors.outside import breaker
from connectors.outside.spec import OutsideSpec
from connectors.reading import Content
from hierarchies import indexes
from hierarchies.spec import (
    DEFAULT_STORE,
    HIERARCHY,
    GradingRules,
    Hierarchy,
    Source,
    SourceFacts,
    Store,
    Tier,
    stored_as,
)
from orgs import availability
from orgs.events import EventType, emit
from orgs.organizations import org_lock
from orgs.roles import Actor
from orgs.secrets import forget_unused_secrets
from truthlock.core.errors import ConflictError, InvalidInputError, NotFoundError
from truthlock.core.schema import FieldError, parse


def publish_hierarchy(hierarchy: Hierarchy, *, actor: Actor) -> bool:
    """Return whether it made a new version. Its documents must be indexed already."""
    with org_lock():
        earlier = HIERARCHY.current().spec
        if is_new := HIERARCHY.publish(hierarchy, actor=actor):
            indexes.follow(earlier, hierarchy)
            emit(EventType.HIERARCHY_CHANGED)
    return is_new


def save_source(
    facts: SourceFacts,
    content: Content,
    *,
    tier: str,
    store: str | None = None,
    supersedes: Sequence[str] = (),
    replace: bool,
    actor: Actor,
) -> None:
    """Add a source to a tier, or replace the one with its id, and have it supersede others in the same step."""
    document = ManagedDocument(content, facts.title, stored_as(store))
    source = parse(Source, facts.facts() | {"content": document.ref})
    change = placing(source, tier, supersedes, replace=replace)
    change(HIERARCHY.current().spec)  # So that a mistake is reported before a long file is read.
    tasks.ingest_and_wait(document, actor=actor)
    _edit(change, actor)


def place_source(source: Source, *, tier: str, supersedes: Sequence[str] = (), replace: bool, actor: Actor) -> None:
    """Save a source that needs no reading: a connector's, or one whose document is indexed under this title."""
    _edit(placing(source, tier, supersedes, replace=replace), actor)


def placing(
    source: Source, tier: str, supersedes: Sequence[str] = (), *, replace: bool
) -> Callable[[Hierarchy], Hierarchy]:
    """Return the change that puts a source in a tier. Trying it on a hierarchy stores nothing."""

    def change(hierarchy: Hierarchy) -> Hierarchy:
        if replace:
            hierarchy.find(source.id)
        elif source.id in hierarchy.sources:
            raise ConflictError(f"There is a source {source.id!r} already.", code="source_exists")
        if tier not in [ranked.name for ranked in hierarchy.tiers]:
            raise FieldError(("tier",), f"there is no tier {tier!r}")
        if source.store and source.store not in hierarchy.store_titles:
            raise FieldError(("store",), f"there is no store {source.store!r}")
        if unknown := [older for older in supersedes if older not in hierarchy.sources]:
            raise FieldError(("supersedes",), f"there is no source {unknown[0]!r}")
        tiers = [_placed(ranked, source, tier) for ranked in hierarchy.tiers]
        return _with_tiers(hierarchy, [_with_successors(ranked, supersedes, [source.id]) for ranked in tiers])

    return change


def supersede_source(source_id: str, *, by: Sequence[str], actor: Actor) -> None:
    def change(hierarchy: Hierarchy) -> Hierarchy:
        hierarchy.find(source_id)
        return _with_tiers(hierarchy, [_with_successors(tier, [source_id], by) for tier in hierarchy.tiers])

    _edit(change, actor)


def remove_source(source_id: str, *, actor: Actor) -> None:
    def change(hierarchy: Hierarchy) -> Hierarchy:
        _, source = hierarchy.find(source_id)
        if older := [other.id for other in hierarchy.sources.values() if source_id in other.superseded_by]:
            raise ConflictError(f"It supersedes {older[0]!r}, which would come back into force.", code="source_in_use")
        return _with_tiers(hierarchy, [_placed(tier, source, None) for tier in hierarchy.tiers])

    _edit(change, actor)


def arrange_tiers(wanted: Sequence[tuple[str | None, Tier]], *, actor: Actor) -> bool:
    """Rank, rename, cap, add and drop tiers in one version. Each comes with the name that it had, if it is not new."""

    def change(hierarchy: Hierarchy) -> Hierarchy:
        held = {tier.name: tier.sources for tier in hierarchy.tiers}
        tiers = [tier.model_copy(update={"sources": held.pop(was or "", ())}) for was, tier in wanted]
        if dropped := [name for name, sources in held.items() if sources]:
            raise ConflictError(f"“{dropped[0]}” still holds sources. Move or remove them first.", code="tier_in_use")
        return parse(Hierarchy, dict(hierarchy) | {"tiers": tiers})

    return _edit(change, actor)


def set_grading_rules(grading_rules: GradingRules, *, actor: Actor) -> bool:
    return _edit(lambda hierarchy: parse(Hierarchy, dict(hierarchy) | dict(grading_rules)), actor)


def save_connector(spec: OutsideSpec, *, replace: bool, actor: Actor) -> bool:
    def change(hierarchy: Hierarchy) -> Hierarchy:
        if replace != (hierarchy.connector(spec.id) is not None):
            raise FieldError(("id",), "there is no such connector" if replace else "another connector has this id")
        connectors = {connector.id: connector for connector in hierarchy.connectors} | {spec.id: spec}
        return parse(Hierarchy, dict(hierarchy) | {"connectors": list(connectors.values())})

    with org_lock():
        if is_new := _edit(change, actor):  # What failed under the old settings says nothing of the new.
            availability.report_success(breaker.dependency(spec.id))
    return is_new


def remove_connector(connector_id: str, *, actor: Actor) -> None:
    def change(hierarchy: Hierarchy) -> Hierarchy:
        if users := [source.id for source in hierarchy.sources.values() if source.connector == connector_id]:
            raise ConflictError(f"The source {users[0]!r} uses it. Remove that first.", code="connector_in_use")
        kept = [connector for connector in hierarchy.connectors if connector.id != connector_id]
        return parse(Hierarchy, dict(hierarchy) | {"connectors": kept})

    with org_lock():
        _edit(change, actor)
        forget_unused_secrets()


def add_store(store: Store, *, actor: Actor) -> None:
    def change(hierarchy: Hierarchy) -> Hierarchy:
        if store.id in hierarchy.store_titles:
            raise ConflictError(f"There is a store {store.id!r} already.", code="store_exists")
        return parse(Hierarchy, dict(hierarchy) | {"stores": [*hierarchy.stores, store]})

    _edit(change, actor)


def remove_store(store_id: str, *, actor: Actor) -> None:
    def change(hierarchy: Hierarchy) -> Hierarchy:
        if store_id not in hierarchy.store_titles:
            raise NotFoundError("There is no such store.")
        if store_id == DEFAULT_STORE:
            raise ConflictError("The default store cannot be removed.", code="store_in_use")
        if held := [source.id for source in hierarchy.sources.values() if source.store == store_id]:
            raise ConflictError(f"It holds the source {held[0]!r}. Move or remove that first.", code="store_in_use")
        kept = [store for store in hierarchy.stores if store.id != store_id]
        return parse(Hierarchy, dict(hierarchy) | {"stores": kept})

    _edit(change, actor)


def _edit(change: Callable[[Hierarchy], Hierarchy], actor: Actor) -> bool:
    with org_lock():
        return publish_hierarchy(change(HIERARCHY.current().spec), actor=actor)


def _with_tiers(hierarchy: Hierarchy, tiers: list[Tier]) -> Hierarchy:
    try:
        return parse(Hierarchy, dict(hierarchy) | {"tiers": tiers})
    except FieldError as error:  # The place is in a file that this caller has never seen.
        raise InvalidInputError(f"{error.problem[0].upper()}{error.problem[1:]}.") from None


def _placed(tier: Tier, source: Source, target: str | None) -> Tier:
    """Return the tier with the source in it if its name is `target`, and without the source if not."""
    sources = {listed.id: listed for listed in tier.sources}
    if tier.name == target:
        sources[source.id] = source
    else:
        sources.pop(source.id, None)
    return tier.model_copy(update={"sources": tuple(sources.values())})


def _with_successors(tier: Tier, older: Sequence[str], successors: Sequence[str]) -> Tier:
    """Return the tier with each of the `older` sources superseded by the successors too."""
    sources = []
    for source in tier.sources:
        if source.id in older:
            superseded_by = tuple(dict.fromkeys([*source.superseded_by, *successors]))
            source = source.model_copy(update={"superseded_by": superseded_by})
        sources.append(source)
    return tier.model_copy(update={"sources": tuple(sources)})
