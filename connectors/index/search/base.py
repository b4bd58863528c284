"""What a search index is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from connectors.inference.embedder import Vectors

MOST_MATCHES = 5_000
"""Scoring more passages than this would make a search slower as the index grows."""


@dataclass(frozen=True, slots=True)
class IndexEntry:
    passage_id: int
    terms: Sequence[str]
    vector: Vectors


@dataclass(frozen=True, eq=False)
class Selection:
    """The documents to search. Compared by identity, so that what is derived from it can be cached by it."""

    document_ids: tuple[int, ...]
    passages: int
    all_passages: int
    """This and `mean_terms` are of the whole store, and not only of the selected documents."""
    mean_terms: float


class SearchIndex(Protocol):
    def prepare(self) -> None:
        """Create the tables if they are new. Call it under the index's lock."""

    def drop(self) -> None:
        """Delete the tables, if there are any."""

    def add(self, document_id: int, entries: Sequence[IndexEntry]) -> None: ...

    def remove(self, document_id: int) -> None:
        """Call it while the document's rows are still there."""

    def nearest(self, selection: Selection, vector: Vectors, limit: int) -> list[int]:
        """Return the ids of the passages that are closest in meaning."""

    def matching(self, selection: Selection, terms: Sequence[str], limit: int) -> dict[int, float]:
        """Return the BM25 score of the passages that hold any of the terms, by id and best first."""


def distinctive_terms(passages_by_term: Mapping[str, int], selection: Selection) -> list[str]:
    """Return the terms that a passage must hold one of to be scored: in a large selection, only the rarest."""
    rarest_first = sorted(passages_by_term, key=passages_by_term.__getitem__)
    if selection.passages <= MOST_MATCHES:
        return rarest_first
    chosen = list[str]()
    matches = 0.0
    for term in rarest_first:
        matches += passages_by_term[term] * selection.passages / selection.all_passages
        if chosen and matches > MOST_MATCHES:
            break
        chosen.append(term)
    return chosen
