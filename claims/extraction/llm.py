"""The extractor that asks a model, a part of the response at a time."""

from collections.abc import Iterator
from functools import partial

from claims.extraction.base import Answer, ExtractedClaim
from claims.extraction.blocks import reasoning_end
from claims.extraction.context import recent_turns
from claims.extraction.segments import read_segments
from claims.taxonomy import Taxonomy
from connectors.llm.agent_spec import AgentSpec
from connectors.llm.client import Client
from connectors.llm.concurrency import map_in_order
from connectors.llm.replies import ReplyModel, UnusableReplyError
from truthlock.core.agents import AgentCard
from truthlock.core.text import Span, terms

VERSION = "3"
"""Raise it with any change that can change the claims, other than to the prompt, which is hashed."""

_TASK = """\
You split the `text` of an AI's answer into claims, so that each can be checked alone. You do not judge or correct them.
`conversation` ends with what the AI was asked, and `earlier` is what came just before the text. Take no claims from \
those two.

Cover all of the text, in order. For each claim give:
- `snippet`: the sentence, list item or table row that it comes from, copied character for character. Several claims \
may share one snippet.
- `claim`: one statement that can be understood alone. Put names in the place of pronouns, and complete a fragment \
from its heading, its table's header or the question. Otherwise keep the text's own words, in their order. Keep every \
number, unit, condition and negation with its claim, even where you believe it to be wrong.
- `type`: the name of the one among `types` that fits it best. In doubt, choose a verifiable one."""


class _Claim(ReplyModel):
    snippet: str
    claim: str
    type: str


class _Claims(ReplyModel):
    claims: list[_Claim]


class LlmExtractor:
    def __init__(self, spec: AgentSpec) -> None:
        self._client = Client(spec, _TASK, _Claims)

    @property
    def card(self) -> AgentCard:
        return self._client.card(VERSION)

    def extract(self, answer: Answer, taxonomy: Taxonomy) -> list[ExtractedClaim]:
        response = answer.response
        turns = recent_turns(answer)
        answer_start = reasoning_end(response)
        conversation = [{"role": turn.role, "content": turn.content} for turn in turns]
        known = set(terms(" ".join([response[answer_start:], *(turn.content for turn in turns)])))
        types = [kind.model_dump(include={"name", "description", "verifiable"}) for kind in taxonomy.types]
        # A reply holds each sentence about twice, and a token is about four characters, so this leaves it room.
        size = self._client.preset.max_tokens // 2

        def ask(part: Span) -> list[ExtractedClaim]:
            start, end = part
            earlier = response[max(answer_start, start - size) : start]
            text = response[start:end]
            data = {"types": types, "conversation": conversation, "earlier": earlier, "text": text}
            return self._client.ask(data, partial(_drafts, text=text, offset=start, known=known))

        replies = map_in_order(ask, _parts(response, size), at_once=self._client.preset.concurrency)
        return list(dict.fromkeys(draft for drafts in replies for draft in drafts))


def _parts(response: str, size: int) -> Iterator[Span]:
    """Cut the response into parts of about the given size, only ever between segments."""
    start = previous_end = reasoning_end(response)
    for segment in read_segments(response):
        if segment.end - start > size and previous_end > start:
            yield start, previous_end
            start = previous_end
        previous_end = segment.end
    if previous_end > start:
        yield start, len(response)


def _drafts(reply: _Claims, *, text: str, offset: int, known: set[str]) -> list[ExtractedClaim]:
    drafts: list[ExtractedClaim] = []
    at = 0
    for listed in reply.claims:
        snippet = listed.snippet.strip()
        claim = listed.claim.strip()
        if not snippet or snippet not in text:
            raise UnusableReplyError("a snippet was not copied exactly from the text")
        if not claim or _is_invented(claim, known):
            raise UnusableReplyError("a claim said something that the text does not")
        is_repeat = bool(drafts) and (drafts[-1].text, drafts[-1].start) == (claim, offset + at)
        onward = text.find(snippet, at + is_repeat)
        at = onward if onward >= 0 else text.find(snippet)
        drafts.append(ExtractedClaim(claim, offset + at, offset + at + len(snippet), listed.type))
    return drafts


def _is_invented(claim: str, known: set[str]) -> bool:
    """Whether it has a figure that the answer and its conversation lack, or is mostly of words that they lack."""
    own = terms(claim)
    new = [term for term in own if term not in known]
    return any(character.isdigit() for term in new for character in term) or 2 * len(new) > len(own)
