"""Making claims stale at once, for a reason that no change of the hierarchy shows."""

from collections.abc import Callable
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from attestations.records.sealing import confirm, rebuilt_on_lost_race
from attestations.records.standing import ClaimStanding, standing_of
from orgs.jobs.queue import enqueue


@rebuilt_on_lost_race
def mark_stale(verification_id: UUID, is_affected: Callable[[ClaimStanding], bool]) -> None:
    """Note that these claims' evidence leaves force today. They are then stale, whenever the refresh runs."""
    standing = standing_of(verification_id)
    if standing is None or standing.invalidated or standing.historical:
        return
    affected = {claim.id for claim in standing.claims if is_affected(claim)}
    today = timezone.now().date()
    freshness = dict(standing.freshness)
    for claim_id in affected & freshness.keys():
        freshness[claim_id] = freshness[claim_id].model_copy(update={"turns_on": today})
    if freshness != standing.freshness:
        with transaction.atomic():
            confirm(standing.head, freshness)
            enqueue("refresh", verification_id)
