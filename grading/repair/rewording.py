"""Has an LLM reword or drop the claims that failed, in one request."""

from collections.abc import Sequence

from claims.extraction.context import recent_turns
from connectors.llm.agent_spec import AgentSpec
from connectors.llm.client import Client
from connectors.llm.replies import ReplyModel
from grading.case import Case, Verdict
from grading.repair import Replacement
from grading.resolver.injections import as_read, has_prompt_injection
from truthlock.proofs.canonical import Json

TASK = """\
Some `claims` of an assistant's `answer` failed a check against an organization's sources. For each, give the `text` \
that is to stand in its place. Change as little as you can, and keep its Markdown and its language. Use nothing but \
that claim's `passages`, of which a lower `rank` prevails. If they do not give what is right, give an empty `text`, \
and the claim is left out. Add nothing that the answer did not set out to say."""

_MOST_PASSAGES = 8


class Rewording(ReplyModel):
    id: int
    text: str


class RewordingReply(ReplyModel):
    claims: list[Rewording]


def reworded(failed: Sequence[tuple[Case, Verdict]], spec: AgentSpec) -> list[Replacement]:
    """Raises AgentError if the model gives no usable reply."""
    spans = {
        number: case.span
        for number, (case, _) in enumerate(failed)
        if case.span and not has_prompt_injection(case.claim)
    }
    answer = failed[0][0].answer
    data = {
        "conversation": [{"role": turn.role, "content": turn.content} for turn in recent_turns(answer)],
        "answer": answer.response,
        "claims": [_claim(number, *failed[number]) for number in spans],
    }
    texts = Client(spec, TASK, RewordingReply).ask(
        data, lambda reply: {claim.id: claim.text.strip() for claim in reply.claims}
    )
    return [Replacement(*span, texts[number]) for number, span in spans.items() if texts.get(number)]


def _claim(number: int, case: Case, verdict: Verdict) -> Json:
    usable = [as_read(evidence) for evidence in case.evidence if case.counts(evidence) and not evidence.may_not_apply]
    passages = [
        {
            "rank": evidence.rank,
            "title": evidence.title,
            "context": evidence.passage.context,
            "text": evidence.passage.text,
        }
        for evidence in usable[:_MOST_PASSAGES]
    ]
    text = case.answer.response[slice(*case.span or (0, 0))]
    return {"id": number, "text": text, "fault": verdict.explanation, "passages": passages}
