"""What this organization has revoked, as others learn of it."""

import json
from datetime import timedelta
from functools import lru_cache
from uuid import UUID

from django.utils import timezone

from attestations import signing
from attestations.models import Attestation, SigningKey
from attestations.records.standing import Standing
from orgs.scope import current_org_id
from truthlock.core.errors import TruthLockError
from truthlock.proofs.canonical import Json, digest, timestamp

LISTED_FOR = timedelta(days=30)
"""How long an attestation stays on the list. Peers read it every hour, and a key stays for good."""

_SIGNED_EVERY = timedelta(minutes=10)
"""While the list stays the same. Anyone may ask for it, and KMS charges for each signature."""


class RevokedError(TruthLockError):
    status = 410
    code = "revoked"


def revocation_list(did: str) -> Json:
    """Of attestations, it lists those that a peer was given and that have since been superseded or invalidated."""
    now = timezone.now()
    successors = Attestation.objects.filter(
        verification__peer_question__isnull=False, supersedes__isnull=False, created_at__gte=now - LISTED_FOR
    )
    revoked = {
        "keys": sorted(signing.jwks()["revoked"]),
        "attestations": sorted(map(str, successors.values_list("supersedes", flat=True))),
    }
    key = signing.active_key()
    period = int(now.timestamp() // _SIGNED_EVERY.total_seconds())
    signed_bytes, signature = _signed(current_org_id(), key.kid, did, digest(revoked), period)
    return {"statement": json.loads(signed_bytes), "signature": signature, "revoked": revoked}


def require_unrevoked_key(standing: Standing) -> None:
    """A new signature, as on an envelope, must not lend trust to a record that has lost it."""
    if standing.revoked:
        raise RevokedError("A key that signed this record has been revoked.")


@lru_cache(maxsize=4096)
def _signed(org_id: UUID, kid: str, did: str, revoked_sha256: str, period: int) -> tuple[bytes, str]:
    """Only the signature is kept. The list is read for each request, so nothing need be told of a revocation."""
    members = {"did": did, "issued_at": timestamp(timezone.now()), "revoked_sha256": revoked_sha256}
    return signing.sign_statement(SigningKey.objects.get(kid=kid), "revocations", members)
