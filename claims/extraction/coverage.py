"""The check, in code, that no part of a response escapes grading, whoever listed its claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from claims.extraction import kinds
from claims.extraction.base import Answer, ExtractedClaim
from claims.extraction.listed import listed_spans
from claims.extraction.local import LocalExtractor
from claims.extraction.segments import Segment, read_segments, segments_at
from claims.taxonomy import Taxonomy

_TOKEN = re.compile(r"```|[-−+]?\.?\d+(?:[.,]\d+)*|[^\W\d_]+|[^\s\w.,;:!?'’\"“”`]")
"""A fence, a number with its sign, a word, or a symbol such as "%"."""
_DISPENSABLE = frozenset("a an the also it its they their them he his she her this these".split())  # noqa: SIM905
"""What a claim may lose when its pronouns are replaced."""
_CONJUNCTIONS = ("and", "but")


def add_missed_claims(answer: Answer, drafts: Sequence[ExtractedClaim], taxonomy: Taxonomy) -> list[ExtractedClaim]:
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
    first = 1 if wanted and wanted[0] in _CONJUNCTIONS else 0
    remaining = iter(_tokens(text))  # Each search goes on from where the last one ended.
    return all(token in remaining for token in islice(wanted, first, None) if token not in _DISPENSABLE)


def listed_claims(response: str, texts: Sequence[str], *, taxonomy: Taxonomy) -> list[ExtractedClaim]:
    """Return a caller's claims as they are, in the caller's order."""
    placed = zip(texts, listed_spans(response, texts), strict=True)
    return [ExtractedClaim(text, start, end, kinds.scored_type(text, taxonomy)) for text, (start, end) in placed]


def _typed(draft: ExtractedClaim, answer: Answer, taxonomy: Taxonomy) -> ExtractedClaim:
    is_known = any(kind.name == draft.type for kind in taxonomy.types)
    if is_known and (taxonomy.is_scored(draft.type) or not kinds.must_be_scored(draft.text, answer.user_words)):
        return draft
    return replace(draft, type=kinds.scored_type(draft.text, taxonomy))


def _accounted_for(draft: ExtractedClaim, answer: Answer, taxonomy: Taxonomy) -> Iterator[Segment]:
    is_scored = taxonomy.is_scored(draft.type)
    is_verbatim = draft.text == answer.response[draft.start : draft.end]
    for segment in segments_at(answer.response, (draft.start, draft.end)):
        is_covered = _spans(draft, segment, answer.response) if is_verbatim else holds_words(draft.text, segment.text)
        if is_covered and (is_scored or not kinds.must_be_scored(segment.text, answer.user_words)):
            yield segment


def _spans(draft: ExtractedClaim, segment: Segment, response: str) -> bool:
    """Whether a draft's span leaves out nothing of a segment but markup and punctuation."""
    first = segment.block.header or segment  # A row's words include its table's header.
    if draft.start <= first.start and segment.end <= draft.end:
        return True
    overlap = response[max(draft.start, segment.start) : min(draft.end, segment.end)]
    return holds_words(overlap, segment.text)


@lru_cache(maxsize=4)  # Many claims may lie in one long segment.
def _tokens(text: str) -> tuple[str, ...]:
    """A capital that only opens a word is ignored. That of "MW" or "vitamin A" is not."""
    return tuple(token.lower() if len(token) > 1 and token.istitle() else token for token in _TOKEN.findall(text))
