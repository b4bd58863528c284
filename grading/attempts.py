"""What the graders made of a claim, before it is resolved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from connectors.llm.usage import Call
from grading.case import Case, Proposal, Verdict
from grading.resolver import refuse, resolve
from truthlock.core.errors import AgentError, ModelUnavailableError
from truthlock.core.reasons import AGENT_FAILURES


@dataclass
class Attempt:
    """One pass of a claim down the chain of graders."""

    case: Case
    proposal: Proposal | None = None
    agent: int | None = None
    """Which of the chain made the proposal."""
    failures: dict[int, AgentError] = field(default_factory=dict)
    """By the position in the chain of each grader that failed."""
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
        outages = [error for error in errors if error.reason in AGENT_FAILURES]
        return (outages or errors or [ModelUnavailableError("No grader is configured.")])[-1]

    @property
    def attempts(self) -> list["Attempt"]:
        return [self]

    def resolve(self) -> tuple[Verdict, int | None]:
        return self.verdict(), self.agent

    def verdict(self) -> Verdict:
        if self.proposal:
            return resolve(self.proposal, self.case)
        return refuse(self.case, self.failure.reason, self.failure.message)


class PendingVerdict(Protocol):
    """All that the graders said of one claim: a single Attempt, or several that a specialist weighs."""

    @property
    def attempts(self) -> Sequence[Attempt]: ...

    def resolve(self) -> tuple[Verdict, int | None]:
        """Return the verdict, and the position in the chain of the grader that gave it. This asks no grader."""


Ask = Callable[[Sequence[Case]], Sequence[PendingVerdict]]
"""Grades some claims of one answer, and gives one result for each."""


def ask_where_needed(ask: Ask, cases: Sequence[Case | None]) -> list[PendingVerdict | None]:
    """Grade the cases in one batch, and keep a None wherever there was no case."""
    results = iter(ask([case for case in cases if case]))
    return [next(results) if case else None for case in cases]
