"""Whom an organization trusts, what they have revoked, and what they have asked."""

from django.db import models
from django.utils import timezone

from attestations.models.signed import SignedStatement
from claims.models import Verification
from orgs.models import AppendOnly, PublicRow, TenantRow
from truthlock.proofs.dids import LONGEST_DID


class Issuer(PublicRow):
    did = models.CharField(max_length=LONGEST_DID)
    entry = models.JSONField()
    """Its tier, its name and the rest, as the registry's log last gave them."""
    revoked_at = models.DateTimeField(null=True)
    keys = models.JSONField(null=True)
    """The JWK of each key that it published when it was last resolved, by thumbprint."""
    resolved_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["org", "did"], name="one_issuer_per_did")]

    @property
    def name(self) -> str:
        return str(self.entry.get("display_name") or self.did)

    @property
    def tier(self) -> str:
        return str(self.entry["trust_tier"])


class TrustUpdate(TenantRow, SignedStatement):
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["org", "number"], name="one_trust_update"),
            AppendOnly(name="trust_update_fixed"),
        ]


class Revocation(TenantRow):
    """A key or an attestation of a peer's. It stays, so that an older list cannot bring either back."""

    issuer = models.ForeignKey(Issuer, on_delete=models.PROTECT, related_name="+", db_index=False)
    subject = models.CharField(max_length=64)
    learned_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_revocation")]


class PeerQuestion(TenantRow):
    """A verification that a peer asked for, and may be relying on."""

    verification = models.OneToOneField(Verification, on_delete=models.PROTECT, related_name="peer_question")
