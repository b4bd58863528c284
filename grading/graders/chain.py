"""The third stage: each claim goes down the chain of graders until one of them settles it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from connectors.llm.usage import metered
from grading.attempts import Attempt
from grading.case import Case, Grader, Proposal
from grading.resolver import resolve
from grading.resolver.validation import fault_in
from grading.specialists import Specialist
from truthlock.core.agents import AgentCard
from truthlock.core.errors import AgentError
from truthlock.core.grades import Grade

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ChainedGrader:
    grader: Grader | Specialist
    escalate_below: float | None = None
    """If set, the grader settles only the claims that pass with this much support, and those that state no fact."""

    @property
    def card(self) -> AgentCard:
        card = self.grader.card
        if self.escalate_below is None:
            return card
        return replace(card, parameters={**card.parameters, "escalate_below": str(self.escalate_below)})

    def settles(self, proposal: Proposal, case: Case) -> bool:
        if self.escalate_below is None:
            return True
        grade = resolve(proposal, case).grade
        return grade is Grade.NOT_APPLICABLE or (grade.passes and proposal.support >= self.escalate_below)


def ask_chain(cases: Sequence[Case], chain: Sequence[ChainedGrader]) -> list[Attempt]:
    """Never raises. The cases are of one answer. A specialist is passed over: it acts before the chain."""
    attempts = [Attempt(case) for case in cases]
    for position, link in enumerate(chain):
        pending = [attempt for attempt in attempts if attempt.proposal is None]
        if not pending or isinstance(link.grader, Specialist):
            continue
        with metered() as calls:
            results = _ask(link.grader, link, [attempt.case for attempt in pending])
        pending[-1].calls += calls
        for attempt, result in zip(pending, results, strict=True):
            if isinstance(result, AgentError):
                attempt.failures[position] = result
            elif result is not None:
                attempt.proposal = result
                attempt.agent = position
    return attempts


def _ask(grader: Grader, link: ChainedGrader, cases: Sequence[Case]) -> Sequence[Proposal | AgentError | None]:
    """Return None for a claim that is escalated. Another package's grader may raise or return anything."""
    try:
        results = grader.grade(cases)
        if len(results) != len(cases):
            raise AgentError("The grader did not give one verdict for each claim.")
        return [_checked(result, case, link) for result, case in zip(results, cases, strict=True)]
    except AgentError as error:
        return [error] * len(cases)
    except Exception:
        logger.exception("The grader %s failed.", link.card.name)
        return [AgentError("The grader met an error, which has been logged.")] * len(cases)


def _checked(result: Proposal | AgentError, case: Case, link: ChainedGrader) -> Proposal | AgentError | None:
    if isinstance(result, AgentError):
        return result
    if fault := fault_in(result, case):
        return AgentError(fault)
    return result if link.settles(result, case) else None
