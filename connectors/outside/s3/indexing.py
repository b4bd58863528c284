"""Bringing a bucket's index up to date: a search does a little of it, and a job does any amount."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from connectors.base import ConnectorUnavailableError
from connectors.models import BucketObject
from connectors.outside.credentials import ConnectorCredentials
from connectors.outside.documents import UnreadDocumentError
from connectors.outside.s3.client import AT_ONCE, ChangedError, S3Client, UnreadableObjectError
from connectors.outside.s3.index import Index, IndexedObject, State
from connectors.outside.s3.settings import S3Settings
from orgs.jobs.queue import enqueue

JOB = "index_bucket"

FEW_DOCUMENTS = 1_000
"""One request can list this many, and a search may try to read this many itself."""
RELIST_SECONDS = 60
"""How long a listing stays fresh by default, in a bucket with more than FEW_DOCUMENTS."""


class IndexingError(UnreadDocumentError):
    """The store itself is working, so this does not open the breaker."""


class Indexer:
    def __init__(self, spec: S3Settings, client: S3Client) -> None:
        self._spec = spec
        self._client = client
        self.index = Index(spec)

    @property
    def _listing_lifetime(self) -> timedelta:
        """How long a listing stays fresh."""
        if self._spec.relist_seconds is not None:
            return timedelta(seconds=self._spec.relist_seconds)
        return timedelta(seconds=RELIST_SECONDS if self.index.row.documents > FEW_DOCUMENTS else 0)

    def ensure_current(self, asked_at: datetime, *, relist: bool) -> None:
        """Return once the index holds all of a recent listing. Otherwise raise, and leave the rest to the job."""
        if relist or not self.index.is_listed_since(asked_at - self._listing_lifetime):
            self.list_again()
        elif not self.index.is_listed_since(asked_at - self._listing_lifetime / 2):
            enqueue(JOB, self._spec.id)  # So that, while claims keep coming, none waits for a listing.
        if self.index.row.is_whole:
            return
        try:
            self._catch_up()
        except ConnectorUnavailableError:
            if self._unread():
                enqueue(JOB, self._spec.id)
            raise

    def work(self, seconds: float) -> bool:
        """Return whether nothing is left to read. Objects that cannot be read are left for a search to report."""
        if not self.index.is_listed_since(timezone.now() - self._listing_lifetime / 2):
            self.list_again()
        ends = time.monotonic() + seconds
        while rows := self._unread():
            self._read(rows)
            if time.monotonic() >= ends:
                return False
        self.index.complete()
        return True

    def list_again(self) -> None:
        begun_at = timezone.now()
        self.index.take_listing(self._client.listing(), begun_at)

    def _catch_up(self) -> None:
        if unreadable := self.index.objects.filter(state=State.UNREADABLE).order_by("pk").first():
            self._read_all([unreadable])
            self.index.retry_unreadable()  # What has mended this one, such as a higher limit, may mend the rest.
        has_few_left = self.index.objects.filter(state=State.UNREAD).count() <= FEW_DOCUMENTS
        while rows := self._unread():
            self._read_all(rows)  # Even with many left, so that whatever holds up the job is reported.
            if not has_few_left:
                read = self.index.objects.filter(state=State.READ).count()
                raise IndexingError(
                    f"The bucket is being indexed: {read:,} of {self.index.row.documents:,} documents are read."
                )
        self.index.complete()
        if not self.index.row.is_whole:
            raise ChangedError

    def _unread(self) -> list[BucketObject]:
        return list(self.index.objects.filter(state=State.UNREAD).order_by("pk")[:AT_ONCE])

    def _read_all(self, rows: Sequence[BucketObject]) -> None:
        if failures := self._read(rows):
            raise failures[0]

    def _read(self, rows: Sequence[BucketObject]) -> list[UnreadableObjectError]:
        entries = []
        failures = []
        try:
            for fetched in self._client.fetch(rows):
                try:
                    entries.append(IndexedObject.of(fetched, self._client.read(fetched)))
                except UnreadableObjectError as error:
                    self.index.note_unreadable(fetched.row)
                    failures.append(error)
        finally:  # What was read before the time ran out is kept.
            self.index.take_entries(entries)
        return failures


def take_turn(spec: S3Settings, seconds: float) -> bool:
    """Index for about this many seconds, in a job. Return whether nothing is left to read."""
    with ConnectorCredentials(spec).loaded():
        indexer = Indexer(spec, S3Client(spec, in_background=True))
        try:
            return indexer.work(seconds)
        except ChangedError:
            indexer.list_again()
            raise
