"""Where to look: a hierarchy and a request's documents, as connectors in order of rank."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache, partial

from django.conf import settings

from claims.submission import SuppliedDocument
from connectors.base import Connector, PassageIndex
from connectors.index import ranking
from connectors.index.inline import InlineDocument, InlineStore
from connectors.index.store import ManagedStore
from connectors.inference.embedder import Embedder
from connectors.outside import breaker
from connectors.outside.peers import PEER, may_ask_peers
from connectors.outside.registry import connect
from connectors.outside.spec import OutsideSpec
from connectors.passages import Currency, Hit, Passage, Validity
from grading.case import Evidence
from grading.evidence.retrieval import Query, search_index
from grading.specialists import Lookup, specialists
from hierarchies.applicability import Fit, Scope, fit
from hierarchies.spec import REQUEST_SOURCE, REQUEST_TIER, Hierarchy, Source, Tier
from hierarchies.state import state_on
from orgs.config import Version
from truthlock.core.grades import Grade

LOCAL_INDEX = "index"
"""What the managed store and a request's documents depend on: the embedding model, and an index made with it."""

_PASSAGES_OUT_OF_FORCE = 3
"""Enough to say why a claim is unconfirmed."""

Sources = Sequence[tuple[Source, Validity]]


@dataclass(frozen=True)
class SearchTarget:
    tier: str
    rank: int
    max_grade: Grade
    connector: Connector
    limit: int
    sources: Mapping[str, Sources] | Sources
    """By document, for the managed store. Otherwise the one source that all of its documents belong to."""
    dependency: str = LOCAL_INDEX
    supplied: bool = False
    lookup: Lookup | None = None
    """How a specialist searches it, if it is one of a specialist's connectors."""
    may_not_apply: frozenset[str] = frozenset()
    """The ids of the sources that the request's scope rules neither in nor out."""

    @property
    def is_managed(self) -> bool:
        return isinstance(self.sources, Mapping)

    @property
    def name(self) -> str:
        """How an outage is reported."""
        return self.tier if self.is_managed else self.sources_of("")[0][0].id

    def begin(self, query: Query) -> Callable[[], list[Hit]]:
        """Return what gives the hits. An outside store starts on its search now, and any other when that is called."""
        if self.lookup:
            return self.lookup.begin(query.claim, query.answer, query.span)
        if isinstance(self.connector, breaker.Breaker):
            return self.connector.begin(query.for_outside_store, limit=self.limit)
        assert isinstance(self.connector, PassageIndex)
        return partial(search_index, self.connector, query, self.limit)

    def around(self, evidence: Evidence, reach: int) -> list[Passage]:
        """Return the passages near one that this target gave, in order. An outside store has none to give."""
        if evidence.rank != self.rank or not isinstance(self.connector, PassageIndex):
            return []
        by_document = self.sources if isinstance(self.sources, Mapping) else {evidence.document: self.sources}
        own = (key for key, held in by_document.items() if any(source.id == evidence.source for source, _ in held))
        return [hit.passage for hit in self.connector.around([Hit(evidence.passage, key) for key in own], reach=reach)]

    def sources_of(self, document: str) -> Sources:
        return self.sources[document] if isinstance(self.sources, Mapping) else self.sources


