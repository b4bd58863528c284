"""Bounds the bodies that this process holds in memory, and gives no sender more than a share."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.http import HttpRequest

from orgs.api import bursts
from orgs.infra import database
from truthlock.core.errors import NoRoomError

SMALL_BODY = 250_000
"""Bytes. These are never refused, since the number of threads bounds them well enough."""

_SHARES = 3
_RETRY_SECONDS = 2
_CHUNK = 1 << 20

_bytes_by_sender = Counter[object]()
_lock = threading.Lock()


@contextmanager
def room_for(request: HttpRequest, sender: object) -> Iterator[None]:
    """Hold room for a body that has not been read, or raise NoRoomError. One larger than a share takes the share."""
    stated = request.META.get("CONTENT_LENGTH", "")
    length = int(stated) if stated.isdecimal() else 0
    if length <= SMALL_BODY:
        yield
        return
    size = min(length, _share())
    try:
        _take(sender, size)
    except NoRoomError:
        if length <= settings.LIMITS.file_bytes:
            _discard(request, sender)
        raise
    try:
        yield
    finally:
        with _lock:
            _bytes_by_sender[sender] -= size
            if not _bytes_by_sender[sender]:
                del _bytes_by_sender[sender]


def _share() -> int:
    return int(settings.LIMITS.bytes_in_flight // _SHARES)


def _take(sender: object, size: int) -> None:
    with _lock:
        if _bytes_by_sender[sender] + size > _share():
            raise _busy(429, f"this would take one sender past its share of {_share():,}")
        if _bytes_by_sender.total() + size > settings.LIMITS.bytes_in_flight:
            raise _busy(503, "other requests hold too much of it")
        _bytes_by_sender[sender] += size


def _busy(status: int, cause: str) -> NoRoomError:
    message = settings.LIMITS.explain("bytes_in_flight", cause)
    return NoRoomError(message, code="busy", retry_after=_RETRY_SECONDS, status=status)


def _discard(request: HttpRequest, sender: object) -> None:
    """Many clients read no reply until they have sent everything, and would see only a broken connection."""
    database.release_connection()
    with suppress(OSError, NoRoomError), bursts.one_at_a_time(f"refused bodies of {sender}"):
        while request.read(_CHUNK):
            pass
