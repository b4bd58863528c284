"""The check, in code, that no part of a response escapes grading, whoever listed its claims."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from claims.extraction import kinds
from claims.extraction.base import Answer, Draft
from claims.extraction.local import LocalExtractor
from claims.taxonomy import Taxonomy
from truthlock.core.errors import InvalidInputError
from truthlock.core.text import stem, words

_DISPENSABLE = frozenset(map(stem, words("a an the and but also it its they their them he his she her this these")))
"""What a claim may lose when its sentence is split, or its pronouns are replaced."""


def add_missed_claims(answer: Answer, drafts: Sequence[Draft], taxonomy: Taxonomy) -> list[Draft]:
    """Return the drafts with sound types, and with each segment whose words they do not hold, in order."""
    segments = LocalExtractor().extract(answer, taxonomy)
    own = set(segments)
    kept = [draft if draft in own else _typed(draft, answer, taxonomy) for draft in drafts]
    starts = [segment.start for segment in segments]
    ends = [segment.end for segment in segments]
    covering: list[list[set[str]]] = [[] for _ in segments]
    for draft in kept:
        stems = _stems(draft.text)
        for index in range(bisect_right(ends, draft.start), bisect_left(starts, draft.end)):
            covering[index].append(stems)
    missed = [
        segment
        for segment, covers in zip(segments, covering, strict=True)
        if not covers or any(all(word not in stems for stems in covers) for word in _stems(segment.text))
    ]
    return sorted(kept + missed, key=lambda draft: (draft.start, draft.end))


def listed_claims(response: str, texts: Sequence[str], *, taxonomy: Taxonomy) -> list[Draft]:
    """Return a caller's claims as they are, in the caller's order. A repeat takes the next occurrence, if any."""
    drafts = []
    latest: dict[str, int] = {}
    for index, text in enumerate(texts):
        if not text.strip() or text not in response:
            raise InvalidInputError(
                f"claims[{index}] is blank or does not occur in the response. Copy it from there exactly.",
                code="claim_not_in_response",
            )
        start = _find(response, text, latest[text] + len(text) if text in latest else 0)
        latest[text] = start = latest[text] if start < 0 else start
        drafts.append(Draft(text, start, start + len(text), kinds.scored_type(text, taxonomy)))
    return drafts


def _find(response: str, text: str, start: int) -> int:
    """Prefer whole words: "5 bar" is not meant to be the end of "15 bar"."""
    whole = re.compile(rf"(?<![^\W_]){re.escape(text)}(?![^\W_])").search(response, start)
    return whole.start() if whole else response.find(text, start)


def _typed(draft: Draft, answer: Answer, taxonomy: Taxonomy) -> Draft:
    is_known = any(kind.name == draft.type for kind in taxonomy.types)
    if is_known and (taxonomy.is_scored(draft.type) or not kinds.must_be_scored(draft.text, answer.user_words)):
        return draft
    return replace(draft, type=kinds.scored_type(draft.text, taxonomy))


def _stems(text: str) -> set[str]:
    return set(map(stem, words(text))) - _DISPENSABLE
