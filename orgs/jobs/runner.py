"""Running one leased job to its end."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import connection
from django.utils.module_loading import import_string

from orgs.infra import database, disk
from orgs.jobs.queue import LEASE_TIME, Lease, LeaseLostError, RetryLaterError, backoff, enqueue
from orgs.jobs.time_slices import slice_of
from orgs.models import Organization
from orgs.scope import org_scope
from truthlock.core import metrics, tracing
from truthlock.core.errors import UnavailableError
from truthlock.core.wiring import wiring

logger = logging.getLogger(__name__)


def run(lease: Lease) -> None:
    job = lease.job
    with org_scope(job.org_id), tracing.span(f"job {job.kind}", job.traceparent, subject=job.subject):
        metrics.JOBS.labels(job.kind, _attempt(lease)).inc()


def enqueue_hourly_jobs() -> None:
    for org_id in list(Organization.objects.filter(active=True).values_list("pk", flat=True)):
        with org_scope(org_id):
            for kind in wiring().HOURLY_JOBS:
                enqueue(kind)


def _attempt(lease: Lease) -> str:
    """Return the outcome. An outage is waited out, however long it lasts. A fault is retried a few times."""
    job = lease.job
    try:
        with _renewing(lease), slice_of(lease):
            import_string(wiring().JOBS[job.kind])(lease)
    except LeaseLostError:
        logger.warning("Job %s %s passed to another worker.", job.kind, job.subject)
        return "lease_lost"
    except RetryLaterError as retry:
        lease.release(retry.delay)
        return "postponed"
    except (UnavailableError, *database.OUTAGES) as error:
        disk.noticed(error)
        cause = error.message if isinstance(error, UnavailableError) else database.OUT_OF_REACH
        logger.warning("Job %s %s will be tried again. %s", job.kind, job.subject, cause)
        database.release_connection()  # The connection may be broken.
        lease.release(backoff(job.attempts))
        return "outage"
    except Exception:
        logger.exception("Job %s %s failed.", job.kind, job.subject)
        if lease.is_last_chance:
            lease.finish()
        else:
            lease.release(backoff(job.faults + 1), fault=True)
        return "fault"
    lease.finish()
    return "done"


@contextmanager
def _renewing(lease: Lease) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        with suppress(LeaseLostError):
            while not done.wait(LEASE_TIME.total_seconds() / 4):
                try:
                    with suppress(*database.OUTAGES):
                        lease.renew()
                finally:
                    connection.close()

    renewer = threading.Thread(target=renew, name="lease", daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
