"""Opening, taking and withdrawing review items."""

from collections.abc import Sequence
from datetime import timedelta
from typing import TypeAlias
from uuid import UUID

from django.utils import timezone

from attestations.records.standing import ClaimStanding, Standing, signed_standing
from claims.texts import Texts
from orgs.events import EventType, emit
from orgs.models import Event
from orgs.organizations import org_lock
from orgs.roles import Actor
from review.config import REVIEW
from review.groups import group_of, group_of_corrections, own_group
from review.models import ReviewItem
from truthlock.core.errors import ConflictError

Status: TypeAlias = ReviewItem.Status
Origin: TypeAlias = ReviewItem.Origin


def ask_for_review(verification_id: UUID, claims: Sequence[ClaimStanding], origin: Origin) -> None:
    """Open an item for each claim that has had none since it was last graded."""
    if _without_item(verification_id, claims):
        with org_lock():
            standing = signed_standing(verification_id)
            current = {claim.id: claim for claim in standing.claims}
            unchanged = [claim for claim in claims if current[claim.id] == claim]
            _open_each(standing, [(claim, origin) for claim in _without_item(verification_id, unchanged)])


def standing_ruling(claim: ClaimStanding) -> ReviewItem | None:
    """Return the item whose ruling the claim is under, if it is under one."""
    if claim.invalidated or not claim.leaf["ruling"]:
        return None
    return ReviewItem.objects.filter(claim=UUID(claim.id), status=Status.DECIDED).order_by("created_at").last()


def open_correction(decided: ReviewItem) -> ReviewItem:
    """Return the open item that is to replace a ruling. Like any other, it is for the claim's present grading."""
    with org_lock():
        claim = signed_standing(decided.verification_id).claim(decided.claim_id)
        require_correctable(decided, claim)
        waiting = ReviewItem.objects.filter(claim=decided.claim_id, status=Status.OPEN).first()
        if waiting and waiting.replaces != decided.ruled_in:
            raise ConflictError(f"The claim is in the queue again. Rule on item {waiting.id}.", code="in_review")
        group = group_of_corrections(decided)
        return waiting or _open(decided.verification_id, claim, Origin.REVIEWER, group, decided.ruled_in)


def require_correctable(item: ReviewItem, claim: ClaimStanding) -> None:
    if item.status != Status.DECIDED:
        raise ConflictError("This item has no ruling to correct.", code="not_decided")
    if standing_ruling(claim) != item:
        raise ConflictError("This ruling has been replaced, or has lapsed.", code="ruling_not_in_force")


def on_attested(event: Event) -> None:
    """Keep the queue true to the record's new head. An item is for one grading, so a ruling covers what was seen."""
    verification_id = UUID(event.data["verification"])
    standing = signed_standing(verification_id)
    asked_again = dict[str, Origin]()
    for item in ReviewItem.objects.filter(verification=verification_id):
        claim = standing.claim(item.claim_id)
        if standing.head.is_final:  # A group's name is a hash of the claim's text, which must not outlive an erasure.
            ReviewItem.objects.filter(pk=item.pk).update(group=own_group())
        is_regraded = claim.leaf["graded_in"] != str(item.graded_in)
        if item.status == Status.OPEN and (standing.invalidated or is_regraded):
            ReviewItem.objects.filter(pk=item.pk).update(status=Status.WITHDRAWN, taken_by="", taken_until=None)
            if item.origin != Origin.FLAG and claim.grade == item.grade:
                asked_again[claim.id] = Origin(item.origin)
    wanted = [claim for claim in standing.claims if claim.flags or claim.id in asked_again]
    unqueued = _without_item(verification_id, wanted)
    origins = [(claim, Origin.FLAG if claim.flags else asked_again[claim.id]) for claim in unqueued]
    _open_each(standing, origins)


def take(item_id: UUID, *, actor: Actor) -> ReviewItem:
    """Reserve an item for a while, or extend the reservation."""
    with org_lock():
        item = available_item(item_id, actor)
        item.taken_by = actor.id
        item.taken_until = timezone.now() + timedelta(minutes=REVIEW.current().spec.lease_minutes)
        item.save()
    return item


def release(item_id: UUID, *, actor: Actor) -> ReviewItem:
    with org_lock():
        item = available_item(item_id, actor)
        item.taken_by = ""
        item.taken_until = None
        item.save()
    return item


def holder(item: ReviewItem) -> str | None:
    return item.taken_by if item.taken_until and timezone.now() < item.taken_until else None


def available_item(item_id: UUID, actor: Actor) -> ReviewItem:
    """Return an item that is open, and that nobody else has taken."""
    item = ReviewItem.objects.find(item_id)
    if item.status == Status.DECIDED:
        raise ConflictError(
            "This item has been decided already. A correction can replace its ruling.", code="already_decided"
        )
    if item.status == Status.WITHDRAWN:
        raise ConflictError("The claim was graded again, or its record invalidated.", code="withdrawn")
    if holder(item) not in (None, actor.id):
        raise ConflictError(f"Another reviewer has this item until {item.taken_until:%H:%M} UTC.", code="taken")
    return item


def _without_item(verification_id: UUID, claims: Sequence[ClaimStanding]) -> list[ClaimStanding]:
    # A ruling that stands has answered the question, even across a new grading.
    claims = [claim for claim in claims if not claim.invalidated and (claim.flags or not claim.leaf["ruling"])]
    if not claims:
        return []
    rows = ReviewItem.objects.filter(verification=verification_id).values_list("claim", "graded_in")
    seen = {(str(claim), str(graded_in)) for claim, graded_in in rows}
    return [claim for claim in claims if (claim.id, claim.leaf["graded_in"]) not in seen]


def _open_each(standing: Standing, claims: Sequence[tuple[ClaimStanding, Origin]]) -> None:
    if not claims:
        return
    head = standing.head
    texts = Texts(head.verification_id)
    for claim, origin in claims:
        _open(head.verification_id, claim, origin, group_of(claim, head.header, texts))


def _open(
    verification_id: UUID, claim: ClaimStanding, origin: Origin, group: str, replaces: UUID | None = None
) -> ReviewItem:
    item = ReviewItem.objects.create(
        verification_id=verification_id,
        claim_id=UUID(claim.id),
        graded_in=claim.leaf["graded_in"],
        grade=claim.grade,
        origin=origin,
        group=group,
        replaces=replaces,
    )
    emit(EventType.REVIEW_OPENED, review=str(item.id), verification=str(verification_id), claim=claim.id)
    return item
