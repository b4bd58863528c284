"""Waiting for news of a job. A notification only says when to look again, so a lost one delays a poll at most."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import TypeVar
from uuid import UUID

from django.conf import settings
from redis import RedisError

from orgs.infra import database, shared_redis
from orgs.scope import org_id_if_any

T = TypeVar("T")

POLL_SECONDS = 0.5
MOST_WAITERS = 192
"""Fewer than a server's request threads, and half for any one organization. Past it a caller is answered at once."""

NEW_WORK = "new work"
"""The topic that idle worker threads wait on. Every other is the id of a job's subject."""

_CHANNEL = "truthlock:pulse"

_waiters: dict[threading.Event, tuple[str, UUID | None]] = {}
_lock = threading.Lock()
stopping = threading.Event()
"""Set once this process has begun to shut down."""


def notify(topic: str) -> None:
    _wake(topic)
    if settings.REDIS_URL:
        with suppress(RedisError):
            shared_redis.client().publish(_CHANNEL, topic)


def wait_for(look: Callable[[], T], done: Callable[[T], object], seconds: float, topic: object) -> T:
    """Look until the result is done or the time is up, and return the last result."""
    if seconds <= 0 or (topic != NEW_WORK and _has_too_many_waiters()):
        return look()
    deadline = time.monotonic() + seconds
    with _listening(str(topic)) as news:
        while True:
            news.clear()
            result = look()
            left = deadline - time.monotonic()
            if done(result) or left <= 0 or (topic != NEW_WORK and stopping.is_set()):
                return result
            database.release_connection()
            news.wait(min(left, POLL_SECONDS))


def wake_for_shutdown() -> None:
    """From now on, this process answers each waiting caller as if its time were up."""
    stopping.set()
    with _lock:
        for news in _waiters:
            news.set()


def _has_too_many_waiters() -> bool:
    with _lock:
        own = sum(org_id == org_id_if_any() for _, org_id in _waiters.values())
        return len(_waiters) >= MOST_WAITERS or own >= MOST_WAITERS // 2


def _wake(topic: str) -> None:
    with _lock:
        for news, (awaited, _) in _waiters.items():
            if awaited == topic:
                news.set()


@contextmanager
def _listening(topic: str) -> Iterator[threading.Event]:
    news = threading.Event()
    with _lock:
        _waiters[news] = (topic, org_id_if_any())
        if settings.REDIS_URL:
            _start_relay(os.getpid())
    try:
        yield news
    finally:
        with _lock:
            del _waiters[news]


@cache
def _start_relay(process_id: int) -> None:
    threading.Thread(target=_relay, name="notifications", daemon=True).start()


def _relay() -> None:
    """Pass on the notifications of other processes."""
    while True:
        with suppress(RedisError), shared_redis.client().pubsub(ignore_subscribe_messages=True) as channel:
            channel.subscribe(_CHANNEL)
            while True:
                if message := channel.get_message(timeout=30):
                    _wake(message["data"].decode())
        time.sleep(1)
