"""Lets long work, however deep in a job, save its progress and yield its worker. It does nothing outside a job."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import NoReturn

from django.db import connection, transaction

from orgs.jobs.queue import Lease, RetryLaterError
from orgs.models import Progress

_lease: ContextVar[Lease] = ContextVar("lease")


@contextmanager
def slice_of(lease: Lease) -> Iterator[None]:
    token = _lease.set(lease)
    try:
        yield
    finally:
        _lease.reset(token)


def is_over() -> bool:
    """Never inside a transaction, which yielding would undo along with the progress."""
    lease = _lease.get(None)
    return lease is not None and not connection.in_atomic_block and lease.is_slice_over()


def yield_worker() -> NoReturn:
    """Put the job back. Its handler will run again from the start."""
    raise RetryLaterError(timedelta())


def save(name: str, part: bytes) -> None:
    """Keep a part of the work until the job ends. The name must change with anything that would change the work."""
    if lease := _lease.get(None):
        with transaction.atomic():
            lease.renew()
            Progress.objects.create(job=lease.job, name=name, part=part)


def saved(name: str) -> list[bytes]:
    """Return the parts that the job's earlier time slices saved under a name, in order."""
    lease = _lease.get(None)
    if lease is None:
        return []
    parts = Progress.objects.filter(job=lease.job, name=name).order_by("pk").values_list("part", flat=True)
    return [bytes(part) for part in parts]
