"""What the sources say about something, before any answer is written. Nothing is graded, signed or kept."""

from datetime import date
from typing import Self

from django.utils import timezone
from pydantic import BaseModel, Field

from claims.config import AGENTS
from claims.submission import check_as_of
from connectors.passages import Currency
from grading.case import Case, Evidence
from grading.service import GradingService
from hierarchies.applicability import Scope
from hierarchies.spec import HIERARCHY
from interfaces.mcp.tool import Caller
from orgs.jobs.worker_calls import WorkerCall
from truthlock.core.errors import ModelUnavailableError
from truthlock.core.grades import Grade
from truthlock.core.schema import Day, SomeText, Spec


class FactsQuery(Spec):
    query: SomeText = Field(max_length=2_000, description="A question, or a few words.")
    as_of: Day | None = Field(None, description="Search the sources in force on this UTC date.")
    scope: Scope | None = Field(None, description="The case at hand, such as a model. Sources for others are left out.")
    limit: int = Field(10, ge=1, le=100, description="The most passages from each tier.")
    include_out_of_force: bool = Field(False, description="Also give superseded, expired and undated passages.")


class Fact(BaseModel):
    text: str
    context: str = Field(description="The headings, lead-in and table header that it stands under.")
    source: str
    title: str
    url: str | None
    page: int | None
    tier: str
    rank: int = Field(description="1 is the most trusted tier, and prevails over the others.")
    max_grade: Grade = Field(description="The best grade that this tier can give a claim.")
    revision: str | None
    effective: date | None
    currency: Currency
    may_not_apply: bool = Field(description="Whether its source is for some cases only, and `scope` left that open.")

    @classmethod
    def of(cls, evidence: Evidence, case: Case) -> Self:
        passage = evidence.passage
        validity = evidence.stamp
        header = " | ".join(passage.table_header) if any(passage.table_header) else ""  # Cell for cell with its row.
        return cls(
            text=passage.text,
            context="\n".join(filter(None, (*passage.headings, passage.lead_in, header))),
            source=evidence.source,
            title=evidence.title,
            url=evidence.url or None,
            page=passage.page,
            tier=evidence.tier,
            rank=evidence.rank,
            max_grade=evidence.max_grade,
            revision=validity.revision,
            effective=validity.effective,
            currency=case.currency(evidence),
            may_not_apply=evidence.may_not_apply,
        )


class Unreached(BaseModel):
    source: str
    rank: int
    message: str


class RetrievedFacts(BaseModel):
    as_of: date
    facts: list[Fact] = Field(description="By rank, and best first within a tier.")
    unreached: list[Unreached] = Field(description="What could not be searched. It may say otherwise.")


def retrieve_facts(asked: FactsQuery, caller: Caller) -> RetrievedFacts:
    """Find the passages of the organization's sources that bear on a question, most trusted tier first.

    Use it before you write an answer. A passage is only the nearest match, and may be beside the point.
    Nothing is graded or signed: call verify_answer on what you then write.
    """
    check_as_of(asked.as_of, timezone.now().date())
    return SEARCH_CALL.run(asked)


def _search(asked: FactsQuery) -> RetrievedFacts:
    on = asked.as_of or timezone.now().date()
    gathering = GradingService(HIERARCHY.current(), AGENTS.current().spec, on, scope=asked.scope).gather(asked.query)
    if gathering.missing_model:
        raise ModelUnavailableError(gathering.missing_model)
    case = gathering.case
    by_rank = dict[int, list[Fact]]()
    for evidence in case.evidence:
        if asked.include_out_of_force or case.counts(evidence):
            by_rank.setdefault(evidence.rank, []).append(Fact.of(evidence, case))
    return RetrievedFacts(
        as_of=on,
        facts=[fact for tier in by_rank.values() for fact in tier[: asked.limit]],
        unreached=[
            Unreached(source=outage.source, rank=outage.rank, message=outage.message) for outage in case.outages
        ],
    )


SEARCH_CALL = WorkerCall("retrieve_facts", FactsQuery, RetrievedFacts, _search)
retrieve_job = SEARCH_CALL.handle
