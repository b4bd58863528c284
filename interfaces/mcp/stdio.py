"""Standard input and output, for a host that starts TruthLock itself."""

import contextvars
import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

import anyio
from django.conf import settings
from django.db import connection
from django.utils import timezone
from mcp import types
from mcp.server.stdio import stdio_server

from interfaces.mcp.server import server_for
from interfaces.mcp.tool import Caller
from orgs.jobs import notifications
from orgs.jobs.queue import Lease, Queue, enqueue, take
from orgs.jobs.runner import run
from orgs.scope import current_org_id
from truthlock.core.wiring import wiring

logger = logging.getLogger(__name__)

_OVERDUE = timedelta(minutes=1)
"""An idle server takes a job within a second, so one that has waited this long shows that there is none."""
_LEFT_TO_THE_SERVER = "forget_activity"
"""It deletes by TRUTHLOCK_ACTIVITY_DAYS, and a host seldom passes on the server's variables."""


def serve(caller: Caller) -> None:
    """Serve the current organization until the host closes standard input."""
    if not settings.REDIS_URL:  # With Redis there are workers elsewhere.
        _start_workers()
    anyio.run(_serve, caller)


async def _serve(caller: Caller) -> None:
    server = server_for(caller, _in_own_thread)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def _in_own_thread(work: Callable[[], types.CallToolResult]) -> types.CallToolResult:
    def work_and_close() -> types.CallToolResult:
        try:
            return work()
        finally:
            connection.close()

    return await anyio.to_thread.run_sync(work_and_close)


def _start_workers() -> None:
    """No server may be running, so do this organization's work here."""
    for step in [_work_for_callers, _work_in_background, _enqueue_hourly_jobs]:
        context = contextvars.copy_context()
        threading.Thread(target=context.run, args=[_forever, step], name="worker", daemon=True).start()


def _work_for_callers() -> None:
    jobs = Queue.INTERACTIVE.jobs.filter(org=current_org_id())
    if lease := notifications.wait_for(lambda: take(jobs), bool, 60, notifications.NEW_WORK):
        run(lease)


def _work_in_background() -> None:
    """A server does this work better, since it has the variables that a host seldom passes on."""
    if _is_another_working():
        pause = _OVERDUE.total_seconds()  # Or this would slip in between two jobs of a server with a backlog.
    elif lease := _take_overdue():
        run(lease)
        return
    else:
        pause = 1
    connection.close()
    time.sleep(pause)


def _is_another_working() -> bool:
    return Queue.BACKGROUND.jobs.filter(lease__isnull=False, due_at__gt=timezone.now()).exists()


def _take_overdue() -> Lease | None:
    jobs = Queue.BACKGROUND.jobs.filter(org=current_org_id(), due_at__lte=timezone.now() - _OVERDUE)
    return take(jobs.exclude(kind=_LEFT_TO_THE_SERVER))


def _enqueue_hourly_jobs() -> None:
    for kind in wiring().HOURLY_JOBS:
        enqueue(kind)
    connection.close()
    time.sleep(3_600)


def _forever(step: Callable[[], None]) -> None:
    while True:
        try:
            step()
        except Exception:
            logger.exception("A worker met an error, and carries on.")
            connection.close()
            time.sleep(1)
