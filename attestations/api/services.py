"""Reading a verification for a caller. The API and the MCP tools share this."""

from uuid import UUID

from attestations.api import schemas
from attestations.records.waiting import await_standing


def read_verification(verification_id: UUID, site: str, wait: float = 0) -> schemas.Verification:
    """Return it as it stands after at most `wait` seconds. If it is stale, a refresh is queued."""
    verification, standing = await_standing(verification_id, wait)
    return schemas.Verification.of(verification, standing, site)
