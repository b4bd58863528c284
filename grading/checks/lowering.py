"""What the checks do to a verdict. A refuted one may lower its grade, and nothing else changes it. Pure."""

from collections.abc import Sequence
from dataclasses import replace

from grading.case import Verdict
from grading.check_results import Check, CheckRun, CheckStatus
from truthlock.core.grades import SCALE, Grade, strength
from truthlock.core.reasons import Reason

_CEILINGS = {
    Check.MATH: (Grade.CONTRADICTED, Reason.WRONG_ARITHMETIC),
    # A claim can be true though its source is misquoted or made up.
    Check.QUOTE: (Grade.UNCONFIRMED, Reason.MISQUOTED),
    Check.CITATION: (Grade.UNCONFIRMED, Reason.UNSOUND_CITATION),
}


def lowered(verdict: Verdict, runs: Sequence[CheckRun]) -> Verdict:
    refuted = [run for run in runs if run.result.status == CheckStatus.REFUTED]
    worst = min(refuted, key=lambda run: strength(_CEILINGS[run.check][0]), default=None)
    if not worst or verdict.grade not in SCALE or strength(_CEILINGS[worst.check][0]) >= strength(verdict.grade):
        return replace(verdict, check_runs=tuple(runs))
    grade, reason = _CEILINGS[worst.check]
    return replace(
        verdict,
        grade=grade,
        reason=reason,
        explanation=worst.result.detail,
        lowered_by=f"check_{worst.check}",
        check_runs=tuple(replace(run, lowered=run is worst) for run in runs),
    )
