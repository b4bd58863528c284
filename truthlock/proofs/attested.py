"""Checks an envelope against the attestation that it carries, so that the attestation's anchors date the verdict too.

Staleness and a caller's `min_confidence` are in no attestation. They can only take a pass away, so that is allowed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import Field

from truthlock.proofs import merkle
from truthlock.proofs.canonical import Json, canonical
from truthlock.proofs.commitments import commit
from truthlock.proofs.errors import require
from truthlock.proofs.grades import check_grades
from truthlock.proofs.provenance import Node, Provenance
from truthlock.proofs.records import Record, check_headers
from truthlock.proofs.schemas import FINAL_CAUSES, Anchor, Hash, Schema, Statement
from truthlock.proofs.succession import check_first

CONFIDENCE_BANDS = {"verified": (0.8, 0.99), "supported": (0.5, 0.75)}
"""The least and the most confidence that each passing grade is shown with."""

UNSCORED_VERDICTS: dict[str, Literal["OPINION", "CREATIVE"]] = {"opinion": "OPINION", "creative": "CREATIVE"}
"""By claim type."""

_WEAKEST_FIRST = ("contradicted", "refused", "unconfirmed", "supported", "verified", "not_applicable")
_STANCES = {"SUPPORTS": {"supports"}, "REFUTES": {"contradicts"}, "QUALIFIES": {"supports", "contradicts"}}


class CheckpointProof(Schema):
    """An attestation, with the anchors of the checkpoints that hold it. Release 1.0.0 gave no leaves."""

    statement: Statement
    log_index: int
    anchors: list[Anchor]
    signature: str = ""
    leaves: list[dict[str, Any]] | None = Field(None, min_length=1)
    salts: dict[str, Hash] = {}
    """Those of the claims' texts, by the id of the claim."""


class _Header(Schema):
    type: Literal["truthlock.header"]
    historical: bool


class _Cited(Schema):
    sha256: Hash
    stance: str


class _Claim(Schema):
    type: Literal["truthlock.claim"]
    id: str
    claim_type: str
    grade: Literal["contradicted", "refused", "unconfirmed", "supported", "verified", "not_applicable"]
    reason: str
    text: dict[str, Hash]
    evidence: list[_Cited]
    flags: list[str]


@dataclass(frozen=True)
class _Attested:
    claims: list[_Claim]
    is_historical: bool
    is_withdrawn: bool

    @classmethod
    def of(cls, statement: Statement, leaves: Sequence[Json]) -> Self:
        root = merkle.root([merkle.hash_leaf(canonical(leaf)) for leaf in leaves])
        require(
            (len(leaves), root.hex()) == (statement.leaf_count, statement.root),
            "The envelope's leaves are not those of its attestation.",
        )
        return cls(
            claims=[_Claim.read(leaf, "an envelope") for leaf in leaves[1:]],
            is_historical=_Header.read(leaves[0], "an envelope").historical,
            is_withdrawn=statement.supersedes is not None and statement.supersedes.cause in FINAL_CAUSES,
        )

    def grade_of(self, claim: _Claim) -> str:
        """Return the most that a claim counts as in an envelope."""
        if self.is_withdrawn:
            return "refused"
        is_in_doubt = self.is_historical or claim.flags
        return "unconfirmed" if claim.grade in CONFIDENCE_BANDS and is_in_doubt else claim.grade

    @property
    def grade(self) -> str:
        if self.is_withdrawn:
            return "refused"
        return min(map(self.grade_of, self.claims), key=_WEAKEST_FIRST.index, default="not_applicable")

    @property
    def verdicts(self) -> set[str]:
        if self.is_withdrawn:
            return {"UNVERIFIED"}
        if self.grade == "not_applicable":
            named = (UNSCORED_VERDICTS.get(claim.claim_type) for claim in self.claims)
            return {next(filter(None, named), "OUT_OF_SCOPE")}
        if self.grade == "refused":
            return {"OUT_OF_SCOPE"}
        if self.grade in CONFIDENCE_BANDS:
            return {"VERIFIED", "UNVERIFIED"}
        is_disputed = any(claim.reason == "sources_disagree" for claim in self.claims)
        return {"CONTESTED" if self.grade == "contradicted" or is_disputed else "UNVERIFIED"}


def check_attested(envelope: Json, proof: CheckpointProof, graph: Provenance) -> None:
    """`envelope` has been read, so its members have their types."""
    statement = proof.statement
    record = _Attested.of(statement, proof.leaves or ())
    earlier = [statement.supersedes.id] if statement.supersedes else []
    require(
        envelope.get("envelope_id") == graph.verdict.attestation == statement.id
        and envelope.get("supersedes") == earlier,
        "The envelope's ids are not those of its attestation.",
    )
    _check_rules(proof)
    _check_verdict(envelope, graph, record)
    _check_claims(graph, record, proof.salts)
    _check_evidence(envelope["evidence"], record)


def _check_rules(proof: CheckpointProof) -> None:
    """Hold the leaves to all the rules of a bundle that need no text, snapshot or earlier attestation."""
    record = Record.read(proof.statement, proof.log_index, proof.leaves or [])
    check_headers([record])
    if proof.statement.supersedes is None:
        check_first(record)
    check_grades([record], texts={}, snapshots={})


def _check_verdict(envelope: Json, graph: Provenance, record: _Attested) -> None:
    verdict = envelope["verdict"]
    require(
        verdict in record.verdicts
        and all(node.decision == verdict and _shows(node, record.grade) for node in graph.nodes if node.decision),
        f"The envelope's verdict does not follow from its attestation, whose grade counts as {record.grade}.",
    )
    least, most = CONFIDENCE_BANDS.get(graph.verdict.grade or "", (0, 0))
    require(
        least <= envelope["confidence"] <= most and (most or verdict != "VERIFIED"),
        "The envelope's confidence is not that of its grade.",
    )


def _check_claims(graph: Provenance, record: _Attested, salts: Mapping[str, str]) -> None:
    claims = {f"gtv:claim-{claim.id}": claim for claim in record.claims}
    worded = [node for node in graph.nodes if node.value is not None]
    require(
        record.is_withdrawn or {node.id for node in worded} >= claims.keys(),
        "The envelope leaves out a claim of its attestation.",
    )
    for node in worded:
        claim = claims.get(node.id)
        salt = bytes.fromhex(salts.get(claim.id, "")) if claim else b""
        require(
            claim
            and salt
            and commit(salt, node.value or "") == claim.text.get("commitment")
            and _shows(node, record.grade_of(claim)),
            "The envelope names a claim, or gives it a grade, that its attestation does not.",
        )


def _shows(node: Node, grade: str) -> bool:
    """A pass may have gone stale since it was attested."""
    return node.grade == grade or (grade in CONFIDENCE_BANDS and node.grade == "unconfirmed")


def _check_evidence(shown: Sequence[Json], record: _Attested) -> None:
    cited = {(claim.id, passage.sha256, passage.stance) for claim in record.claims for passage in claim.evidence}
    for evidence in shown:
        stances = _STANCES.get(evidence["stance"], ())
        require(
            any((str(evidence.get("claim_id")), evidence["raw_hash"], stance) in cited for stance in stances),
            "The envelope shows evidence, or gives it a stance, that its attestation does not.",
        )
