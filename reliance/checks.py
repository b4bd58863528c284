"""May an application do this, with this claim or answer, as it stands now?"""

from collections.abc import Sequence
from uuid import UUID

from attestations.records.standing import ClaimStanding, Standing, refresh_if_stale, standing_with
from claims.models import Verification
from orgs.config import Section, Version
from orgs.infra import database
from orgs.roles import Actor
from reliance.models import RelianceCheck
from reliance.policy import Decision, Policy, Subject
from review.queue import Origin, ask_for_review
from truthlock.core.errors import ConflictError
from truthlock.core.grades import Grade
from truthlock.core.operations import Operation
from truthlock.core.reasons import Remark

POLICY = Section("reliance", Policy)


def check_reliance(
    operation: Operation,
    verification_id: UUID,
    claim_id: UUID | None = None,
    *,
    wait: float = 0,
    actor: Actor,
    in_shadow: bool = False,
) -> RelianceCheck:
    standing, policy = _standing_and_policy(verification_id)
    if standing.stale:
        standing = refresh_if_stale(standing, wait)
        policy = POLICY.current()
    claims = [standing.claim(claim_id)] if claim_id else standing.claims
    subjects = [_subject(claim, standing) for claim in claims]
    whole, decisions = _decide(policy.spec, operation, standing, subjects)
    if not in_shadow:
        ask_for_review(verification_id, _to_review(claims, decisions), Origin.RELIANCE_CHECK)
    check = RelianceCheck(
        verification_id=verification_id,
        attestation_id=standing.head.id,
        claim=claim_id,
        asked_by=actor.id,
        operation=operation,
        decision=whole,
        policy_version=policy.number,
        in_shadow=in_shadow,
        claims=[
            {
                "id": claim.id,
                "grade": subject.grade,
                "counts_as": subject.counts_as,
                "stale": claim.stale,
                "decision": decision,
            }
            for claim, subject, decision in zip(claims, subjects, decisions, strict=True)
        ],
    )
    with database.prepared_statements():
        check.save(force_insert=True)
    return check


def decide(
    policy: Policy, operation: Operation, standing: Standing, claims: Sequence[ClaimStanding]
) -> tuple[Decision, list[Decision]]:
    """Return the decision for some claims of a record taken together, and for each. Nothing is written."""
    return _decide(policy, operation, standing, [_subject(claim, standing) for claim in claims])


def _decide(
    policy: Policy, operation: Operation, standing: Standing, subjects: Sequence[Subject]
) -> tuple[Decision, list[Decision]]:
    answer = subjects or [Subject(standing.grade or Grade.NOT_APPLICABLE)]
    decisions = [policy.decide(operation, subject) for subject in subjects]
    return policy.decide_answer(operation, answer), decisions


def _to_review(claims: Sequence[ClaimStanding], decisions: Sequence[Decision]) -> list[ClaimStanding]:
    """A stale claim is refreshed instead of reviewed, and one that is never scored has no grade to rule on."""
    return [
        claim
        for claim, decision in zip(claims, decisions, strict=True)
        if decision == Decision.REVIEW and not claim.stale and claim.grade != Grade.NOT_APPLICABLE
    ]


def _standing_and_policy(verification_id: UUID) -> tuple[Standing, Version[Policy]]:
    if found := standing_with(POLICY, verification_id):
        return found
    if Verification.objects.find(verification_id).status == Verification.Status.FAILED:
        raise ConflictError("The verification failed, so nothing in it may be relied on.", code="failed")
    raise ConflictError("The verification has not finished.", code="unfinished")


def _subject(claim: ClaimStanding, standing: Standing) -> Subject:
    return subject_of(claim, is_outdated=claim.stale or standing.historical)


def subject_of(claim: ClaimStanding, *, is_outdated: bool) -> Subject:
    remarks = frozenset(Remark(remark["kind"]) for remark in claim.remarks)
    return Subject(claim.grade, claim.leaf["claim_type"], bool(claim.flags), is_outdated, remarks)
