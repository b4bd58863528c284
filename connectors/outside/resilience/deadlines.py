"""One time limit for all the requests of a search, and searches that run side by side."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from typing import TypeVar

from django.db import connections

from connectors.base import ConnectorUnavailableError
from orgs.infra import database

T = TypeVar("T")

_DEFAULT_SECONDS = 15.0
"""The seconds that a request has where no time limit was set."""


@dataclass
class _Limit:
    seconds: float
    ends: float | None = None


class CallTimer:
    """Times a call in another thread, whose outcome may be collected long after it has ended."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._ended: float | None = None

    def timing(self, call: Callable[[], T]) -> T:
        try:
            return call()
        finally:
            self._ended = time.monotonic()

    @property
    def seconds(self) -> float:
        return (self._ended or time.monotonic()) - self._started


_current: ContextVar[_Limit] = ContextVar("time_limit")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """The clock starts at the first request, so that the time to load a model is not held against a store."""
    token = _current.set(_Limit(seconds))
    try:
        yield
    finally:
        _current.reset(token)


def remaining() -> float:
    """Return the seconds that the next request may take, or raise ConnectorUnavailableError if none are left."""
    limit = _current.get(_Limit(_DEFAULT_SECONDS))
    now = time.monotonic()
    limit.ends = limit.ends or now + limit.seconds
    if limit.ends <= now:
        raise too_slow()
    return limit.ends - now


def too_slow() -> ConnectorUnavailableError:
    seconds = _current.get(_Limit(_DEFAULT_SECONDS)).seconds
    return ConnectorUnavailableError(f"The store did not answer within {seconds:g} seconds.")


def begin(call: Callable[[], T], seconds: float) -> Callable[[], T]:
    """Start a call in a thread, for the same organization. What is returned waits for it until `seconds` from now."""
    outcome = Future[T]()
    ends = time.monotonic() + seconds

    def run() -> None:
        try:
            try:
                result = call()
            finally:
                connections.close_all()
            outcome.set_result(result)
        except BaseException as error:
            outcome.set_exception(error)

    def finish() -> T:
        if not outcome.done():
            database.release_connection()  # The call may need a connection, and the pool may have no other.
        if not wait([outcome], max(ends - time.monotonic(), 0)).done:
            raise ConnectorUnavailableError(f"The search did not end within {seconds:.0f} seconds.")
        return outcome.result()

    # A daemon, so that a call that never returns holds up neither a pool nor the end of the process.
    threading.Thread(target=copy_context().run, args=[run], name="connector", daemon=True).start()
    return finish
