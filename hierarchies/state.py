"""A hierarchy on one date: what is in force, and fingerprints that make staleness a cheap comparison."""

from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from connectors.passages import Validity
from hierarchies.spec import Hierarchy
from orgs.config import Version
from truthlock.proofs.canonical import digest


@dataclass(frozen=True)
class HierarchyState:
    stamps: dict[str, Validity]
    fingerprints: dict[str, str]
    """For each source, a hash that changes when it does, or when it enters or leaves force."""
    bases: tuple[str, ...]
    """At each rank, from 0, a hash of all sources ranked there or above. Empty tiers and tier names don't count."""
    request_cap: str | None
    """The most that a request's own documents give, or None if they are not admitted."""
    holders: dict[str, dict[str, int]]
    """For the key of each managed document, the sources that hold it, each with its rank."""

    def changed_since(self, earlier: "HierarchyState") -> set[str]:
        """Return the sources of the earlier state that are gone, or no longer as they were."""
        return {
            source
            for source, fingerprint in earlier.fingerprints.items()
            if self.fingerprints.get(source) != fingerprint
        }


@lru_cache(maxsize=512)
def state_on(version: Version[Hierarchy], on: date) -> HierarchyState:
    hierarchy = version.spec
    stamps = validity_of_sources(hierarchy)
    fingerprints = {}
    bases = [digest([])]
    holders: dict[str, dict[str, int]] = {}
    for rank, tier in enumerate(hierarchy.tiers, 1):
        for source in tier.sources:
            if source.content:
                holders.setdefault(source.content.key(source.title), {})[source.id] = rank
            connector = hierarchy.connector(source.connector)
            fingerprints[source.id] = digest(
                [
                    # Defaults are left out, so that a field added in a later release makes no claim stale.
                    source.model_dump(mode="json", exclude_defaults=True),
                    connector and connector.model_dump(mode="json", exclude_defaults=True),
                    stamps[source.id].currency(on),
                    tier.max_grade,
                ]
            )
        of_tier = sorted(fingerprints[source.id] for source in tier.sources)
        bases.append(digest([bases[-1], of_tier]) if of_tier else bases[-1])
    admitted = hierarchy.request_documents
    return HierarchyState(stamps, fingerprints, tuple(bases), admitted.max_grade if admitted else None, holders)


def validity_of_sources(hierarchy: Hierarchy) -> dict[str, Validity]:
    """A source is superseded once a successor, or a successor's successor, is effective. An undated one always is."""
    sources = hierarchy.sources
    stamps = dict[str, Validity]()
    for source_id in hierarchy.successors_first():
        source = sources[source_id]
        successors = [stamps[successor] for successor in source.superseded_by]
        ends = [min(later.effective or date.min, later.superseded_on or date.max) for later in successors]
        stamps[source_id] = Validity(source.effective, source.expires, source.revision, min(ends, default=None))
    return stamps
