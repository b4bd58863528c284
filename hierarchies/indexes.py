"""Keeping indexes in step with the hierarchy: building a bucket's, and deleting those of what has been removed."""

from connectors.base import ConnectorUnavailableError
from connectors.index import documents
from connectors.outside.breaker import OPEN_FOR
from connectors.outside.s3 import indexing
from connectors.outside.s3.index import drop_indexes, progress_of
from connectors.outside.s3.spec import S3Spec
from hierarchies.spec import HIERARCHY, Hierarchy
from orgs.jobs import time_slices
from orgs.jobs.queue import SLICE_SECONDS, Lease, RetryLaterError, backoff, enqueue


def follow(earlier: Hierarchy, current: Hierarchy) -> None:
    """Call it in the transaction that publishes a version."""
    for store_id in earlier.store_titles.keys() - current.store_titles.keys():
        enqueue("drop_store", store_id)
    if _buckets(earlier) != _buckets(current):
        enqueue("follow_buckets")


def drop_if_removed(store_id: str) -> None:
    """For whoever has just indexed a document, since its store may have been removed meanwhile."""
    if _is_removed(store_id):
        enqueue("drop_store", store_id)


def drop_store_job(lease: Lease) -> None:
    if _is_removed(lease.subject):
        documents.drop_store(lease.subject)
        enqueue("follow_sources")  # If the store was made again just now, this indexes its documents again.


def follow_buckets_job(lease: Lease) -> None:
    """Also runs on the hour, since a claim that is graded under an earlier hierarchy may leave an index behind."""
    buckets = _buckets(HIERARCHY.current().spec)
    drop_indexes(but_for=buckets)
    for spec in buckets:
        if not progress_of(spec).is_whole:
            enqueue(indexing.JOB, spec.id)


def index_bucket_job(lease: Lease) -> None:
    spec = HIERARCHY.current().spec.connector(lease.subject)
    if not isinstance(spec, S3Spec):
        return
    try:
        is_done = indexing.take_turn(spec, SLICE_SECONDS)
    except ConnectorUnavailableError:  # A search or a test meets the same failure, and reports it.
        raise RetryLaterError(min(backoff(lease.job.attempts), OPEN_FOR)) from None
    if not is_done:
        time_slices.yield_worker()


def _is_removed(store_id: str) -> bool:
    return bool(store_id) and store_id not in HIERARCHY.current().spec.store_titles


def _buckets(hierarchy: Hierarchy) -> list[S3Spec]:
    return [spec for spec in hierarchy.connectors if isinstance(spec, S3Spec)]
