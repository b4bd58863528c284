"""How much of an answer that is still being written may be shown. Nothing is signed or kept.

Only what `guard` would keep word for word is released, whatever follows it. The finished answer is then verified whole.
"""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from django.utils import timezone
from pydantic import BaseModel, Field

from claims.config import TAXONOMY
from claims.extraction.blocks import TABLE, reasoning_end
from claims.extraction.kinds import is_command, type_of
from claims.extraction.segments import Segment, read_segments
from claims.submission import Answered, check_submission
from grading.service import GradingService
from orgs.jobs.worker_calls import WorkerCall
from reliance.checks import POLICY
from reliance.guard.editing import ends_sentence
from reliance.guard.procedures import is_laid_out_as_step
from reliance.guard.treatment import Treatment, treatment_for
from reliance.policy import Subject
from truthlock.core.operations import Operation

_MOST_AT_ONCE = 8
"""How many sentences one request may release."""


class Unfinished(Answered):
    released: int = Field(0, ge=0, description="How many code points of `response` the last reply released.")
    operation: Operation = Operation.DISPLAY


class Released(BaseModel):
    released: int = Field(description="How many code points of `response` may be shown.")
    is_held: bool = Field(description="Whether the rest must wait for the finished answer's own record.")


def release(asked: Unfinished) -> Released:
    check_submission(asked.submission(), timezone.now().date())
    return RELEASE_CALL.run(asked)


def _release(asked: Unfinished) -> Released:
    response = asked.response
    if reasoning_end(response) or response.lstrip().startswith("<"):
        return Released(released=asked.released, is_held=True)
    # The last segment may still be growing, so only one that another follows is finished.
    following = dict(pairwise(read_segments(response)))
    waiting = [segment for segment in following if segment.end > asked.released]
    releasable = list(takewhile(lambda segment: not _waits_for_whole_answer(response, segment), waiting))
    stops = [segment.end for segment in releasable if _may_end_release(segment, following[segment])]
    last_stop = max(stops[:_MOST_AT_ONCE], default=asked.released)
    segments = [segment for segment in releasable if segment.end <= last_stop]

    released = asked.released
    for segment, treatment in zip(segments, _treatments(asked, segments), strict=True):
        if treatment is not Treatment.KEPT:  # Even a caveat would change the words.
            return Released(released=released, is_held=True)
        if segment.end in stops:
            released = segment.end
    has_more_to_release = len(stops) > _MOST_AT_ONCE
    return Released(released=released, is_held=len(releasable) < len(waiting) and not has_more_to_release)


def _waits_for_whole_answer(response: str, segment: Segment) -> bool:
    """The guard may drop a procedure's steps, or a table's header, because of a claim that comes later."""
    return segment.block.kind in TABLE or is_laid_out_as_step(response, segment) or is_command(segment.text)


def _may_end_release(segment: Segment, following: Segment) -> bool:
    """A clause waits for its sentence, and a heading or a lead-in for what it introduces."""
    if segment.introduces:
        return False
    return ends_sentence(segment.text) or following.block != segment.block


def _treatments(asked: Unfinished, segments: list[Segment]) -> Iterator[Treatment]:
    """Grade the segments in order, and yield what the guard would do with each."""
    if not segments:
        return
    answer = asked.answer()
    taxonomy = TAXONOMY.current().spec
    policy = POLICY.current().spec
    service = GradingService.today(asked)
    gatherings = (service.gather(segment.text, answer, (segment.start, segment.end)) for segment in segments)
    for gathering, graded in service.grade(gatherings, lambda gathering: gathering):
        verdict = service.resolve(graded).verdict
        claim_type = verdict.claim_type or type_of(gathering.case.claim, answer.user_words, taxonomy)
        remarks = frozenset(remark.kind for remark in verdict.remarks)
        subject = Subject(verdict.grade, claim_type, flagged=bool(verdict.flags), remarks=remarks)
        decision = policy.decide(asked.operation, subject)
        yield treatment_for(subject, decision, policy, asked.operation)


RELEASE_CALL = WorkerCall("release", Unfinished, Released, _release)
release_job = RELEASE_CALL.handle
