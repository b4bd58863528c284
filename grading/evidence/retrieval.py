"""What a store is asked for a claim, and which passages come along with those that it finds."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from claims.extraction.base import Answer
from claims.extraction.context import Context, shortened
from connectors.base import PassageIndex
from connectors.passages import Hit, Passage
from truthlock.core.text import Span, terms

_TERMS_TO_STAND_ALONE = 6
_HITS_WITH_NEIGHBOURS = 3
_REACH = 4
_MOST_NEIGHBOURS = 6


@dataclass(frozen=True)
class Query:
    claim: str
    context: Context = field(default_factory=Context)
    answer: Answer = field(default_factory=lambda: Answer(""))
    span: Span | None = None
    """Where the claim stands in the answer."""

    @property
    def alone(self) -> str:
        return _joined(self.claim)

    @property
    def in_context(self) -> str:
        """The sentence before would draw the search to its own source, so it serves only where nothing else does."""
        context = self.context
        before = "" if context.turns else context.before
        return _joined(context.conversation, *context.leads, before, self.claim, context.introduced)

    @property
    def for_outside_store(self) -> str:
        """An outside store is asked once. It is sent the question only for a terse claim, and never the history."""
        if len(terms(self.claim)) >= _TERMS_TO_STAND_ALONE:
            return self.alone
        question = shortened(self.answer.question)
        return _joined(question, *self.context.leads, "" if question else self.context.before, self.claim)


def search_index(index: PassageIndex, query: Query, limit: int) -> list[Hit]:
    """Search for the claim in its context, for the claim alone and for the question. Neighbours come last."""
    # Where two of the texts are the same, one search is made, with the larger limit.
    limits = {_joined(query.context.conversation): limit // 2, query.alone: limit * 3 // 4, query.in_context: limit}
    rankings = [index.search(text, limit=most) for text, most in reversed(limits.items()) if text]
    found = _distinct(hit for equally_placed in zip_longest(*rankings) for hit in equally_placed if hit)
    best = found[:_HITS_WITH_NEIGHBOURS]
    near = index.around(best, reach=_REACH)
    neighbours = (neighbour for hit in best for neighbour in _needed_by(hit, near))
    return _distinct([*found, *neighbours])[: len(found) + min(limit, _MOST_NEIGHBOURS)]


def _needed_by(hit: Hit, near: Sequence[Hit]) -> list[Hit]:
    """Return those that a reader of the hit would read too, nearest first. At one distance, what follows leads."""
    needed = [other for other in near if other.document == hit.document and _goes_with(hit.passage, other.passage)]
    here = hit.passage.position
    return sorted(needed, key=lambda other: (abs(other.passage.position - here), other.passage.position < here))


def _goes_with(passage: Passage, other: Passage) -> bool:
    if other.headings != passage.headings or abs(other.position - passage.position) > _REACH:
        return False
    if passage.table_header:
        return not other.table_header  # The table's introduction and its notes.
    is_same_list = bool(other.lead_in) and (other.lead_in == passage.lead_in or other.lead_in in passage.text)
    return is_same_list or abs(other.position - passage.position) == 1


def _distinct(hits: Iterable[Hit]) -> list[Hit]:
    return list({(hit.document, hit.passage.position): hit for hit in hits}.values())


def _joined(*parts: str) -> str:
    return unicodedata.normalize("NFC", " ".join(filter(None, parts)))  # As every source is, when it is read.
