"""Which passages of a bucket hold which words, with each database's own full-text search.

A passage is kept as the sorted hashes of its words. Each index has its own table, and hashes with its own key.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from datetime import date
from hashlib import blake2b
from typing import Any
from uuid import UUID

from django.db import connection

from connectors.index.ranking import LENGTH_WEIGHT, SATURATION
from orgs.infra import database

MOST_PASSAGES = 1_000_000
"""The limit for one bucket."""

_USUAL_TERMS = 20
"""How many terms a typical passage has, with its title and headings. BM25 needs a mean length."""

# As in HitIndex, those in force, the undated and the rest are ranked apart.
_BEST = """
    SELECT object, place FROM (
        SELECT object, place, row_number() OVER (
            PARTITION BY CASE
                WHEN held.effective > %s OR held.superseded_on <= %s OR held.expires < %s THEN 2
                WHEN held.effective IS NULL THEN 1
                ELSE 0
            END
            ORDER BY score DESC, object, place
        ) AS standing
        FROM ({scores}) AS scores CROSS JOIN connectors_bucketobject AS held WHERE held.id = scores.object
    ) AS ranked WHERE standing <= %s
"""

Place = tuple[int, int]
"""The id of an object's row, and the number of one of its passages."""


class Words(ABC):
    def __init__(self, index_id: UUID) -> None:
        self._key = index_id.bytes
        self._table = f"bucket_words_{index_id.hex}"

    @abstractmethod
    def create(self) -> None: ...

    def drop(self) -> None:
        _run(f"DROP TABLE IF EXISTS {self._table}")

    @abstractmethod
    def add(self, object_id: int, passages: Sequence[Iterable[str]]) -> None:
        """Take the terms of each of an object's passages."""

    @abstractmethod
    def remove(self, object_ids: Sequence[int]) -> None: ...

    def best(self, terms: Iterable[str], *, on: date, limit: int, passages: int) -> list[Place]:
        """Return the best `limit` passages of each currency, by BM25. `passages` is how many the bucket has."""
        if not (hashes := self._hashes(terms)):
            return []
        scores, parameters = self._scores(hashes, passages)
        day = connection.ops.adapt_datefield_value(on)
        return _rows(_BEST.format(scores=scores), day, day, day, *parameters, limit)

    @abstractmethod
    def _scores(self, hashes: list[str], passages: int) -> tuple[str, list[Any]]:
        """Return SQL, with its parameters, for the `object`, `place` and `score` of each passage that has a term."""

    def _hashes(self, terms: Iterable[str]) -> list[str]:
        """The hashes are hexadecimal, so that none can be taken for query syntax."""
        return sorted({blake2b(term.encode(), key=self._key, digest_size=5).hexdigest() for term in terms})


class _SqliteWords(Words):
    """FTS5 finds rows only by their words or their id, so the id holds both the object and the place."""

    _PLACES = 2**20
    """More than MOST_PASSAGES."""

    def create(self) -> None:
        _run(f"CREATE VIRTUAL TABLE {self._table} USING fts5(terms, tokenize=ascii)")

    def add(self, object_id: int, passages: Sequence[Iterable[str]]) -> None:
        rows = [(row, " ".join(self._hashes(terms))) for row, terms in enumerate(passages, object_id * self._PLACES)]
        with connection.cursor() as cursor:
            cursor.executemany(f"INSERT INTO {self._table} (rowid, terms) VALUES (%s, %s)", rows)

    def remove(self, object_ids: Sequence[int]) -> None:
        ranges = [(object_id * self._PLACES, (object_id + 1) * self._PLACES) for object_id in object_ids]
        with connection.cursor() as cursor:
            cursor.executemany(f"DELETE FROM {self._table} WHERE rowid >= %s AND rowid < %s", ranges)

    def _scores(self, hashes: list[str], passages: int) -> tuple[str, list[Any]]:
        columns = f"rowid / {self._PLACES} AS object, rowid & {self._PLACES - 1} AS place, -rank AS score"
        return f"SELECT {columns} FROM {self._table} WHERE terms MATCH %s", [" OR ".join(hashes)]


class _PostgresWords(Words):
    def create(self) -> None:
        _run(
            f"""CREATE TABLE {self._table} (object bigint NOT NULL, place integer NOT NULL, terms tsvector NOT NULL);
            CREATE INDEX ON {self._table} (object);
            CREATE INDEX ON {self._table} USING gin (terms) WITH (gin_pending_list_limit = 256)"""
        )

    def add(self, object_id: int, passages: Sequence[Iterable[str]]) -> None:
        with connection.cursor() as cursor, cursor.copy(f"COPY {self._table} FROM STDIN") as copy:
            for place, terms in enumerate(passages):
                copy.write_row([object_id, place, " ".join(self._hashes(terms))])

    def remove(self, object_ids: Sequence[int]) -> None:
        _run(f"DELETE FROM {self._table} WHERE object = ANY(%s)", list(object_ids))

    def _scores(self, hashes: list[str], passages: int) -> tuple[str, list[Any]]:
        """PostgreSQL's own ranking knows nothing of how rare a word is."""
        count_of = f"(SELECT count(*) FROM {self._table} WHERE terms @@ term::tsquery)"
        weights: list[Any] = []
        for term, count in _rows(f"SELECT term, {count_of} FROM unnest(%s::text[]) AS term", hashes):
            weights += [term, math.log(1 + (max(passages - count, 0) + 0.5) / (count + 0.5))]
        rarity = " + ".join(["(terms @@ %s::tsquery)::int * %s::float8"] * len(hashes))
        damping = f"{SATURATION} * (1 - {LENGTH_WEIGHT} + {LENGTH_WEIGHT} * length(terms)::float8 / {_USUAL_TERMS})"
        columns = f"object, place, ({rarity}) / (1 + {damping}) AS score"
        return f"SELECT {columns} FROM {self._table} WHERE terms @@ %s::tsquery", [*weights, " | ".join(hashes)]


def words_of(index_id: UUID) -> Words:
    return _PostgresWords(index_id) if database.is_postgres() else _SqliteWords(index_id)


def _run(sql: str, *parameters: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)


def _rows(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())
