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

_turns: dict[UUID, threading.Lock] = {}


@contextmanager
def admitting(size: int) -> Iterator[None]:
    """The transaction that stores a verification of this many bytes. Raises NoRoomError if it does not fit."""
    with _in_turn(), transaction.atomic():
        quotas.charge(size)  # First, since it keeps other processes from counting at the same time.
        _check_room(size)
        yield


@contextmanager
def _in_turn() -> Iterator[None]:
    """An organization's burst waits here, and not at the database, where every other would wait behind it."""
    turn = _turns.setdefault(current_org_id(), threading.Lock())
    if turn.locked():
        database.release_connection()
    # A caller that is in a transaction may hold what the turn's holder is waiting for.
    has_turn = not connection.in_atomic_block and turn.acquire(timeout=_LONGEST_WAIT_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            turn.release()


def _check_room(size: int) -> None:
    """One of any size fits an empty queue."""
    limits = settings.LIMITS
    unfinished = Verification.objects.filter(status__in=[Verification.Status.QUEUED, Verification.Status.RUNNING])
    held = unfinished.aggregate(verifications=Count("pk"), total=Sum("size", default=0))
    if held["verifications"] >= limits.unfinished_verifications:
        raise _full("unfinished_verifications", held["verifications"])
    if held["verifications"] and held["total"] + size > limits.unfinished_bytes:
        raise _full("unfinished_bytes", held["total"])


def _full(limit: str, held: int) -> NoRoomError:
    message = settings.LIMITS.explain(limit, f"this organization has {held:,}, so this must wait until some finish")
    return NoRoomError(message, code="queue_full", retry_after=_RETRY_SECONDS)
