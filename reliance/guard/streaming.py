"""How much of an answer that is still being written may be shown. Nothing is signed or kept.

Only what `guard` would keep word for word is released, whatever follows it. The finished answer is then verified whole.
"""

from collections.abc import Iterator
from itertools import takewhile

from django.utils import timezone
from pydantic import BaseModel, Field

from claims.config import TAXONOMY
from claims.extraction.blocks import TABLE, reasoning_end
from claims.extraction.kinds import CONVERSATION, is_command, type_of
from claims.extraction.segments import Segment, read_segments
from claims.submission import Answered, check_submission
from grading.service import GradingService
from orgs.jobs.worker_calls import WorkerCall
from reliance.checks import POLICY
from reliance.guard.editing import ends_sentence
from reliance.guard.procedures import is_laid_out_as_step
from reliance.policy import Decision, Subject
from truthlock.core.grades import Grade
from truthlock.core.operations import Operation

_MOST_AT_ONCE = 8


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
    *finished, last = read_segments(response) or [None]
    waiting = [segment for segment in finished if segment and segment.end > asked.released]
    open_to_release = list(takewhile(lambda segment: not _is_judged_whole(response, segment), waiting))
    following = dict(zip(finished, [*finished[1:], last], strict=False))
    ends = [segment for segment in open_to_release if _may_end_release(segment, following[segment])]
    end = max((segment.end for segment in ends[:_MOST_AT_ONCE]), default=asked.released)
    segments = [segment for segment in open_to_release if segment.end <= end]
    released = asked.released
    for segment, is_allowed in zip(segments, _allowed(asked, segments), strict=False):
        if not is_allowed:
            return Released(released=released, is_held=True)
        released = segment.end if segment in ends else released
    return Released(released=released, is_held=len(open_to_release) < len(waiting) and len(ends) <= _MOST_AT_ONCE)


def _is_judged_whole(response: str, segment: Segment) -> bool:
    """A later gap would take a procedure's steps with it, and a table's header."""
    return segment.block.kind in TABLE or is_laid_out_as_step(response, segment) or is_command(segment.text)


def _may_end_release(segment: Segment, following: Segment | None) -> bool:
    """A clause waits for its sentence, and a heading or a lead-in for what it introduces."""
    return not segment.introduces and (
        ends_sentence(segment.text) or bool(following and following.block != segment.block)
    )


def _allowed(asked: Unfinished, segments: list[Segment]) -> Iterator[bool]:
    if not segments:
        return
    answer = asked.answer()
    taxonomy = TAXONOMY.current().spec
    policy = POLICY.current().spec
    service = GradingService.today(asked)
    # A caveat would change the words, so only what needs none is released.
    operation = Operation.DISPLAY if asked.operation is Operation.DISPLAY_WITH_CAVEAT else asked.operation
    gathered = (service.gather(segment.text, answer, (segment.start, segment.end)) for segment in segments)
    for gathering, graded in service.grade(gathered, lambda each: each):
        verdict = service.resolve(graded).verdict
        kind = verdict.claim_type or type_of(gathering.case.claim, answer.user_words, taxonomy)
        subject = Subject(
            verdict.grade, kind, bool(verdict.flags), remarks=frozenset(each.kind for each in verdict.remarks)
        )
        is_courtesy = (verdict.grade, kind) == (Grade.NOT_APPLICABLE, CONVERSATION)
        yield is_courtesy or policy.decide(operation, subject) == Decision.ALLOW


RELEASE_CALL = WorkerCall("release", Unfinished, Released, _release)
release_job = RELEASE_CALL.handle
