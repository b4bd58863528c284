"""How far a verification's first run has come."""

from dataclasses import dataclass
from typing import Literal

from attestations.models import GradedClaim, StageTime
from claims.models import Claim, Verification
from orgs.models import Job
from truthlock.core.stages import Stage

Status = Literal["waiting", "running", "done"]

_PER_CLAIM = (Stage.GATHER, Stage.GRADE, Stage.RESOLVE)


@dataclass(frozen=True)
class StageStatus:
    name: Stage
    status: Status
    seconds: float | None


def stages_of(row: Verification, *, is_signed: bool = False) -> list[StageStatus]:
    """Claims go through the middle three stages one after another, so those run side by side."""
    seconds = dict(StageTime.objects.filter(verification=row).values_list("stage", "seconds"))
    if is_signed:
        return [StageStatus(stage, "done", seconds.get(stage)) for stage in Stage]
    if row.run is None and Job.objects.filter(kind="verify", subject=str(row.id), lease=None).exists():
        return [StageStatus(stage, "waiting", None) for stage in Stage]
    if row.run is None:
        running = [Stage.EXTRACT]
    elif GradedClaim.objects.filter(claim__verification=row).count() < Claim.objects.filter(verification=row).count():
        running = list(_PER_CLAIM)
    else:
        running = [Stage.ATTEST]
    done = list(Stage)[: list(Stage).index(running[0])]
    statuses: dict[Stage, Status] = dict.fromkeys(Stage, "waiting")
    statuses.update(dict.fromkeys(done, "done"))
    statuses.update(dict.fromkeys(running, "running"))
    return [StageStatus(stage, status, seconds.get(stage)) for stage, status in statuses.items()]
