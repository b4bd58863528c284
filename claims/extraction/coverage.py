"""The check, in code, that no part of a response escapes grading, whoever listed its claims.

The local extractor's reading is the yardstick. Each of its claims must be accounted for by the given drafts, or it is
added to them. So the check can only add claims to be graded, and changes nothing in that extractor's own output.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from claims.extraction import grammar, kinds
from claims.extraction.base import Draft
from claims.extraction.lexicon import CONDITIONS, word_set
from claims.extraction.local import LocalExtractor
from claims.extraction.statements import is_verdict
from claims.taxonomy import Taxonomy
from truthlock.core.errors import InvalidInputError
from truthlock.core.text import Span, terms, words

_WORD = re.compile(r"(?:(?<!\w)[-−<>≤≥$€£])?[^\W_]+(?:[.,'’][^\W_]+)*%?")
_TRIVIAL = word_set("a an the and but also however then")
_SEAM = re.compile(r"[,;]|\b(?:and|but)\b")


def account_for(response: str, drafts: Sequence[Draft], *, question: str, taxonomy: Taxonomy) -> list[Draft]:
    """Return the drafts with sound spans and types, and with what they skipped, in the order of the response."""
    units = LocalExtractor().extract(response, question=question, taxonomy=taxonomy)
    own = set(units)
    located = (_located(response, draft) for draft in drafts)
    kept = [draft if draft in own else _typed(draft, taxonomy) for draft in located if draft]
    starts, ends = [unit.start for unit in units], [unit.end for unit in units]
    over: list[list[_Cover]] = [[] for _ in units]
    for draft in sorted(set(kept), key=_place):
        cover = _Cover(draft, draft.text == response[draft.start : draft.end])
        for index in range(bisect_right(ends, draft.start), bisect_left(starts, draft.end)):
            over[index].append(cover)
    unscored = {term for unit in units if not taxonomy.is_scored(unit.type) for term in terms(unit.text)}
    skipped = [
        unit
        for unit, covers in zip(units, over, strict=True)
        if not _is_covered(response, unit, covers, taxonomy) or _loses_its_lead(response, unit, covers, unscored)
    ]
    return sorted(kept + skipped, key=_place)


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


def _place(draft: Draft) -> Span:
    return draft.start, draft.end


def _located(response: str, draft: Draft) -> Draft | None:
    """Move a draft with an impossible span to where its text occurs, or drop it."""
    if not draft.text.strip():
        return None
    if 0 <= draft.start < draft.end <= len(response) and not response[draft.start : draft.end].isspace():
        return draft
    start = _find(response, draft.text, 0)
    return replace(draft, start=start, end=start + len(draft.text)) if start >= 0 else None


def _typed(draft: Draft, taxonomy: Taxonomy) -> Draft:
    is_known = any(each.name == draft.type for each in taxonomy.types)
    if is_known and (taxonomy.is_scored(draft.type) or not kinds.must_be_scored(draft.text)):
        return draft
    return replace(draft, type=kinds.scored_type(draft.text, taxonomy))


@dataclass(frozen=True)
class _Gist:
    """What a rewording must not lose."""

    terms: frozenset[str]
    values: frozenset[str]
    is_negated: bool
    is_conditional: bool


def _gist(text: str) -> _Gist:
    values = frozenset(word.replace(",", "") for word in words(text) if any(map(str.isdigit, word)))
    return _Gist(frozenset(terms(text)), values, grammar.is_negated(text), grammar.has_any(text, CONDITIONS))


@dataclass(frozen=True)
class _Cover:
    draft: Draft
    is_verbatim: bool

    @cached_property
    def gist(self) -> _Gist:
        return _gist(self.draft.text)


def _is_covered(response: str, unit: Draft, covers: list[_Cover], taxonomy: Taxonomy) -> bool:
    if any(cover.draft == unit for cover in covers):
        return True
    if not taxonomy.is_scored(unit.type):
        return bool(covers)
    snippet = response[unit.start : unit.end]
    if kinds.must_be_scored(unit.text) or is_verdict(snippet):
        covers = [cover for cover in covers if taxonomy.is_scored(cover.draft.type)]
    # Words that the unit's own text leaves out are markup, citations, hedges and the like.
    meant = set(words(unit.text)) - _TRIVIAL
    found = list(_WORD.finditer(response, unit.start, unit.end))
    needed = [word.span() for word in found if meant.intersection(words(word[0]))] or [word.span() for word in found]
    if not covers or not needed:
        return bool(covers)
    if any(
        cover.is_verbatim and cover.draft.start <= needed[0][0] and needed[-1][1] <= cover.draft.end for cover in covers
    ):
        return True
    return _spans_reach(response, unit, needed, covers) and _texts_keep(_gist(snippet), _gist(unit.text), covers)


def _loses_its_lead(response: str, unit: Draft, covers: list[_Cover], unscored: set[str]) -> bool:
    """A lead-in or a heading goes unscored only because the claims under it carry its words.

    Otherwise "Wear gloves" would account for an item under "Never do the following:".
    """
    if not unscored or any(cover.draft == unit or cover.draft.text.strip() == response.strip() for cover in covers):
        return False
    meant, held = _gist(unit.text), [_gist(response[unit.start : unit.end]), *(cover.gist for cover in covers)]
    return (
        any(all(term not in gist.terms for gist in held) for term in meant.terms & unscored)
        or (meant.is_negated and not any(gist.is_negated for gist in held))
        or (meant.is_conditional and not any(gist.is_conditional for gist in held))
    )


def _spans_reach(response: str, unit: Draft, needed: list[Span], covers: list[_Cover]) -> bool:
    """Whether the spans hold every word that matters, and part only where a sentence can be parted.

    Otherwise "Do not" and "run it dry" would account for "Do not run it dry".
    """
    can_part = not grammar.is_negated(unit.text) and not grammar.has_any(unit.text, CONDITIONS)
    pending = [cover.draft for cover in reversed(covers)]
    reach, previous_end = -1, None
    for start, end in needed:
        if end > reach:
            while pending and pending[-1].start <= start:
                reach = max(reach, pending.pop().end)
            is_seam = previous_end is None or (can_part and _SEAM.search(response, previous_end, start))
            if end > reach or not is_seam:
                return False
        previous_end = end
    return True


def _texts_keep(written: _Gist, meant: _Gist, covers: list[_Cover]) -> bool:
    """Whether the texts say what their spans do. A span over a whole sentence proves nothing by itself."""
    gists = [cover.gist for cover in covers]
    if written.is_negated and meant.is_negated and not any(gist.is_negated for gist in gists):
        return False
    if written.is_conditional and meant.is_conditional and not any(gist.is_conditional for gist in gists):
        return False
    if any(all(value not in gist.values for gist in gists) for value in written.values & meant.values):
        return False
    wanted = written.terms & meant.terms
    lost = sum(all(term not in gist.terms for gist in gists) for term in wanted)
    return lost * 4 <= len(wanted)
