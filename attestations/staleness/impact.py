"""Refreshing at once the records that relied on a source that has changed. Others wait until they are read."""

from django.db import transaction
from django.utils import timezone

from attestations.models import Citation, SourceWatch
from attestations.staleness import regrading
from connectors.index import reindexing
from connectors.models import Rereading
from hierarchies.spec import HIERARCHY
from hierarchies.state import state_on
from orgs.jobs.queue import Lease, enqueue
from orgs.models import Event

_BATCH = 200


def on_hierarchy_changed(event: Event) -> None:
    SourceWatch.objects.get_or_create(defaults={"version": HIERARCHY.current().number, "on": timezone.now().date()})
    enqueue("follow_sources")


def follow_sources_job(lease: Lease) -> None:
    """Runs after each change, on the hour and at each start, since the date and the release also bear on sources.

    It also feeds a re-grade to the queue.
    """
    _follow_changes()
    _follow_rereadings()
    more_to_regrade = regrading.queue_some()
    if reindexing.start_some(HIERARCHY.current().spec.sources.values()) or more_to_regrade:
        enqueue("follow_sources")  # Behind the jobs that it has just added, so the queue holds one batch at a time.


def _follow_changes() -> None:
    watch = SourceWatch.objects.first()
    current = HIERARCHY.current()
    today = timezone.now().date()
    if watch is None or (watch.version, watch.on) == (current.number, today):
        return
    now = state_on(current, today)
    changed = set[str]()
    for number in range(watch.version, current.number + 1):  # A record may have been graded under any of these.
        changed |= now.changed_since(state_on(HIERARCHY.version(number), watch.on))
    _refresh_records_relying_on(changed)
    SourceWatch.objects.update(version=current.number, on=today)


def _follow_rereadings() -> None:
    watch = SourceWatch.objects.first()
    if watch is None:
        return
    keys = dict(Rereading.objects.filter(pk__gt=watch.rereading).values_list("pk", "key"))
    if not keys:
        return
    # A search that began just before the commit still found the old passages.
    Rereading.objects.filter(pk__in=keys).update(at=timezone.now())
    holders = state_on(HIERARCHY.current(), timezone.now().date()).holders
    _refresh_records_relying_on({source for key in keys.values() for source in holders.get(key, {})})
    SourceWatch.objects.update(rereading=max(keys))


def _refresh_records_relying_on(sources: set[str]) -> None:
    for source in sorted(sources):
        relying = list(Citation.objects.filter(source=source).values_list("verification", flat=True))
        for start in range(0, len(relying), _BATCH):
            with transaction.atomic():
                for verification_id in relying[start : start + _BATCH]:
                    enqueue("refresh", verification_id)
