"""The rules behind the Ragas metrics. They need no Ragas, so any other harness can call them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from truthlock_client._proofs import LONGEST_DELAY, ProofError, Roots, Trust, content_sha256, open_receipt
from truthlock_client.clients import TruthLock
from truthlock_client.errors import TruthLockError
from truthlock_client.shapes import Document, Message

PassingGrade = Literal["verified", "supported"]


class Score(NamedTuple):
    value: float
    reason: str


def provenance(
    response: str | None,
    receipt: Any,
    trust: Trust,
    client: TruthLock | None = None,
    *,
    bind_content: bool = True,
    timestamp_roots: Roots | None = None,
    timestamp_within: timedelta = LONGEST_DELAY,
) -> Score:
    """1.0 if the receipt is genuine and covers the response. Given an unsalted one's id, `client` fetches it.

    With `timestamp_roots`, it also needs an outside timestamp that they vouch for. `client` fetches a missing one.
    """
    try:
        if is_receipt_id(receipt):
            if client is None:
                return Score(0.0, "Only the receipt's id was given, and there is no client to fetch it.")
            receipt = client.receipt(str(UUID(receipt)))
        if bind_content and response is None:
            return Score(0.0, "There is no response to compare with the receipt.")
        opened = open_receipt(receipt, trust, timestamp_roots)
        statement = opened.statement
        if bind_content and response is not None:
            opened.check_content(content_sha256(response))
            reason = f"The receipt {statement.id} covers this response, at {statement.issued_at.isoformat()}."
        else:
            reason = f"The receipt {statement.id} is genuine. No text was compared."
        if timestamp_roots is not None:
            if client and not opened.anchors:
                opened = open_receipt(client.with_anchors(receipt), trust, timestamp_roots)
            reason += f" Its outside timestamp is of {opened.outside_time(timestamp_within).isoformat()}."
    except (ProofError, TruthLockError) as error:
        return Score(0.0, str(error))
    return Score(1.0, reason)


def grade(
    response: str,
    client: TruthLock,
    *,
    question: str | None = None,
    history: Sequence[Message] = (),
    documents: Sequence[Document] = (),
    at_least: PassingGrade = "supported",
) -> Score:
    """The share of the response's scored claims that pass. What could not be checked does not."""
    try:
        verification = client.verify(response, question=question, history=history, documents=documents)
    except TruthLockError as error:
        return Score(0.0, f"It could not be graded. {error}")
    grades = [claim.grade for claim in verification.claims if claim.grade != "not_applicable"]
    if not grades:
        return Score(0.0, f"Verification {verification.id} found no claim to check.")
    counts = ", ".join(f"{grades.count(name)} {name}" for name in sorted(set(grades)))
    passed = sum(name in ("verified", at_least) for name in grades)
    return Score(passed / len(grades), f"Verification {verification.id}: {counts}.")


def is_receipt_id(value: Any) -> bool:
    try:
        return isinstance(value, str) and bool(UUID(value))
    except ValueError:
        return False
