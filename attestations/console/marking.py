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
        return [span.number for span in self.within]


def pieces(text: str, spans: Sequence[ClaimSpan]) -> list[MarkedText]:
    """Return pieces that join to the text again."""
    cuts = {0, len(text)}
    for span in spans:
        cuts |= {span.start, span.end}
    waiting = sorted(spans, key=lambda span: -span.start)
    within = list[ClaimSpan]()
    marked = []
    for start, end in pairwise(sorted(cuts)):
        while waiting and waiting[-1].start <= start:
            within.append(waiting.pop())
        within = [span for span in within if span.end > start]
        within.sort(key=lambda span: WORST_FIRST.index(span.grade))
        ending = [span for span in within if span.end == end]
        ending.sort(key=lambda span: span.number)
        marked.append(MarkedText(text[start:end], tuple(within), tuple(ending)))
    return marked


def around(passage: str, quote: str | None) -> tuple[str, str, str]:
    """Return the passage before, within and after a quote, whose spacing and case may differ."""
    words = (quote or "").split()
    found = re.search(r"\s+".join(map(re.escape, words)), passage, re.IGNORECASE) if words else None
    if found is None:
        return passage, "", ""
    return passage[: found.start()], found[0], passage[found.end() :]
