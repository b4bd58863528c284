"""Whether a claim still rests on what it was graded on. Pure: the date and the state of the world are passed in."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta

from pydantic import BaseModel, ConfigDict

from hierarchies.state import HierarchyState
from truthlock.core.leaf_types import CitationJson
from truthlock.proofs.canonical import digest

UNKNOWN_STANDARD = "unknown"

_PLACEMENT = ("tier", "rank")


class Dependencies(BaseModel):
    """Digests of the sources and the evidence at or above one rank."""

    model_config = ConfigDict(frozen=True)

    sources: str
    evidence: str
    outside: bool
    """Whether an outside store is among the sources."""


class Grading(BaseModel):
    """What a claim was last graded under."""

    model_config = ConfigDict(frozen=True)

    standard: str = UNKNOWN_STANDARD
    after_regrade: int = 0
    """The id of the organization's latest request for a re-grade, at the time that the grading began."""
    is_recalled: bool = False
    """Whether somebody has since asked for this record to be graded again."""

    def is_due(self, regrade_id: int, standard: str) -> bool:
        """Whether it must be done again, given the organization's latest request for a re-grade."""
        return self.is_recalled or (self.after_regrade < regrade_id and self.standard != standard)


class Freshness(BaseModel):
    model_config = ConfigDict(frozen=True)

    deciding: Dependencies | None
    """Down to the tier that decides the claim. None if the claim depends on every tier."""
    whole: Dependencies
    gathered_at: datetime
    turns_on: date | None = None
    """The next day on which evidence that the hierarchy does not list enters or leaves force."""
    awaiting: tuple[str, ...] = ()
    """What was down, if that is why the claim was refused."""
    request_cap: str | None = None
    """The cap on the request's own documents, if the claim depends on them."""
    grading: Grading = Grading()

    def is_stale(self, state: HierarchyState, now: datetime, max_age: timedelta, down: Collection[str]) -> bool:
        if not self._has_same_sources(state):
            return True
        if self.request_cap not in (None, state.request_cap):
            return True
        depends_on_outside_store = (self.deciding or self.whole).outside
        if depends_on_outside_store and now >= self.gathered_at + max_age:
            return True
        if self.turns_on is not None and now.date() >= self.turns_on:
            return True
        return any(name not in down for name in self.awaiting)  # Something that was down is back.

    def _has_same_sources(self, state: HierarchyState) -> bool:
        if self.deciding is None:
            return self.whole.sources == state.bases[-1]
        # Looking among all ranks lets the deciding tier move up or down, so long as what is above it stays the same.
        return self.deciding.sources in state.bases

    def predates(self, state: HierarchyState, key: str, reread_at: datetime) -> bool:
        """Whether it was gathered before a document that it depends on was indexed again with other passages."""
        if self.gathered_at > reread_at:
            return False
        ranks = state.holders.get(key, {}).values()
        return any(not self.deciding or self.deciding.sources in state.bases[rank:] for rank in ranks)

    def on_every_tier(self) -> "Freshness":
        return self.model_copy(update={"deciding": None})


def dependencies_by_rank(
    state: HierarchyState, citations: Sequence[CitationJson], outside_rank: int | None
) -> list[Dependencies]:
    """Count from 0. The last rank, one past the hierarchy's tiers, is that of the request's documents."""
    dependencies = []
    evidence = digest([])
    for rank, sources in enumerate([*state.bases, state.bases[-1]]):
        passages = sorted(_digest_without_placement(cited) for cited in citations if cited["rank"] == rank)
        if passages:
            evidence = digest([evidence, passages])
        is_outside = outside_rank is not None and outside_rank <= rank
        dependencies.append(Dependencies(sources=sources, evidence=evidence, outside=is_outside))
    return dependencies


def _digest_without_placement(cited: CitationJson) -> str:
    return digest({name: value for name, value in cited.items() if name not in _PLACEMENT})


def rank_with_same_evidence(earlier: Freshness, now: Sequence[Dependencies]) -> int | None:
    """Return the rank down to which a claim depends on its evidence, if all of that evidence is as it was."""
    if earlier.deciding is None:
        return len(now) - 1 if earlier.whole.evidence == now[-1].evidence else None
    for rank, dependencies in enumerate(now):
        if dependencies.evidence == earlier.deciding.evidence:
            return rank
    return None
