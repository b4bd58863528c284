"""Work that needs a model or may be slow. A page starts it as a job, and shows how it goes."""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.db import transaction
from django.utils import timezone

from orgs.jobs.queue import GAVE_UP, Lease, enqueue
from orgs.models import WatchedJob
from orgs.roles import Actor
from truthlock.core.errors import TruthLockError, UnavailableError

KEPT_FOR = timedelta(days=7)

Status = WatchedJob.Status

_SECONDS_BETWEEN_REPORTS = 0.5


@transaction.atomic
def start(kind: str, subject: str, *, actor: Actor, interactive: bool = False, **arguments: Any) -> WatchedJob:
    """`kind` names the job."""
    expired = WatchedJob.objects.filter(kind=kind, created_at__lt=timezone.now() - KEPT_FOR)
    expired.exclude(status=Status.WAITING).delete()
    watched = WatchedJob.objects.create(kind=kind, subject=subject, asked_by=actor.id, arguments=arguments)
    enqueue(kind, watched.id, interactive=interactive)
    return watched


class WatchedRun:
    """One attempt at a watched job."""

    def __init__(self, watched: WatchedJob, lease: Lease) -> None:
        self.watched = watched
        self._lease = lease
        self.actor = Actor(watched.asked_by, frozenset())
        self._done = 0.0
        self._total = 1
        self._reported_at = 0.0

    def begin(self, what: str, total: int) -> None:
        self._done = 0
        self._total = max(total, 1)
        self._update(message=what, percent=0)

    def advance(self, amount: float) -> None:
        self._done += amount
        if time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            self._update(percent=min(100, int(100 * self._done / self._total)))

    @transaction.atomic
    def end(self, status: Status, message: str, result: Any = None) -> None:
        """Call it in the transaction of the job's effect, and the effect happens once."""
        self._lease.renew()
        self._update(status=status, message=message, result=result, percent=100)

    def _update(self, **fields: Any) -> None:
        WatchedJob.objects.filter(pk=self.watched.pk, status=Status.WAITING).update(**fields)


def raise_if_transient(error: TruthLockError) -> None:
    """An outage of the installation's own storage is waited out, as in any job."""
    if type(error) is UnavailableError:
        raise error


def job(work: Callable[[WatchedRun], None]) -> Callable[[Lease], None]:
    """Make a job's handler. An error that a person can act on ends the job, and is shown to them."""

    @wraps(work)
    def handle(lease: Lease) -> None:
        watched = WatchedJob.objects.filter(pk=lease.subject, status=Status.WAITING).first()
        if watched is None:
            return
        run = WatchedRun(watched, lease)
        if lease.is_last_chance:
            run.end(Status.FAILED, GAVE_UP)
            return
        try:
            work(run)
        except TruthLockError as error:
            raise_if_transient(error)
            run.end(Status.FAILED, error.message)

    return handle
