"""Putting an answer right from its sources. The new text is a record of its own, which names the first."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from uuid import UUID, uuid5

from attestations.models import Attestation
from attestations.records.standing import Standing, signed_standing
from attestations.records.waiting import Deadline, await_finished
from claims.config import AGENTS
from claims.extraction.base import Answer
from claims.extraction.segments import segments_at
from claims.models import Verification
from claims.submission import Submission, resubmission, submit, submitted_answer
from claims.texts import Texts
from grading.case import Case, Verdict
from grading.repair import Replacement, changed, moved
from grading.repair.rewording import reworded
from grading.repair.values import corrected
from grading.service import GradingService
from orgs.jobs import notifications, watched_jobs
from orgs.models import WatchedJob
from orgs.organizations import org_lock
from orgs.roles import Actor
from reliance.checks import POLICY, decide
from reliance.guard.editing import GAP, ClaimEdit, edit, with_instructions
from reliance.guard.treatment import Treatment
from reliance.policy import Decision
from truthlock.core.errors import AgentError, ConflictError
from truthlock.core.grades import Grade
from truthlock.core.leaf_types import ClaimJson
from truthlock.core.operations import Operation

KIND = "repair"

_MOST_CLAIMS = 10
"""How many claims of one answer are put right. Each takes several gradings."""
_REPAIRABLE = (Grade.CONTRADICTED, Grade.UNCONFIRMED)


def may_repair(standing: Standing) -> bool:
    """A new record would know nothing of a ruling or a withdrawal, so it could undo one."""
    is_settled = standing.invalidated or standing.historical or any(claim.leaf["ruling"] for claim in standing.claims)
    return not is_settled and not standing.stale and any(claim.grade in _REPAIRABLE for claim in standing.claims)


def repair_id(head: Attestation) -> UUID:
    """An attestation has at most one repair."""
    return uuid5(head.id, KIND)


def attempt_on(head: Attestation) -> WatchedJob | None:
    return WatchedJob.objects.filter(kind=KIND, subject=str(head.id)).exclude(status=WatchedJob.Status.FAILED).first()


def start_repair(head: Attestation, actor: Actor) -> WatchedJob:
    with org_lock():
        return attempt_on(head) or watched_jobs.start(KIND, str(head.id), actor=actor, interactive=True)


def passing_repair(standing: Standing, operation: Operation, *, wait: float, actor: Actor) -> UUID | None:
    """Return the repair's verification, if there is one and it passes. Raise ConflictError while it is under way."""
    if not may_repair(standing):
        return None
    verification = _await_repair(standing.head, wait, actor)
    if verification is None or verification.status != Verification.Status.COMPLETED:
        return None
    repair = signed_standing(verification.id)
    if repair.grade is None or not repair.grade.passes:
        return None
    if repair.stale:  # The guard's own check will have it refreshed.
        return verification.id
    # This is no recorded check, so a repair that nobody will see opens no review.
    decision, _ = decide(POLICY.current().spec, operation, repair, repair.claims)
    return verification.id if decision == Decision.ALLOW else None


def _await_repair(head: Attestation, wait: float, actor: Actor) -> Verification | None:
    """Start a repair if need be, and return its finished verification, or None if nothing could be put right."""
    deadline = Deadline(wait)
    repairs = Verification.objects.filter(pk=repair_id(head))
    if not repairs.exists():
        job_id = start_repair(head, actor).id
        job = notifications.wait_for(
            lambda: WatchedJob.objects.find(job_id), lambda row: not row.is_waiting, wait, job_id
        )
        if job.is_waiting:
            raise _unfinished()
        if not repairs.exists():
            return None
    verification = await_finished(repair_id(head), deadline.seconds_left)
    if not verification.is_finished:
        raise _unfinished()
    return verification


def _unfinished() -> ConflictError:
    return ConflictError("The repair has not finished.", code="unfinished")


@watched_jobs.job
def repair_job(run: watched_jobs.WatchedRun) -> None:
    head = Attestation.objects.find(run.watched.subject)
    original = Verification.objects.find(head.verification_id)
    if not original.erased_at:
        texts = Texts(original.id)
        asked = resubmission(original, texts)
        answer = submitted_answer(original.request, texts)
        text = _rewritten(answer.response, head.claims, _changes(asked, answer, head.claims))
        if text:
            submission = asked.model_copy(update={"response": text})
            submit(submission, actor=run.actor, verification_id=repair_id(head), repairs=original.id)
    run.end(WatchedJob.Status.DONE, "")


def _changes(asked: Submission, answer: Answer, leaves: Sequence[ClaimJson]) -> list[Replacement]:
    agents = AGENTS.current().spec
    service = GradingService.today(asked)

    def grade(case: Case) -> Verdict:
        verdict = service.verdict_on(case)
        if verdict.grade is Grade.REFUSED:  # The attempt fails, so that the next caller has another made.
            raise AgentError(verdict.explanation)
        return verdict

    spans = [(leaf["start"], leaf["end"]) for leaf in leaves if leaf["grade"] in _REPAIRABLE]
    spans = _merge_overlaps(spans)[:_MOST_CLAIMS]
    cases = [service.gather(_wording(answer.response, span), answer, span).case for span in spans]
    failed = [(case, verdict) for case in cases if (verdict := grade(case)).grade in _REPAIRABLE]
    if llm := next((spec for spec in agents.specs(agents.graders) if spec.preset), None):
        with suppress(AgentError):
            return reworded(failed, llm) if failed else []
    return [change for case, verdict in failed for change in corrected(case, verdict, grade)]


def _merge_overlaps(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """An extractor's claims may overlap. Those that do are put right as one."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            start = joined[-1][0]
            end = max(joined.pop()[1], end)
        joined.append((start, end))
    return joined


def _wording(response: str, span: tuple[int, int]) -> str:
    return " ".join(segment.text for segment in segments_at(response, span))


def _rewritten(response: str, leaves: Sequence[ClaimJson], changes: list[Replacement]) -> str:
    """Return the answer with the changes, and without the other claims that fail. It is empty if no change stays."""
    text = changed(response, changes)
    pieces = []
    touched = []
    for leaf in leaves:
        own = [change for change in changes if change.start < leaf["end"] and leaf["start"] < change.end]
        start = min([leaf["start"], *(change.start for change in own)])
        end = max([leaf["end"], *(change.end for change in own)])
        span = moved(start, changes), moved(end, changes)
        piece = ClaimEdit(*span, _wording(text, span), scored=leaf["grade"] != Grade.NOT_APPLICABLE)
        passes = Grade(leaf["grade"]).passes and not leaf["flags"]
        piece = replace(piece, barred=piece.scored and not passes and not own)
        pieces.append(with_instructions(piece, leaf["claim_type"]))
        touched.append(bool(own))
    edited = edit(text, pieces, GAP)
    for is_touched, treatment in zip(touched, edited.treatments, strict=True):
        if is_touched and treatment is Treatment.KEPT:
            return edited.text
    return ""
