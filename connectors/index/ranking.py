"""What every store of passages indexes, and how it picks among what its two searches found."""

from collections.abc import Sequence
from dataclasses import dataclass

from connectors.passages import Passage
from truthlock.core.text import terms

CANDIDATES = 24
"""How many passages each of the two searches, by words and by meaning, contributes."""

PASSAGES_PER_SEARCH = 8
"""How many passages in force a grader is shown from each tier."""

SATURATION = 1.2
LENGTH_WEIGHT = 0.75
"""The usual BM25 constants, which SQLite uses too."""


@dataclass(frozen=True, slots=True)
class Candidate:
    passage: Passage
    title: str
    document: str
    lexical: float
    """Its BM25 score: higher is better, and 0 if no word matched."""
    similarity: float
    """The cosine of its embedding and the query's."""


def index_text(passage: Passage, title: str) -> str:
    """Return the text that is embedded for a passage."""
    return "\n".join(part for part in (title, passage.context, passage.text) if part)


def index_terms(passage: Passage, title: str) -> list[str]:
    return terms(index_text(passage, title))


def query_terms(query: str) -> list[str]:
    return list(dict.fromkeys(terms(query)))


def choose(query: str, candidates: Sequence[Candidate], *, limit: int) -> list[int]:
    """Return the indexes of the candidates to show a grader, best first."""
    top = max((candidate.lexical for candidate in candidates), default=0) or 1
    scores = [candidate.lexical / top + candidate.similarity for candidate in candidates]
    return sorted(range(len(candidates)), key=lambda index: -scores[index])[:limit]
