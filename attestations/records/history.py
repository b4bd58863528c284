"""Where an attestation stands in its chain, and why it was made."""

from typing import Literal

from attestations.models import Attestation
from attestations.records.triggers import Trigger
from claims.texts import Texts
from truthlock.proofs.schemas import Cause

Status = Literal["current", "superseded", "invalidated"]

_WORDS = {
    Cause.RULING: "A reviewer ruled on a claim.",
    Cause.INVALIDATED: "The record was withdrawn.",
    Cause.ERASED: "The record's texts were erased.",
}


def status_of(attestation: Attestation, *, has_successor: bool) -> Status:
    if has_successor:
        return "superseded"
    return "invalidated" if attestation.is_final else "current"


def reason_for(attestation: Attestation, texts: Texts | None) -> str | None:
    """Return why it superseded the one before. Without texts, an operator's own words are left out."""
    change = attestation.header["change"]
    if change is None:
        return None
    if attestation.cause == Cause.REFRESHED:
        return " ".join(Trigger(trigger).words for trigger in change["triggers"])
    own_words = texts.get(change["reason"]) if texts else None
    return own_words or _WORDS[Cause(attestation.cause)]
