"""The pipeline's five stages, and the time spent in each."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum, auto

from truthlock.core import metrics, tracing


class Stage(StrEnum):
    EXTRACT = auto()
    GATHER = auto()
    GRADE = auto()
    RESOLVE = auto()
    ATTEST = auto()


class Stopwatch:
    """Adds up one run's time by stage. Claims that are graded side by side each count in full."""

    def __init__(self, seconds: dict[Stage, float]) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()

    def add(self, stage: Stage, seconds: float) -> None:
        with self._lock:
            self._seconds[stage] = self._seconds.get(stage, 0) + seconds

    def read(self) -> dict[Stage, float]:
        with self._lock:
            return dict(self._seconds)

    @contextmanager
    def running(self) -> Iterator[None]:
        token = _running.set(self)
        try:
            yield
        finally:
            _running.reset(token)


_running: ContextVar[Stopwatch | None] = ContextVar("stopwatch", default=None)


@contextmanager
def timed(stage: Stage) -> Iterator[None]:
    started = time.perf_counter()
    try:
        with tracing.span(stage):
            yield
    finally:
        spend(stage, time.perf_counter() - started)


def spend(stage: Stage, seconds: float) -> None:
    metrics.STAGES.labels(stage).observe(seconds)
    if stopwatch := _running.get():
        stopwatch.add(stage, seconds)
