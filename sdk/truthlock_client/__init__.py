"""The Python client of TruthLock. docs/sdk.md is its manual."""

from truthlock_client._proofs import ProofError, ReceiptStatement, Trust, check_receipt, content_sha256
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
    "Message",
    "Operation",
    "ProofError",
    "ReceiptStatement",
    "RelianceCheck",
    "Trust",
    "TruthLock",
    "TruthLockError",
    "UnavailableError",
    "UnfinishedError",
    "Verification",
    "WebhookError",
    "check_receipt",
    "check_webhook",
    "content_sha256",
]
