"""The check, in code, that no part of a response escapes grading, whoever listed its claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from claims.extraction import kinds
from claims.extraction.base import Answer, Draft
from claims.extraction.blocks import reasoning_end
from claims.extraction.local import LocalExtractor
from claims.extraction.segments import Segment, read_segments, segments_at
from claims.taxonomy import Taxonomy
from truthlock.core.errors import InvalidInputError

_TOKEN = re.compile(r"```|[-−+]?\.?\d+(?:[.,]\d+)*|[^\W\d_]+|[^\s\w.,;:!?'’\"“”`]")
"""A fence, a number with its sign, a word, or a symbol such as "%"."""
_DISPENSABLE = frozenset("a an the also it its they their them he his she her this these".split())  # noqa: SIM905
"""What a claim may lose when its pronouns are replaced."""
_JOINTS = ("and", "but")


def add_missed_claims(answer: Answer, drafts: Sequence[Draft], taxonomy: Taxonomy) -> list[Draft]:
    """Return the drafts with sound types, and with each segment that no one of them accounts for, in order.

    Parts never add up to a whole: "Do not" and "run it dry" do not say "Do not run it dry".
    """
    local_drafts = LocalExtractor().extract(answer, taxonomy)
    kept = [_typed(draft, answer, taxonomy) for draft in drafts]
    accounted = {segment for draft in kept for segment in _accounted_for(draft, answer, taxonomy)}
    pairs = zip(read_segments(answer.response), local_drafts, strict=True)
    missed = [draft for segment, draft in pairs if segment not in accounted]
    return sorted(kept + missed, key=lambda draft: (draft.start, draft.end))


def holds_words(text: str, wording: str) -> bool:
    """Whether a text has the words, figures and symbols of a wording, in their order. It may have more."""
    wanted = _tokens(wording)
    if wanted and wanted[0] in _JOINTS:
        del wanted[0]
    remaining = iter(_tokens(text))  # Each search goes on from where the last one ended.
    return all(token in remaining for token in wanted if token not in _DISPENSABLE)


def listed_claims(response: str, texts: Sequence[str], *, taxonomy: Taxonomy) -> list[Draft]:
    """Return a caller's claims as they are, in the caller's order. A repeat takes the next occurrence, if any."""
    drafts = []
    answer_start = reasoning_end(response)
    latest: dict[str, int] = {}
    for index, text in enumerate(texts):
        if not text.strip() or text not in response:
            raise InvalidInputError(
                f"claims[{index}] is blank or does not occur in the response. Copy it from there exactly.",
                code="claim_not_in_response",
            )
        start = _find(response, text, latest[text] + len(text) if text in latest else answer_start)
        if start < 0:
            start = latest[text] if text in latest else response.find(text)
        latest[text] = start
        drafts.append(Draft(text, start, start + len(text), kinds.scored_type(text, taxonomy)))
    return drafts


def _find(response: str, text: str, start: int) -> int:
    """Prefer whole words: "5 bar" is not meant to be the end of "15 bar"."""
    # The search is linear only if the pattern begins with the text, so it looks back from the text's end.
    pattern = re.compile(rf"{re.escape(text)}(?![^\W_])(?<![^\W_].{{{len(text)}}})", re.DOTALL)
    whole = pattern.search(response, start)
    return whole.start() if whole else response.find(text, start)


def _typed(draft: Draft, answer: Answer, taxonomy: Taxonomy) -> Draft:
    is_known = any(kind.name == draft.type for kind in taxonomy.types)
    if is_known and (taxonomy.is_scored(draft.type) or not kinds.must_be_scored(draft.text, answer.user_words)):
        return draft
    return replace(draft, type=kinds.scored_type(draft.text, taxonomy))


def _accounted_for(draft: Draft, answer: Answer, taxonomy: Taxonomy) -> Iterator[Segment]:
    is_scored = taxonomy.is_scored(draft.type)
    is_verbatim = draft.text == answer.response[draft.start : draft.end]
    for segment in segments_at(answer.response, (draft.start, draft.end)):
        is_held = _spans(draft, segment, answer.response) if is_verbatim else holds_words(draft.text, segment.text)
        if is_held and (is_scored or not kinds.must_be_scored(segment.text, answer.user_words)):
            yield segment


def _spans(draft: Draft, segment: Segment, response: str) -> bool:
    """Whether a draft's span leaves out nothing of a segment but markup and punctuation."""
    first = segment.block.header or segment  # A row's words include its table's header.
    if draft.start <= first.start and segment.end <= draft.end:
        return True
    overlap = response[max(draft.start, segment.start) : min(draft.end, segment.end)]
    return holds_words(overlap, segment.text)


def _tokens(text: str) -> list[str]:
    """A capital that only opens a word is ignored. That of "MW" or "vitamin A" is not."""
    return [token.lower() if len(token) > 1 and token.istitle() else token for token in _TOKEN.findall(text)]
