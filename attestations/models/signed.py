"""Keys, and the rows that they sign, which never change."""

import json
from functools import cached_property

from django.db import models
from django.utils import timezone

from claims.models import Verification
from orgs.models import AppendOnly, PublicRow, TenantRow
from truthlock.core.leaf_types import ClaimJson, HeaderJson
from truthlock.proofs.canonical import Json, sha256
from truthlock.proofs.keys import PublicKey
from truthlock.proofs.schemas import FINAL_CAUSES


class SigningKey(PublicRow):
    class Status(models.TextChoices):
        ACTIVE = "active"
        RETIRED = "retired"
        REVOKED = "revoked"

    kid = models.CharField(max_length=43)
    jwk = models.JSONField()
    kms_arn = models.CharField(max_length=2048, blank=True)
    """Empty for a key in a file."""
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["org", "kid"], name="one_key_per_kid"),
            models.UniqueConstraint(fields=["org"], condition=models.Q(status="active"), name="one_active_key"),
        ]

    @property
    def public(self) -> PublicKey:
        return PublicKey.from_jwk(self.jwk)


class SignedStatement(models.Model):
    """A statement, kept as the very bytes that were signed."""

    signed_bytes = models.BinaryField()
    signature = models.CharField(max_length=100)

    class Meta:
        abstract = True

    @cached_property
    def statement(self) -> Json:
        statement: Json = json.loads(bytes(self.signed_bytes))
        return statement

    @property
    def sha256(self) -> str:
        return sha256(bytes(self.signed_bytes))

    @property
    def signed(self) -> Json:
        return {"statement": self.statement, "signature": self.signature}


class Attestation(PublicRow, SignedStatement):
    verification = models.ForeignKey(Verification, on_delete=models.PROTECT, related_name="+")
    supersedes = models.OneToOneField("self", null=True, on_delete=models.PROTECT, related_name="+")
    cause = models.CharField(max_length=20, blank=True)
    verify_code = models.CharField(max_length=32, unique=True)
    log_index = models.PositiveBigIntegerField()
    leaves = models.JSONField()

    entry_id: int
    """Set on a standing's head: the `FreshnessEntry` that it was read with. A writer checks that none has followed."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["verification"], condition=models.Q(supersedes=None), name="one_first_attestation"
            ),
            models.UniqueConstraint(fields=["org", "log_index"], name="one_attestation_per_log_entry"),
            AppendOnly(name="attestation_fixed"),
        ]

    @property
    def header(self) -> HeaderJson:
        header: HeaderJson = self.leaves[0]
        return header

    @property
    def claims(self) -> list[ClaimJson]:
        return list(self.leaves[1:])

    @property
    def is_final(self) -> bool:
        return self.cause in FINAL_CAUSES


class LogNode(TenantRow):
    """The root of a complete subtree of an organization's log."""

    place = models.PositiveBigIntegerField()
    hash = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["org", "place"], name="one_log_node"),
            AppendOnly(name="log_node_fixed"),
        ]


class SignedCheckpoint(TenantRow):
    size = models.PositiveBigIntegerField()
    audit_size = models.PositiveBigIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    note = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["org", "size", "audit_size"], name="one_checkpoint"),
            AppendOnly(name="checkpoint_fixed"),
        ]
