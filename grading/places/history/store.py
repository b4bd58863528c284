"""Source history: a hash chain of what a layer has said about each address that a record rests on."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from django.utils import timezone

from grading.places.history.changes import Change, Marks, classify
from grading.places.history.models import PlaceEntry, PlaceHistory, PlaceUse
from grading.places.records import PlaceRecord
from orgs.jobs.queue import enqueue
from orgs.organizations import org_lock
from truthlock.proofs.canonical import digest, timestamp

_QUIET = timedelta(hours=1)
"""A repeat of "unchanged" or "unavailable" is entered no more often than this."""


def observe(record: PlaceRecord) -> PlaceRecord:
    """Enter a record in its history, if it has one. The same replies keep their first time, and so their snapshot."""
    if not PlaceHistory.objects.filter(subject=record.subject).exists():
        return record
    with org_lock():
        if not (history := PlaceHistory.objects.filter(subject=record.subject).first()):
            return record
        record = record.model_copy(update={"salt": history.salt})
        before = Marks.model_validate(history.marks)
        now = Marks.of(record)
        change = classify(before, now)
        if _is_removed(history):
            _append(history, Change.ADDED, now)
        _append(history, change, now)
        if before.whole != now.whole:
            history.marks = now.model_dump()
            history.since = record.retrieved_at
            history.save(update_fields=["marks", "since"])
        if before.bearing != now.bearing and change != Change.UNAVAILABLE:
            enqueue("follow_place", str(history.pk))
    return record.model_copy(update={"retrieved_at": history.since})


def observe_outage(subject: str) -> None:
    with org_lock():
        for history in PlaceHistory.objects.filter(subject=subject):
            _append(history, Change.UNAVAILABLE, None)


def open_histories() -> list[tuple[int, str, str]]:
    """Return the id, the subject and one snapshot of each history whose question has not been removed."""
    snapshots = dict(PlaceUse.objects.values_list("history", "snapshot"))
    histories = (history for history in PlaceHistory.objects.all() if history.pk in snapshots)
    return [(history.pk, history.subject, snapshots[history.pk]) for history in histories if not _is_removed(history)]


def observe_removal(history_id: int) -> None:
    with org_lock():
        for history in PlaceHistory.objects.filter(pk=history_id):
            if not _is_removed(history):
                _append(history, Change.REMOVED, None)


def watch(verification_id: UUID, snapshot: str, record: PlaceRecord) -> None:
    """Note that a verification rests on a record, and begin its history if it has none."""
    first = {"salt": record.salt, "marks": Marks.of(record).model_dump(), "since": record.retrieved_at}
    with org_lock():
        history, is_new = PlaceHistory.objects.get_or_create(subject=record.subject, defaults=first)
        marks = Marks.of(record.model_copy(update={"salt": history.salt}))
        if is_new:
            _append(history, Change.ADDED, marks)
        use = {"history": history, "bearing": marks.bearing}
        PlaceUse.objects.get_or_create(verification_id=verification_id, snapshot=snapshot, defaults=use)


def forget(verification_id: UUID) -> None:
    """Delete the histories that only this verification rests on, since a subject's hash confirms a guessed address."""
    with org_lock():
        uses = PlaceUse.objects.filter(verification=verification_id)
        used = set(uses.values_list("history", flat=True))
        uses.delete()
        shared = set(PlaceUse.objects.filter(history__in=used).values_list("history", flat=True))
        PlaceHistory.objects.filter(pk__in=used - shared).delete()


def users_of(history_id: int) -> set[UUID]:
    return set(PlaceUse.objects.filter(history=history_id).values_list("verification", flat=True))


def snapshots_of(verification_id: UUID, *, only_outdated: bool = False) -> set[str]:
    """An outdated snapshot no longer says what the layer does, in some way that bears on a grade."""
    uses = PlaceUse.objects.filter(verification=verification_id).select_related("history")
    return {use.snapshot for use in uses if not only_outdated or use.bearing != use.history.marks["bearing"]}


def subjects_of(verification_id: UUID) -> dict[str, str]:
    """Return the subject of each history that a verification rests on, with one of its snapshots."""
    uses = PlaceUse.objects.filter(verification=verification_id).order_by("pk")
    return dict(uses.values_list("history__subject", "snapshot"))


def entries(subject: str) -> list[PlaceEntry]:
    return sorted(PlaceEntry.objects.filter(history__subject=subject), key=lambda entry: entry.content["number"])


def is_intact(chain: Sequence[PlaceEntry]) -> bool:
    previous = None
    for entry in chain:
        if digest(entry.content) != entry.sha256 or entry.content["previous"] != previous:
            return False
        previous = entry.sha256
    return True


def _last_entry(history: PlaceHistory) -> PlaceEntry | None:
    return PlaceEntry.objects.filter(history=history).order_by("-pk").first()


def _is_removed(history: PlaceHistory) -> bool:
    last = _last_entry(history)
    return last is not None and last.content["change"] == Change.REMOVED


def _append(history: PlaceHistory, change: Change, marks: Marks | None) -> None:
    last = _last_entry(history)
    now = timezone.now()
    is_repeat = last and last.content["change"] == change and change in (Change.NONE, Change.UNAVAILABLE)
    if last and is_repeat and now - datetime.fromisoformat(last.content["at"]) < _QUIET:
        return
    content = {
        "number": last.content["number"] + 1 if last else 1,
        "at": timestamp(now),
        "change": str(change),
        "marks": marks and marks.model_dump(),
        "previous": last and last.sha256,
    }
    PlaceEntry.objects.create(history=history, content=content, sha256=digest(content))
