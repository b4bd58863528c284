"""What an operator's tools ask: is it alive, is it ready, and how is it doing?"""

import logging
from collections.abc import Iterator
from typing import Literal

from django.conf import settings
from django.db import Error as DatabaseFailure
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from pydantic import BaseModel
from rest_framework.request import Request

from orgs.api.base import reply
from orgs.api.problems import DATABASE_DOWN, problem
from orgs.api.public import PublicView
from orgs.api.schema import documented
from orgs.infra import disk
from orgs.jobs.queue import Queue, backlog
from orgs.models import Organization
from truthlock.core import metrics

logger = logging.getLogger(__name__)


class Health(BaseModel):
    status: Literal["ok"]


class LiveView(PublicView):
    is_rate_limited = False

    @documented("Check that the process runs", {200: Health})
    def get(self, request: Request) -> HttpResponse:
        """It asks nothing of the database."""
        return reply(Health(status="ok"))


class ReadyView(LiveView):
    @documented("Check that it can accept work", {200: Health})
    def get(self, request: Request) -> HttpResponse:
        """That needs only the database, and space to write. Jobs wait out an outage of anything else."""
        if disk.is_full():
            logger.error(disk.FULL)
            return problem(503, "unavailable", disk.FULL)
        try:
            Organization.objects.exists()
        except DatabaseFailure:
            return problem(503, "unavailable", DATABASE_DOWN)
        return reply(Health(status="ok"))


class _Queues(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        depth = GaugeMetricFamily("truthlock_queue_jobs", "Jobs that are due and not taken.", labels=["queue"])
        age = GaugeMetricFamily("truthlock_queue_age_seconds", "How long the oldest has been due.", labels=["queue"])
        for queue in Queue:
            jobs, waited = backlog(queue)
            depth.add_metric([queue], jobs)
            age.add_metric([queue], waited.total_seconds())
        yield from (depth, age)


def scrape(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return problem(404, "not_found", "Metrics are off. The operator can set TRUTHLOCK_METRICS_TOKEN.")
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return problem(401, "not_authenticated", "Send the metrics token, as `Authorization: Bearer TOKEN`.")
    text = generate_latest(metrics.of_all_processes()) + generate_latest(_Queues())
    return HttpResponse(text, content_type=CONTENT_TYPE_LATEST)
