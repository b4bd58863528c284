"""The embedded workers: threads inside `truthlock serve`."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import connection
from django.utils import timezone

from orgs import database
from orgs.jobs import pulse
from orgs.jobs.queue import Queue, RoundRobin
from orgs.jobs.runner import enqueue_hourly_jobs, run

logger = logging.getLogger(__name__)


def call_a_worker(queue: Queue) -> None:
    pulse.beat(pulse.NEW_WORK)


def start_workers() -> None:
    workers = [partial(_work, RoundRobin(queue)) for queue in Queue] * settings.WORKERS
    for step in [*workers, _keep_time]:
        threading.Thread(target=_forever, args=[step], name="worker", daemon=True).start()


def _work(round_robin: RoundRobin) -> None:
    if lease := pulse.wait_for(round_robin.take, bool, 60, pulse.NEW_WORK):
        run(lease)


def _keep_time() -> None:
    hour = timezone.now().hour
    enqueue_hourly_jobs()
    database.rest()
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
