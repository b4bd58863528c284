"""Gathers and grades claims under one organization's configuration, on one date. It signs and stores nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar

from claims.llm.concurrency import map_in_order
from claims.sections import PLACES, Agents
from claims.submission import SuppliedDocument
from connectors.managed.embedding import LastAnswerKept, embedder
from grading.agents import Judgement, grader_chain, judge
from grading.checks.inspector import Inspector
from grading.checks.lowering import lowered
from grading.checks.sections import CHECKS
from grading.gather import Gathering, gather
from grading.resolver import refuse
from grading.shelves import shelves_of
from hierarchies.spec import Hierarchy
from orgs.config import Version
from truthlock.core.errors import UnavailableError
from truthlock.core.grades import Grade
from truthlock.core.reasons import Reason
from truthlock.core.stages import Stage, timed

T = TypeVar("T")

_LOCAL_AT_ONCE = 2
"""One claim is searched for and resolved while the model reads another."""


class Examiner:
    def __init__(
        self,
        hierarchy: Version[Hierarchy],
        agents: Agents,
        on: date,
        documents: Sequence[SuppliedDocument] = (),
        answer: str = "",
    ) -> None:
        self.hierarchy, self.on = hierarchy, on
        self.graders = grader_chain(agents)
        first = next(each for each in agents.specs(agents.graders) if each.type != PLACES).preset
        self._at_once = first.concurrency if first else _LOCAL_AT_ONCE
        self._shelves = shelves_of(hierarchy, on, documents, LastAnswerKept(embedder()))
        self.checks = CHECKS.current()
        self._inspector = Inspector(self.checks.spec, answer)

    @timed(Stage.GATHER)
    def gather(self, claim: str, span: tuple[int, int] | None = None) -> Gathering:
        """With the claim's `span` in the answer, the checks read the answer's own words, links and all."""
        gathering = gather(claim, self._shelves, self.hierarchy.spec, self.on)
        return replace(gathering, case=replace(gathering.case, span=span))

    def index_works(self) -> bool:
        try:
            embedder().embed(["health"])
            for shelf in self._shelves:
                if shelf.is_managed:
                    shelf.connector.health()
        except UnavailableError:
            return False
        return True

    def judge_all(self, items: Iterable[T], gathering_of: Callable[[T], Gathering]) -> Iterator[tuple[T, Judgement]]:
        """Yield each item with its claim's judgement, in order. Only the judging leaves the caller's thread."""
        gathered = ((item, gathering_of(item)) for item in items)
        return map_in_order(lambda pair: (pair[0], self._judge(pair[1])), gathered, at_once=self._at_once)

    def _judge(self, gathering: Gathering) -> Judgement:
        case = gathering.case
        if gathering.missing_model:
            return Judgement(refuse(case, Reason.MODEL_UNAVAILABLE, gathering.missing_model))
        judgement = judge(case, self.graders)
        if judgement.verdict.grade == Grade.REFUSED:  # There is no grade to lower, so nothing is fetched for it.
            return judgement
        return replace(judgement, verdict=lowered(judgement.verdict, self._inspector.inspect(case)))
