"""What this organization has revoked, as others learn of it."""

from datetime import timedelta

from django.utils import timezone

from attestations import signing
from attestations.models import Attestation
from attestations.standing import Standing
from truthlock.core.errors import TruthLockError
from truthlock.proofs.canonical import Json, digest, timestamp

LISTED_FOR = timedelta(days=30)
"""How long an attestation stays on the list. Peers read it every hour, and a key stays for good."""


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
    members = {"did": did, "issued_at": timestamp(now), "revoked_sha256": digest(revoked)}
    return signing.signed("revocations", members) | {"revoked": revoked}


def require_unrevoked_key(standing: Standing) -> None:
    """A fresh signature over a view must not lend trust to a record that has lost it."""
    if standing.revoked:
        raise RevokedError("A key that signed this record has been revoked.")
