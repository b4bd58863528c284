"""Verifications and attestations, as the API shows them."""

from collections.abc import Callable
from datetime import date, datetime
from functools import cache
from typing import Any, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from attestations.api.agents import Agent, AgentFailure, grader_chains
from attestations.models import Attestation as AttestationRow
from attestations.records import history
from attestations.records.rulings import Effect
from attestations.records.standing import ClaimStanding, Standing
from claims.models import Verification as VerificationRow
from claims.submission import Message, submitted_history, submitted_scope
from claims.texts import Texts
from connectors.passages import Currency
from grading.check_results import Check, CheckStatus
from grading.evidence import snapshots
from orgs.labels import LABELS
from truthlock.core.grades import Grade, Stance
from truthlock.core.leaf_types import CheckJson, EvidenceJson, RemarkJson, RulingJson
from truthlock.core.reasons import Flag, Reason, Remark
from truthlock.core.schema import SomeText, Spec
from truthlock.proofs.canonical import Json
from truthlock.proofs.schemas import Cause, Withheld

Places = Callable[[str], Json]


def places_read_once() -> Places:
    """Cache for one reply only. Many claims quote the same passage, but a longer cache would outlive an erasure."""
    return cache(snapshots.location_of)


class RecordParts:
    """What the claims of a record are shown with, each read once."""

    def __init__(self, head: AttestationRow) -> None:
        self.texts = Texts(head.verification_id)
        self.response = self.texts.get(head.header["response"])
        self.labels = LABELS.current().spec
        self.graders = grader_chains(head)
        self.places = places_read_once()


