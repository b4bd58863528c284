from django.db import models

from claims.models import Claim, Verification
from orgs.models import PublicRow


class ReviewItem(PublicRow):
    """A claim that waits for a person, as one attestation graded it."""

    class Status(models.TextChoices):
        OPEN = "open"
        DECIDED = "decided"
        WITHDRAWN = "withdrawn"

    class Origin(models.TextChoices):
        FLAG = "flag"
        RELIANCE_CHECK = "reliance_check"
        REVIEWER = "reviewer"

    verification = models.ForeignKey(Verification, on_delete=models.PROTECT, related_name="+")
    claim = models.ForeignKey(Claim, on_delete=models.PROTECT, related_name="+", db_index=False)
    graded_in = models.UUIDField()
    grade = models.CharField(max_length=20)
    origin = models.CharField(max_length=20, choices=Origin)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    taken_by = models.CharField(max_length=50, blank=True)
    taken_until = models.DateTimeField(null=True)
    first_opinion = models.JSONField(null=True)
    """A raise that waits for a second reviewer: the reviewer, the grade, and a commitment to the rationale."""
    ruled_grade = models.CharField(max_length=20, blank=True)
    ruled_in = models.UUIDField(null=True)
    replaces = models.UUIDField(null=True)
    """For a correction, the attestation that holds the ruling which it corrects."""
    group = models.CharField(max_length=64)
    """Shared by the items for one claim on the same evidence. It is a hash of the text, so invalidation ends it."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["claim", "graded_in"], condition=models.Q(replaces=None), name="one_item_per_grading"
            ),
            models.UniqueConstraint(fields=["claim", "graded_in", "replaces"], name="one_correction_per_ruling"),
        ]
        indexes = [
            models.Index(fields=["org", "status", "created_at"]),
            models.Index(fields=["org", "created_at"]),
            models.Index(fields=["org", "group", "status", "created_at"], name="items_by_group"),
        ]

    @property
    def proposal_mark(self) -> str:
        """Differs for each raise that has waited, and is empty while none does."""
        return str(self.first_opinion["rationale"]["commitment"]) if self.first_opinion else ""
