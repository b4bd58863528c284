"""One attestation's leaves, and the rules that its header must keep."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, Self

from truthlock.proofs import schemas
from truthlock.proofs.canonical import Json, digest
from truthlock.proofs.errors import UnreadableError, require

STRICT_RULES = {
    "on_undated_source": "unconfirmed",
    "on_superseded_source": "unconfirmed",
    "on_unspecified_revision": "require_review",
}
STRICT_THRESHOLDS = {"verified": Decimal("0.9"), "supported": Decimal("0.7")}

_CLOCK_SKEW = timedelta(days=1)
"""An issuer's machines may disagree on the date around midnight."""


@dataclass(frozen=True)
class Record:
    statement: schemas.Statement
    log_index: int
    header: schemas.Header
    claims: list[schemas.ClaimLeaf]
    leaves: list[Json]
    """As they were signed, with the members that the schemas ignore."""

    @classmethod
    def read(cls, statement: schemas.Statement, log_index: int, leaves: list[Json]) -> Self:
        refuse_floats(leaves)
        header = schemas.Header.read(leaves[0], "a bundle")
        claims = [schemas.ClaimLeaf.read(leaf, "a bundle") for leaf in leaves[1:]]
        return cls(statement, log_index, header, claims, leaves)


def refuse_floats(value: Any) -> None:
    """Two languages may round one differently, and so disagree on what was signed."""
    if isinstance(value, float):
        raise UnreadableError(f"A signed value holds the float {value}. The format has decimal strings for those.")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            refuse_floats(inner)


def check_headers(records: Sequence[Record]) -> None:
    for record in records:
        header = record.header
        statement = record.statement
        require(header.verification == statement.verification, "A header belongs to another verification.")
        require(f"urn:uuid:{header.organization}" == statement.issuer, "A header belongs to another organization.")
        for agents in (header.extraction, header.grading):
            require(digest(agents.chain) == agents.chain_sha256, "A chain of agents does not match its hash.")
        _check_day(header, statement)
        for name in _laxer_than_strict(header):
            require(name in header.loosened, f"The header loosens {name}, and does not say so.")


def _check_day(header: schemas.Header, statement: schemas.Statement) -> None:
    """The day decides which sources are in force."""
    graded_for = date.fromisoformat(header.as_of)
    issued = date.fromisoformat(statement.issued_at[:10])
    submitted = date.fromisoformat(header.submitted_at[:10])
    require(graded_for - issued <= _CLOCK_SKEW, "The record was graded as of a day that had not come.")
    is_backdated = submitted - graded_for > _CLOCK_SKEW
    require(header.historical or not is_backdated, "The record was graded as of a past day, and does not say so.")


def _laxer_than_strict(header: schemas.Header) -> list[str]:
    rules = [name for name, strict in STRICT_RULES.items() if getattr(header.rules, name) != strict]
    used = header.thresholds
    thresholds = [name for name, least in STRICT_THRESHOLDS.items() if Decimal(getattr(used, name)) < least]
    return [*rules, *(f"thresholds.{name}" for name in thresholds)]
