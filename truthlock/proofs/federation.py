"""What one verifier signs for others: its list of revocations, and the log of its trust registry."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from truthlock.proofs.canonical import Json, digest
from truthlock.proofs.errors import require
from truthlock.proofs.keys import Trust
from truthlock.proofs.schemas import Actor, Hash, Schema, Time, Version, Word

REVOCATION_SERVICE = "TruthLockRevocationList"
"""The type of the service, in a DID document, whose address gives the list."""

NO_UPDATE = "0" * 64

Reference = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Revoked(Schema):
    keys: list[Reference]
    attestations: list[Reference]


class _ListStatement(Schema):
    type: Literal["truthlock.revocations"]
    version: Version
    issuer: str
    key_id: str
    did: str
    issued_at: str
    revoked_sha256: Hash


class SignedRevocations(Schema):
    statement: _ListStatement
    signature: str
    revoked: Revoked
    """Outside the statement, which must stay short enough for KMS to sign."""


class TrustUpdateStatement(Schema):
    type: Literal["truthlock.trust_update"]
    version: Version
    issuer: str
    key_id: str
    number: int
    previous: Hash
    at: Time
    by: Actor
    action: Word
    did: str


def check_revocations(raw: Any, did: str, trust: Trust) -> Revoked:
    listed = SignedRevocations.read(raw, "a revocation list")
    trust.check(raw["statement"], listed.signature)
    require(listed.statement.did == did, "The revocation list is another issuer's.")
    require(digest(raw["revoked"]) == listed.statement.revoked_sha256, "The revocation list has been changed.")
    return listed.revoked


def check_trust_log(entries: Sequence[Json], trust: Trust) -> str:
    """Check each `{statement, signature}`, oldest first, and return the digest of the last statement."""
    previous = NO_UPDATE
    for number, entry in enumerate(entries, 1):
        statement = entry["statement"]
        trust.check(statement, entry["signature"])
        update = TrustUpdateStatement.read(statement, "an update of a trust registry")
        is_next = update.number == number and update.previous == previous
        require(is_next, f"Update {number} of the trust registry has been changed or removed.")
        previous = digest(statement)
    return previous
