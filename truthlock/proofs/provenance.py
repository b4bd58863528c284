"""Reading an envelope's PROV-O graph, which alone says what claim the envelope is about, and when it was checked."""

from dataclasses import dataclass
from typing import Self

from pydantic import AwareDatetime, Field, ValidationError

from truthlock.proofs.canonical import parse_json
from truthlock.proofs.errors import UnreadableError
from truthlock.proofs.schemas import Schema

VOCABULARY = "urn:truthlock:vocab:"


class Node(Schema):
    """The `tl:` terms are TruthLock's own, so gtv's graphs have none of them."""

    id: str = Field(alias="@id")
    value: str | None = Field(None, alias="prov:value")
    started_at: AwareDatetime | None = Field(None, alias="prov:startedAtTime", strict=False)
    generated_at: str | None = Field(None, alias="prov:generatedAtTime")
    decision: str | None = Field(None, alias="gtv:decision")

    attestation: str | None = Field(None, alias="tl:attestation", pattern=r"^[0-9a-f-]{36}$")
    statement_sha256: str | None = Field(None, alias="tl:statementSha256")
    unhashed_sha256: str | None = Field(None, alias="tl:unhashedSha256")
    grade: str | None = Field(None, alias="tl:grade")
    reasons: list[str] = Field([], alias="tl:reason")

    first_hand: bool = Field(True, alias="tl:firstHand")
    currency: str = Field("in_force", alias="tl:currency")
    title: str = Field("", alias="tl:title")
    headings: list[str] = Field([], alias="tl:headings")
    lead_in: str = Field("", alias="tl:leadIn")
    table_header: list[str] = Field([], alias="tl:tableHeader")


class _Graph(Schema):
    nodes: list[Node] = Field(alias="@graph")


@dataclass(frozen=True)
class Provenance:
    nodes: list[Node]

    @classmethod
    def of(cls, prov_graph: str) -> Self:
        try:
            return cls(_Graph.model_validate(parse_json(prov_graph.encode())).nodes)
        except (ValidationError, UnicodeError, UnreadableError):
            raise UnreadableError("The envelope's provenance graph cannot be read.") from None

    @property
    def claims(self) -> set[str]:
        return {node.value.strip() for node in self.nodes if node.value is not None}

    @property
    def started_at(self) -> AwareDatetime | None:
        return min((node.started_at for node in self.nodes if node.started_at), default=None)

    @property
    def verdict(self) -> Node:
        return next((node for node in self.nodes if node.decision), _BLANK)

    def evidence(self, evidence_id: str) -> Node:
        return next((node for node in self.nodes if node.id == f"gtv:evidence-{evidence_id}"), _BLANK)


_BLANK = Node.model_validate({"@id": ""})
