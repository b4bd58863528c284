"""Checks a receipt, offline, by the steps of docs/reference/receipts.md. The Python client ships this same module."""

import hmac
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, Self

from pydantic import ConfigDict, field_validator, model_validator

from truthlock.proofs.anchors.entries import check_anchors
from truthlock.proofs.anchors.findings import AnchorFinding
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.canonical import Json, canonical, parse_json, sha256, timestamp
from truthlock.proofs.checkpoints import open_checkpoint
from truthlock.proofs.errors import UnreadableError, require
from truthlock.proofs.keys import Trust
from truthlock.proofs.receipt_times import LONGEST_DELAY, outside_time
from truthlock.proofs.schemas import Anchor, Hash, LogProof, Schema, Version

CLOCK_TOLERANCE = timedelta(minutes=5)
CARRIED_KINDS = {"rfc3161": "response", "rekor": "bundle", "opentimestamps": "ots"}
"""The kinds of anchor that can be checked offline, each with the one member of its proof. Receipts carry no other."""


class ReceiptStatement(Schema):
    type: Literal["truthlock.receipt"]
    version: Version
    issuer: str
    key_id: str
    id: str
    issued_at: datetime
    content_sha256: Hash

    @field_validator("issued_at", mode="before")
    @classmethod
    def _read_time(cls, written: Any) -> datetime:
        with suppress(TypeError, ValueError, OverflowError):
            moment = datetime.fromisoformat(written)
            if timestamp(moment) == written:
                return moment
        raise ValueError("this is not a time such as 2025-06-01T14:30:00.000000Z")


# Nothing signs the next three, so they allow no other member: a second time or hash could mislead a reader.
class _Place(LogProof):
    model_config = ConfigDict(extra="forbid")


class _Anchor(Anchor):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="after")
    def _check_members(self) -> Self:
        if self.state != "confirmed" or list(self.proof) != [CARRIED_KINDS.get(self.kind)]:
            raise ValueError(f"an anchor must be confirmed, and hold only a proof of {', '.join(CARRIED_KINDS)}")
        return self


class SignedReceipt(Schema):
    model_config = ConfigDict(extra="forbid")

    statement: ReceiptStatement
    signature: str
    log: _Place
    checkpoint: str
    salt: Hash = ""
    """Its holder's own. No other salt leads to the signed hash."""
    anchors: list[_Anchor] = []


@dataclass(frozen=True)
class OpenedReceipt:
    """A genuine receipt, none of whose anchors is seen to be wrong."""

    statement: ReceiptStatement
    salt: str
    anchors: dict[str, AnchorFinding]
    checked_at: datetime

    def check_content(self, content_hash: str) -> None:  # 5.
        covered = salted_sha256(content_hash, self.salt) if self.salt else content_hash
        require(self.statement.content_sha256 == covered, "The receipt is for other content.")

    def outside_time(self, within: timedelta) -> datetime:  # 7.
        return outside_time(self.anchors, self.statement.issued_at, within=within, now=self.checked_at)


@dataclass(frozen=True)
class TimestampedReceipt:
    statement: ReceiptStatement
    timestamped_at: datetime
    """The content existed by then, on the word of someone other than the issuer."""


def content_sha256(content: str | bytes) -> str:
    """Return the hash that a receipt covers: of the bytes, or of a text's UTF-8 with nothing normalized."""
    try:
        return sha256(content.encode() if isinstance(content, str) else content)
    except UnicodeEncodeError:
        raise UnreadableError("The text holds a lone surrogate, so it has no UTF-8 bytes.") from None


def salted_sha256(content_hash: str, salt: str) -> str:
    """Return what a salted receipt signs. All three are in hex.

    With a bare prefix for a salt, the start of some other content could pose as one, and the rest as receipted.
    """
    return hmac.new(bytes.fromhex(salt), bytes.fromhex(content_hash), "sha256").hexdigest()


def plain_sha256(written: str) -> str:
    """Return a hash as receipts spell it, or raise ValueError. Capitals and a leading `sha256:` are understood."""
    plain = written.strip().lower().removeprefix("sha256:")
    if not re.fullmatch(r"[0-9a-f]{64}", plain):
        raise ValueError("a SHA-256 hash is 64 hexadecimal digits")
    return plain


def check_receipt(receipt: Any, content: str | bytes, trust: Trust, *, now: datetime | None = None) -> ReceiptStatement:
    """Return what a receipt says of this content, or raise the ProofError of the first step that fails.

    Its time is then the issuer's word. Only `check_timestamped_receipt` confirms an outside one.
    """
    opened = open_receipt(receipt, trust, now=now)
    opened.check_content(content_sha256(content))
    return opened.statement


def check_timestamped_receipt(
    receipt: Any,
    content: str | bytes,
    trust: Trust,
    roots: Roots,
    *,
    within: timedelta = LONGEST_DELAY,
    now: datetime | None = None,
) -> TimestampedReceipt:
    """The same, but a service that `roots` vouch for must have timestamped it `within` so long of its issue."""
    opened = open_receipt(receipt, trust, roots, now=now)
    opened.check_content(content_sha256(content))
    return TimestampedReceipt(opened.statement, opened.outside_time(within))


def open_receipt(
    receipt: Any, trust: Trust, roots: Roots | None = None, *, now: datetime | None = None
) -> OpenedReceipt:
    """Take the steps that need only the receipt, parsed or as JSON. It is then genuine, but may be for any content."""
    now = now or datetime.now(UTC)
    raw, parsed = _read(receipt)  # 1. Is it a receipt?
    statement = parsed.statement
    trust.check(raw["statement"], parsed.signature)  # 2. Who signed this id, hash and time?
    require(  # 3. Is the time possible?
        statement.issued_at <= now + CLOCK_TOLERANCE,
        f"The receipt is dated {timestamp(statement.issued_at)}, which is in the future.",
    )
    _check_log(raw, parsed, trust)  # 4. Is it in the issuer's log?
    anchors = check_anchors(parsed.anchors, raw["statement"], parsed.log.index, trust, roots or Roots())  # 6.
    return OpenedReceipt(statement, parsed.salt, anchors, now)


def _read(receipt: Any) -> tuple[Json, SignedReceipt]:
    if not receipt:
        raise UnreadableError("There is no receipt.")
    if isinstance(receipt, str):
        receipt = receipt.encode(errors="surrogatepass")
    raw = parse_json(receipt) if isinstance(receipt, bytes) else receipt
    parsed = SignedReceipt.read(raw, "a receipt")
    try:
        canonical(raw)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"The receipt is not usable JSON: {error}") from error
    return raw, parsed


def _check_log(raw: Json, receipt: SignedReceipt, trust: Trust) -> None:
    checkpoint = open_checkpoint(receipt.checkpoint, trust)
    require(checkpoint.issuer == receipt.statement.issuer, "The checkpoint is of another issuer's log.")
    require(checkpoint.holds(raw["statement"], receipt.log), "The receipt is not in the log.")
