"""The parts of a bundle that the checker reads. Any other member is signed, and otherwise ignored."""

from enum import StrEnum
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from truthlock.proofs.errors import UnreadableError

FORMAT_VERSION = 1

Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Word = Annotated[str, Field(pattern=r"^[a-z0-9_]{1,40}$")]
Version = Annotated[int, Field(ge=1, le=FORMAT_VERSION)]


class Cause(StrEnum):
    """Why an attestation supersedes another."""

    REFRESHED = "refreshed"
    RULING = "ruling"
    INVALIDATED = "invalidated"
    ERASED = "erased"


FINAL_CAUSES = (Cause.INVALIDATED, Cause.ERASED)

Withheld = Literal["nothing", "evidence", "everything"]


class Shape(BaseModel):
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


class Link(Shape):
    id: str
    sha256: Hash


class Predecessor(Link):
    cause: Cause = Field(strict=False)


class Statement(Shape):
    type: Literal["truthlock.attestation"]
    version: Version
    issuer: str
    key_id: str
    id: str
    verification: str
    issued_at: str
    root: Hash
    leaf_count: int
    supersedes: Predecessor | None


class Header(Shape):
    type: Literal["truthlock.header"]
    version: Version
    verification: str
    as_of: str
    historical: bool
    loosened: list[str]


class Cited(Shape):
    sha256: Hash
    supplied: bool
    stance: str


class ClaimLeaf(Shape):
    type: Literal["truthlock.claim"]
    version: Version
    id: str
    grade: str
    reason: str
    text: dict[str, Hash]
    evidence: list[Cited]
    flags: list[str]
    ruling: dict[str, Any] | None

    @property
    def rests_on_supplied(self) -> bool:
        return any(each.supplied and each.stance != "neutral" for each in self.evidence)


class LogProof(Shape):
    index: int
    path: list[Hash]


class Anchor(Shape):
    """One that is pending has only a name, a kind and a state."""

    name: Word
    kind: Word
    state: Literal["pending", "confirmed"]
    checkpoint: str = ""
    path: list[Hash] = []
    proof: dict[str, Any] = {}


class Attestation(Shape):
    statement: Statement
    signature: str
    leaves: list[dict[str, Any]] = Field(min_length=1)
    log: LogProof
    anchors: list[Anchor] = []


class Text(Shape):
    commitment: Hash
    salt: Hash
    text: str


class Snapshot(Shape):
    sha256: Hash
    content: dict[str, Any]


class ManifestStatement(Shape):
    type: Literal["truthlock.manifest"]
    version: Version
    issuer: str
    key_id: str
    exported_at: str
    head: Link
    stale_claims: list[str]
    withheld: Withheld
    contents_sha256: Hash


class Manifest(Shape):
    # Nothing signs this wrapper, so nothing else may ride in it.
    model_config = ConfigDict(extra="forbid")

    statement: ManifestStatement
    signature: str


class Bundle(Shape):
    type: Literal["truthlock.bundle"]
    version: Version
    attestations: list[Attestation] = Field(min_length=1)
    texts: list[Text]
    snapshots: list[Snapshot]
    checkpoint: str
    manifest: Manifest
