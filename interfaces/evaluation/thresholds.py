"""Estimating, from one run, what another threshold for `supported` would show and stop. Pure.

A claim that fell short of the threshold was checked no further. It is taken to pass a lower one, so the estimate for
that errs towards showing too much. A run with the threshold gives the true figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grading.case import Verdict
from interfaces.evaluation.rates import Rate, share
from reliance.policy import Decision, Policy, Subject
from truthlock.core.grades import Grade
from truthlock.core.operations import Operation
from truthlock.core.reasons import Reason

CANDIDATES = (*(step / 100 for step in range(30, 96, 5)), 0.97, 0.99)
"""Below the first, the local grader does not say that it found a passage."""


@dataclass(frozen=True)
class Estimate:
    threshold: float
    correct_shown: Rate
    wrong_stopped: Rate


def shown_up_to(claims: Sequence[tuple[Subject, Verdict]], policy: Policy) -> float | None:
    """Return the highest of the candidates under which an answer would be shown."""
    for threshold in reversed(CANDIDATES):
        subjects = [replace(subject, grade=_grade_under(threshold, verdict)) for subject, verdict in claims]
        if policy.decide_answer(Operation.DISPLAY, subjects) is Decision.ALLOW:
            return threshold
    return None


def estimates(correct: Sequence[float | None], wrong: Sequence[float | None]) -> list[Estimate]:
    """Each list holds `shown_up_to` of some answers. There is no estimate unless both have some."""
    found = []
    for threshold in CANDIDATES:
        shown = share(limit is not None and limit >= threshold for limit in correct)
        stopped = share(limit is None or limit < threshold for limit in wrong)
        if shown and stopped:
            found.append(Estimate(threshold, shown, stopped))
    return found


def proposal(candidates: Sequence[Estimate], least_stopped: float, present: float) -> Estimate | None:
    """Of those that stop enough, return the one that does best. Of equals, the present one, or else the strictest."""

    def merit(estimate: Estimate) -> tuple[float, ...]:
        rates = (estimate.correct_shown.value, estimate.wrong_stopped.value)
        return (*rates, estimate.threshold == present, estimate.threshold)

    enough = [estimate for estimate in candidates if estimate.wrong_stopped.value >= least_stopped]
    return max(enough, key=merit, default=None)


def _grade_under(threshold: float, verdict: Verdict) -> Grade:
    if verdict.support is None:
        return verdict.grade
    if verdict.grade.passes and verdict.support < threshold:
        return Grade.UNCONFIRMED
    fell_short = verdict.grade is Grade.UNCONFIRMED and verdict.reason is Reason.INSUFFICIENT_SUPPORT
    return Grade.SUPPORTED if fell_short and verdict.support >= threshold else verdict.grade
