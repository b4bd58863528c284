from django.db import models

from claims.models import Verification
from orgs.models import TenantRow


class PlaceHistory(TenantRow):
    """One question about one address. It lasts for as long as a record that is not erased rests on it."""

    subject = models.CharField(max_length=64)
    salt = models.CharField(max_length=64)
    marks = models.JSONField()
    """Of the record last seen."""
    since = models.DateTimeField()
    """When that very record was first seen."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "subject"], name="one_place_history")]


class PlaceEntry(TenantRow):
    history = models.ForeignKey(PlaceHistory, on_delete=models.CASCADE, related_name="+")
    content = models.JSONField()
    """With the hash of the entry before it."""
    sha256 = models.CharField(max_length=64)


class PlaceUse(TenantRow):
    history = models.ForeignKey(PlaceHistory, on_delete=models.CASCADE, related_name="+")
    verification = models.ForeignKey(Verification, on_delete=models.PROTECT, related_name="+")
    snapshot = models.CharField(max_length=64)
    bearing = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["verification", "snapshot"], name="one_place_use")]
