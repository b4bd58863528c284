"""FTS5 for words. This SQLite may load no extension, so vectors are compared in memory."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any
from uuid import UUID

import numpy as np
from cachetools import LRUCache, cached
from django.db import connection

from connectors.index.search.base import IndexEntry, Selection
from connectors.inference.embedder import Vectors
from connectors.models import IndexedPassage

_CACHED_BYTES = 256_000_000


class SqliteIndex:
    def __init__(self, owner: UUID) -> None:
        self._table = f"passage_terms_{owner.hex}"

    def prepare(self) -> None:
        with connection.cursor() as cursor:
            tokenizer = "unicode61 tokenchars '.,'"
            cursor.execute(
                f'CREATE VIRTUAL TABLE IF NOT EXISTS {self._table} USING fts5(terms, tokenize="{tokenizer}")'
            )

    def drop(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"DROP TABLE IF EXISTS {self._table}")

    def add(self, document_id: int, entries: Sequence[IndexEntry]) -> None:
        rows = [(entry.passage_id, " ".join(entry.terms)) for entry in entries]
        with connection.cursor() as cursor:
            cursor.executemany(f"INSERT INTO {self._table} (rowid, terms) VALUES (%s, %s)", rows)

    def remove(self, document_id: int) -> None:
        ids = list(IndexedPassage.objects.filter(document=document_id).values_list("pk"))
        with connection.cursor() as cursor:
            cursor.executemany(f"DELETE FROM {self._table} WHERE rowid = %s", ids)

    def nearest(self, selection: Selection, vector: Vectors, limit: int) -> list[int]:
        matrix = _matrix(selection)
        if not matrix.ids:
            return []
        most = min(limit, len(matrix.ids))
        # A threaded matrix product would leave its threads spinning on the cores that the models need next.
        similarity = np.einsum("ij,j->i", matrix.vectors, vector)
        return [matrix.ids[place] for place in np.argpartition(-similarity, most - 1)[:most]]

    def matching(self, selection: Selection, terms: Sequence[str], limit: int) -> dict[int, float]:
        matrix = _matrix(selection)
        if not (terms and matrix.ids):
            return {}
        # The quotes keep FTS5 from taking a term for query syntax.
        query = " OR ".join('"' + term.replace('"', '""') + '"' for term in terms)
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT rowid, -rank FROM {self._table}"
                " WHERE terms MATCH %s AND rowid BETWEEN %s AND %s ORDER BY rank",
                [query, matrix.ids[0], matrix.ids[-1]],
            )
            return dict(islice((row for row in cursor if row[0] in matrix.members), limit))


@dataclass(frozen=True)
class _Matrix:
    ids: list[int]
    """The passages' ids, ascending. There are none if the documents have been replaced since they were selected."""
    members: frozenset[int]
    vectors: Vectors


def _size(matrix: Any) -> int:
    return min(int(matrix.vectors.nbytes), _CACHED_BYTES)


@cached(LRUCache(_CACHED_BYTES, getsizeof=_size), lock=threading.Lock())
def _matrix(selection: Selection) -> _Matrix:
    ids = []
    packed = bytearray()
    for start in range(0, len(selection.document_ids), 500):
        rows = IndexedPassage.objects.filter(document__in=selection.document_ids[start : start + 500]).order_by("pk")
        for pk, vector in rows.values_list("pk", "vector").iterator():
            ids.append(pk)
            packed += vector
    return _Matrix(ids, frozenset(ids), np.frombuffer(packed, dtype=np.float32).reshape(len(ids) or 1, -1))
