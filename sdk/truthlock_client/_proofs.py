"""The server's own receipt checker. A build copies it in: see hatch_build.py."""

from truthlock.proofs.anchors.roots import Identity, Roots
from truthlock.proofs.errors import ProofError
from truthlock.proofs.keys import Trust
from truthlock.proofs.receipt_times import LONGEST_DELAY
from truthlock.proofs.receipts import (
    ReceiptStatement,
    TimestampedReceipt,
    check_receipt,
    check_timestamped_receipt,
    content_sha256,
    open_receipt,
    plain_sha256,
    salted_sha256,
)

__all__ = [
    "LONGEST_DELAY",
    "Identity",
    "ProofError",
    "ReceiptStatement",
    "Roots",
    "TimestampedReceipt",
    "Trust",
    "check_receipt",
    "check_timestamped_receipt",
    "content_sha256",
    "open_receipt",
    "plain_sha256",
    "salted_sha256",
]
