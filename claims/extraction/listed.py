"""Finds the claims that a caller listed in the response."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from claims.extraction.blocks import reasoning_end
from truthlock.core.errors import InvalidInputError
from truthlock.core.text import Span

_EDGE = "\ud800"
"""Where a word may begin or end. No response holds a lone surrogate."""


def listed_spans(response: str, texts: Sequence[str]) -> list[Span]:
    """Return the place of each text, in the caller's order. A repeat takes the next occurrence, if any."""
    spans = []
    finder = _Finder(response)
    answer_start = reasoning_end(response)
    latest: dict[str, int] = {}
    for index, text in enumerate(texts):
        if not text.strip() or text not in response:
            raise InvalidInputError(
                f"claims[{index}] is blank or does not occur in the response. Copy it from there exactly.",
                code="claim_not_in_response",
            )
        start = finder.find(text, latest[text] + len(text) if text in latest else answer_start)
        if start < 0:
            start = latest[text] if text in latest else response.find(text)
        latest[text] = start
        spans.append((start, start + len(text)))
    return spans


class _Finder:
    """Prefers whole words: "5 bar" is not meant to be the end of "15 bar".

    The edges of words are written into both texts, so that one plain search does it. A pattern for each of a thousand
    claims would take seconds.
    """

    def __init__(self, response: str) -> None:
        self._response = response
        self._marked = _with_edges(response)
        self._places = [0, *accumulate(1 if char.isalnum() else 3 for char in response)]
        """For each offset of the response, where a match that starts there starts in the marked text."""

    def find(self, text: str, start: int) -> int:
        whole = self._marked.find(_with_edges(text), self._places[start])
        return bisect_left(self._places, whole) if whole >= 0 else self._response.find(text, start)


def _with_edges(text: str) -> str:
    marks = {ord(char): f"{_EDGE}{char}{_EDGE}" for char in set(text) if not char.isalnum()}
    return f"{_EDGE}{text.translate(marks)}{_EDGE}"
