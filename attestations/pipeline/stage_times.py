"""Keeping the time that a first run spends in each stage."""

from uuid import UUID

from attestations.models import StageTime
from truthlock.core.stages import Stage, Stopwatch


def stopwatch_of(verification_id: UUID) -> Stopwatch:
    """Return a stopwatch that goes on from where an earlier attempt stopped."""
    rows = StageTime.objects.filter(verification=verification_id)
    return Stopwatch({Stage(row.stage): row.seconds for row in rows})


def save_times(verification_id: UUID, stopwatch: Stopwatch) -> None:
    rows = [
        StageTime(verification_id=verification_id, stage=stage, seconds=seconds)
        for stage, seconds in stopwatch.read().items()
    ]
    StageTime.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["verification", "stage"], update_fields=["seconds"]
    )
