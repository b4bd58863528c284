"""Gathers, grades and resolves claims under one organization's configuration, on one date. It stores nothing."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self, TypeVar

from django.utils import timezone

from claims.config import AGENTS, TAXONOMY, Agents
from claims.extraction.base import Answer
from claims.extraction.context import Context, context_of
from claims.submission import Answered, SuppliedDocument
from claims.taxonomy import Taxonomy
from connectors.inference.embedding import CachingEmbedder, embedder
from connectors.llm.concurrency import map_in_order
from connectors.llm.usage import Call, Usage
from grading.case import Case, Verdict
from grading.checks.config import CHECKS
from grading.checks.lowering import lowered
from grading.checks.runner import CheckRunner
from grading.evidence.gather import Gathering, gather
from grading.evidence.retrieval import Query
from grading.evidence.search_targets import search_targets_of
from grading.graders.agents import grader_chain
from grading.graders.chain import Attempt, ask_chain
from grading.places import resolving as places
from grading.places.grader import PlaceGrader
from grading.places.retelling import cross_checked, retell, retell_opposite
from grading.remarks.markers import citables
from grading.remarks.remarker import Remarker
from grading.resolver import refuse, resolve
from grading.resolver.verdicts import TOO_LONG
from hierarchies.applicability import Scope
from hierarchies.spec import HIERARCHY, Hierarchy
from orgs.config import Version
from truthlock.core.errors import AgentError, UnavailableError
from truthlock.core.grades import Grade
from truthlock.core.reasons import Reason
from truthlock.core.stages import Stage, timed
from truthlock.core.text import Span

logger = logging.getLogger(__name__)

T = TypeVar("T")

_LOCAL_AT_ONCE = 2
"""One claim is searched for and resolved while the model reads another."""
_TOKENS_A_VERDICT = 330
"""What an LLM's reply is allowed for each claim. It sets how many claims go in one request."""


@dataclass(frozen=True)
class Graded:
    gathering: Gathering
    attempt: Attempt | None
    """None if there was nothing to ask the graders of text."""
    retelling: Attempt | None = None
    """Theirs on the records of places, told in plain words."""
    opposite: Attempt | None = None
    """Theirs on the opposite of those records, if they passed the claim."""

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for attempt in (self.retelling, self.opposite, self.attempt) if attempt]


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    agent: int | None = None
    """Which of the chain answered."""
    calls: tuple[Call, ...] = ()
    failures: Mapping[int, AgentError] = field(default_factory=dict)
    """By the place in the chain of each grader that failed."""

    @property
    def usage(self) -> Usage:
        return Usage.total(call.usage for call in self.calls)


