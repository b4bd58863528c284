"""Keeping to a service's rate limit. The count is in Django's cache, which all workers share."""

import math
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from itertools import repeat

from django.core.cache import cache

from connectors.base import ConnectorUnavailableError
from connectors.outside.resilience.deadlines import remaining

_LONGEST_PAUSE = 86_400
_USUAL_PAUSE = 5
"""After a 429 that does not say how long to wait."""
_USABLE_SHARE = 0.75
"""The share of the remaining time that may be spent waiting. The rest is for the request."""
POLL_SECONDS = 0.01


class BusyError(ConnectorUnavailableError):
    """Our own requests have used up the rate limit. The service itself has not failed."""

    def __init__(self) -> None:
        super().__init__("The service's rate limit leaves no room for this search in the time allowed.")


@dataclass(frozen=True)
class Pace:
    interval: float = 0
    """The seconds from the start of one request to the start of the next."""
    at_once: int | None = None
    lane: str = ""
    """Where a service counts two kinds of request apart, each keeps its own interval. Slots and pauses are shared."""


@contextmanager
def turn(name: str, pace: Pace) -> Iterator[None]:
    """Wait until a request may be sent, or raise ConnectorUnavailableError if that is too long."""
    left = remaining()
    latest = time.time() + left * _USABLE_SHARE
    _wait_out_pause(name, latest)
    slot: AbstractContextManager[None] = nullcontext()
    if pace.at_once:
        slot = _slot(f"pace:{name}:slot", pace.at_once, latest, held_for=math.ceil(left) + 1)
    with slot:
        _wait_for_start(name, pace, latest)
        yield


def pause(name: str, seconds: float) -> None:
    """Keep every worker from the service for a while."""
    seconds = min(seconds, _LONGEST_PAUSE)
    if seconds > 0 and time.time() + seconds > cache.get(f"pace:{name}:pause", 0):
        cache.set(f"pace:{name}:pause", time.time() + seconds, math.ceil(seconds) + 1)


def pause_asked(status: int, headers: Mapping[str, str], now: float) -> float:
    """Return the seconds that a reply asks us to wait before the next request."""
    if status in (429, 503) and (after := headers.get("retry-after", "")):
        with suppress(ValueError, OverflowError):
            if re.fullmatch(r"[\d.]+", after):
                return float(after)
            return parsedate_to_datetime(after).timestamp() - now
    if resets := _resets_of_spent_windows(headers):
        return _seconds_until(max(resets), now)
    if status == 429:
        return _USUAL_PAUSE
    limit = _numbers(headers, "x-rate-limit-limit")
    interval = _numbers(headers, "x-rate-limit-interval")
    return interval[0] / limit[0] if interval and limit and limit[0] else 0


def _resets_of_spent_windows(headers: Mapping[str, str]) -> list[float]:
    """These headers have one number for each window, such as a second and a month. A limit of 0 is no limit."""
    counts = _numbers(headers, "x-ratelimit-remaining")
    resets = _numbers(headers, "x-ratelimit-reset")
    limits = _numbers(headers, "x-ratelimit-limit")
    windows = zip(counts, resets, limits or repeat(1), strict=False)
    return [reset for count, reset, limit in windows if limit and not count]


def _seconds_until(reset: float, now: float) -> float:
    """A service may give its reset as a Unix time in milliseconds, as one in seconds, or as a duration."""
    if reset > now * 500:
        reset /= 1000
    return reset - now if reset > now / 2 else reset


def _numbers(headers: Mapping[str, str], name: str) -> list[float]:
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", headers.get(name, ""))]


def _wait_for_start(name: str, pace: Pace, latest: float) -> None:
    """If a pause begins during the wait, reserve another start. Otherwise all who waited would go at once after it."""
    while True:
        if pace.interval:
            time.sleep(max(_reserve_start(name + pace.lane, pace.interval, latest) - time.time(), 0))
        if cache.get(f"pace:{name}:pause", 0) <= time.time():
            return
        _wait_out_pause(name, latest)


def _wait_out_pause(name: str, latest: float) -> None:
    while True:
        ends = cache.get(f"pace:{name}:pause", 0)
        seconds = ends - time.time()
        if seconds <= 0:
            return
        if ends > latest:
            raise ConnectorUnavailableError(f"The service asked not to be called for {math.ceil(seconds):,} seconds.")
        time.sleep(seconds)


def _reserve_start(name: str, interval: float, latest: float) -> float:
    """Take the next free time to start."""
    with _slot(f"pace:{name}:booking", 1, latest, held_for=2):
        free_at: float = cache.get(f"pace:{name}:next", 0)
        if free_at > latest:
            raise BusyError
        start = max(free_at, time.time())
        cache.set(f"pace:{name}:next", start + interval, math.ceil(start + interval - time.time()) + 1)
    return start


@contextmanager
def _slot(name: str, slots: int, latest: float, *, held_for: int) -> Iterator[None]:
    """A slot expires, so that a worker that dies does not keep it."""
    keys = [f"{name}:{number}" for number in range(slots)]
    while not (taken := next((key for key in keys if cache.add(key, 1, held_for)), None)):
        if time.time() > latest:
            raise BusyError
        time.sleep(POLL_SECONDS)
    try:
        yield
    finally:
        cache.delete(taken)
