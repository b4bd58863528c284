"""Searches passages in memory, such as those of the documents that came with one request. Nothing is stored."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from connectors import ranking, reading
from connectors.embedder import Embedder, Vectors
from connectors.passages import Hit, Stamp
from connectors.ranking import LENGTH_WEIGHT, SATURATION
from truthlock.core.hub import Lazy


@dataclass(frozen=True, slots=True)
class InlineDocument:
    id: str
    title: str
    text: str
    stamp: Stamp = field(default_factory=Stamp)
    url: str = ""


class MemoryStore:
    """A connector over the passages that `read` gives when it is first searched.

    Embedding two million characters would take minutes, so only passages that rank well by their words are embedded,
    and none where all of them can be shown.
    """

    def __init__(self, read: Callable[[], list[Hit]], embedder: Embedder) -> None:
        self._embedder = embedder
        self._index = Lazy(lambda: _WordIndex(read()))
        self._vectors: dict[str, Vectors] = {}

    def search(self, query: str, *, limit: int) -> list[Hit]:
        index = self._index.get()
        scores = index.scores(query)
        places = np.argsort(-scores, kind="stable")[: max(limit, ranking.CANDIDATES)]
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
    """A connector over a request's documents."""

    def __init__(self, documents: Sequence[InlineDocument], embedder: Embedder) -> None:
        super().__init__(lambda: _read(documents), embedder)


def _read(documents: Sequence[InlineDocument]) -> list[Hit]:
    return [
        Hit(passage, document.id, document.title, document.stamp, document.url)
        for document in documents
        if document.text.strip()
        for passage in reading.read(reading.from_text(document.text))
    ]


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
