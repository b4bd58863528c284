from attestations.models.anchors import Anchor
from attestations.models.bookkeeping import (
    Citation,
    FormerCitation,
    FreshnessEntry,
    GradedClaim,
    RecordSummary,
    Regrade,
    SourceWatch,
    StageTime,
)
from attestations.models.federation import Issuer, PeerQuestion, Revocation, TrustUpdate
from attestations.models.receipts import Receipt
from attestations.models.signed import Attestation, LogNode, SignedCheckpoint, SigningKey

__all__ = [
    "Anchor",
    "Attestation",
    "Citation",
    "FormerCitation",
    "FreshnessEntry",
    "GradedClaim",
    "Issuer",
    "LogNode",
    "PeerQuestion",
    "Receipt",
    "RecordSummary",
    "Regrade",
    "Revocation",
    "SignedCheckpoint",
    "SigningKey",
    "SourceWatch",
    "StageTime",
    "TrustUpdate",
]
