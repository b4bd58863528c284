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


class Crew:
    """The workers of one queue. A spare one serves only organizations that have none, so no one of them has all."""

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
            if lease := self._round_robin.take(but_for=set(self._serving) if is_spare else ()):
                self._serving.append(lease.job.org_id)
            return lease


def call_a_worker(queue: Queue) -> None:
    notifications.notify(notifications.NEW_WORK)


def start_workers() -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    crews = [Crew(queue, settings.WORKERS) for queue in Queue]
    workers = [crew.work for crew in crews for _ in range(crew.threads)]
    for step in [*workers, _keep_time]:
        threading.Thread(target=_forever, args=[step], name="worker", daemon=True).start()


def _keep_time() -> None:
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