class Evidence(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    source: str = Field(description="Its id in the organization file, or `request`.")
    document: str = Field(description="Its id in an outside store, or its index in the request.")
    tier: str
    rank: int
    supplied: bool = Field(description="Whether the caller sent it.")
    revision: str | None
    effective: date | None
    currency: Currency
    stance: Stance
    quote: str | None
    sha256: str
    may_not_apply: bool = Field(False, description="Whether its source is for some cases, and the scope left it open.")
    title: str | None = Field(None, description="This and the next four are given for evidence that is quoted.")
    url: str | None = None
    headings: list[str] | None = None
    page: int | None = None
    table_header: list[str] | None = None

    @classmethod
    def of(cls, cited: EvidenceJson, texts: Texts, places: Places) -> Self:
        quote = texts.get(cited["quote"])
        place = places(cited["sha256"]) if quote else {}
        return cls.model_validate({**cited, "quote": quote, **place})


class ClaimRemark(BaseModel):
    kind: Remark
    explanation: str
    quote: str | None = Field(description="The warning that is left out, or the citation marker.")

    @classmethod
    def of(cls, remark: RemarkJson, texts: Texts) -> Self:
        kind = Remark(remark["kind"])
        return cls(kind=kind, explanation=kind.words, quote=texts.get(remark["quote"]))


class ClaimCheck(BaseModel):
    check: Check
    subject: str | None = Field(description="The sum, the quotation or the identifier.")
    status: CheckStatus
    method: str
    evidence: str | None
    detail: str | None
    lowered: bool = Field(description="Whether it lowered the claim's grade.")

    @classmethod
    def of(cls, check: CheckJson, texts: Texts) -> Self:
        return cls(
            check=check["check"],
            subject=texts.get(check["subject"]),
            status=check["status"],
            method=check["method"],
            evidence=texts.get(check["quote"]),
            detail=texts.get(check["explanation"]),
            lowered=check["lowered"],
        )


class Opinion(BaseModel):
    reviewer: str
    rationale: str | None


class Ruling(BaseModel):
    grade: Grade
    effect: Effect
    opinions: list[Opinion]
    replaces: UUID | None = Field(None, description="The attestation of the ruling that this one corrects.")

    @classmethod
    def of(cls, ruling: RulingJson, texts: Texts) -> Self:
        opinions = [
            Opinion(reviewer=reviewer["id"], rationale=texts.get(reviewer["rationale"]))
            for reviewer in ruling["reviewers"]
        ]
        return cls(grade=ruling["grade"], effect=ruling["effect"], opinions=opinions, replaces=ruling.get("replaces"))


class Claim(BaseModel):
    id: UUID
    text: str | None = Field(
        description="To be read in its place in the answer. Like every text, null after an erasure."
    )
    snippet: str | None
    start: int = Field(description="In code points, so that `response[start:end] == snippet`.")
    end: int
    type: str
    grade: Grade
    label: str = Field(description="The organization's own word for the grade.")
    proposed_grade: Grade | None
    lowered_by: str | None = Field(description="The rule or check that lowered the proposed grade.")
    reason: Reason
    explanation: str | None
    support: float | None
    grader: Agent | None = Field(description="The one of the chain that answered.")
    grader_failures: list[AgentFailure] = Field(description="Those that failed. With a `grader`, it is a fallback.")
    needs_review: bool
    flags: list[Flag]
    remarks: list[ClaimRemark] = Field(description="What is wrong with the answer, though this claim passes.")
    stale: bool
    ruling: Ruling | None
    evidence: list[Evidence] = Field(description="All that the grader saw. What it relied on comes first.")
    checks: list[ClaimCheck] = Field(description="The checks with no model in them that were run on it.")

    @classmethod
    def of(cls, claim: ClaimStanding, record: RecordParts) -> Self:
        leaf = claim.leaf
        texts = record.texts
        graders = record.graders[leaf["graded_in"]]
        evidence = sorted(leaf["evidence"], key=lambda cited: cited["stance"] == Stance.NEUTRAL)
        has_own_explanation = leaf["explanation"] and claim.reason not in _DECIDED_LATER
        return cls(
            id=leaf["id"],
            text=texts.get(leaf["text"]),
            snippet=record.response and record.response[leaf["start"] : leaf["end"]],
            start=leaf["start"],
            end=leaf["end"],
            type=leaf["claim_type"],
            grade=claim.grade,
            label=record.labels.text(claim.grade),
            proposed_grade=leaf["proposed_grade"],
            lowered_by=leaf["lowered_by"],
            reason=claim.reason,
            explanation=texts.get(leaf["explanation"]) if has_own_explanation else claim.reason.words,
            support=leaf["support"],
            grader=Agent.that_answered(graders, leaf["agent"]),
            grader_failures=AgentFailure.all_in(leaf, graders, texts),
            needs_review=bool(claim.flags),
            flags=claim.flags,
            remarks=[ClaimRemark.of(remark, texts) for remark in claim.remarks],
            stale=claim.stale,
            ruling=Ruling.of(leaf["ruling"], texts) if leaf["ruling"] else None,
            evidence=[Evidence.of(cited, texts, record.places) for cited in evidence],
            checks=[ClaimCheck.of(check, texts) for check in leaf["checks"]],
        )


_DECIDED_LATER = (Reason.INVALIDATED, Reason.REVIEWER_RULING)
"""With these reasons, the grader's explanation is of a grade that no longer stands."""


class AttestationLink(BaseModel):
    id: UUID
    verify_code: str
    verify_url: str

    @classmethod
    def of(cls, row: AttestationRow, site: str) -> Self:
        return cls(id=row.id, verify_code=row.verify_code, verify_url=f"{site}/verify/{row.verify_code}")


class VerificationSummary(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    status: VerificationRow.Status
    created_at: datetime
    legal_hold: bool
    erased_at: datetime | None


class Verification(VerificationSummary):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    error: str | None = Field(None, description="Why it failed.")
    grade: Grade | None = Field(None, description="Of its weakest scored claim.")
    stale: bool = False
    historical: bool = False
    invalidated: bool = False
    as_of: date | None = None
    loosened: list[str] = Field([], description="The rules that were laxer than the strict default.")
    question: str | None = None
    history: list[Message] = Field([], description="The conversation before the question.")
    scope: dict[str, str] = {}
    repairs: UUID | None = Field(None, description="The verification whose answer this one puts right.")
    response: str | None = None
    extractor: Agent | None = Field(None, description="The one of the chain that split the response into claims.")
    extractor_failures: list[AgentFailure] = []
    claims: list[Claim] = []
    attestation: AttestationLink | None = None

    @classmethod
    def of(cls, row: VerificationRow, standing: Standing | None, site: str) -> Self:
        summary = VerificationSummary.model_validate(row).model_dump()
        if standing is None:
            return cls(**summary, error=row.error or None)
        parts = RecordParts(standing.head)
        texts = parts.texts
        header = standing.head.header
        extraction = header["extraction"]
        summary["status"] = VerificationRow.Status.COMPLETED  # The row may have been read just before it was signed.
        return cls(
            **summary,
            grade=standing.grade,
            stale=standing.stale,
            historical=standing.historical,
            invalidated=standing.invalidated,
            as_of=header["as_of"],
            loosened=header["loosened"],
            question=texts.get(header["question"]),
            history=submitted_history(header, texts),
            scope=submitted_scope(header, texts),
            repairs=header.get("repairs"),
            response=parts.response,
            extractor=Agent.that_answered(extraction["chain"], extraction["agent"]),
            extractor_failures=AgentFailure.all_in(extraction, extraction["chain"], texts),
            claims=[Claim.of(claim, parts) for claim in standing.claims],
            attestation=AttestationLink.of(standing.head, site),
        )


class Attestation(AttestationLink):
    verification: UUID
    status: history.Status
    issued_at: datetime
    supersedes: UUID | None
    superseded_by: UUID | None
    cause: Cause | None = Field(description="Why it superseded the one before.")
    reason: str | None = Field(description="The same, in words.")
    statement: dict[str, Any]
    signature: str

    @classmethod
    def of(cls, row: AttestationRow, site: str) -> Self:
        successor = AttestationRow.objects.filter(supersedes=row).values_list("pk", flat=True).first()
        return cls(
            **dict(AttestationLink.of(row, site)),
            verification=row.verification_id,
            status=history.status_of(row, has_successor=successor is not None),
            issued_at=row.created_at,
            supersedes=row.supersedes_id,
            superseded_by=successor,
            cause=Cause(row.cause) if row.cause else None,
            reason=history.reason_for(row, Texts(row.verification_id)),
            statement=row.statement,
            signature=row.signature,
        )


class ClaimProof(BaseModel):
    statement: dict[str, Any]
    signature: str
    leaf: dict[str, Any]
    index: int
    path: list[str]


class Invalidation(Spec):
    reason: SomeText = Field(max_length=10_000, description="Shown on the public page.")


class Withholding(Spec):
    withhold: Withheld = Field(
        "nothing", description="`evidence` leaves out all words of sources; `everything`, all text."
    )


class Dependent(BaseModel):
    verification: UUID
    claims: list[UUID]


class Regrade(BaseModel):
    outdated: int = Field(description="How many current records were graded under other rules or graders.")
    requested: bool = Field(description="Whether a re-grade under today's has been asked for.")
