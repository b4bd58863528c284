"""Grading old records again, on request. They are stale from that moment, and the refresh does the work."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from attestations.models import RecordSummary, Regrade
from attestations.records.sealing import confirm, rebuilt_on_lost_race
from attestations.records.standards import regradable, shared_standard, standard_of
from attestations.records.standing import Standing, signed_standing, standings_of
from claims.config import AGENTS
from grading.checks.config import CHECKS
from grading.graders.agents import grader_chain
from hierarchies.spec import HIERARCHY
from orgs.audit import audit
from orgs.config import Section
from orgs.jobs.queue import enqueue
from orgs.organizations import org_lock
from orgs.roles import Actor
from truthlock.core.errors import ConflictError

BATCH_SIZE = 100


def current_standard() -> str:
    agents = AGENTS.current().spec
    graders = [link.card for link in grader_chain(agents)]
    return standard_of(HIERARCHY.current().spec, agents, graders, CHECKS.current().spec)


def outdated(standard: str | None = None) -> QuerySet[RecordSummary]:
    """Return the current records that were graded under another standard than this one, or than today's."""
    standard = standard or current_standard()
    # Two ranges of the index, so that the records that are up to date are never read.
    return RecordSummary.objects.filter(
        Q(graded_under__gt="", graded_under__lt=standard) | Q(graded_under__gt=standard)
    )


def is_requested() -> bool:
    """Whether the outdated records are already waiting to be graded under today's standard."""
    regrade = Regrade.latest()
    if regrade is None or regrade.standard != current_standard():
        return False
    # The rules may have changed and changed back, and a request does not cover what was graded in between.
    sections: tuple[Section[Any], ...] = HIERARCHY, AGENTS, CHECKS
    return all(section.current(regrade.created_at).number == section.current().number for section in sections)


def regrade_all(*, actor: Actor) -> int:
    """Have every outdated record graded again, and return how many there are."""
    standard = current_standard()
    records = outdated(standard).count()
    with org_lock():
        Regrade.objects.create(standard=standard)
        audit("records.regrade_requested", actor, records=records)
        enqueue("follow_sources")
    return records


def may_regrade(standing: Standing) -> bool:
    return bool(_standard_of_record(standing))


@rebuilt_on_lost_race
def regrade_one(verification_id: UUID, *, actor: Actor) -> None:
    """Have a record graded again, even if it is not outdated: a model may do better with a claim that it refused."""
    standing = signed_standing(verification_id)
    if standing.invalidated:
        raise ConflictError("The record can no longer be relied on, so it is not graded again.", code="invalidated")
    if not may_regrade(standing):
        raise ConflictError(
            "There is nothing to grade again: the record is historical, or each claim is unscored, "
            "was raised or confirmed by a reviewer, or is waiting for an outage to end.",
            code="nothing_to_regrade",
        )
    recalled = {
        claim: basis.model_copy(update={"grading": basis.grading.model_copy(update={"is_recalled": True})})
        for claim, basis in regradable(standing.head.claims, standing.freshness).items()
    }
    with transaction.atomic():
        confirm(standing.head, standing.freshness | recalled)
        audit("record.regrade_requested", actor, verification=str(verification_id))
        enqueue("refresh", verification_id)


def queue_some() -> bool:
    """Queue the next batch of the latest request, and return whether there may be more.

    A record of the batch that is not due has its summary put right instead.
    """
    regrade = Regrade.latest()
    if regrade is None or regrade.queued_up_to is None:
        return False
    left = outdated(regrade.standard).filter(pk__gt=regrade.queued_up_to).order_by("pk")
    batch = list(left[:BATCH_SIZE])
    standings = standings_of([summary.verification_id for summary in batch])
    with transaction.atomic():
        for summary in batch:
            standing = standings[summary.verification_id]
            if standing.stale:
                enqueue("refresh", summary.verification_id)
            else:
                _correct_summary(summary, standing)
        Regrade.objects.filter(pk=regrade.pk).update(queued_up_to=batch[-1].pk if batch else None)
    return bool(batch)


def _correct_summary(summary: RecordSummary, standing: Standing) -> None:
    """A summary can be wrong: revoking a key does not update it, and one from release 1.0.0 ignores rulings."""
    unchanged = RecordSummary.objects.filter(pk=summary.pk, graded_under=summary.graded_under)
    unchanged.update(graded_under=_standard_of_record(standing))


def _standard_of_record(standing: Standing) -> str:
    if standing.invalidated or standing.historical:
        return ""
    return shared_standard(standing.head.claims, standing.freshness)
