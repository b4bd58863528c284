"""Whether the reply to an earlier reliance check may be given again."""

from uuid import UUID

from attestations.records.standing import signed_standing
from reliance.checks import POLICY, decide
from reliance.models import RelianceCheck
from truthlock.core.operations import Operation


def still_holds(check_id: UUID) -> bool:
    """Whether the same check, made now, would find the same record and decide the same."""
    check = RelianceCheck.objects.filter(pk=check_id).first()
    if check is None:
        return False
    standing = signed_standing(check.verification_id)
    policy = POLICY.current()
    if (standing.head.id, policy.number) != (check.attestation_id, check.policy_version):
        return False
    # A record goes stale, or loses its key, with no new attestation.
    claims = [standing.claim(check.claim)] if check.claim else standing.claims
    whole, decisions = decide(policy.spec, Operation(check.operation), standing, claims)
    now = [(claim.grade, claim.stale, decision) for claim, decision in zip(claims, decisions, strict=True)]
    then = [(claim["grade"], claim["stale"], claim["decision"]) for claim in check.claims]
    return whole == check.decision and now == then
