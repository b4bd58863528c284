"""Asking an organization's maps about an address now, with no claim to grade."""

from collections.abc import Collection, Sequence

from django.utils import timezone

from connectors.inference.embedding import embedder
from grading.case import Case
from grading.evidence import retrieval, snapshots
from grading.evidence.gather import gather
from grading.evidence.search_targets import search_targets_of
from grading.places.maps.lookup import ArcgisSpec
from grading.places.records import PlaceRecord
from grading.places.specialist import AddressLookup
from hierarchies.spec import HIERARCHY
from truthlock.core.errors import NotFoundError


def all_terms() -> list[str]:
    """Return one term for each map, such as "flood zone". A look-up asks the maps whose terms it names."""
    connectors = HIERARCHY.current().spec.connectors
    terms = [spec.wording.terms[0] for spec in connectors if isinstance(spec, ArcgisSpec)]
    if not terms:
        raise NotFoundError("This organization has no connector for places. The `property` starter shows three.")
    return terms


def terms_by_address(snapshot_hashes: Collection[str]) -> dict[str, list[str]]:
    """Return the look-ups that would fetch these snapshots of place records again."""
    terms: dict[str, list[str]] = {}
    for snapshot_hash in sorted(snapshot_hashes):
        record = PlaceRecord.model_validate(snapshots.load(snapshot_hash)["place"])
        terms.setdefault(record.identity.asked, []).append(record.question.wording.terms[0])
    return terms


def look_up(address: str, terms: Sequence[str]) -> Case:
    """Return what the maps say as the evidence of a case, and those that are down as its outages."""
    hierarchy = HIERARCHY.current()
    today = timezone.now().date()
    targets = search_targets_of(hierarchy, today, (), embedder(), {})
    maps = [target for target in targets if isinstance(target.lookup, AddressLookup)]
    query = retrieval.Query(f"{address}: {', '.join(terms)}")
    return gather(query, maps, hierarchy.spec, today).case
