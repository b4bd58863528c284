"""A reviewer's ruling: the only thing that can raise a grade."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypedDict
from uuid import UUID

from attestations.records import leaves, rulings
from attestations.records.sealing import LostRaceError, confirm, rebuilt_on_lost_race, sealing
from attestations.records.standing import Standing, is_stale_on_any_tier, signed_standing
from claims.texts import NewTexts
from orgs.audit import audit
from orgs.events import EventType, emit
from orgs.jobs.queue import enqueue
from orgs.organizations import org_lock
from orgs.roles import Actor
from review.config import REVIEW
from review.models import ReviewItem
from review.queue import available_item, open_correction, require_correctable
from truthlock.core.errors import ConflictError
from truthlock.core.grades import Grade
from truthlock.core.leaf_types import CommitmentJson
from truthlock.proofs.schemas import Cause

MOST_AT_ONCE = 500
"""Each ruling is signed while the reviewer waits."""


class OpinionJson(TypedDict):
    """What one reviewer says of a claim. A review item stores the first while a raise waits for a second."""

    reviewer: str
    grade: str
    rationale: CommitmentJson


@rebuilt_on_lost_race
def adjudicate(item_id: UUID, *, grade: Grade, rationale: str, reviewer: Actor, seen: str | None = None) -> ReviewItem:
    """Rule on an item. Where a raise needs two reviewers, the item stays open until a second gives the same grade.

    `seen` is the `proposal_mark` of the item as the reviewer was shown it, if that is known.
    """
    # The standing is read first: if the item is still open after that, it is of this standing's grading.
    standing = signed_standing(ReviewItem.objects.find(item_id).verification_id)
    item = available_item(item_id, reviewer)
    texts = NewTexts(standing.head.verification_id)
    _require_valid(standing)
    effect = _checked_effect(standing, item, grade)
    first: OpinionJson | None = item.first_opinion
    if first and first["grade"] != grade and seen not in (None, item.proposal_mark):
        raise ConflictError(
            "Another reviewer has proposed another grade. Open the item, read why, then sign again.",
            code="other_proposal",
        )
    opinion: OpinionJson = {"reviewer": reviewer.id, "grade": grade, "rationale": texts.add(rationale)}
    opinions = [opinion]
    if effect == rulings.Effect.RAISED and REVIEW.current().spec.second_reviewer:
        if first is None or first["grade"] != grade:
            return _await_second(item, opinion, texts, reviewer)
        if first["reviewer"] == reviewer.id:
            raise ConflictError("Another reviewer must agree to this raise.", code="second_reviewer_needed")
        opinions.insert(0, first)
    return _decide(item, standing, opinions, texts, reviewer)


def adjudicate_each(
    seen: Mapping[UUID, str | None], *, grade: Grade, rationale: str, reviewer: Actor
) -> list[ReviewItem | ConflictError]:
    """Give one ruling on each item that can take it. `seen` maps each item's id to its `seen` for `adjudicate`."""
    rule = partial(adjudicate, grade=grade, rationale=rationale, reviewer=reviewer)
    return [_or_refusal(partial(rule, item_id, seen=mark)) for item_id, mark in seen.items()]


def correct_each(
    item_ids: Iterable[UUID], *, grade: Grade, rationale: str, reviewer: Actor
) -> list[ReviewItem | ConflictError]:
    replace = partial(correct, grade=grade, rationale=rationale, reviewer=reviewer)
    return [_or_refusal(partial(replace, item_id)) for item_id in item_ids]


def _or_refusal(rule: Callable[[], ReviewItem]) -> ReviewItem | ConflictError:
    try:
        return rule()
    except ConflictError as error:
        return error


