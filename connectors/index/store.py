"""Searching a set of managed documents."""

import threading
from collections.abc import Callable, Sequence
from itertools import islice
from uuid import UUID

from cachetools import LRUCache, cached
from django.db.models import Q

from connectors.base import ConnectorUnavailableError
from connectors.index import ranking
from connectors.index.documents import index_lock, searchable_indexers
from connectors.index.search import Selection, search_index
from connectors.inference.embedder import Embedder, Vectors
from connectors.models import IndexedDocument, IndexedPassage
from connectors.passages import Hit
from orgs.infra import database
from orgs.scope import current_org_id

Edition = tuple[int, int | None]

_EDITION = "SELECT count(*), CAST(sum(id) AS bigint) FROM connectors_indexeddocument WHERE org_id = %s"
_TRIES_WITHOUT_LOCK = 3


class ManagedStore:
    """A connector over the documents of one store that have the given keys. A hit's `document` is its key."""

    def __init__(self, keys: frozenset[str], embedder: Embedder, store: str = "") -> None:
        self._keys = keys
        self._embedder = embedder
        self._store = store
        self._edition: Edition | None = None

    def health(self) -> None:
        self.search("health", limit=1)

    def search(self, query: str, *, limit: int) -> list[Hit]:
        vector = self._embedder.embed([query])[0]
        return self._read(lambda selection: _search(self._store, selection, query, vector, limit))

    def around(self, hits: Sequence[Hit], *, reach: int) -> list[Hit]:
        return self._read(lambda selection: _around(hits, reach)) if hits else []

    def _read(self, find: Callable[[Selection], list[Hit]]) -> list[Hit]:
        """Search again if the index changed meanwhile, since a replaced document would be missed with no error."""

        def search(edition: Edition) -> list[Hit]:
            return find(_select(current_org_id(), self._store, self._keys, searchable_indexers(), edition))

        for _ in range(_TRIES_WITHOUT_LOCK):
            edition = self._edition or _edition()
            hits = search(edition)
            self._edition = _edition()
            if self._edition == edition:
                return hits
        with index_lock():  # Without the lock, a long run of small uploads could keep the caller retrying.
            return search(_edition())


def _edition() -> Edition:
    """Return a fingerprint that every change of the index alters, in whatever order the changes are committed."""
    edition: Edition = database.first_row(_EDITION, current_org_id())
    return edition


def _search(store: str, selection: Selection, query: str, vector: Vectors, limit: int) -> list[Hit]:
    index = search_index(store)
    lexical = index.matching(selection, ranking.query_terms(query), 20 * ranking.CANDIDATES)
    nearest = index.nearest(selection, vector, ranking.CANDIDATES)
    found = {*nearest, *islice(lexical, ranking.CANDIDATES)}
    rows = list(IndexedPassage.objects.filter(pk__in=found).select_related("document").order_by("pk"))
    candidates = [
        ranking.Candidate(
            row.passage, row.document.title, row.document.key, lexical.get(row.pk, 0), float(row.embedding @ vector)
        )
        for row in rows
    ]
    chosen = [candidates[index] for index in ranking.choose(query, candidates, limit=limit)]
    return [Hit(candidate.passage, candidate.document, candidate.title) for candidate in chosen]


def _around(hits: Sequence[Hit], reach: int) -> list[Hit]:
    documents = IndexedDocument.objects.filter(key__in={hit.document for hit in hits}).in_bulk()
    ids = {document.key: pk for pk, document in documents.items()}
    near = Q(pk=None)
    for hit in hits:
        position = hit.passage.position
        near |= Q(document=ids.get(hit.document), position__range=(position - reach, position + reach))
    rows = IndexedPassage.objects.filter(near).defer("vector").order_by("position")
    return [Hit(row.passage, documents[row.document_id].key, documents[row.document_id].title) for row in rows]


@cached(LRUCache(256), lock=threading.Lock())
def _select(org_id: UUID, store: str, keys: frozenset[str], indexers: frozenset[str], edition: Edition) -> Selection:
    documents = list(IndexedDocument.objects.filter(store=store).order_by("pk").defer("title"))
    chosen = [document for document in documents if document.key in keys and document.indexer in indexers]
    if len(chosen) != len(keys):
        raise ConnectorUnavailableError(
            "The documents were indexed by another model or a newer release. The workers index them again, and so does "
            "`truthlock reindex`."
        )
    all_passages = sum(document.passages for document in documents)
    mean_terms = max(1, sum(document.terms for document in documents) / all_passages)
    chosen_ids = tuple(document.pk for document in chosen)
    chosen_passages = sum(document.passages for document in chosen)
    return Selection(chosen_ids, chosen_passages, all_passages, mean_terms)
