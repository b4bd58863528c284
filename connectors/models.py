"""The managed stores' index and what they refused, and the indexes of S3 buckets. A document's own bytes are a blob."""

import uuid

import numpy as np
from django.db import models

from connectors.inference.embedder import Vectors
from connectors.passages import Passage
from orgs.models import TenantRow, WatchedJob
from truthlock.core.errors import NoRoomError, TruthLockError


class IndexedDocument(TenantRow):
    """Written once with its passages. Indexing a document again makes a new row."""

    key = models.CharField(max_length=64)
    store = models.TextField(db_default="")
    """The id of its managed store, or blank for the default one."""
    title = models.TextField()
    indexer = models.CharField(max_length=64)
    """A hash of the reader's version and the embedding model."""
    passages = models.PositiveIntegerField()
    terms = models.PositiveIntegerField()
    notices = models.JSONField(default=list)
    """What the reader left unread or guessed."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "key"], name="one_indexed_document")]


class IndexedPassage(TenantRow):
    document = models.ForeignKey(IndexedDocument, on_delete=models.CASCADE, related_name="+")
    position = models.PositiveIntegerField()
    page = models.PositiveIntegerField(null=True)
    vector = models.BinaryField()
    vector_name = models.CharField(max_length=32, db_default="")
    """A hash of the embedding model and of the text that it was given."""
    headings = models.JSONField()
    table_header = models.JSONField()
    lead_in = models.TextField()
    text = models.TextField()
    in_doubt = models.BooleanField(db_default=False)

    class Meta:
        indexes = [
            models.Index(fields=["document", "position"], name="passages_in_order"),
            models.Index(fields=["org", "vector_name"], name="passages_by_vector"),
        ]

    @property
    def embedding(self) -> Vectors:
        return np.frombuffer(self.vector, dtype=np.float32)

    @property
    def passage(self) -> Passage:
        headings = tuple(self.headings)
        header = tuple(self.table_header)
        return Passage(self.text, headings, header, self.lead_in, self.page, self.position, in_doubt=self.in_doubt)


class Rereading(TenantRow):
    """A later release read a document otherwise. What was gathered before then may rest on a misreading."""

    key = models.CharField(max_length=64)
    at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["org", "at"], name="rereadings_in_order")]


class GuessedEncoding(TenantRow):
    """What a text file was taken to be in. Its original is stored as UTF-8, so a later reading could not tell."""

    sha256 = models.CharField(max_length=64)
    encoding = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "sha256"], name="one_guessed_encoding")]


class Refusal(TenantRow):
    """The error that ended an ingest job, for the caller who waits in another process. The job has its message."""

    job = models.OneToOneField(WatchedJob, on_delete=models.CASCADE, related_name="+")
    code = models.CharField(max_length=50)
    status = models.PositiveSmallIntegerField()
    retry_after = models.PositiveIntegerField(null=True)

    @classmethod
    def keep(cls, job: WatchedJob, error: TruthLockError) -> None:
        retry_after = error.retry_after if isinstance(error, NoRoomError) else None
        cls.objects.create(job=job, code=error.code, status=error.status, retry_after=retry_after)

    @property
    def error(self) -> TruthLockError:
        if self.retry_after is not None:
            return NoRoomError(self.job.message, code=self.code, retry_after=self.retry_after, status=self.status)
        error = TruthLockError(self.job.message, code=self.code)
        error.status = self.status
        return error


class BucketIndex(TenantRow):
    """What is known of the bucket of an S3 connector. Its words are in a table of their own."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    connector = models.TextField()
    reader = models.CharField(max_length=64)
    """A hash of all that decides what is read from a key: the bucket, the connector's fields and the release."""
    lister = models.CharField(max_length=64, default="")
    """A hash of the connector's settings at the last listing."""
    listed_at = models.DateTimeField(null=True)
    """When the last listing began."""
    edition = models.PositiveBigIntegerField(default=0)
    """Raised whenever an object is added, replaced or removed."""
    is_whole = models.BooleanField(default=False)
    """Whether every object of the last listing has been read."""
    documents = models.PositiveIntegerField(default=0)
    passages = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "connector", "reader"], name="one_bucket_index")]


class BucketObject(TenantRow):
    """Points at one document in a bucket. When the object changes, another row takes this one's place."""

    class State(models.TextChoices):
        UNREAD = "unread"
        READ = "read"
        UNREADABLE = "unreadable"

    index = models.ForeignKey(BucketIndex, on_delete=models.CASCADE, related_name="+", db_index=False)
    key = models.TextField()
    etag = models.TextField()
    modified = models.TextField()
    size = models.PositiveBigIntegerField()
    state = models.CharField(max_length=10, choices=State.choices, default=State.UNREAD)
    sha256 = models.CharField(max_length=64, default="")
    metadata = models.JSONField(default=dict)
    passages = models.PositiveIntegerField(default=0)
    effective = models.DateField(null=True)
    expires = models.DateField(null=True)
    superseded_on = models.DateField(null=True)

    class Meta:
        indexes = [models.Index(fields=["index", "state", "id"], name="bucket_objects_by_state")]
