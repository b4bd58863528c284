"""Testing a preset: it grades one true claim and one false claim about a made-up passage."""

import time
from datetime import date

from django.db import transaction
from django.utils import timezone

from claims import preset_health
from claims.config import AGENTS
from claims.extraction.base import Answer
from connectors.llm.agent_spec import AgentSpec
from connectors.llm.usage import Usage
from connectors.passages import Passage, Validity
from grading.attempts import Attempt
from grading.case import Case, Evidence
from grading.graders.chain import ChainedGrader, ask_chain
from grading.graders.llm.grader import LlmGrader
from grading.resolver import resolve
from orgs import availability
from orgs.jobs import watched_jobs
from orgs.jobs.watched_jobs import Status, WatchedRun
from truthlock.core.errors import NotFoundError
from truthlock.proofs.canonical import Json

PASSAGE = "The reading room opens at 9 am on weekdays. A member may borrow up to 12 books at a time."
CLAIMS = {"A member may borrow up to 12 books at a time.": True, "The reading room opens at 7 am on weekdays.": False}
"""Each with whether it is true."""


@watched_jobs.job
def try_preset_job(run: WatchedRun) -> None:
    name = run.watched.subject
    preset = AGENTS.current().spec.presets.get(name)
    if preset is None:
        raise NotFoundError("The preset has been removed.")
    started = time.monotonic()
    attempts = ask_chain(_cases(timezone.now().date()), [ChainedGrader(LlmGrader(AgentSpec(name, preset)))])
    if failure := next((attempt.failure for attempt in attempts if attempt.proposal is None), None):
        with transaction.atomic():
            run.end(Status.FAILED, failure.message)
            availability.report_failure(preset_health.dependency(name), failure.summary)
        return
    usage = Usage.total(call.usage for attempt in attempts for call in attempt.calls)
    claims = [_graded(attempt) for attempt in attempts]
    result = {
        "passage": PASSAGE,
        "claims": claims,
        "seconds": time.monotonic() - started,
        "tokens": usage.input_tokens + usage.output_tokens,
        "cost": None if usage.cost is None else format(usage.cost.normalize(), "f"),
    }
    availability.report_success(preset_health.dependency(name))
    if all(claim["is_right"] for claim in claims):
        run.end(Status.DONE, "It graded both claims rightly.", result)
    else:
        run.end(Status.FAILED, "The model answered, but it graded a claim wrongly. Try a larger one.", result)


def _cases(today: date) -> list[Case]:
    evidence = Evidence(
        "e1", Passage(PASSAGE), "sample", "", "Library rules", "Sample", 1, Validity(today, revision="1")
    )
    answer = Answer(" ".join(CLAIMS))
    return [Case(claim, (evidence,), today, answer=answer) for claim in CLAIMS]


def _graded(attempt: Attempt) -> Json:
    assert attempt.proposal is not None
    verdict = resolve(attempt.proposal, attempt.case)
    is_true = CLAIMS[attempt.case.claim]
    return {
        "text": attempt.case.claim,
        "is_true": is_true,
        "grade": str(verdict.grade),
        "explanation": verdict.explanation,
        # The resolver would catch the wrong hour by itself, and the test is of the model.
        "is_right": verdict.grade.passes if is_true else not attempt.proposal.grade.passes,
    }
