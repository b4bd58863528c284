"""Waiting, on behalf of a caller, for a verification to finish and for its record to be fresh."""

import time
from uuid import UUID

from attestations.records.standing import Standing, refresh_if_stale, standing_of
from claims.models import Verification
from orgs.jobs import notifications


class Deadline:
    """One time limit that is shared by several waits in a row."""

    def __init__(self, seconds: float) -> None:
        self._ends_at = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return max(0, self._ends_at - time.monotonic())


def await_finished(verification_id: UUID, wait: float) -> Verification:
    """Return the verification once it has completed or failed, or as it is after `wait` seconds."""
    return notifications.wait_for(
        lambda: Verification.objects.find(verification_id), lambda row: row.is_finished, wait, verification_id
    )


def await_standing(verification_id: UUID, wait: float) -> tuple[Verification, Standing | None]:
    """Give a verification up to `wait` seconds in all to finish, and to be refreshed if it is stale."""
    deadline = Deadline(wait)
    verification = await_finished(verification_id, wait)
    standing = standing_of(verification.id)
    if standing is None:
        return verification, None
    return verification, refresh_if_stale(standing, deadline.seconds_left)
