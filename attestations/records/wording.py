"""Showing a claim apart from its answer. A claim is only a span, and means what it meant in its place. Pure."""

from functools import cached_property
from itertools import groupby

from claims.extraction.base import Answer
from claims.extraction.context import Context, context_of
from claims.extraction.segments import read_segments
from truthlock.core.text import terms

_LEFT_OUT = "…"


class AnswerWording:
    """An answer's own words. It is never given the conversation, so nothing that it returns can disclose that."""

    def __init__(self, response: str | None) -> None:
        self._response = response or ""

    def around(self, start: int, end: int) -> Context:
        """Return the headings, lead-ins and sentence that come before a span. An erased answer has none."""
        return context_of(Answer(self._response), (start, end))

    def without_borrowed_words(self, claim: str, start: int, end: int) -> str:
        """An LLM extractor may complete a claim from the conversation. Leave out each word that the answer lacks."""
        if claim in self._response[start:end] or self._has_terms_of(claim):
            return claim
        runs = groupby(claim.split(), key=self._has_terms_of)
        return " ".join(" ".join(words) if is_own else _LEFT_OUT for is_own, words in runs)

    def _has_terms_of(self, text: str) -> bool:
        return self._terms.issuperset(terms(text))

    @cached_property
    def _terms(self) -> frozenset[str]:
        """Segments leave out a reasoning block, which may repeat the question."""
        return frozenset(term for segment in read_segments(self._response) for term in terms(segment.text))
