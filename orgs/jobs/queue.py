"""Adding, leasing and ending jobs."""

import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum, auto
from functools import partial
from uuid import UUID, uuid4

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import Count, Exists, Min, OuterRef, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from orgs.infra import database
from orgs.jobs import notifications
from orgs.models import Job
from orgs.scope import current_org_id
from truthlock.core import tracing

LEASE_TIME = timedelta(seconds=20)
"""A live worker renews its lease, so this only bounds how long a dead one's job waits."""

MOST_FAULTS = 5
GAVE_UP = "It met an error again and again. The server's log has the details."

SLICE_SECONDS = 10
"""How long a job that saves its progress keeps its worker while another organization waits."""

# Duplicates are jobs with the same organization, kind and subject. This locks a waiting duplicate even where it changes
# nothing, so that the duplicate cannot run before the caller's transaction is committed.
_ADD = """
    INSERT INTO orgs_job AS job (org_id, kind, subject, interactive, due_at, traceparent, attempts, faults)
    VALUES (%s, %s, %s, %s, %s, %s, 0, 0)
    ON CONFLICT (org_id, kind, subject) WHERE lease IS NULL DO UPDATE
    SET interactive = TRUE, due_at = CASE WHEN job.due_at < excluded.due_at THEN job.due_at ELSE excluded.due_at END
    WHERE excluded.interactive
    RETURNING id
"""
_RENEW = "UPDATE orgs_job SET due_at = %s WHERE id = %s AND lease = %s RETURNING id"


class Queue(StrEnum):
    """Each has workers of its own, so background work never keeps a waiting caller from one."""

    INTERACTIVE = auto()
    BACKGROUND = auto()

    @classmethod
    def of(cls, interactive: bool) -> "Queue":
        return cls.INTERACTIVE if interactive else cls.BACKGROUND

    @property
    def jobs(self) -> QuerySet[Job]:
        # With `in`, SQLite uses the index.
        return Job.objects.across_orgs().filter(interactive__in=[self is Queue.INTERACTIVE])


class LeaseLostError(Exception):
    """Another worker has the job now."""


class RetryLaterError(Exception):
    """Raised by a handler that wants another attempt, after a delay of its own choosing."""

    def __init__(self, delay: timedelta) -> None:
        self.delay = delay


@dataclass(frozen=True)
class Lease:
    job: Job
    taken_at: float = field(default_factory=time.monotonic)

    @property
    def subject(self) -> str:
        return self.job.subject

    @property
    def is_last_chance(self) -> bool:
        """Whether faults have used up its attempts, so that the handler should only record the failure."""
        return self.job.faults >= MOST_FAULTS

    def _row(self) -> QuerySet[Job]:
        return Job.objects.across_orgs().filter(pk=self.job.pk, lease=self.job.lease)

    def renew(self) -> None:
        """Extend the lease, or raise LeaseLostError. In a transaction, this fences what the transaction writes."""
        if not database.first_row(_RENEW, timezone.now() + LEASE_TIME, self.job.pk, self.job.lease):
            raise LeaseLostError

    def is_slice_over(self) -> bool:
        """Whether a long job should save its progress and be put back, because another organization is waiting.

        One worker may serve both queues, so background work also yields to any caller.
        """
        if time.monotonic() < self.taken_at + SLICE_SECONDS:
            return False
        rivals = [Queue.of(self.job.interactive).jobs.exclude(org=self.job.org_id)]
        if not self.job.interactive:
            rivals.append(Queue.INTERACTIVE.jobs)
        return any(jobs.filter(due_at__lte=timezone.now()).exists() for jobs in rivals)

    def finish(self) -> None:
        with suppress(LeaseLostError), transaction.atomic():
            self.renew()
            self._row().delete()
        notifications.notify(self.subject)

    def release(self, delay: timedelta, *, fault: bool = False) -> None:
        """Put the job back. It takes the place of any duplicate that was added while it ran."""
        duplicates = _waiting(self.job.kind, self.subject)
        fields = {"due_at": timezone.now() + delay, "faults": self.job.faults + fault}
        if not delay:  # A job that only yielded its worker has not failed.
            fields["attempts"] = 0
        while True:
            with suppress(IntegrityError), transaction.atomic():  # A duplicate may arrive between the two writes.
                if self._row().exists():
                    interactive = self.job.interactive or duplicates.filter(interactive=True).exists()
                    duplicates.delete()
                    self._row().update(lease=None, interactive=interactive, **fields)
                break
        if not delay:
            _wake_worker(self.job.interactive)


def enqueue(kind: str, subject: UUID | str = "", *, interactive: bool = False) -> None:
    """Add a job, unless the same one is waiting. An interactive request moves a waiting one to the front."""
    if not (interactive or connection.in_atomic_block) and _waiting(kind, str(subject)).exists():
        return  # Every read of a stale record asks for its refresh, and need not write to do so.
    if database.first_row(
        _ADD, current_org_id(), kind, str(subject), interactive, timezone.now(), tracing.traceparent()
    ):
        _wake_worker(interactive)


def take(jobs: QuerySet[Job]) -> Lease | None:
    """Lease the longest due job of the first organization that has one. Duplicates never run at the same time."""
    now = timezone.now()
    running_duplicate = Job.objects.across_orgs().filter(
        org=OuterRef("org"), kind=OuterRef("kind"), subject=OuterRef("subject"), lease__isnull=False, due_at__gt=now
    )
    while job := jobs.filter(~Exists(running_duplicate), due_at__lte=now).order_by("org_id", "due_at").first():
        unchanged = Job.objects.across_orgs().filter(pk=job.pk, lease=job.lease, due_at=job.due_at)
        if job.lease is not None:  # Its last worker died, and the job may be why.
            job.faults += 1
        job.lease = uuid4()
        job.attempts += 1
        if unchanged.update(lease=job.lease, attempts=job.attempts, faults=job.faults, due_at=now + LEASE_TIME):
            return Lease(job)
    return None


class RoundRobin:
    """Takes a queue's jobs from each organization in turn, so that one's backlog never starves another."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._last_served = UUID(int=0)

    def take(self, excluding: Collection[UUID] = ()) -> Lease | None:
        """`excluding` names organizations to pass over."""
        jobs = self._queue.jobs.exclude(org__in=excluding)
        lease = take(jobs.filter(org__gt=self._last_served)) or take(jobs)
        if lease:
            self._last_served = lease.job.org_id
        return lease


def backlog(queue: Queue) -> tuple[int, timedelta]:
    """Return how many jobs are due and not taken, and how long the oldest has been."""
    now = timezone.now()
    due = queue.jobs.filter(due_at__lte=now).aggregate(jobs=Count("pk"), since=Min("due_at"))
    return due["jobs"], now - (due["since"] or now)


def backoff(attempts: int) -> timedelta:
    return timedelta(seconds=min(2 ** min(attempts - 1, 10), 300))


def _waiting(kind: str, subject: str) -> QuerySet[Job]:
    return Job.objects.filter(kind=kind, subject=subject, lease=None)


def _wake_worker(interactive: bool) -> None:
    transaction.on_commit(partial(import_string(settings.WAKE_WORKER), Queue.of(interactive)))
