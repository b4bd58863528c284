from django.db import models

from claims.models import Verification
from orgs.models import TenantRow


class StoredSnapshot(TenantRow):
    """A snapshot that is known to be in storage, and so need not be sent there again."""

    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "sha256"], name="one_stored_snapshot")]


class SnapshotUse(TenantRow):
    """Verifications share snapshots, so an erasure may delete one only when no other uses it."""

    verification = models.ForeignKey(Verification, on_delete=models.PROTECT, related_name="+", db_index=False)
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["verification", "sha256"], name="one_snapshot_use")]
        indexes = [models.Index(fields=["org", "sha256"])]
