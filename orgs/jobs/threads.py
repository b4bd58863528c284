"""The embedded workers: threads inside `truthlock serve`."""

import logging
import sys
import threading
import time
from collections.abc import Callable
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.utils import timezone

from orgs.infra import database
from orgs.jobs import notifications
from orgs.jobs.queue import Lease, Queue, RoundRobin
from orgs.jobs.runner import enqueue_hourly_jobs, run

logger = logging.getLogger(__name__)

_SWITCH_SECONDS = 0.0002
"""After every query a thread waits this long for a busy one to yield. At Python's 5 ms, one job slows all requests."""


class WorkerPool:
    """The workers of one queue. A spare one serves only organizations with no job running, so none is shut out."""

    def __init__(self, queue: Queue, workers: int) -> None:
        self.threads = workers + 1
        self._round_robin = RoundRobin(queue)
        self._workers = workers
        self._serving: list[UUID] = []
        self._lock = threading.Lock()

    def work(self) -> None:
        if lease := notifications.wait_for(self.take, bool, 60, notifications.NEW_WORK):
            try:
                run(lease)
            finally:
                with self._lock:
                    self._serving.remove(lease.job.org_id)

    def take(self) -> Lease | None:
        with self._lock:
            is_spare = len(self._serving) >= self._workers
            if lease := self._round_robin.take(excluding=set(self._serving) if is_spare else ()):
                self._serving.append(lease.job.org_id)
            return lease


def wake_worker(queue: Queue) -> None:
    notifications.notify(notifications.NEW_WORK)


def start_workers() -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    pools = [WorkerPool(queue, settings.WORKERS) for queue in Queue]
    workers = [pool.work for pool in pools for _ in range(pool.threads)]
    for step in [*workers, _enqueue_hourly]:
        threading.Thread(target=_forever, args=[step], name="worker", daemon=True).start()


def _enqueue_hourly() -> None:
    hour = timezone.now().hour
    enqueue_hourly_jobs()
    database.release_connection()
    while timezone.now().hour == hour:
        time.sleep(5)


def _forever(step: Callable[[], None]) -> None:
    while True:
        try:
            step()
        except Exception:
            logger.exception("A worker met an error, and carries on.")
            connection.close()
            time.sleep(1)
