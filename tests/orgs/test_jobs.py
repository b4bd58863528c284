import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from orgs.infra.database import first_row, is_postgres
from orgs.jobs import notifications, time_slices
from orgs.jobs.queue import MOST_FAULTS, SLICE_SECONDS, LeaseLostError, Queue, RoundRobin, enqueue, take
from orgs.models import Job, Progress
from tests.stack.processes import wait_until
from truthlock.core.errors import UnavailableError
from truthlock.core.wiring import wiring

ATTEMPTS = []
ERRORS = []


def handle(lease):
    ATTEMPTS.append(lease.is_last_chance)
    if ERRORS:
        raise ERRORS.pop()


@pytest.fixture
def jobs(tenant, monkeypatch):
    monkeypatch.setattr(wiring(), "JOBS", wiring().JOBS | {"test": f"{__name__}.handle"})
    ATTEMPTS.clear()
    ERRORS.clear()
    with tenant.scope():
        yield Job.objects.filter(kind="test")
        Job.objects.filter(kind="test").delete()


def test_a_job_stands_or_falls_with_its_cause(jobs):
    with transaction.atomic():
        enqueue("test", "a")
        transaction.set_rollback(True)
    assert not jobs.exists()


def test_a_job_waits_once_and_its_twin_never_runs_beside_it(jobs):
    enqueue("test", "a")
    enqueue("test", "a")
    lease = take(jobs)
    assert jobs.count() == 1
    enqueue("test", "a")
    assert take(jobs) is None
    lease.finish()
    assert take(jobs).subject == "a"


def test_a_waiting_caller_moves_a_job_to_the_front(jobs):
    enqueue("test", "a")
    jobs.update(due_at=timezone.now() + timedelta(hours=1))
    enqueue("test", "a", interactive=True)
    assert take(jobs).job.interactive


@pytest.mark.skipif(not is_postgres(), reason="SQLite has one writer at a time: run `make test-postgres`")
@pytest.mark.parametrize("interactive", [False, True])
def test_losing_the_race_to_add_a_job_still_holds_it_back_until_the_commit(tenant, jobs, interactive):
    def lose():
        with closing(connection), tenant.scope(), transaction.atomic():
            enqueue("test", "a", interactive=interactive)
            steps.wait()
            steps.wait()

    steps = threading.Barrier(2, timeout=30)
    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            enqueue("test", "a")
            loser = pool.submit(lose)
            wait_until(lambda: first_row("SELECT 1 FROM pg_locks WHERE NOT granted"), "the second insert")
        steps.wait()
        with transaction.atomic():
            free = list(jobs.select_for_update(skip_locked=True))
        steps.wait()
        loser.result()
    assert (free, jobs.get().interactive) == ([], interactive)


def test_an_outage_is_waited_out_however_long_it_lasts(tenant, jobs):
    ERRORS.extend([UnavailableError("Down.")] * 12)
    enqueue("test")
    for _ in range(13):
        tenant.work("test", early=True)
    assert (ATTEMPTS, jobs.exists()) == ([False] * 13, False)


def test_a_fault_is_retried_a_few_times_after_a_delay(tenant, jobs):
    ERRORS.extend([KeyError()] * 12)
    enqueue("test")
    tenant.work("test")
    assert jobs.get().due_at > timezone.now()
    for _ in range(12):
        tenant.work("test", early=True)
    assert (ATTEMPTS, jobs.exists()) == ([False] * MOST_FAULTS + [True], False)


@pytest.fixture
def queued(database, monkeypatch):
    """The queues hold only jobs of the kind `turn`, so that those of other tests are not seen."""
    ours = Job.objects.across_orgs().filter(kind="turn")
    monkeypatch.setattr(Queue, "jobs", property(lambda queue: ours.filter(interactive=queue is Queue.INTERACTIVE)))
    yield ours
    ours.delete()


@pytest.fixture
def busy_and_quiet(tenant, outsider, queued):
    """One organization with a backlog, and another that asks after it."""
    with tenant.scope():
        for number in range(5):
            enqueue("turn", str(number))
    with outsider.scope():
        enqueue("turn", "quiet")
    return RoundRobin(Queue.BACKGROUND)


def test_one_organizations_backlog_does_not_starve_another(busy_and_quiet):
    order = [busy_and_quiet.take().subject for _ in range(6)]
    assert order.index("quiet") <= 1
    assert [subject for subject in order if subject != "quiet"] == list("01234")


def test_a_long_job_gives_way_only_while_another_organization_waits(busy_and_quiet, queued):
    lease = take(queued.filter(subject="0"))
    assert not lease.is_slice_over()
    long_running = replace(lease, taken_at=lease.taken_at - SLICE_SECONDS - 1)
    assert long_running.is_slice_over()
    queued.filter(subject="quiet").delete()
    assert not long_running.is_slice_over()


def test_background_work_gives_way_to_a_caller_in_the_other_queue(tenant, outsider, queued, monkeypatch):
    monkeypatch.setattr("orgs.jobs.queue.SLICE_SECONDS", 0)
    with tenant.scope():
        enqueue("turn", "long")
    lease = take(queued)
    assert not lease.is_slice_over()
    with outsider.scope():
        enqueue("turn", "asked", interactive=True)
    assert lease.is_slice_over()


def test_progress_lasts_as_long_as_its_job_and_only_the_leaseholder_saves_it(jobs):
    enqueue("test")
    with time_slices.slice_of(first := take(jobs)):
        time_slices.save("pages", b"1")
        first.release(timedelta())
        with pytest.raises(LeaseLostError):
            time_slices.save("pages", b"late")
    with time_slices.slice_of(second := take(jobs)):
        time_slices.save("pages", b"2")
        first.finish()
        assert (time_slices.saved("pages"), time_slices.saved("other")) == ([b"1", b"2"], [])
    second.finish()
    assert not Progress.objects.exists()


def test_a_stopping_process_answers_its_waiting_callers(monkeypatch):
    monkeypatch.setattr(notifications, "stopping", threading.Event())
    monkeypatch.setattr(notifications, "POLL_SECONDS", 3600)
    asleep = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        caller = pool.submit(notifications.wait_for, lambda: asleep.set() or "queued", lambda _: False, 60, "topic")
        asleep.wait()
        notifications.wake_for_shutdown()
        assert caller.result(timeout=30) == "queued"


def test_one_organization_cannot_take_every_waiting_place(tenant, outsider, monkeypatch):
    monkeypatch.setattr(notifications, "MOST_WAITERS", 2)
    monkeypatch.setattr(notifications, "POLL_SECONDS", 0)

    def wait(asker):
        with asker.scope():
            looks = iter(["queued", "completed"])
            return notifications.wait_for(lambda: next(looks), lambda status: status == "completed", 60, "topic")

    with tenant.scope():
        assert notifications.wait_for(lambda: [wait(tenant), wait(outsider)], bool, 60, "topic") == [
            "queued",
            "completed",
        ]
