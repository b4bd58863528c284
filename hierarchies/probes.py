"""Probing a connector that is down, until it is back."""

from connectors.base import ConnectorUnavailableError
from connectors.inference.embedding import embedder
from connectors.outside.breaker import OPEN_FOR, awaits_results, dependency
from connectors.outside.registry import connect
from hierarchies.spec import HIERARCHY
from orgs import availability
from orgs.jobs.queue import Lease, RetryLaterError, backoff


def probe_job(lease: Lease) -> None:
    spec = HIERARCHY.current().spec.connector(lease.subject)
    if spec is None:
        availability.report_success(dependency(lease.subject))
        return
    if awaits_results(spec.id):
        raise RetryLaterError(OPEN_FOR)
    try:
        connect(spec, embedder()).health()
    except ConnectorUnavailableError:
        raise RetryLaterError(min(backoff(lease.job.attempts), OPEN_FOR)) from None
