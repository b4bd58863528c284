"""The leaves of a record, as this server writes them and reads them back. See docs/reference/format.md.

These are plain dictionaries, so a stored leaf goes into a successor unchanged, and only mypy checks them. A member
that release 1.0.0 did not write is `NotRequired`. A stranger's leaves are validated by `truthlock.proofs.schemas`.
"""

from typing import Any, Literal, NotRequired, TypedDict


class CommitmentJson(TypedDict):
    """Stands for a free text, which is stored beside the record."""

    commitment: str


class CallJson(TypedDict):
    """One request to an LLM."""

    preset: str
    parameters: dict[str, Any]
    outcome: str
    model: str | None
    input_tokens: int
    output_tokens: int
    cost: str | None


class FailureJson(TypedDict):
    agent: int
    """Its place in the chain."""
    reason: str
    explanation: CommitmentJson


class ChainJson(TypedDict):
    """The extractors or the graders, in the order in which they are tried."""

    agents: dict[str, Any]
    chain: list[dict[str, Any]]
    chain_sha256: str


class ExtractionJson(ChainJson):
    agent: int | None
    calls: list[CallJson]
    failures: NotRequired[list[FailureJson]]


class RequestJson(TypedDict):
    """What was submitted. A verification keeps it, and the header of its record repeats it."""

    response: CommitmentJson
    question: CommitmentJson | None
    documents: list[CommitmentJson]
    history: NotRequired[CommitmentJson | None]
    scope: NotRequired[CommitmentJson]
    repairs: NotRequired[str]


class ChangeJson(TypedDict):
    """Who made a successor, and why."""

    by: list[str]
    reason: CommitmentJson | None
    claims: list[str]
    triggers: list[str]


class HeaderJson(RequestJson):
    type: Literal["truthlock.header"]
    version: int
    organization: str
    verification: str
    submitted_at: str
    submitted_by: str
    as_of: str
    historical: bool
    hierarchy: dict[str, Any]
    taxonomy: dict[str, Any]
    rules: dict[str, str]
    thresholds: dict[str, str]
    loosened: list[str]
    extraction: ExtractionJson
    grading: ChainJson
    resolver: NotRequired[dict[str, Any]]
    checks: dict[str, Any]
    change: ChangeJson | None


class CitationJson(TypedDict):
    """A passage that was gathered for a claim, before any grader has read it."""

    source: str
    document: str
    tier: str
    rank: int
    max_grade: str
    supplied: bool
    effective: str | None
    expires: str | None
    superseded_on: str | None
    revision: str | None
    currency: str
    sha256: str
    may_not_apply: NotRequired[bool]


class EvidenceJson(CitationJson):
    """A citation, with what the grader found in it."""

    stance: str
    quote: CommitmentJson | None


class CheckJson(TypedDict):
    check: str
    status: str
    method: str
    lowered: bool
    subject: CommitmentJson
    quote: CommitmentJson | None
    explanation: CommitmentJson


class RemarkJson(TypedDict):
    kind: str
    quote: CommitmentJson | None


class ReviewerJson(TypedDict):
    id: str
    rationale: CommitmentJson


class RulingJson(TypedDict):
    grade: str
    effect: str
    reviewers: list[ReviewerJson]
    replaces: NotRequired[str]


class ClaimJson(TypedDict):
    type: Literal["truthlock.claim"]
    version: int
    id: str
    text: CommitmentJson
    start: int
    end: int
    claim_type: str
    grade: str
    reason: str
    proposed_grade: str | None
    resolved_grade: str
    lowered_by: str | None
    support: str | None
    explanation: CommitmentJson | None
    flags: list[str]
    deciding_rank: int | None
    evidence: list[EvidenceJson]
    checks: list[CheckJson]
    remarks: NotRequired[list[RemarkJson]]
    agent: int | None
    calls: list[CallJson]
    failures: NotRequired[list[FailureJson]]
    graded_in: str
    """The id of the attestation that first held this grade. It is empty until the leaf is sealed."""
    ruling: RulingJson | None
