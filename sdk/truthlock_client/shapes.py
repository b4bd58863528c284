"""What the API returns. A field that a later server adds is kept, as an attribute with no type."""

from collections.abc import Mapping
from datetime import date
from typing import Literal, NotRequired, TypedDict

from pydantic import BaseModel, ConfigDict

Grade = Literal["verified", "supported", "unconfirmed", "contradicted", "refused", "not_applicable"]
Operation = Literal["display", "display_with_caveat", "cite", "reason_from", "propagate", "publish", "act"]
Decision = Literal["allow", "review", "deny"]
OnReview = Literal["leave_out", "caveat"]
Scope = Mapping[str, str | int]


class Document(TypedDict):
    """Evidence of the caller's own. The organization must admit it."""

    text: str
    title: NotRequired[str]
    effective: NotRequired[date | str]
    revision: NotRequired[str]
    url: NotRequired[str]


class Message(TypedDict):
    """One turn of the conversation before the question. It is context, and never evidence."""

    role: Literal["user", "assistant"]
    content: str


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")


class Evidence(Shape):
    source: str
    tier: str
    stance: str
    quote: str | None
    sha256: str
    title: str | None = None
    url: str | None = None
    headings: list[str] | None = None
    page: int | None = None
    table_header: list[str] | None = None


class Remark(Shape):
    kind: str
    explanation: str
    quote: str | None


class Agent(Shape):
    name: str
    """For an LLM, its preset's name."""
    kind: str
    models: list[str]


class AgentFailure(Shape):
    agent: Agent
    reason: str
    explanation: str | None


class Claim(Shape):
    id: str
    text: str | None
    snippet: str | None
    start: int
    end: int
    type: str
    grade: Grade
    reason: str
    explanation: str | None
    support: float | None
    needs_review: bool
    stale: bool
    evidence: list[Evidence]
    remarks: list[Remark] = []
    grader: Agent | None = None
    """The grader of the chain that answered, if any did."""
    grader_failures: list[AgentFailure] = []
    """The graders that failed. If there is also a `grader`, it was a fallback."""


class Attestation(Shape):
    id: str
    verify_code: str
    verify_url: str


class Verification(Shape):
    id: str
    status: Literal["queued", "running", "completed", "failed"]
    error: str | None
    grade: Grade | None
    stale: bool
    invalidated: bool
    claims: list[Claim]
    attestation: Attestation | None


class Released(Shape):
    released: int
    is_held: bool


class _Decided(Shape):
    """As a condition it is `allowed`, so that a bare `if` never goes ahead on a denial."""

    decision: Decision

    @property
    def allowed(self) -> bool:
        return self.decision == "allow"

    def __bool__(self) -> bool:
        return self.allowed


class ClaimDecision(_Decided):
    id: str
    grade: Grade
    stale: bool


class RelianceCheck(_Decided):
    id: str
    claims: list[ClaimDecision]
    policy_version: int
    attestation: str


class GuardedClaim(Shape):
    id: str
    text: str | None
    grade: Grade
    reason: str
    decision: Decision
    treatment: Literal["kept", "caveated", "left_out", "repaired"]


class Guarded(_Decided):
    """As a string it is its `text`. Its `decision` is for the answer as a whole, before anything was left out."""

    text: str
    """What may be used. Empty if nothing may."""
    changed: bool
    claims: list[GuardedClaim]
    verification: str | None
    attestation: Attestation | None
    repaired: str | None = None
    """The verification of `text`, if that is a repair."""
    error: str | None = None
    """Why the answer could not be checked. It was denied, unless it was in shadow."""

    def __str__(self) -> str:
        return self.text
