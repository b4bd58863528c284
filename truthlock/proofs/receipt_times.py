"""Whether outside anchors bear out the time that a receipt's issuer gave it. Pure."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from truthlock.proofs.anchors.entries import require_confirmed
from truthlock.proofs.anchors.findings import AnchorFinding
from truthlock.proofs.canonical import timestamp
from truthlock.proofs.errors import StubProofError, UntrustedLogError, require

LONGEST_DELAY = timedelta(hours=24)
"""By default, how long after its issue a receipt may be timestamped. A later timestamp could hide a backdated one."""
_CLOCK_TOLERANCE = timedelta(hours=2)
"""A Bitcoin block's time can be off by this much."""


def confirmed_times(anchors: Mapping[str, AnchorFinding]) -> list[datetime]:
    return [finding.time for finding in anchors.values() if finding.confirmed and finding.time]


def outside_time(
    anchors: Mapping[str, AnchorFinding], issued_at: datetime, *, within: timedelta, now: datetime
) -> datetime:
    """Return the earliest time that a trusted service gives, or raise a ProofError unless it fits `issued_at`."""
    if not anchors:
        raise StubProofError("The receipt carries no outside timestamp. It can get one once its log is anchored.")
    require_confirmed(anchors)
    times = confirmed_times(anchors)
    if not times:
        raise UntrustedLogError("The receipt is in an outside log, but no authority that you trust says since when.")
    earliest = min(times)
    dated = f"The receipt is dated {timestamp(issued_at)}, and its outside timestamp is of {timestamp(earliest)}"
    require(earliest - now <= _CLOCK_TOLERANCE, f"{dated}, which is in the future.")
    require(issued_at - earliest <= _CLOCK_TOLERANCE, f"{dated}, before it was issued.")
    require(earliest - issued_at <= within, f"{dated}, more than {within / timedelta(hours=1):g} hours later.")
    return earliest
