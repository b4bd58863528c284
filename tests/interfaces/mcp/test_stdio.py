"""The process that a host starts does the organization's background work only if no server does."""

from datetime import timedelta
from queue import SimpleQueue
from types import SimpleNamespace

import pytest
from django.utils import timezone

from interfaces.mcp import stdio
from orgs.jobs.queue import enqueue, take
from orgs.models import Job
from tests.interfaces.mcp.conftest import over_stdio
from tests.orgs.test_webhooks import subscribe
from tests.tenants import CHARGE, source


def let_jobs_wait():
    Job.objects.filter(lease=None).update(due_at=timezone.now() - timedelta(minutes=2))


@pytest.mark.slow
def test_a_webhook_is_delivered_with_no_server(newcomer, server):
    events = SimpleQueue()

    def receive(request):
        events.put(request.json)
        return 200, {}

    server.answer = receive
    subscribe(newcomer, server.url)
    with over_stdio(newcomer.slug) as host, newcomer.scope():
        record = host.call("verify_answer", response=CHARGE)
        let_jobs_wait()
        assert events.get(timeout=120)["data"]["verification"] == record["id"]


def test_background_work_is_left_to_a_server_until_it_is_overdue_and_none_is_busy(newcomer, monkeypatch):
    newcomer.apply([source()])
    done = []
    monkeypatch.setattr(stdio, "run", lambda lease: done.append(lease.job.kind))
    monkeypatch.setattr(stdio, "time", SimpleNamespace(sleep=lambda seconds: None))
    with newcomer.scope():
        Job.objects.all().delete()
        Job.objects.across_orgs().exclude(lease=None).update(due_at=timezone.now())  # Left by other tests.
        enqueue("follow_sources")
        stdio._work_in_background()
        assert done == []

        enqueue("follow_peers")
        servers_lease = take(Job.objects.filter(kind="follow_peers"))
        let_jobs_wait()
        stdio._work_in_background()
        assert done == []

        servers_lease.finish()
        stdio._work_in_background()
        assert done == ["follow_sources"]
        Job.objects.all().delete()