def search_targets_of(
    version: Version[Hierarchy], on: date, documents: Sequence[SuppliedDocument], embedder: Embedder, scope: Scope
) -> list[SearchTarget]:
    hierarchy = version.spec
    validities = state_on(version, on).stamps
    fits = {source.id: fit(source.applies_to, scope) for source in _limited(version)}
    ruled_out = frozenset(source_id for source_id in fits if fits[source_id] is Fit.OUT)
    unsure = frozenset(source_id for source_id in fits if fits[source_id] is Fit.UNKNOWN)
    targets = []
    unasked_ranks = list[int]()
    for rank, tier in enumerate(hierarchy.tiers, 1):
        in_tier = partial(SearchTarget, tier.name, rank, Grade(tier.max_grade), may_not_apply=unsure)
        for store_id, limit, keys, by_key in _managed(version, rank, on, ruled_out):
            targets.append(in_tier(ManagedStore(keys, embedder, store_id), limit, by_key))
        for source in _outside(tier, validities, on):
            spec = None if source.id in ruled_out else hierarchy.connector(source.connector)
            if spec and spec.type == PEER and not may_ask_peers():
                unasked_ranks.append(rank)
            elif spec:
                connector = connect(spec, embedder)
                target = in_tier(
                    connector,
                    limit=ranking.PASSAGES_PER_SEARCH,
                    sources=[(source, validities[source.id])],
                    dependency=breaker.dependency(spec.id),
                    lookup=_lookup_for(spec, connector),
                )
                targets.append(target)
    if documents and hierarchy.request_documents:
        targets.append(_request_target(hierarchy, documents, embedder))
    if not unasked_ranks:
        return targets
    # A peer that was not asked might have disagreed, so nothing passes at its rank or below.
    return [
        replace(target, max_grade=Grade.UNCONFIRMED) if target.rank >= unasked_ranks[0] else target
        for target in targets
    ]


def _request_target(hierarchy: Hierarchy, documents: Sequence[SuppliedDocument], embedder: Embedder) -> SearchTarget:
    """The documents that came with the request rank below every tier."""
    rules = hierarchy.request_documents
    assert rules is not None
    inline = [_inline(index, document) for index, document in enumerate(documents)]
    source = Source.model_construct(id=REQUEST_SOURCE)
    return SearchTarget(
        tier=REQUEST_TIER,
        rank=len(hierarchy.tiers) + 1,
        max_grade=Grade(rules.max_grade),
        connector=InlineStore(inline, embedder, settings.LIMITS),
        limit=ranking.PASSAGES_PER_SEARCH,
        sources=[(source, Validity(is_vouched_for=rules.assume_current))],
        supplied=True,
    )


def _lookup_for(spec: OutsideSpec, connector: breaker.Breaker) -> Lookup | None:
    lookups = (specialist.lookup_for(spec, connector) for specialist in specialists().values())
    return next(filter(None, lookups), None)


@lru_cache(maxsize=512)
def _limited(version: Version[Hierarchy]) -> list[Source]:
    return [source for source in version.spec.sources.values() if source.applies_to]


@lru_cache(maxsize=512)
def _managed(
    version: Version[Hierarchy], rank: int, on: date, ruled_out: frozenset[str]
) -> list[tuple[str, int, frozenset[str], Mapping[str, Sources]]]:
    """Each store is searched alone, and its documents in force apart from the rest, so that none crowds out another."""
    hierarchy = version.spec
    validities = state_on(version, on).stamps
    groups: dict[tuple[bool, str], dict[str, list[tuple[Source, Validity]]]] = defaultdict(dict)
    for source in hierarchy.tiers[rank - 1].sources:
        currency = validities[source.id].currency(on)
        if source.content and source.id not in ruled_out and currency != Currency.NOT_YET_EFFECTIVE:
            group = groups[not hierarchy.rules.counts_as_current(currency), source.content.store]
            group.setdefault(source.content.key(source.title), []).append((source, validities[source.id]))
    return [
        (store_id, _PASSAGES_OUT_OF_FORCE if is_out_of_force else ranking.PASSAGES_PER_SEARCH, frozenset(group), group)
        for (is_out_of_force, store_id), group in sorted(groups.items())
    ]


def _outside(tier: Tier, validities: Mapping[str, Validity], on: date) -> Iterator[Source]:
    return (
        source
        for source in tier.sources
        if source.connector and validities[source.id].currency(on) != Currency.NOT_YET_EFFECTIVE
    )


def _inline(index: int, document: SuppliedDocument) -> InlineDocument:
    validity = Validity(effective=document.effective, revision=document.revision or None)
    return InlineDocument(str(index), document.title or "", document.text, validity, document.url or "")
