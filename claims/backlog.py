"""How much unfinished work one organization may have."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Count, Sum

from claims.models import Verification
from orgs import quotas
from orgs.infra import database
from orgs.scope import current_org_id
from truthlock.core.errors import NoRoomError

_RETRY_SECONDS = 5
_LONGEST_WAIT_SECONDS = 10

_org_locks: dict[UUID, threading.Lock] = {}


@contextmanager
def admitting(size: int) -> Iterator[None]:
    """The transaction that stores a verification of this many bytes. Raises NoRoomError if it does not fit."""
    with _one_at_a_time(), transaction.atomic():
        quotas.charge(size)  # First, since it keeps other processes from counting at the same time.
        _check_room(size)
        yield


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """A burst from one organization waits here. At the database, it would hold up every other organization."""
    lock = _org_locks.setdefault(current_org_id(), threading.Lock())
    if lock.locked():
        database.release_connection()
    # A caller that is in a transaction may hold what the holder of the lock is waiting for.
    has_lock = not connection.in_atomic_block and lock.acquire(timeout=_LONGEST_WAIT_SECONDS)
    try:
        yield
    finally:
        if has_lock:
            lock.release()


def _check_room(size: int) -> None:
    """An empty queue takes a verification of any size."""
    limits = settings.LIMITS
    unfinished = Verification.objects.filter(status__in=[Verification.Status.QUEUED, Verification.Status.RUNNING])
    backlog = unfinished.aggregate(verifications=Count("pk"), total=Sum("size", default=0))
    if backlog["verifications"] >= limits.unfinished_verifications:
        raise _full("unfinished_verifications", backlog["verifications"])
    if backlog["verifications"] and backlog["total"] + size > limits.unfinished_bytes:
        raise _full("unfinished_bytes", backlog["total"])


def _full(limit: str, backlog: int) -> NoRoomError:
    message = settings.LIMITS.explain(limit, f"this organization has {backlog:,}, so this must wait until some finish")
    return NoRoomError(message, code="queue_full", retry_after=_RETRY_SECONDS)
