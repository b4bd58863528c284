"""PostgreSQL's full text for words, and pgvector for meaning."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import connection, transaction

from connectors.index.ranking import LENGTH_WEIGHT, SATURATION
from connectors.index.search.base import MOST_MATCHES, IndexEntry, Selection, distinctive_terms
from connectors.inference.embedder import Vectors

_LONGEST_TERM = 200
"""In characters. A lexeme has at most 2,046 bytes."""


class PostgresIndex:
    def __init__(self, owner: UUID) -> None:
        self._passages = f"passages_{owner.hex}"
        self._terms = f"terms_{owner.hex}"

    def prepare(self) -> None:
        if _rows("SELECT to_regclass(%s)", self._passages) == [(None,)]:
            _run(
                f"""CREATE TABLE {self._passages} (id bigint PRIMARY KEY, document bigint NOT NULL,
                    length integer NOT NULL, terms tsvector NOT NULL, embedding vector NOT NULL)
                    WITH (toast_tuple_target = 8000);
                ALTER TABLE {self._passages} ALTER embedding SET STORAGE MAIN;
                CREATE INDEX ON {self._passages} (document);
                CREATE INDEX ON {self._passages} USING gin (terms) WITH (gin_pending_list_limit = 256);
                CREATE TABLE {self._terms} (term text PRIMARY KEY, passages integer NOT NULL)"""
            )

    def drop(self) -> None:
        _run(f"DROP TABLE IF EXISTS {self._passages}, {self._terms}")

    def add(self, document_id: int, entries: Sequence[IndexEntry]) -> None:
        counts = Counter[str]()
        with connection.cursor() as cursor, cursor.copy(f"COPY {self._passages} FROM STDIN") as copy:
            for entry in entries:
                terms = {term[:_LONGEST_TERM] for term in entry.terms}
                counts.update(terms)
                lexemes = " ".join(map(_quoted, terms))
                copy.write_row([entry.passage_id, document_id, len(entry.terms), lexemes, _literal(entry.vector)])
        self._count(counts)
        self._index_if_large(len(entries[0].vector))

    def remove(self, document_id: int) -> None:
        gone = _rows(
            f"DELETE FROM {self._passages} WHERE document = %s RETURNING tsvector_to_array(terms)", document_id
        )
        counts = Counter(term for (terms,) in gone for term in terms)
        self._count({term: -count for term, count in counts.items()})

    def nearest(self, selection: Selection, vector: Vectors, limit: int) -> list[int]:
        """Use the approximate (HNSW) index for a large selection, and compare exactly if that finds too few."""
        size = len(vector)
        among = list(selection.document_ids)
        if selection.passages > MOST_MATCHES:
            with transaction.atomic():
                _run("SET LOCAL hnsw.iterative_scan = relaxed_order; SET LOCAL hnsw.ef_search = 100")
                found = _rows(
                    f"SELECT id FROM {self._passages} WHERE vector_dims(embedding) = {size} AND document + 0 = ANY(%s)"
                    f" ORDER BY embedding::halfvec({size}) <#> %s::halfvec({size}) LIMIT %s",
                    *(among, _literal(vector), limit),
                )
            if len(found) == limit:
                return [passage_id for (passage_id,) in found]
        exact = f"SELECT id FROM {self._passages} WHERE document = ANY(%s) ORDER BY embedding <#> %s::vector LIMIT %s"
        return [passage_id for (passage_id,) in _rows(exact, among, _literal(vector), limit)]

    def matching(self, selection: Selection, terms: Sequence[str], limit: int) -> dict[int, float]:
        """PostgreSQL's own ranking knows nothing of how rare a word is. Passages are short, so a term counts once."""
        asked = [term[:_LONGEST_TERM] for term in terms]
        counts = dict(_rows(f"SELECT term, passages FROM {self._terms} WHERE term = ANY(%s) AND passages > 0", asked))
        if not counts:
            return {}
        total = max(selection.all_passages, *counts.values())
        weights = [
            (_quoted(term), math.log(1 + (total - count + 0.5) / (count + 0.5))) for term, count in counts.items()
        ]
        rarity = " + ".join(["(terms @@ %s::tsquery)::int * %s::float8"] * len(weights))
        damping = f"{SATURATION} * (1 - {LENGTH_WEIGHT} + {LENGTH_WEIGHT} * length / %s::float8)"
        rows = _rows(
            f"SELECT id, ({rarity}) * (1 + {SATURATION}) / (1 + {damping}) AS score FROM {self._passages}"
            " WHERE terms @@ %s::tsquery AND document = ANY(%s) ORDER BY score DESC, id LIMIT %s",
            *(value for pair in weights for value in pair),
            selection.mean_terms,
            " | ".join(map(_quoted, distinctive_terms(counts, selection))),
            list(selection.document_ids),
            limit,
        )
        return dict(rows)

    def _count(self, changes: dict[str, int]) -> None:
        _run(
            f"INSERT INTO {self._terms} AS known SELECT * FROM unnest(%s::text[], %s::int[])"
            " ON CONFLICT (term) DO UPDATE SET passages = known.passages + excluded.passages",
            list(changes),
            list(changes.values()),
        )

    def _index_if_large(self, size: int) -> None:
        """There is an HNSW index for each size of vector, since an operator can change the embedding model."""
        name = f"{self._passages}_{size}"
        is_large = f"EXISTS (SELECT FROM {self._passages} OFFSET {MOST_MATCHES})"
        if _rows(f"SELECT to_regclass(%s) IS NULL AND {is_large}", name) == [(True,)]:
            _run(
                f"""SET LOCAL maintenance_work_mem = '256MB';
                CREATE INDEX IF NOT EXISTS {name} ON {self._passages}
                    USING hnsw ((embedding::halfvec({size})) halfvec_ip_ops) WHERE vector_dims(embedding) = {size};
                ANALYZE {self._passages}"""
            )


def _quoted(term: str) -> str:
    """Quote a term, so that PostgreSQL cannot take it for query syntax."""
    return "'" + term.replace("\\", "\\\\").replace("'", "''") + "'"


def _literal(vector: Vectors) -> str:
    return f"[{','.join(f'{component:.6g}' for component in vector.tolist())}]"


def _run(sql: str, *parameters: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)


def _rows(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())
