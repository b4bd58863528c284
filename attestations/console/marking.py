"""Cutting a text into pieces, so that claims and quotes can be marked where they stand. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from truthlock.core.grades import Grade

WORST_FIRST = (
    Grade.CONTRADICTED,
    Grade.REFUSED,
    Grade.UNCONFIRMED,
    Grade.SUPPORTED,
    Grade.VERIFIED,
    Grade.NOT_APPLICABLE,
)


@dataclass(frozen=True)
class ClaimSpan:
    number: int
    start: int
    end: int
    grade: Grade


@dataclass(frozen=True)
class MarkedText:
    text: str
    within: tuple[ClaimSpan, ...]
    """Worst first, so that words that two claims share never look better than the weaker claim."""
    ending: tuple[ClaimSpan, ...]

    @property
    def numbers(self) -> list[int]:
        return [each.number for each in self.within]


def pieces(text: str, spans: Sequence[ClaimSpan]) -> list[MarkedText]:
    """Return pieces that join to the text again."""
    cuts = sorted({0, len(text), *(edge for each in spans for edge in (each.start, each.end))})
    waiting = sorted(spans, key=lambda each: -each.start)
    within = list[ClaimSpan]()
    found = []
    for start, end in pairwise(cuts):
        while waiting and waiting[-1].start <= start:
            within.append(waiting.pop())
        within = sorted((each for each in within if each.end > start), key=lambda each: WORST_FIRST.index(each.grade))
        ending = sorted((each for each in within if each.end == end), key=lambda each: each.number)
        found.append(MarkedText(text[start:end], tuple(within), tuple(ending)))
    return found


def around(passage: str, quote: str | None) -> tuple[str, str, str]:
    """Return the passage before, within and after a quote, whose spacing and case may differ."""
    words = (quote or "").split()
    found = re.search(r"\s+".join(map(re.escape, words)), passage, re.IGNORECASE) if words else None
    return (passage[: found.start()], found[0], passage[found.end() :]) if found else (passage, "", "")
