"""The Python client of TruthLock. docs/reference/sdk.md is its manual."""

from truthlock_client._proofs import (
    Identity,
    ProofError,
    ReceiptStatement,
    Roots,
    TimestampedReceipt,
    Trust,
    check_receipt,
    check_timestamped_receipt,
    content_sha256,
)
from truthlock_client.clients import AsyncTruthLock, TruthLock
from truthlock_client.errors import ApiError, TruthLockError, UnavailableError, UnfinishedError, WebhookError
from truthlock_client.shapes import (
    Claim,
    Decision,
    Document,
    Grade,
    Guarded,
    GuardedClaim,
    Message,
    Operation,
    RelianceCheck,
    Verification,
)
from truthlock_client.webhooks import Event, check_webhook

__all__ = [
    "ApiError",
    "AsyncTruthLock",
    "Claim",
    "Decision",
    "Document",
    "Event",
    "Grade",
    "Guarded",
    "GuardedClaim",
    "Identity",
    "Message",
    "Operation",
    "ProofError",
    "ReceiptStatement",
    "RelianceCheck",
    "Roots",
    "TimestampedReceipt",
    "Trust",
    "TruthLock",
    "TruthLockError",
    "UnavailableError",
    "UnfinishedError",
    "Verification",
    "WebhookError",
    "check_receipt",
    "check_timestamped_receipt",
    "check_webhook",
    "content_sha256",
]
