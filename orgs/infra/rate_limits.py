"""Requests counted by the minute.

A library such as `limits` asks Redis on every request. Counting in the process and reporting in batches spares the
busiest routes that round trip, and keeps the limits working while Redis is down.
"""

import threading
import time
from collections import Counter
from contextlib import suppress

from django.conf import settings
from redis import RedisError
from rest_framework.exceptions import Throttled

from orgs.infra import shared_redis
from truthlock.core.limits import how_to_raise

_LARGEST_BATCH = 12
"""A process reports to Redis in batches, so it can exceed a limit by this many requests, or by 1 in 500."""


class _Minute:
    """One minute's counts: this process's own, and those of the others as last read from Redis."""

    def __init__(self, number: int) -> None:
        self.number = number
        self._own = Counter[str]()
        self._others = Counter[str]()
        self._lock = threading.Lock()

    def count(self, who: str, batch: int) -> int:
        with self._lock:
            self._own[who] += 1
            own = self._own[who]
        if settings.REDIS_URL and own % batch == 0:
            with suppress(RedisError):
                counter = f"truthlock:requests:{self.number}:{who}"
                commands = shared_redis.client().pipeline(transaction=False)
                commands.incrby(counter, batch)
                commands.expire(counter, 120)
                total, _ = commands.execute()
                self._others[who] = max(0, total - own)
        return own + self._others[who]


_minute = _Minute(0)


def count_request(who: str, limit: str) -> None:
    """`limit` is a name in `Limits`."""
    global _minute
    per_minute = getattr(settings.LIMITS, limit)
    number, second = divmod(int(time.time()), 60)
    if _minute.number != number:
        _minute = _Minute(number)
    batch = max(1, min(per_minute // 500, _LARGEST_BATCH))
    if _minute.count(who, batch) > per_minute:
        raise Throttled(
            wait=60 - second, detail=f"The limit is {per_minute:,} requests a minute. {how_to_raise(limit)}"
        )
