"""A record's versions, each with what changed in it."""

from dataclasses import dataclass

from attestations.models import Attestation
from attestations.records import history
from attestations.records.standing import chain_of
from claims.texts import Texts
from truthlock.core.leaf_types import ClaimJson
from truthlock.proofs.schemas import Cause


@dataclass(frozen=True)
class ChangedClaim:
    number: int
    was: str
    now: str
    rationales: list[str | None]
    """Of the ruling that changed it."""


@dataclass(frozen=True)
class RecordVersion:
    number: int
    attestation: Attestation
    status: history.Status
    reason: str | None
    changes: list[ChangedClaim]

    @property
    def actors(self) -> list[str]:
        change = self.attestation.header["change"]
        return change["by"] if change else []


def versions_of(head: Attestation, texts: Texts) -> list[RecordVersion]:
    """Oldest first."""
    chain = chain_of(head)
    return [
        RecordVersion(
            number,
            attestation,
            history.status_of(attestation, has_successor=attestation != head),
            history.reason_for(attestation, texts),
            _changes(chain[number - 2], attestation, texts) if number > 1 else [],
        )
        for number, attestation in enumerate(chain, 1)
    ]


def _changes(earlier: Attestation, later: Attestation, texts: Texts) -> list[ChangedClaim]:
    change = later.header["change"]
    changed_ids = set(change["claims"] if change else ())
    changes = []
    for number, (was, now) in enumerate(zip(earlier.claims, later.claims, strict=True), 1):
        if now["id"] in changed_ids:
            rationales = _rationales(now, texts) if later.cause == Cause.RULING else []
            changes.append(ChangedClaim(number, was["grade"], now["grade"], rationales))
    return changes


def _rationales(leaf: ClaimJson, texts: Texts) -> list[str | None]:
    reviewers = leaf["ruling"]["reviewers"] if leaf["ruling"] else []
    return [texts.get(reviewer["rationale"]) for reviewer in reviewers]
