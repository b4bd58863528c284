"""The stored index of a bucket. Searches and jobs of any process write to it, each in a short turn under its lock."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from connectors import reading
from connectors.base import ConnectorUnavailableError
from connectors.index import ranking
from connectors.models import BucketIndex, BucketObject
from connectors.outside.documents import Document
from connectors.outside.s3 import words
from connectors.outside.s3.client import ChangedError, Fetched, ListedObject
from connectors.outside.s3.settings import S3Settings
from orgs.infra import database
from orgs.scope import current_org_id
from truthlock.proofs.canonical import digest, sha256

State = BucketObject.State

_BATCH = 500


@dataclass(frozen=True)
class IndexProgress:
    documents: int = 0
    read: int = 0
    listed_at: datetime | None = None
    is_whole: bool = False


@dataclass(frozen=True)
class IndexedObject:
    """An object that has been read, as it is to be stored."""

    row: BucketObject
    terms: list[list[str]]
    """The search terms of each passage."""

    @classmethod
    def of(cls, fetched: Fetched, document: Document) -> "IndexedObject":
        row = fetched.row
        row.sha256 = sha256(fetched.body)
        row.metadata = fetched.metadata
        row.passages = len(document.passages)
        row.effective = document.stamp.effective
        row.expires = document.stamp.expires
        row.superseded_on = document.stamp.superseded_on
        return cls(row, [ranking.index_terms(passage, document.title) for passage in document.passages])


class Index:
    """`row` is as it was when this object last read or wrote it."""

    def __init__(self, spec: S3Settings) -> None:
        self._spec = spec
        self._lister = sha256(spec.model_dump_json().encode())
        self.row = _stored(spec) or _created(spec)
        self.words = words.words_of(self.row.id)

    @property
    def objects(self) -> QuerySet[BucketObject]:
        return BucketObject.objects.filter(index=self.row)

    def is_listed_since(self, moment: datetime) -> bool:
        """A listing under other settings does not count, since it may have excluded other keys.

        Nor does one from the future, which a clock that was set back would keep fresh.
        """
        listed_at = self.row.listed_at
        return self.row.lister == self._lister and listed_at is not None and moment < listed_at <= timezone.now()

    def require_unchanged(self) -> None:
        """A search of a whole index is whole too, unless an object was replaced while it ran."""
        if not BucketIndex.objects.filter(pk=self.row.pk, edition=self.row.edition).exists():
            raise ChangedError

    def take_listing(self, listing: Collection[ListedObject], begun_at: datetime) -> None:
        with self._changing(is_listing=True):
            if self.is_listed_since(begun_at):  # Another process has stored a newer listing.
                return
            new = set(listing)
            gone = []
            for row_id, *held in self.objects.values_list("pk", *ListedObject._fields).iterator():
                if (listed := ListedObject(*held)) in new:
                    new.remove(listed)
                else:
                    gone.append(row_id)
            self._replace(gone, sorted(new))
            self.row.lister = self._lister
            self.row.listed_at = begun_at
            self.row.documents = len(listing)

    def read_again(self, row: BucketObject) -> None:
        with self._changing():
            if self.objects.filter(pk=row.pk).exists():
                self._replace([row.pk], [ListedObject(row.key, row.etag, row.modified, row.size)])

    def take_entries(self, entries: Sequence[IndexedObject]) -> None:
        """Store what was read, except for objects that another process has read or replaced meanwhile."""
        with self._changing():
            # Select by id alone. With the state too, the query planner might scan every unread row.
            rows = BucketObject.objects.filter(pk__in=[entry.row.pk for entry in entries])
            due = {row_id for row_id, state in rows.values_list("pk", "state") if state != State.READ}
            for entry in entries:
                if entry.row.pk in due:
                    self._add(entry)

    def note_unreadable(self, row: BucketObject) -> None:
        BucketObject.objects.filter(pk=row.pk, state=State.UNREAD).update(state=State.UNREADABLE)

    def retry_unreadable(self) -> None:
        self.objects.filter(state=State.UNREADABLE).update(state=State.UNREAD)

    def complete(self) -> None:
        """Mark it whole, if every object has been read. Raise if `fields` misspells a name in their metadata."""
        with self._changing():
            if not self.row.is_whole and not self.objects.exclude(state=State.READ).exists():
                self.check_endings()
                self.row.is_whole = True

    def check_endings(self) -> None:
        if self._spec.fields.names_an_ending:
            self._spec.fields.check_endings(list(self.objects.values_list("metadata", flat=True)))

    def _add(self, entry: IndexedObject) -> None:
        self.row.passages += entry.row.passages
        if self.row.passages > words.MOST_PASSAGES:
            raise ConnectorUnavailableError(f"There are more than {words.MOST_PASSAGES:,} passages. Narrow `prefix`.")
        entry.row.state = State.READ
        entry.row.save(force_update=True)
        self.words.add(entry.row.pk, entry.terms)

    def _replace(self, gone: Sequence[int], new: Sequence[ListedObject]) -> None:
        for start in range(0, len(gone), _BATCH):
            rows = BucketObject.objects.filter(pk__in=gone[start : start + _BATCH])
            self.row.passages -= sum(rows.values_list("passages", flat=True))
            self.words.remove(gone[start : start + _BATCH])
            rows.delete()
        for start in range(0, len(new), _BATCH):
            BucketObject.objects.bulk_create(
                BucketObject(index=self.row, **listed._asdict()) for listed in new[start : start + _BATCH]
            )
        if gone or new:
            self.row.edition += 1
            self.row.is_whole = False

    @contextmanager
    def _changing(self, *, is_listing: bool = False) -> Iterator[None]:
        with _lock(self._spec.id):
            row = BucketIndex.objects.filter(pk=self.row.pk).first()
            if row is None:
                raise ConnectorUnavailableError("The connector has been changed or removed.")
            if row.lister != self._lister and not is_listing:
                raise ChangedError
            self.row = row
            yield
            row.save(force_update=True)


def progress_of(spec: S3Settings) -> IndexProgress:
    if (row := _stored(spec)) is None:
        return IndexProgress()
    read = BucketObject.objects.filter(index=row, state=State.READ).count()
    return IndexProgress(row.documents, read, row.listed_at, row.is_whole)


def drop_indexes(but_for: Iterable[S3Settings] = ()) -> None:
    """Delete all that the organization keeps of its buckets."""
    kept = {(spec.id, _reader(spec)) for spec in but_for}
    for row in BucketIndex.objects.all():
        if (row.connector, row.reader) not in kept:
            with _lock(row.connector):
                words.words_of(row.id).drop()
                row.delete()


def _stored(spec: S3Settings) -> BucketIndex | None:
    return BucketIndex.objects.filter(connector=spec.id, reader=_reader(spec)).first()


def _created(spec: S3Settings) -> BucketIndex:
    with _lock(spec.id):
        if (row := _stored(spec)) is None:
            row = BucketIndex.objects.create(connector=spec.id, reader=_reader(spec))
            words.words_of(row.id).create()
    return row


def _reader(spec: S3Settings) -> str:
    settings = spec.model_dump(mode="json", include={"url", "region", "bucket", "prefix", "fields"})
    return digest([settings, str(reading.VERSION)])


def _lock(connector_id: str) -> AbstractContextManager[None]:
    return database.advisory_lock(f"bucket {current_org_id()} {connector_id}")
