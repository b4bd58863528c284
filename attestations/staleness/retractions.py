"""Checking the papers that current records rely on, and making the claims that rely on a retracted one stale."""

from collections import defaultdict
from datetime import timedelta

from django.core.cache import cache

from attestations.models import Citation
from attestations.records.leaves import relied_on
from attestations.records.standing import ClaimStanding, signed_standing
from attestations.staleness.marking import mark_stale
from connectors.outside.scholarly.spec import PaperSearchSpec
from connectors.passages import Currency
from hierarchies.spec import HIERARCHY
from orgs.jobs.queue import Lease
from orgs.scope import current_org_id

_ASKED_EVERY = timedelta(hours=6)


def follow_retractions_job(lease: Lease) -> None:
    """A failure is raised only once every source has had its turn. The retry asks only those that failed."""
    hierarchy = HIERARCHY.current().spec
    failures = []
    for source in hierarchy.sources.values():
        spec = hierarchy.connector(source.connector)
        asked = f"retractions:{current_org_id()}:{source.id}"
        if not isinstance(spec, PaperSearchSpec) or cache.get(asked):
            continue
        try:
            _follow(source.id, spec)
        except Exception as error:
            failures.append(error)
        else:
            cache.set(asked, True, _ASKED_EVERY.total_seconds())
    if failures:
        raise failures[0]


def _follow(source_id: str, spec: PaperSearchSpec) -> None:
    relying = defaultdict(set)
    for verification_id in list(Citation.objects.filter(source=source_id).values_list("verification", flat=True)):
        for claim in signed_standing(verification_id).claims:
            for document in _documents_in_force(claim, source_id):
                relying[document].add(verification_id)
    retracted = set[str]()
    failures = []
    for check in spec.retraction_checks():
        try:
            retracted |= check(relying)
        except Exception as error:  # What another register has said still holds.
            failures.append(error)
    affected = {verification_id for document in retracted for verification_id in relying[document]}
    for verification_id in affected:
        mark_stale(verification_id, lambda claim: bool(_documents_in_force(claim, source_id) & retracted))
    if failures:
        raise failures[0]


def _documents_in_force(claim: ClaimStanding, source_id: str) -> set[str]:
    from_source = [cited for cited in relied_on(claim.leaf) if cited["source"] == source_id]
    return {cited["document"] for cited in from_source if cited["currency"] != Currency.EXPIRED}
