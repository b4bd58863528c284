"""Waiting for several replies at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from django.db import connections

T = TypeVar("T")
R = TypeVar("R")


def map_in_order(work: Callable[[T], R], items: Iterable[T], *, at_once: int) -> Iterator[R]:
    """Like `map`, on threads that share the caller's context, and so its organization.

    The items are drawn on the caller's thread, and never more than twice `at_once` ahead of the results.
    """
    if at_once == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(at_once, thread_name_prefix="agent")
    pending = deque[Future[R]]()

    def task(item: T) -> R:
        try:
            return work(item)
        finally:
            connections.close_all()

    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, task, item))
            while pending and (len(pending) >= 2 * at_once or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
