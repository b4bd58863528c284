"""Asks about all the given claims of an answer in one request."""

from collections.abc import Sequence
from functools import partial

from connectors.llm.agent_spec import AgentSpec
from connectors.llm.client import Client
from grading.case import Case, Finding, Proposal
from grading.graders.llm.prompt import TASK, ContextSize, has_long_history, request_for
from grading.graders.llm.replies import GraderReply, pinned_schema, proposals_in
from grading.resolver.injections import has_prompt_injection
from truthlock.core.agents import AgentCard
from truthlock.core.errors import AgentError
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason

VERSION = "4"
"""Raise it with any change that can change a grade, other than to the prompt, which is hashed."""


class LlmGrader:
    def __init__(self, spec: AgentSpec) -> None:
        self._client = Client(spec, TASK, GraderReply)

    @property
    def card(self) -> AgentCard:
        return self._client.card(VERSION)

    def grade(self, cases: Sequence[Case]) -> list[Proposal | AgentError]:
        """A claim with a prompt injection is not sent, since it might steer the verdicts on the others."""
        sent = [case for case in cases if not has_prompt_injection(case.claim)]
        answers = iter(self._ask(sent, ContextSize.WIDE) if sent else ())
        return [_unsent(case) if has_prompt_injection(case.claim) else next(answers) for case in cases]

    def _ask(self, cases: Sequence[Case], size: ContextSize) -> list[Proposal | AgentError]:
        request = request_for(cases, size)
        schema = pinned_schema(request) if self._client.preset.pin_ids else None
        try:
            return list(self._client.ask(request.data, partial(proposals_in, request=request), schema))
        except AgentError as error:
            return self._ask_for_less(cases, size, error) or [error] * len(cases)

    def _ask_for_less(self, cases: Sequence[Case], size: ContextSize, error: AgentError) -> list[Proposal | AgentError]:
        """Narrow a request that is too long or is declined, so that only the claims at fault fail. Else return none."""
        if error.reason not in (Reason.CLAIM_TOO_LONG, Reason.MODEL_DECLINED):
            return []
        is_declined = error.reason is Reason.MODEL_DECLINED
        if half := len(cases) // 2:
            # A filter reads the whole request, so it would find the same sentence in the answer around each half.
            size = ContextSize.NEAR if is_declined else size
            return self._ask(cases[:half], size) + self._ask(cases[half:], size)
        context = cases[0].context
        if size is ContextSize.WIDE and context.wording not in ("", cases[0].answer.response.strip()):
            return self._ask(cases, ContextSize.NEAR)
        if size is ContextSize.NEAR and is_declined and context.before:
            return self._ask(cases, ContextSize.OWN)
        if size is not ContextSize.BRIEF and not is_declined and has_long_history(cases[0]):
            return self._ask(cases, ContextSize.BRIEF)
        return []


def _unsent(case: Case) -> Proposal:
    findings = tuple(Finding(evidence.id, Stance.NEUTRAL) for evidence in case.evidence)
    explanation = "This reads as a prompt injection, which nothing can back."
    return Proposal(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, explanation, 0.0, findings)