@rebuilt_on_lost_race
def correct(item_id: UUID, *, grade: Grade, rationale: str, reviewer: Actor) -> ReviewItem:
    """Replace a decided item's ruling. The correction is an item of its own, under the rules of any other."""
    decided = ReviewItem.objects.find(item_id)
    standing = signed_standing(decided.verification_id)
    _require_valid(standing)
    require_correctable(decided, standing.claim(decided.claim_id))
    _checked_effect(standing, decided, grade)  # First, so that a refusal leaves no item in the queue.
    return adjudicate(open_correction(decided).id, grade=grade, rationale=rationale, reviewer=reviewer)


def _require_valid(standing: Standing) -> None:
    if standing.invalidated:
        raise ConflictError("The record can no longer be relied on.", code="invalidated")


def _checked_effect(standing: Standing, item: ReviewItem, grade: Grade) -> rulings.Effect:
    """Return what a ruling would do to the claim as it stands, or raise if the record cannot take it now."""
    effect = rulings.effect_of(grade, standing.claim(item.claim_id).grade)
    if effect != rulings.Effect.LOWERED:  # A lowering stands whatever the evidence.
        _require_fresh(standing, str(item.claim_id))
    return effect


def _require_fresh(standing: Standing, claim_id: str) -> None:
    """A ruling on evidence that has changed would lapse as soon as it was signed.

    A ruling that came before a requested re-grade would exempt the old grade from that re-grade.
    """
    if claim_id in standing.awaiting_regrade:
        enqueue("refresh", standing.head.verification_id, interactive=True)
        raise ConflictError("A re-grade was asked for, and the claim is being graded again. Look again.", code="stale")
    freshness = standing.freshness[claim_id]
    if is_stale_on_any_tier(freshness):
        if claim_id not in standing.stale_claims:
            confirm(standing.head, standing.freshness | {claim_id: freshness.on_every_tier()})
        enqueue("refresh", standing.head.verification_id, interactive=True)
        raise ConflictError("The sources have changed, and the claim is being graded again. Look again.", code="stale")


def _await_second(item: ReviewItem, opinion: OpinionJson, texts: NewTexts, reviewer: Actor) -> ReviewItem:
    with org_lock():
        _require_unchanged(item, reviewer)
        texts.save()
        item.first_opinion = opinion
        item.taken_by = ""
        item.taken_until = None
        item.save()
        audit("review.raise_proposed", reviewer, review=str(item.id), grade=opinion["grade"])
    return item


def _decide(
    item: ReviewItem, standing: Standing, opinions: list[OpinionJson], texts: NewTexts, reviewer: Actor
) -> ReviewItem:
    claim_id = str(item.claim_id)
    grade = Grade(opinions[-1]["grade"])
    head = standing.head
    rationales = [(opinion["reviewer"], opinion["rationale"]) for opinion in opinions]
    ruled = rulings.ruled(standing.claim(claim_id).leaf, grade, rationales, item.replaces)
    claims = [ruled if leaf["id"] == claim_id else leaf for leaf in head.claims]
    # The reviewer saw every tier's evidence, so a change in any of it puts the ruling in question.
    freshness = dict(standing.freshness)
    if claim_id in freshness:
        freshness[claim_id] = freshness[claim_id].on_every_tier()
    header = leaves.changed(head.header, [opinion["reviewer"] for opinion in opinions], claims=[claim_id])
    with sealing(head.verification_id, header, claims, freshness, (head, Cause.RULING)) as attestation:
        _require_unchanged(item, reviewer)
        texts.save()
        item.status = ReviewItem.Status.DECIDED
        item.ruled_grade = grade
        item.ruled_in = attestation.id
        item.first_opinion = None
        item.taken_by = ""
        item.taken_until = None
        item.save()
        ids = {
            "review": str(item.id),
            "claim": claim_id,
            "attestation": str(attestation.id),
            "verification": str(head.verification_id),
        }
        audit("review.decided", reviewer, **ids, grade=grade, is_correction=item.replaces is not None)
        emit(EventType.REVIEW_DECIDED, **ids, grade=grade)
    return item


def _require_unchanged(item: ReviewItem, reviewer: Actor) -> None:
    if available_item(item.id, reviewer).first_opinion != item.first_opinion:
        raise LostRaceError
