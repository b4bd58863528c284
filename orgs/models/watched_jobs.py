"""Slow work that a person watches."""

from django.db import models

from orgs.models.tenancy import PublicRow


class WatchedJob(PublicRow):
    """The progress and the outcome of a job, which the job's own row does not outlive."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=30)
    subject = models.CharField(max_length=200)
    """The id of the source, connector or starter that it works on."""
    asked_by = models.CharField(max_length=50)
    arguments = models.JSONField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    percent = models.PositiveSmallIntegerField(default=0)
    message = models.TextField(blank=True)
    """What it is doing, or how it ended."""
    result = models.JSONField(null=True)
    """Whatever more its page shows of how it ended."""

    class Meta:
        indexes = [models.Index(fields=["org", "kind", "created_at"])]

    @property
    def is_waiting(self) -> bool:
        return self.status == self.Status.WAITING
