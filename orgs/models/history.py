"""What has happened. These rows hold ids, never a customer's text."""

from django.db import models

from orgs.models.constraints import AppendOnly
from orgs.models.tenancy import PublicRow, TenantRow


class AuditEntry(TenantRow):
    number = models.PositiveBigIntegerField()
    at = models.DateTimeField()
    actor = models.CharField(max_length=50)
    action = models.CharField(max_length=50)
    details = models.JSONField()
    sha256 = models.CharField(max_length=64)
    """Covers this entry and the hash of the one before."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["org", "number"], name="one_audit_entry"),
            AppendOnly(name="audit_entry_fixed"),
        ]


class Event(PublicRow):
    type = models.CharField(max_length=50)
    data = models.JSONField()


class Delivery(PublicRow):
    """One event, on its way to one webhook."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    event = models.ForeignKey(Event, on_delete=models.PROTECT, related_name="+")
    webhook = models.CharField(max_length=200)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    attempts = models.PositiveIntegerField(default=0)
    last_attempt_at = models.DateTimeField(null=True)
    last_result = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["org", "created_at"]),
            models.Index(fields=["org", "webhook", "last_attempt_at"], name="deliveries_by_attempt"),
        ]

    @property
    def is_retrying(self) -> bool:
        return self.status == self.Status.PENDING and self.attempts > 0
