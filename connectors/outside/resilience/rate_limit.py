"""Keeping to a service's rate limit. The count is in Django's cache, which all workers share."""

import math
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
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
"""Of the time that is left, how much may go on waiting. The rest is for the request."""
_POLL = 0.01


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
    """Where a service counts two kinds of request apart, each keeps its own interval. Seats and pauses are shared."""


@contextmanager
def turn(name: str, pace: Pace) -> Iterator[None]:
    """Wait until a request may be sent, or raise ConnectorUnavailableError if that is too long."""
    left = remaining()
    latest = time.time() + left * _USABLE_SHARE
    _sit_out_pause(name, latest)
    held_for = math.ceil(left) + 1
    with _seat(f"pace:{name}:seat", pace.at_once, latest, held_for=held_for) if pace.at_once else nullcontext():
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
            return float(after) if re.fullmatch(r"[\d.]+", after) else parsedate_to_datetime(after).timestamp() - now
    # These headers have one number for each window, such as a second and a month. A limit of 0 is no limit.
    left, resets, limits = (_numbers(headers, f"x-ratelimit-{each}") for each in ("remaining", "reset", "limit"))
    windows = zip(left, resets, limits or repeat(1), strict=False)
    if spent := [reset for count, reset, limit in windows if limit and not count]:
        reset = max(spent) / (1000 if max(spent) > now * 500 else 1)  # Some give a time in milliseconds,
        return reset - (now if reset > now / 2 else 0)  # some in seconds, and some a duration.
    if status == 429:
        return _USUAL_PAUSE
    limit = _numbers(headers, "x-rate-limit-limit")
    interval = _numbers(headers, "x-rate-limit-interval")
    return interval[0] / limit[0] if interval and limit and limit[0] else 0


def _numbers(headers: Mapping[str, str], name: str) -> list[float]:
    return [float(each) for each in re.findall(r"\d+(?:\.\d+)?", headers.get(name, ""))]


def _wait_for_start(name: str, pace: Pace, latest: float) -> None:
    """A start that a pause has overtaken is booked again. Otherwise all who waited would go at once when it ends."""
    while True:
        if pace.interval:
            time.sleep(max(_book(name + pace.lane, pace.interval, latest) - time.time(), 0))
        if cache.get(f"pace:{name}:pause", 0) <= time.time():
            return
        _sit_out_pause(name, latest)


def _sit_out_pause(name: str, latest: float) -> None:
    while (seconds := (ends := cache.get(f"pace:{name}:pause", 0)) - time.time()) > 0:
        if ends > latest:
            raise ConnectorUnavailableError(f"The service asked not to be called for {math.ceil(seconds):,} seconds.")
        time.sleep(seconds)


def _book(name: str, interval: float, latest: float) -> float:
    """Take the next free time to start."""
    with _seat(f"pace:{name}:booking", 1, latest, held_for=2):
        free_at: float = cache.get(f"pace:{name}:next", 0)
        if free_at > latest:
            raise BusyError
        start = max(free_at, time.time())
        cache.set(f"pace:{name}:next", start + interval, math.ceil(start + interval - time.time()) + 1)
    return start


@contextmanager
def _seat(name: str, seats: int, latest: float, *, held_for: int) -> Iterator[None]:
    """A seat expires, so that a worker that dies does not keep it."""
    keys = [f"{name}:{number}" for number in range(seats)]
    while not (taken := next((key for key in keys if cache.add(key, 1, held_for)), None)):
        if time.time() > latest:
            raise BusyError
        time.sleep(_POLL)
    try:
        yield
    finally:
        cache.delete(taken)
