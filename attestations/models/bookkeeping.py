"""What is kept beside the signed rows, and is not signed."""

from datetime import datetime

from django.db import models
from django.utils import timezone

from attestations.models.signed import Attestation
from claims.models import Claim, Verification
from orgs.models import TenantRow


class FreshnessEntry(TenantRow):
    """What a record's claims rested on, each time that it was signed or found unchanged. The last names the head."""

    verification = models.ForeignKey(Verification, on_delete=models.PROTECT, related_name="+", db_index=False)
    attestation = models.ForeignKey(Attestation, on_delete=models.PROTECT, related_name="+", db_index=False)
    made_at = models.DateTimeField(default=timezone.now)
    freshness = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["verification", "id"], name="freshness_by_verification")]


class GradedClaim(TenantRow):
    """A claim's result, saved until its first attestation is signed, so that a crash repeats little."""

    claim = models.OneToOneField(Claim, on_delete=models.PROTECT, related_name="+")
    leaf = models.JSONField()
    freshness = models.JSONField(null=True)


class StageTime(TenantRow):
    """The time that a verification's first run has spent in a stage so far."""

    verification = models.ForeignKey(Verification, on_delete=models.PROTECT, related_name="+", db_index=False)
    stage = models.CharField(max_length=10)
    seconds = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["verification", "stage"], name="one_stage_time")]


class RecordSummary(TenantRow):
    """A record's head in figures, for lists and charts. It ignores staleness, so no reliance check reads it."""

    verification = models.OneToOneField(Verification, on_delete=models.PROTECT, related_name="summary")
    created_at = models.DateTimeField()
    """When its first attestation was issued."""
    grade = models.CharField(max_length=20, blank=True)
    invalidated = models.BooleanField()
    verified = models.PositiveIntegerField()
    supported = models.PositiveIntegerField()
    unconfirmed = models.PositiveIntegerField()
    contradicted = models.PositiveIntegerField()
    refused = models.PositiveIntegerField()
    not_applicable = models.PositiveIntegerField()
    input_tokens = models.PositiveBigIntegerField()
    output_tokens = models.PositiveBigIntegerField()
    cost = models.DecimalField(max_digits=20, decimal_places=8)
    """The cost and the tokens are summed over the whole chain."""
    graded_under = models.CharField(max_length=64, blank=True)
    """The standard of the claims that a re-grade would take. Blank if there are none."""

    class Meta:
        indexes = [
            models.Index(fields=["org", "created_at"]),
            models.Index(fields=["org", "grade", "created_at"]),
            models.Index(fields=["org", "graded_under"], name="summaries_by_standard"),
        ]


class Regrade(TenantRow):
    """A request to grade again all that was graded under another standard. The latest takes the place of the rest."""

    created_at = models.DateTimeField(default=timezone.now)
    standard = models.CharField(max_length=64)
    queued_up_to = models.PositiveBigIntegerField(null=True, default=0)
    """The id of the last summary whose record has been queued, or null once all have been."""

    class Meta:
        indexes = [models.Index(fields=["org", "id"], name="regrades_by_org")]

    @classmethod
    def latest(cls, at: datetime | None = None) -> "Regrade | None":
        rows = cls.objects.filter(created_at__lte=at) if at else cls.objects.all()
        return rows.order_by("-id").first()

    @classmethod
    def latest_id(cls) -> int:
        """A run reads this before the configuration, so that it is held to any request that it has not seen."""
        latest = cls.latest()
        return latest.pk if latest else 0


class Citation(TenantRow):
    """A standing record relies on a source."""

    verification = models.ForeignKey(Verification, on_delete=models.PROTECT, related_name="+")
    source = models.CharField(max_length=200)
    claims = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["org", "source", "id"])]


class FormerCitation(TenantRow):
    """An earlier version of a record relied on a source, and its present one does not."""

    verification = models.ForeignKey(Verification, on_delete=models.PROTECT, related_name="+")
    source = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "source", "verification"], name="one_former_citation")]


class SourceWatch(TenantRow):
    """The hierarchy version and the day up to which changes of sources have been followed."""

    version = models.PositiveIntegerField()
    on = models.DateField()
    rereading = models.PositiveBigIntegerField(db_default=0)
    """The id of the last rereading that has been followed."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org"], name="one_source_watch")]
