"""A signed note that some content existed. It holds the content's hash and never the content."""

from django.db import models

from attestations.models.signed import SignedStatement
from orgs.models import AppendOnly, PublicRow


class Receipt(PublicRow, SignedStatement):
    content_sha256 = models.CharField(max_length=64)
    asked_by = models.CharField(max_length=100)
    log_index = models.PositiveBigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["org", "created_at"], name="receipts_by_time"),
            models.Index(fields=["org", "content_sha256"], name="receipts_by_content"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["org", "log_index"], name="one_receipt_per_log_entry"),
            AppendOnly(name="receipt_fixed"),
        ]
