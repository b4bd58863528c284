"""What becomes of one claim of a guarded answer. A whole answer and a stream are both held to this rule. Pure."""

from enum import StrEnum, auto
from typing import Literal

from claims.extraction.kinds import CONVERSATION
from reliance.policy import Decision, Policy, Subject
from truthlock.core.grades import Grade
from truthlock.core.operations import Operation

OnReview = Literal["leave_out", "caveat"]


class Treatment(StrEnum):
    KEPT = auto()
    CAVEATED = auto()
    LEFT_OUT = auto()
    REPAIRED = auto()


def treatment_for(
    claim: Subject, decision: Decision, policy: Policy, operation: Operation, on_review: OnReview = "leave_out"
) -> Treatment:
    """Return whether a claim is kept as written, gets a caveat or is left out, given the decision for `operation`."""
    if claim.grade == Grade.NOT_APPLICABLE:
        # A lead-in gives its items their sense, so conversation always stays.
        stays = decision == Decision.ALLOW or claim.type == CONVERSATION
        return Treatment.KEPT if stays else Treatment.LEFT_OUT
    if operation == Operation.DISPLAY and decision == Decision.REVIEW and on_review == "caveat":
        operation = Operation.DISPLAY_WITH_CAVEAT
        decision = policy.decide(operation, claim)
    if decision != Decision.ALLOW:
        return Treatment.LEFT_OUT
    if operation == Operation.DISPLAY_WITH_CAVEAT and _needs_caveat(claim, policy):
        return Treatment.CAVEATED
    return Treatment.KEPT


def _needs_caveat(claim: Subject, policy: Policy) -> bool:
    return not claim.counts_as.passes or policy.decide(Operation.DISPLAY, claim) != Decision.ALLOW
