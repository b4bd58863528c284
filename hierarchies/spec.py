"""A hierarchy: tiers of sources, highest first, and the rules for weighing them."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from connectors.index.documents import ContentRef
from connectors.outside.registry import ConnectorSpec
from hierarchies.applicability import AppliesTo
from hierarchies.rules import Rules, Thresholds
from orgs.config import Section
from truthlock.core.errors import NotFoundError
from truthlock.core.schema import (
    Day,
    FieldError,
    Identifier,
    Line,
    Name,
    Path,
    Spec,
    refuse_repeated_ids,
    refuse_repeats,
)

REQUEST_SOURCE = "request"
REQUEST_TIER = "Sent with the request"

DEFAULT_STORE = "default"
"""What users call the managed store that every organization has. In a ContentRef it is blank."""
MOST_STORES = 20
"""Beside the default one. Each that a tier draws on adds to the passages that a grader reads."""

Cap = Literal["verified", "supported", "unconfirmed"]


def stored_as(store_id: str | None) -> str:
    """Return how a ContentRef names the store that a user has named, or left out."""
    return "" if store_id is None or store_id == DEFAULT_STORE else store_id


def _not_the_default(store_id: str) -> str:
    if store_id == DEFAULT_STORE:
        raise ValueError(f"the id {DEFAULT_STORE!r} is kept for the store that every organization has")
    return store_id


class Store(Spec):
    """A managed store: documents that TruthLock hosts, with an index of their own."""

    id: Annotated[Identifier, AfterValidator(_not_the_default)]
    title: Annotated[Line, Field(max_length=200)] = ""


class SourceFacts(Spec):
    """What is said about a source, whatever holds its text."""

    id: Identifier
    title: Line = ""
    revision: Name | None = None
    effective: Day | None = None
    expires: Day | None = Field(None, description="The last day in force.")
    superseded_by: tuple[Identifier, ...] = ()
    url: Line = ""
    applies_to: AppliesTo = Field({}, description="The cases that it is for. A request's `scope` rules it in or out.")

    @model_validator(mode="after")
    def _check_facts(self) -> Self:
        if self.id == REQUEST_SOURCE:
            raise FieldError(("id",), f"the id {REQUEST_SOURCE!r} is kept for documents sent with a request")
        if self.effective and self.expires and self.expires < self.effective:
            raise FieldError(("expires",), f"it expires on {self.expires}, before it is effective")
        return self

    def facts(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in SourceFacts.model_fields}


class Source(SourceFacts):
    content: ContentRef | None = None
    connector: Identifier | None = None

    @property
    def store(self) -> str | None:
        """The id of the managed store that holds its document, if it has one."""
        return (self.content.store or DEFAULT_STORE) if self.content else None


class Tier(Spec):
    name: Name
    max_grade: Cap = "verified"
    sources: tuple[Source, ...] = ()


class RequestDocuments(Spec):
    max_grade: Cap = "supported"
    assume_current: bool = Field(False, description="Take one with no date or revision to be in force as it is.")


class GradingRules(Spec):
    rules: Rules = Rules()
    thresholds: Thresholds = Thresholds()
    request_documents: RequestDocuments | None = None
    outside_evidence_max_age_hours: float = Field(24, gt=0, le=1_000_000)

    def loosened(self) -> list[str]:
        """Return the names of the rules and thresholds that are laxer than the strict default."""
        lax = [name for name, value in self.rules if value != getattr(Rules(), name) and name != "on_conflict"]
        lax += [f"thresholds.{name}" for name, value in self.thresholds if value < getattr(Thresholds(), name)]
        admitted = self.request_documents
        if admitted is not None:
            lax.append("request_documents")
            if admitted.assume_current:
                lax.append("request_documents.assume_current")
        return lax


class Hierarchy(GradingRules):
    tiers: tuple[Tier, ...] = ()
    connectors: tuple[ConnectorSpec, ...] = ()
    stores: tuple[Store, ...] = Field((), exclude_if=lambda stores: not stores)
    """Beside the default one. With none, the key is not written, so that it does not change the hash."""

    @property
    def store_titles(self) -> dict[str, str]:
        """Of every managed store, by id, the default one first."""
        return {DEFAULT_STORE: "Default store"} | {store.id: store.title for store in self.stores}

    @property
    def sources(self) -> dict[str, Source]:
        return {source.id: source for tier in self.tiers for source in tier.sources}

    @property
    def documents(self) -> dict[str, Source]:
        """The key of each managed document, with a source that names it."""
        return {source.content.key(source.title): source for source in self.sources.values() if source.content}

    def find(self, source_id: str) -> tuple[Tier, Source]:
        for tier in self.tiers:
            for source in tier.sources:
                if source.id == source_id:
                    return tier, source
        raise NotFoundError("There is no such source.")

    def with_content(self, sha256: str) -> list[Source]:
        return [source for source in self.sources.values() if source.content and source.content.sha256 == sha256]

    def connector(self, connector_id: str | None) -> ConnectorSpec | None:
        return next((spec for spec in self.connectors if spec.id == connector_id), None)

    def successors_first(self) -> list[str]:
        return list(
            TopologicalSorter({source.id: source.superseded_by for source in self.sources.values()}).static_order()
        )

    def _placed(self) -> Iterator[tuple[Path, Source]]:
        for rank, tier in enumerate(self.tiers):
            for index, source in enumerate(tier.sources):
                yield ("tiers", rank, "sources", index), source

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        refuse_repeats("tier name", ((("tiers", rank, "name"), tier.name) for rank, tier in enumerate(self.tiers)))
        refuse_repeats("source id", (((*path, "id"), source.id) for path, source in self._placed()))
        refuse_repeated_ids("store id", self.stores, at=("stores",))
        if len(self.stores) > MOST_STORES:
            raise FieldError(("stores",), f"there may be at most {MOST_STORES} stores beside the default one")
        places = {source.id: path for path, source in self._placed()}
        stores = self.store_titles
        for path, source in self._placed():
            if source.store and source.store not in stores:
                raise FieldError((*path, "store"), f"there is no store {source.store!r}")
            if source.connector and not self.connector(source.connector):
                raise FieldError((*path, "connector"), f"there is no connector {source.connector!r}")
            for index, successor in enumerate(source.superseded_by):
                if successor not in places:
                    raise FieldError((*path, "superseded_by", index), f"there is no source {successor!r}")
        try:
            self.successors_first()
        except CycleError as error:
            cycle = error.args[1][::-1]
            problem = f"these sources supersede each other in a cycle: {' -> '.join(cycle)}"
            raise FieldError((*places[cycle[0]], "superseded_by"), problem) from None
        return self


HIERARCHY = Section("hierarchy", Hierarchy)
