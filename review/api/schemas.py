"""Review items, as the API shows them."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field

from attestations.api.schemas import Claim, RecordParts
from attestations.records.standing import signed_standing
from attestations.records.wording import AnswerWording
from claims.submission import Message, submitted_history
from grading.evidence import snapshots
from orgs.api.paging import Paging
from review.adjudication import MOST_AT_ONCE
from review.models import ReviewItem as Row
from review.queue import holder
from truthlock.core.grades import Grade
from truthlock.core.schema import SomeText, Spec, matching


class ReviewFilter(Paging):
    status: Row.Status | None = None
    group: Annotated[str, *matching("[0-9a-f]{32,64}", "give an item's `group`")] | None = None


class Adjudication(Spec):
    grade: Literal["verified", "supported", "unconfirmed", "contradicted"]
    rationale: SomeText = Field(max_length=10_000)


class Adjudications(Adjudication):
    items: tuple[UUID, ...] = Field(min_length=1, max_length=MOST_AT_ONCE)


class ProposedRaise(BaseModel):
    reviewer: str
    grade: Grade


class ReviewItem(BaseModel):
    id: UUID
    claim: UUID
    verification: UUID
    status: Row.Status
    origin: Row.Origin
    group: str = Field(description="Shared by the items for the same claim on the same evidence, in any context.")
    created_at: datetime
    grade: Grade = Field(description="The claim's grade when the item was opened.")
    taken_by: str | None
    taken_until: datetime | None
    proposed_raise: ProposedRaise | None = Field(description="A raise that waits for a second reviewer.")
    ruled_grade: Grade | None
    attestation: UUID | None = Field(description="The one that holds the ruling.")
    replaces: UUID | None = Field(description="For a correction, the attestation of the ruling that it corrects.")

    @classmethod
    def fields_of(cls, row: Row) -> dict[str, Any]:
        return {
            "id": row.id,
            "claim": row.claim_id,
            "verification": row.verification_id,
            "status": row.status,
            "origin": row.origin,
            "group": row.group,
            "created_at": row.created_at,
            "grade": row.grade,
            "taken_by": holder(row),
            "taken_until": row.taken_until if holder(row) else None,
            "proposed_raise": row.first_opinion,
            "ruled_grade": row.ruled_grade or None,
            "attestation": row.ruled_in,
            "replaces": row.replaces,
        }

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(**cls.fields_of(row))


class RefusedRuling(BaseModel):
    id: UUID
    code: str = Field(description="As the 409 of a ruling on this item alone would have it.")
    detail: str


class Adjudicated(BaseModel):
    ruled: list[ReviewItem] = Field(description="One that is still open waits for a second reviewer.")
    refused: list[RefusedRuling]


class Passage(BaseModel):
    sha256: str
    title: str
    headings: list[str]
    lead_in: str
    table_header: list[str]
    page: int | None
    text: str
    url: str


class ReviewCase(ReviewItem):
    question: str | None
    history: list[Message] = Field(description="The conversation before the question.")
    response: str | None
    under: list[str] = Field(description="The headings and lead-ins that the claim stands under, outermost first.")
    before: str | None = Field(description="The sentence or item just before the claim.")
    standing: Claim = Field(description="The claim as it stands, with its span in the response.")
    passages: list[Passage] = Field(description="The text of each piece of its evidence.")
    proposed_rationale: str | None

    @classmethod
    def of(cls, row: Row) -> Self:
        standing = signed_standing(row.verification_id)
        header = standing.head.header
        parts = RecordParts(standing.head)
        texts = parts.texts
        response = parts.response
        claim = Claim.of(standing.claim(row.claim_id), parts)
        context = AnswerWording(response).around(claim.start, claim.end)
        cited = [] if response is None else [evidence.sha256 for evidence in claim.evidence]
        return cls(
            **cls.fields_of(row),
            question=texts.get(header["question"]),
            history=submitted_history(header, texts),
            response=response,
            under=list(context.leads),
            before=context.before or None,
            standing=claim,
            passages=[Passage.model_validate(snapshots.load(name) | {"sha256": name}) for name in cited],
            proposed_rationale=texts.get(row.first_opinion and row.first_opinion["rationale"]),
        )
