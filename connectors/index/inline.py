"""Searches passages in memory, such as those of the documents that came with one request. Nothing is stored."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field

import numpy as np

from connectors import reading
from connectors.index import ranking
from connectors.index.ranking import LENGTH_WEIGHT, SATURATION
from connectors.inference.embedder import Embedder, Vectors
from connectors.inference.hub import Lazy
from connectors.passages import Hit, Passage, Validity
from truthlock.core.errors import LimitExceededError
from truthlock.core.limits import Limits
from truthlock.core.text import rough_sentences

LARGE_REQUEST = 100_000
"""Characters of documents. Past this they are cut by a quicker rule, and a search embeds half as many passages."""


@dataclass(frozen=True, slots=True)
class InlineDocument:
    id: str
    title: str
    text: str
    stamp: Validity = field(default_factory=Validity)
    url: str = ""


class MemoryStore:
    """A connector over the passages that `read` gives when it is first searched.

    Embedding two million characters would take minutes, so only passages that rank well by their words are embedded,
    and none where all of them can be shown.
    """

    def __init__(self, read: Callable[[], list[Hit]], embedder: Embedder, candidates: int = ranking.CANDIDATES) -> None:
        self._embedder = embedder
        self._candidates = candidates
        self._index = Lazy(lambda: _WordIndex(read()))
        self._vectors: dict[str, Vectors] = {}

    def search(self, query: str, *, limit: int) -> list[Hit]:
        index = self._index.get()
        scores = index.scores(query)
        places = np.argsort(-scores, kind="stable")[: max(limit, self._candidates)]
        hits = [index.hits[place] for place in places]
        if len(hits) <= limit:
            return hits
        asked, *vectors = self._embed([query, *(ranking.index_text(hit.passage, hit.title) for hit in hits)])
        candidates = [
            ranking.Candidate(hit.passage, hit.title, hit.document, float(scores[place]), float(vector @ asked))
            for hit, place, vector in zip(hits, places, vectors, strict=True)
        ]
        return [hits[chosen] for chosen in ranking.choose(query, candidates, limit=limit)]

    def around(self, hits: Sequence[Hit], *, reach: int) -> list[Hit]:
        by_place = self._index.get().by_place
        places = {(hit.document, hit.passage.position + step) for hit in hits for step in range(-reach, reach + 1)}
        return [by_place[place] for place in sorted(places) if place in by_place]

    def health(self) -> None:
        """The documents are in memory, so they are never out of reach."""

    def _embed(self, texts: list[str]) -> list[Vectors]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self._embedder.embed(new), strict=True))
        return [self._vectors[text] for text in texts]


class InlineStore(MemoryStore):
    """A connector over a request's documents. Its first search raises LimitExceededError if they are too much."""

    def __init__(self, documents: Sequence[InlineDocument], embedder: Embedder, limits: Limits) -> None:
        is_large = sum(len(document.text) for document in documents) > LARGE_REQUEST

        def read() -> list[Hit]:
            with rough_sentences() if is_large else nullcontext():
                return _hits(documents, limits)

        super().__init__(read, embedder, ranking.CANDIDATES // 2 if is_large else ranking.CANDIDATES)


def _hits(documents: Sequence[InlineDocument], limits: Limits) -> list[Hit]:
    """Each passage repeats its title, headings and table header, so passages can be far longer than their document."""
    hits = []
    total = 0
    for document in documents:
        labels = len(document.title) + len(document.url) + len(document.stamp.revision or "")
        for passage in _passages(document):
            size = labels + len(passage.context) + len(passage.text)
            total += size
            limits.check("passage_characters", size)
            if total > limits.searched_characters:
                raise limits.exceeded("searched_characters")
            hits.append(Hit(passage, document.id, document.title, document.stamp, document.url))
    return hits


def _passages(document: InlineDocument) -> list[Passage]:
    try:
        return reading.read(reading.from_text(document.text)) if document.text.strip() else []
    except reading.UnreadableFileError as error:  # Text is refused only for its size or its depth.
        raise LimitExceededError(f"documents[{document.id}] cannot be read. {error.message}") from None


class _WordIndex:
    def __init__(self, hits: list[Hit]) -> None:
        self.hits = hits
        self.by_place = {(hit.document, hit.passage.position): hit for hit in hits}
        self._postings: dict[str, list[tuple[int, int]]] = defaultdict(list)
        lengths = np.zeros(len(hits))
        for place, hit in enumerate(hits):
            counts = Counter(ranking.index_terms(hit.passage, hit.title))
            lengths[place] = counts.total()
            for term, count in counts.items():
                self._postings[term].append((place, count))
        usual = lengths.mean() if lengths.any() else 1
        self._damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / usual)

    def scores(self, query: str) -> Vectors:
        """Return every passage's BM25 score."""
        scores = np.zeros(len(self.hits), dtype=np.float32)
        for term in ranking.query_terms(query):
            if postings := self._postings.get(term):
                places, counts = np.array(postings).T
                rarity = math.log(1 + (len(self.hits) - len(places) + 0.5) / (len(places) + 0.5))
                scores[places] += rarity * counts * (SATURATION + 1) / (counts + self._damping[places])
        return scores
