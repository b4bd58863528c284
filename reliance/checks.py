"""May an application do this, with this claim or answer, as it stands now?"""

from collections.abc import Sequence
from uuid import UUID

from attestations.records.standing import ClaimStanding, Standing, refresh_if_stale, standing_of
from claims.models import Verification
from hierarchies.spec import HIERARCHY
from orgs.config import Section, read_together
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
    with read_together(HIERARCHY, POLICY):
        standing = _finished_standing(verification_id)
        policy = POLICY.current()
    if standing.stale:
        standing = refresh_if_stale(standing, wait)
        policy = POLICY.current()
    claims = [standing.claim(claim_id)] if claim_id else standing.claims
    whole, decisions = decide(policy.spec, operation, standing, claims)
    # A stale claim is refreshed instead of reviewed, and one that is never scored has no grade to rule on.
    wanted = [
        claim
        for claim, decision in zip(claims, decisions, strict=True)
        if decision == Decision.REVIEW and not claim.stale and claim.grade != Grade.NOT_APPLICABLE
    ]
    ask_for_review(verification_id, [] if in_shadow else wanted, Origin.RELIANCE_CHECK)
    check = RelianceCheck(
        org_id=standing.head.org_id,
        verification_id=verification_id,
        attestation=standing.head,
        claim=claim_id,
        asked_by=actor.id,
        operation=operation,
        decision=whole,
        policy_version=policy.number,
        in_shadow=in_shadow,
        claims=[
            {
                "id": claim.id,
                "grade": claim.grade,
                "counts_as": _subject(claim, standing).counts_as,
                "stale": claim.stale,
                "decision": decision,
            }
            for claim, decision in zip(claims, decisions, strict=True)
        ],
    )
    database.insert(check)
    return check


def decide(
    policy: Policy, operation: Operation, standing: Standing, claims: Sequence[ClaimStanding]
) -> tuple[Decision, list[Decision]]:
    """Return the decision for some claims of a record taken together, and for each. Nothing is written."""
    subjects = [_subject(each, standing) for each in claims]
    whole = subjects or [Subject(standing.grade or Grade.NOT_APPLICABLE)]
    return policy.decide_answer(operation, whole), [policy.decide(operation, each) for each in subjects]


def _finished_standing(verification_id: UUID) -> Standing:
    if standing := standing_of(verification_id):
        return standing
    if Verification.objects.find(verification_id).status == Verification.Status.FAILED:
        raise ConflictError("The verification failed, so nothing in it may be relied on.", code="failed")
    raise ConflictError("The verification has not finished.", code="unfinished")


def _subject(claim: ClaimStanding, standing: Standing) -> Subject:
    return subject_of(claim, is_outdated=claim.stale or standing.historical)


def subject_of(claim: ClaimStanding, *, is_outdated: bool) -> Subject:
    remarks = frozenset(Remark(each["kind"]) for each in claim.remarks)
    return Subject(claim.grade, claim.leaf["claim_type"], bool(claim.flags), is_outdated, remarks)
