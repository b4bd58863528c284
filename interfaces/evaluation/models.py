from django.db import models

from claims.models import Verification
from orgs.models import PublicRow, TenantRow


class LabelledItem(PublicRow):
    """One answer of an organization's set. One from rulings holds no text, so its record's erasure leaves none here."""

    verification = models.OneToOneField(Verification, null=True, on_delete=models.PROTECT, related_name="+")
    example = models.BinaryField(null=True)
    """Of an uploaded answer, as JSON."""
    digest = models.CharField(max_length=64)
    """Of all but its label, so that a second upload relabels it."""

    class Meta:
        verbose_name = "labelled answer"
        constraints = [models.UniqueConstraint(fields=["org", "digest"], name="one_labelled_item")]


class QualityRun(PublicRow):
    """The live configuration against the set, and perhaps a draft beside it."""

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"
        FAILED = "failed"

    asked_by = models.CharField(max_length=50)
    versions = models.JSONField()
    """The number of each section's live version when it began."""
    draft = models.JSONField(null=True)
    items = models.JSONField()
    """The ids of the answers that the set had then."""
    graded = models.PositiveIntegerField(default=0)
    """How many of those have had their turn."""
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    error = models.TextField(blank=True)
    published_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "run"
        indexes = [models.Index(fields=["org", "created_at"])]


class Outcome(TenantRow):
    """What one configuration made of one answer. It holds no text."""

    run = models.ForeignKey(QualityRun, on_delete=models.CASCADE, related_name="+")
    item = models.UUIDField()
    is_draft = models.BooleanField()
    is_correct = models.BooleanField()
    is_shown = models.BooleanField()
    is_measured = models.BooleanField()
    """False if a store or an agent failed, so that the outcome says nothing of the configuration."""
    shown_up_to = models.FloatField(null=True)
    claims = models.JSONField()
    """Each as its start, end, grade and reason. A flag or a remark takes the place of the reason for a pass."""
    tokens = models.PositiveIntegerField()
