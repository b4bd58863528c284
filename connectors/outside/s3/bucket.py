"""Searching a bucket: the index names the best passages, and their objects are fetched to read them."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeVar
from uuid import UUID

from cachetools import LRUCache
from django.utils import timezone

from connectors.index import ranking
from connectors.inference.embedder import Embedder
from connectors.models import BucketObject
from connectors.outside import config_warnings
from connectors.outside.documents import LONGEST_QUERY, Document, HitIndex
from connectors.outside.s3.client import ChangedError, S3Client
from connectors.outside.s3.index import Index, State
from connectors.outside.s3.indexing import Indexer
from connectors.outside.s3.settings import S3Settings
from connectors.outside.s3.words import Place
from connectors.passages import Hit
from truthlock.proofs.canonical import sha256

T = TypeVar("T")

_TRIES = 3
_KEPT_BYTES = 100_000_000
_BYTES_BESIDE_TEXT = 300
"""What a passage, or a document, takes in memory."""


def _size(document: Document) -> int:
    return min(document.size + _BYTES_BESIDE_TEXT * (1 + len(document.passages)), _KEPT_BYTES)


_recent = LRUCache[tuple[UUID, int], Document](_KEPT_BYTES, getsizeof=_size)
"""The documents that this process has lately needed, by their index and their row."""
_lock = threading.Lock()


class BucketConnector:
    def __init__(self, spec: S3Settings, embedder: Embedder) -> None:
        self._spec = spec
        self._embedder = embedder
        self._client = S3Client(spec)

    def search(self, query: str, *, limit: int) -> list[Hit]:
        hits = self._with_whole_index(lambda index: self._candidates(index, query, max(limit, ranking.CANDIDATES)))
        return HitIndex(hits, self._embedder).search(query, limit=limit)

    def health(self) -> None:
        self._with_whole_index(self._check)

    def _with_whole_index(self, use: Callable[[Index], T]) -> T:
        asked_at = timezone.now()
        for attempt in range(_TRIES):
            with suppress(ChangedError):
                indexer = Indexer(self._spec, self._client)
                indexer.ensure_current(asked_at, relist=attempt > 0)
                return use(indexer.index)
        raise ChangedError

    def _check(self, index: Index) -> None:
        """A recent listing does not show that the store answers now, or that its objects may be read."""
        if smallest := index.objects.order_by("size").first():
            list(self._client.fetch([smallest]))
        else:
            self._client.listing()
        if config_warnings.are_gathered():
            index.check_endings()

    def _candidates(self, index: Index, query: str, most: int) -> list[Hit]:
        terms = ranking.query_terms(query[:LONGEST_QUERY])
        found = set(index.words.best(terms, on=timezone.now().date(), limit=most, passages=index.row.passages))
        if len(found) < most:  # In a small bucket, meaning alone can find what shares no word with the claim.
            found.update(islice(_first_places(index, most), most))
        places = defaultdict[int, list[int]](list)
        for object_id, place in sorted(found):
            places[object_id].append(place)
        rows = list(BucketObject.objects.filter(pk__in=places).order_by("pk"))
        index.require_unchanged()
        hits = []
        for row, document in sorted(self._read(index, rows), key=lambda read: read[0].key):
            hits += [document.hit(place) for place in places[row.pk]]
        return hits

    def _read(self, index: Index, rows: Sequence[BucketObject]) -> Iterator[tuple[BucketObject, Document]]:
        missing = []
        for row in rows:
            with _lock:
                document = _recent.get((index.row.id, row.pk))
            if document:
                yield row, document
            else:
                missing.append(row)
        for fetched in self._client.fetch(missing):
            row = fetched.row
            is_same = sha256(fetched.body) == row.sha256 and fetched.metadata == row.metadata
            document = self._client.read(fetched) if is_same else None
            if document is None or len(document.passages) != row.passages:
                index.read_again(row)
                raise ChangedError
            with _lock:
                _recent[index.row.id, row.pk] = document
            yield row, document


def _first_places(index: Index, most: int) -> Iterator[Place]:
    rows = index.objects.filter(state=State.READ).order_by("pk").values_list("pk", "passages")[:most]
    return ((object_id, place) for object_id, passages in rows for place in range(passages))
