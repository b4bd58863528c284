"""Work in progress."""

from django.db import models
from django.utils import timezone

from orgs.models.tenancy import PublicRow, TenantRow


class Job(TenantRow):
    """Work that has been accepted and not finished. A finished job is deleted."""

    kind = models.CharField(max_length=30)
    subject = models.CharField(max_length=200, blank=True)
    """The id of what it works on."""
    interactive = models.BooleanField()
    """Whether a caller may be waiting for it."""
    due_at = models.DateTimeField(default=timezone.now)
    """When a worker may take it. While it is leased, this is when the lease runs out."""
    lease = models.UUIDField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    faults = models.PositiveIntegerField(default=0)
    """Attempts that ended in a bug or a dead process, rather than in an outage."""
    traceparent = models.CharField(max_length=55, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["org", "kind", "subject"], condition=models.Q(lease=None), name="one_waiting_job"
            )
        ]
        indexes = [
            models.Index(fields=["interactive", "org", "due_at"]),
            models.Index(fields=["org", "kind", "subject"]),
        ]


class Progress(TenantRow):
    """A part of a long job's work, saved for its next time slice. It holds no text for an erasure to find."""

    job = models.ForeignKey(Job, on_delete=models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    part = models.BinaryField()


class CachedReply(PublicRow):
    """The first reply to an Idempotency-Key."""

    key = models.CharField(max_length=64)
    fingerprint = models.CharField(max_length=64)
    started_at = models.DateTimeField(default=timezone.now)
    status = models.PositiveSmallIntegerField(null=True)
    """None while the first request is in flight."""
    body = models.BinaryField(default=b"")
    verification = models.UUIDField(null=True, db_index=True)
    """The verification whose texts the reply may hold."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "key"], name="one_cached_reply")]
        indexes = [models.Index(fields=["org", "created_at"])]


class Availability(TenantRow):
    """How something that the pipeline calls has fared, as all workers see it. No row means that it has never failed."""

    name = models.CharField(max_length=220)
    failures = models.PositiveIntegerField(default=0)
    """In a row. Zero means that it is up."""
    changed_at = models.DateTimeField(default=timezone.now)
    """Its latest failure, or its recovery."""
    message = models.TextField(blank=True)
    unread_at = models.DateTimeField(null=True)
    """When it last failed, if that was on what a store found. A search that finds nothing does not show it to be up."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "name"], name="one_availability")]
