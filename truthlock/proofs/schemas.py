"""The parts of a bundle that the checker reads. Any other member is signed, and otherwise ignored."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from truthlock.proofs.errors import UnreadableError

FORMAT_VERSION = 1

Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Word = Annotated[str, Field(pattern=r"^[a-z0-9_]{1,40}$")]
Version = Annotated[int, Field(ge=1, le=FORMAT_VERSION)]
Count = Annotated[int, Field(ge=0)]

_UUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_CLOCK = r"[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{6}"


def _in_the_calendar(text: str) -> str:
    datetime.fromisoformat(text)
    return text


Id = Annotated[str, Field(pattern=f"^{_UUID}$")]
Actor = Annotated[str, Field(pattern=f"^((person|key):{_UUID}|command-line|system)$")]
Day = Annotated[str, Field(pattern=f"^{_DAY}$"), AfterValidator(_in_the_calendar)]
Time = Annotated[str, Field(pattern=f"^{_DAY}T{_CLOCK}Z$"), AfterValidator(_in_the_calendar)]
Share = Annotated[str, Field(pattern=r"^(0(\.[0-9]+)?|1(\.0+)?)$")]
"""A decimal from 0 to 1."""
ScaledGrade = Literal["contradicted", "unconfirmed", "supported", "verified"]
"""Weakest first."""
AnyGrade = Literal[ScaledGrade, "refused", "not_applicable"]


class Cause(StrEnum):
    """Why an attestation supersedes another."""

    REFRESHED = "refreshed"
    RULING = "ruling"
    INVALIDATED = "invalidated"
    ERASED = "erased"


FINAL_CAUSES = (Cause.INVALIDATED, Cause.ERASED)

Withheld = Literal["nothing", "evidence", "everything"]


class Schema(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    @classmethod
    def read(cls, value: Any, what: str) -> Self:
        """Validate a stranger's value, or raise UnreadableError for its first fault. `what` is, say, "a bundle"."""
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "the top level"
            problem = first["msg"].removeprefix("Value error, ")
            raise UnreadableError(f"This is not {what} that this version can read: {place}: {problem}.") from None


class StatementRef(Schema):
    id: Id
    sha256: Hash


class Predecessor(StatementRef):
    cause: Cause = Field(strict=False)


class Statement(Schema):
    type: Literal["truthlock.attestation"]
    version: Version
    issuer: str
    key_id: str
    id: Id
    verification: Id
    issued_at: Time
    root: Hash
    leaf_count: int
    supersedes: Predecessor | None


class Committed(Schema):
    model_config = ConfigDict(extra="forbid")

    commitment: Hash


class Rules(Schema):
    on_undated_source: Literal["unconfirmed", "supported", "allow"]
    on_superseded_source: Literal["unconfirmed", "supported"]
    on_unspecified_revision: Literal["require_review", "allow"]


class Thresholds(Schema):
    verified: Share
    supported: Share


class AgentChain(Schema):
    chain: list[dict[str, Any]]
    chain_sha256: Hash


class HeaderChange(Schema):
    by: list[Actor] = Field(min_length=1)
    claims: list[Id]


class Header(Schema):
    type: Literal["truthlock.header"]
    version: Version
    organization: Id
    verification: Id
    submitted_at: Time
    submitted_by: Actor
    as_of: Day
    historical: bool
    response: Committed
    rules: Rules
    thresholds: Thresholds
    loosened: list[str]
    extraction: AgentChain
    grading: AgentChain
    resolver: dict[str, Any] | None = None
    """Release 1.0.0 did not write it."""
    change: HeaderChange | None


class Cited(Schema):
    rank: Annotated[int, Field(ge=1)]
    max_grade: ScaledGrade
    supplied: bool
    effective: Day | None
    expires: Day | None
    superseded_on: Day | None
    revision: str | None
    currency: Literal["in_force", "undated", "superseded", "expired", "not_yet_effective"]
    sha256: Hash
    stance: Literal["supports", "contradicts", "neutral"]
    quote: Committed | None
    may_not_apply: bool = False


class Reviewer(Schema):
    id: Actor
    rationale: Committed


class Ruling(Schema):
    grade: ScaledGrade
    effect: Literal["raised", "confirmed", "lowered"]
    reviewers: list[Reviewer] = Field(min_length=1)
    replaces: Id | None = None


def _is_a_ruling(ruling: dict[str, Any]) -> dict[str, Any]:
    Ruling.model_validate(ruling)
    return ruling


class ClaimLeaf(Schema):
    type: Literal["truthlock.claim"]
    version: Version
    id: Id
    text: dict[Literal["commitment"], Hash] = Field(min_length=1)
    start: Count
    end: Count
    grade: AnyGrade
    reason: Word
    proposed_grade: AnyGrade | None
    resolved_grade: AnyGrade
    lowered_by: str | None = None
    support: Share | None
    evidence: list[Cited]
    flags: list[Word]
    agent: Count | None
    graded_in: Id
    ruling: Annotated[dict[str, Any], AfterValidator(_is_a_ruling)] | None

    @property
    def rests_on_supplied(self) -> bool:
        return any(cited.supplied and cited.stance != "neutral" for cited in self.evidence)


class LogProof(Schema):
    index: int
    path: list[Hash]


class Anchor(Schema):
    """One that is pending has only a name, a kind and a state."""

    name: Word
    kind: Word
    state: Literal["pending", "confirmed"]
    checkpoint: str = ""
    path: list[Hash] = []
    proof: dict[str, Any] = {}


class Attestation(Schema):
    statement: Statement
    signature: str
    leaves: list[dict[str, Any]] = Field(min_length=1)
    log: LogProof
    anchors: list[Anchor] = []


class Text(Schema):
    commitment: Hash
    salt: Hash
    text: str


class SnapshotContent(Schema):
    type: Literal["truthlock.snapshot"]
    version: Version
    revision: str | None
    text: str
    in_doubt: bool = False


class Snapshot(Schema):
    sha256: Hash
    content: dict[str, Any]


class ManifestStatement(Schema):
    type: Literal["truthlock.manifest"]
    version: Version
    issuer: str
    key_id: str
    exported_at: Time
    head: StatementRef
    stale_claims: list[Id]
    withheld: Withheld
    contents_sha256: Hash


class Manifest(Schema):
    # Nothing signs this wrapper, so it allows no other member.
    model_config = ConfigDict(extra="forbid")

    statement: ManifestStatement
    signature: str


class Bundle(Schema):
    type: Literal["truthlock.bundle"]
    version: Version
    attestations: list[Attestation] = Field(min_length=1)
    texts: list[Text]
    snapshots: list[Snapshot]
    checkpoint: str
    manifest: Manifest
