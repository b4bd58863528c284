"""Gathers, grades and resolves claims under one organization's configuration, on one date. It stores nothing."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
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
from grading.attempts import Ask, Attempt, PendingVerdict, ask_where_needed
from grading.case import Case, Remarked, Verdict
from grading.checks.config import CHECKS
from grading.checks.lowering import lowered
from grading.checks.runner import CheckRunner
from grading.evidence.gather import Gathering, gather
from grading.evidence.retrieval import Query
from grading.evidence.search_targets import search_targets_of
from grading.graders.agents import grader_chain
from grading.graders.chain import ChainedGrader, ask_chain
from grading.remarks.markers import citables
from grading.remarks.remarker import Remarker
from grading.resolver import refuse
from grading.resolver.verdicts import TOO_LONG
from grading.specialists import specialists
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
    pending: PendingVerdict | None
    """None if the claim is refused whatever a grader might say."""

    @property
    def attempts(self) -> Sequence[Attempt]:
        return self.pending.attempts if self.pending else ()


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    agent: int | None = None
    """Which of the chain answered."""
    calls: tuple[Call, ...] = ()
    failures: Mapping[int, AgentError] = field(default_factory=dict)
    """By the position in the chain of each grader that failed."""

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
        self._ask = _behind_specialists(self.chain)
        self.checks = CHECKS.current()
        self._taxonomy = taxonomy or Taxonomy()
        self._check_runner = CheckRunner(self.checks.spec)
        vectors = CachingEmbedder(embedder())
        self._targets = search_targets_of(hierarchy, on, documents, vectors, scope or {})
        self.remarker = Remarker(self._targets, citables(hierarchy.spec, documents), vectors)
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
        gathering = gather(Query(claim, context, answer, span), self._targets, self.hierarchy.spec, self.on)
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
        assert graded.pending is not None
        try:
            verdict, agent = graded.pending.resolve()
        except Exception:
            logger.exception("A proposal could not be resolved.")
            verdict = refuse(case, Reason.GRADER_FAILED, "The grader met an error, which has been logged.")
            agent = None
        if verdict.grade not in (Grade.REFUSED, Grade.NOT_APPLICABLE):  # Those have no grade to lower.
            verdict = lowered(verdict, self._check_runner.inspect(case))
        remarks, further_attempts = self._remarks(case, verdict)
        calls = tuple(call for attempt in (*graded.attempts, *further_attempts) for call in attempt.calls)
        failures: dict[int, AgentError] = {}
        for attempt in graded.attempts:
            failures |= attempt.failures
        return Judgement(replace(verdict, remarks=remarks), agent, calls, failures)

    def _remarks(self, case: Case, verdict: Verdict) -> tuple[tuple[Remarked, ...], list[Attempt]]:
        """To judge a citation, the graders are asked again with the cited source alone. Return those attempts too."""
        attempts: list[Attempt] = []

        def passes(part: Case) -> bool:
            [attempt] = ask_chain([part], self.chain)
            attempts.append(attempt)
            grade = attempt.verdict().grade
            return grade.passes or grade is Grade.REFUSED  # An outage is no fault of the citation.

        return tuple(self.remarker.remarks(case, verdict, passes)), attempts

    def verdict_on(self, case: Case) -> Verdict:
        """Grade a claim on evidence that is at hand, with no checks and no remarks."""
        [attempt] = ask_chain([case], self.chain)
        return attempt.verdict()

    def index_works(self) -> bool:
        try:
            embedder().embed(["health"])
            for target in self._targets:
                if target.is_managed:
                    target.connector.health()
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
        results = ask_where_needed(self._ask, cases)
        return [(item, Graded(gathering, pending)) for (item, gathering), pending in zip(part, results, strict=True)]


def _behind_specialists(chain: Sequence[ChainedGrader]) -> Ask:
    """Each specialist sees the claims first, and hands on to the graders of text what it does not settle itself."""
    ask: Ask = partial(ask_chain, chain=chain)
    for specialist in specialists().values():
        position = next((index for index, link in enumerate(chain) if link.grader is specialist), None)
        ask = partial(specialist.grade, ask=ask, position=position)
    return ask
