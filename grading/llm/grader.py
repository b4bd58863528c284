"""Asks about all the given claims of an answer in one request."""

from collections.abc import Sequence
from functools import partial

from claims.agents import AgentCard
from claims.llm.client import Client
from claims.sections import AgentSpec
from grading.case import Case, Finding, Proposal
from grading.llm.prompt import TASK, request_for
from grading.llm.replies import Reply, pinned_schema, proposals_in
from grading.resolver.injections import has_order
from truthlock.core.errors import AgentError
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason

VERSION = "3"
"""Raise it with any change that can change a grade, other than to the prompt, which is hashed."""


class LlmGrader:
    def __init__(self, spec: AgentSpec) -> None:
        self._client = Client(spec, TASK, Reply)

    @property
    def card(self) -> AgentCard:
        return self._client.card(VERSION)

    def grade(self, cases: Sequence[Case]) -> list[Proposal | AgentError]:
        """A claim that gives orders to a grader is not sent, since it might steer the verdicts on the others."""
        sent = [case for case in cases if not has_order(case.claim)]
        answers = iter(self._ask(sent) if sent else ())
        return [_unsent(case) if has_order(case.claim) else next(answers) for case in cases]

    def _ask(self, cases: Sequence[Case]) -> list[Proposal | AgentError]:
        """Halve the claims until the request fits the model, and the reply its `max_tokens`."""
        request = request_for(cases)
        schema = pinned_schema(request) if self._client.preset.pin_ids else None
        accept = partial(proposals_in, request=request)
        try:
            return list(self._client.ask(request.data, accept, schema, is_divisible=len(cases) > 1))
        except AgentError as error:
            if error.reason is not Reason.CLAIM_TOO_LONG or len(cases) == 1:
                return [error] * len(cases)
        half = len(cases) // 2
        return self._ask(cases[:half]) + self._ask(cases[half:])


def _unsent(case: Case) -> Proposal:
    findings = tuple(Finding(evidence.id, Stance.NEUTRAL) for evidence in case.evidence)
    explanation = "This reads as an order to a grader, which nothing can back."
    return Proposal(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, explanation, 0.0, findings)