class GradingService:
    def __init__(
        self,
        hierarchy: Version[Hierarchy],
        agents: Agents,
        on: date,
        documents: Sequence[SuppliedDocument] = (),
        taxonomy: Taxonomy | None = None,
        scope: Scope | None = None,
    ) -> None:
        self.hierarchy = hierarchy
        self.on = on
        self.chain = grader_chain(agents)
        self._places = next((at for at, link in enumerate(self.chain) if isinstance(link.grader, PlaceGrader)), None)
        self.checks = CHECKS.current()
        self._taxonomy = taxonomy or Taxonomy()
        self._inspector = CheckRunner(self.checks.spec)
        vectors = CachingEmbedder(embedder())
        self._shelves = search_targets_of(hierarchy, on, documents, vectors, scope or {})
        self.remarker = Remarker(self._shelves, citables(hierarchy.spec, documents), vectors)
        llm = next((spec.preset for spec in agents.specs(agents.graders) if spec.preset), None)
        self._at_once = llm.concurrency if llm else _LOCAL_AT_ONCE
        self._part_size = max(1, llm.max_tokens // _TOKENS_A_VERDICT) if llm else 1

    @classmethod
    def today(cls, asked: Answered) -> Self:
        """Under the organization's configuration as it stands."""
        agents = AGENTS.current().spec
        taxonomy = TAXONOMY.current().spec
        return cls(HIERARCHY.current(), agents, timezone.now().date(), asked.documents or (), taxonomy, asked.scope)

    @timed(Stage.GATHER)
    def gather(
        self, claim: str, answer: Answer | None = None, span: Span | None = None, *, is_listed: bool = False
    ) -> Gathering:
        """`span` is the claim's place in `answer`. Without them, the claim stands alone."""
        answer = answer or Answer("")
        context = context_of(answer, span) if span else Context()
        gathering = gather(Query(claim, context, answer, span), self._shelves, self.hierarchy.spec, self.on)
        case = replace(gathering.case, taxonomy=self._taxonomy, is_listed=is_listed)
        return replace(gathering, case=case)

    def grade(self, items: Iterable[T], gathering_of: Callable[[T], Gathering]) -> Iterator[tuple[T, Graded]]:
        """Yield each item with what the graders proposed, in order. Only the graders leave the caller's thread."""
        parts = self._parts((item, gathering_of(item)) for item in items)
        for graded in map_in_order(self._grade_part, parts, at_once=self._at_once):
            yield from graded

    @timed(Stage.RESOLVE)
    def resolve(self, graded: Graded) -> Judgement:
        """Never raises: a claim that cannot be graded is refused."""
        case = graded.gathering.case
        if graded.gathering.is_too_long:
            return Judgement(refuse(case, Reason.CLAIM_TOO_LONG, TOO_LONG))
        if missing := graded.gathering.missing_model:
            return Judgement(refuse(case, Reason.MODEL_UNAVAILABLE, missing))
        calls = tuple(call for attempt in graded.attempts for call in attempt.calls)
        try:
            verdict, agent = self._verdict(graded)
        except Exception:
            logger.exception("A proposal could not be resolved.")
            verdict = refuse(case, Reason.GRADER_FAILED, "The grader met an error, which has been logged.")
            agent = None
        if verdict.grade not in (Grade.REFUSED, Grade.NOT_APPLICABLE):  # Those have no grade to lower.
            verdict = lowered(verdict, self._inspector.inspect(case))
        further: list[Attempt] = []

        def passes(part: Case) -> bool:
            further.extend(ask_chain([part], self.chain))
            grade = _resolved(further[-1]).grade
            return grade.passes or grade is Grade.REFUSED  # An outage is no fault of the citation.

        verdict = replace(verdict, remarks=tuple(self.remarker.remarks(case, verdict, passes)))
        calls += tuple(call for attempt in further for call in attempt.calls)
        failures = {place: error for attempt in graded.attempts for place, error in attempt.failures.items()}
        return Judgement(verdict, agent, calls, failures)

    def verdict_on(self, case: Case) -> Verdict:
        """Grade a claim on evidence that is at hand, with no checks and no remarks."""
        [attempt] = ask_chain([case], self.chain)
        return _resolved(attempt)

    def index_works(self) -> bool:
        try:
            embedder().embed(["health"])
            for shelf in self._shelves:
                if shelf.is_managed:
                    shelf.connector.health()
        except UnavailableError:
            return False
        return True

    def _parts(self, gathered: Iterable[tuple[T, Gathering]]) -> Iterator[list[tuple[T, Gathering]]]:
        """Group the claims that a grader is asked about together. They are of one answer."""
        part: list[tuple[T, Gathering]] = []
        for item, gathering in gathered:
            if part and gathering.case.answer is not part[0][1].case.answer:
                yield part
                part = []
            part.append((item, gathering))
            if len(part) == self._part_size:
                yield part
                part = []
        if part:
            yield part

    @timed(Stage.GRADE)
    def _grade_part(self, part: list[tuple[T, Gathering]]) -> list[tuple[T, Graded]]:
        cases = [None if found.is_too_long or found.missing_model else found.case for _, found in part]
        retellings = self._ask([retell(case) if case and self._places is not None else None for case in cases])
        opposites = self._ask(
            [
                retell_opposite(case, _resolved(retelling)) if case and retelling else None
                for case, retelling in zip(cases, retellings, strict=True)
            ]
        )
        verdicts = map(_retold, retellings, opposites)
        attempts = self._ask(
            [case and places.for_text_graders(case, retold) for case, retold in zip(cases, verdicts, strict=True)]
        )
        return [
            (item, Graded(gathering, *asked))
            for (item, gathering), *asked in zip(part, attempts, retellings, opposites, strict=True)
        ]

    def _ask(self, cases: Sequence[Case | None]) -> list[Attempt | None]:
        attempts = iter(ask_chain([case for case in cases if case], self.chain))
        return [next(attempts) if case else None for case in cases]

    def _verdict(self, graded: Graded) -> tuple[Verdict, int | None]:
        case = graded.gathering.case
        attempt = graded.attempt
        retelling = graded.retelling
        of_text = _resolved(attempt) if attempt else None
        retold = _retold(retelling, graded.opposite)
        if retelling and retold and places.is_left_ungraded(retold, of_text, case):
            return retold, retelling.agent
        if attempt and of_text and places.text_prevails(of_text, case, retold):
            return of_text, attempt.agent
        verdict = places.verdict_on(case, of_text, retold, has_grader=self._places is not None)
        return verdict, retelling.agent if retelling and places.rests_on_retelling(case, retold) else self._places


def _resolved(attempt: Attempt) -> Verdict:
    if attempt.proposal:
        return resolve(attempt.proposal, attempt.case)
    return refuse(attempt.case, attempt.failure.reason, attempt.failure.message)


def _retold(retelling: Attempt | None, opposite: Attempt | None) -> Verdict | None:
    if retelling is None:
        return None
    return cross_checked(_resolved(retelling), _resolved(opposite)) if opposite else _resolved(retelling)
