"""The third stage: each claim goes down the chain of graders until one of them settles it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from connectors.llm.usage import Call, metered
from grading.case import Case, Grader, Proposal
from grading.places.grader import PlaceGrader
from grading.resolver import resolve
from grading.resolver.validation import fault_in
from truthlock.core.agents import AgentCard
from truthlock.core.errors import AgentError, ModelUnavailableError
from truthlock.core.grades import Grade
from truthlock.core.reasons import AGENT_FAILURES

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ChainedGrader:
    grader: Grader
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


@dataclass
class Attempt:
    """What became of one claim."""

    case: Case
    proposal: Proposal | None = None
    agent: int | None = None
    """Which of the chain made the proposal."""
    failures: dict[int, AgentError] = field(default_factory=dict)
    """By the place in the chain of each grader that failed."""
    calls: list[Call] = field(default_factory=list)
    """A request for several claims is listed once, with the last of them."""

    @property
    def fell_back(self) -> bool:
        """Whether a later grader answered because an earlier one was down or failed."""
        return self.proposal is not None and any(error.reason in AGENT_FAILURES for error in self.failures.values())

    @property
    def failure(self) -> AgentError:
        """An outage outweighs a later grader's lasting limit, so that the claim is graded again once it is over."""
        errors = list(self.failures.values())
        passing = [error for error in errors if error.reason in AGENT_FAILURES]
        return (passing or errors or [ModelUnavailableError("No grader is configured.")])[-1]


def ask_chain(cases: Sequence[Case], chain: Sequence[ChainedGrader]) -> list[Attempt]:
    """Never raises. The cases are of one answer."""
    attempts = [Attempt(case) for case in cases]
    for place, link in enumerate(chain):
        pending = [attempt for attempt in attempts if attempt.proposal is None]
        if not pending or isinstance(link.grader, PlaceGrader):
            continue
        with metered() as calls:
            results = _ask(link, [attempt.case for attempt in pending])
        pending[-1].calls += calls
        for attempt, result in zip(pending, results, strict=True):
            if isinstance(result, AgentError):
                attempt.failures[place] = result
            elif result is not None:
                attempt.proposal = result
                attempt.agent = place
    return attempts


def _ask(link: ChainedGrader, cases: Sequence[Case]) -> Sequence[Proposal | AgentError | None]:
    """Return None for a claim that is escalated. Another package's grader may raise or return anything."""
    try:
        results = link.grader.grade(cases)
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
