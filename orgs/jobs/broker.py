"""The production workers: Celery, on Redis.

A message carries nothing. It tells one worker to take whichever job's turn it is, since a broker that handed out job
ids in order would put every organization behind the longest backlog. Each job sends one, and the sweep makes up for
those that were lost, or that a job put back for later never had.
"""

import logging
import ssl
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from celery import Celery
from celery.beat import Service
from celery.schedules import crontab
from django.conf import settings
from django.db import connection
from django.utils import timezone
from kombu.exceptions import KombuError
from redis import RedisError

from orgs.infra import shared_redis
from orgs.jobs.queue import Queue, RoundRobin, backlog
from orgs.jobs.runner import enqueue_hourly_jobs, run

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2
_MOST_MESSAGES_PER_SWEEP = 1_000
_KEY_PREFIX = "truthlock:queue:"
_SWEPT = "truthlock:swept:"


def celery_on(url: str | None) -> Celery:
    celery = Celery("truthlock", broker=url, fixups=[])
    celery.conf.update(
        accept_content=["json"],  # Never a pickle, which would run the code of whoever can write to Redis.
        beat_scheduler="celery.beat:Scheduler",
        broker_connection_max_retries=None,
        broker_transport_options={"global_keyprefix": _KEY_PREFIX, "max_retries": 0, **shared_redis.TIMEOUTS},
        task_acks_late=True,  # With the next setting, a busy worker holds no message that an idle one could use.
        worker_prefetch_multiplier=1,
        task_ignore_result=True,
        task_publish_retry=False,
        task_serializer="json",
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
    )
    if urlsplit(url or "").scheme == "rediss":  # Left alone, Celery takes any certificate.
        celery.conf.update(broker_use_ssl={"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True})
    return celery


app = celery_on(settings.REDIS_URL)


def wake_worker(queue: Queue) -> None:
    try:
        work.apply_async((queue,), queue=queue)
    except (KombuError, RedisError, OSError):
        logger.warning("Redis is out of reach. The job is safe, and the next sweep will call a worker.")


def has_worker(queue: Queue) -> bool:
    running = queue.jobs.filter(lease__isnull=False, due_at__gt=timezone.now())
    return bool(shared_redis.client().exists(_SWEPT + queue)) or running.exists()


@app.task(name="work")
def work(queue: str) -> None:
    with _logging_errors():
        if lease := _round_robin(Queue(queue)).take():
            run(lease)


@app.task(name="sweep")
def sweep(queue: str) -> None:
    with _logging_errors():
        shared_redis.client().set(_SWEPT + queue, "", ex=15 * SWEEP_SECONDS)
        due, _ = backlog(Queue(queue))
        sent: int = shared_redis.client().llen(_KEY_PREFIX + queue)
        for _ in range(min(due - sent, _MOST_MESSAGES_PER_SWEEP)):
            wake_worker(Queue(queue))


@app.task(name="hourly")
def hourly() -> None:
    with _logging_errors():
        enqueue_hourly_jobs()


def start_beat(queues: Sequence[Queue]) -> None:
    """Run a beat in a thread, so that it lives as long as its worker does.

    A sweep is sent through the queue that it sweeps. If it expires there, the workers were busy and did not need it.
    """
    schedule: dict[str, Any] = {
        "hourly": {"task": "hourly", "schedule": crontab(minute=0), "options": {"queue": queues[0]}}
    }
    for queue in queues:
        options = {"queue": queue, "expires": 5 * SWEEP_SECONDS}
        schedule[queue] = {"task": "sweep", "schedule": SWEEP_SECONDS, "args": [queue], "options": options}
    app.conf.beat_schedule = schedule
    threading.Thread(target=Service(app, max_interval=1).start, name="beat", daemon=True).start()


@cache
def _round_robin(queue: Queue) -> RoundRobin:
    return RoundRobin(queue)


@contextmanager
def _logging_errors() -> Iterator[None]:
    """Celery would log an error's message. The job's lease runs out, and another worker takes it."""
    try:
        yield
    except Exception:
        logger.exception("A worker met an error, and carries on.")
    finally:
        connection.close()
