"""The little that differs between SQLite and PostgreSQL, beside search."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connection, connections, transaction
from django.db.models import Model
from filelock import FileLock

from truthlock.core.errors import UnavailableError

ModelT = TypeVar("ModelT", bound=Model)

OUTAGES = (OperationalError, InterfaceError)
"""What is raised while the database is out of reach."""

OUT_OF_REACH = "The database is out of reach, or busy."
_SETUP_LOCK = 0x7472757468


def is_postgres() -> bool:
    return connection.vendor == "postgresql"


def first_row(sql: str, *parameters: Any) -> Any:
    """Run SQL that was written by hand, and return its first row or None. The SQL must name its organization itself.

    This is for the busiest queries, since building one costs the ORM more than running it. PostgreSQL plans each
    once for a connection.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":
        with database.wrap_database_errors, database.cursor() as cursor:  # A write commits in `fetchone`.
            return cursor.execute(sql, [as_parameter(each) for each in parameters]).fetchone()
    from psycopg import Cursor  # Django's own writes the parameters into the SQL, so nothing can be prepared.

    database.ensure_connection()
    database.validate_no_broken_transaction()
    with database.wrap_database_errors, Cursor(database.connection) as prepared:
        return prepared.execute(sql, parameters, prepare=True).fetchone()


def columns(model: type[Model], alias: str) -> str:
    """Return the SQL that selects what `instance` needs."""
    return ", ".join(f'{alias}."{each.column}"' for each in model._meta.concrete_fields)


def instance(model: type[ModelT], values: Sequence[Any]) -> ModelT:
    """Return a row as the ORM would have read it."""
    database = connections[DEFAULT_DB_ALIAS]
    converted = list(values)
    for place, convert, column in _converters(model):
        converted[place] = convert(converted[place], column, database)
    return model.from_db(DEFAULT_DB_ALIAS, [], converted)


@cache
def _converters(model: type[Model]) -> list[tuple[int, Any, Any]]:
    selected: list[Any] = [each.get_col(model._meta.db_table) for each in model._meta.concrete_fields]
    return [
        (place, convert, column)
        for place, column in enumerate(selected)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]


def insert(row: Model) -> None:
    """Save a new row that has its id already, as `first_row` runs a query."""
    database = connections[DEFAULT_DB_ALIAS]
    fields = row._meta.concrete_fields
    first_row(_insertion(type(row)), *(each.get_db_prep_save(getattr(row, each.attname), database) for each in fields))
    row._state.adding = False
    row._state.db = DEFAULT_DB_ALIAS


@cache
def _insertion(model: type[Model]) -> str:
    columns = [f'"{each.column}"' for each in model._meta.concrete_fields]
    values = ", ".join(["%s"] * len(columns))
    return f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({values}) RETURNING 1"


def as_parameter(value: Any) -> Any:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value.hex if isinstance(value, UUID) and not is_postgres() else value


def as_id(value: UUID | str) -> UUID:
    return value if isinstance(value, UUID) else UUID(value)


def release_connection() -> None:
    """Before a long wait, hand this thread's connection back to the pool."""
    if is_postgres() and not connection.in_atomic_block:
        connection.close()


def disconnect() -> None:
    """Before a fork, which neither a connection nor a pool survives."""
    connection.close()
    if is_postgres():
        connection.close_pool()  # type: ignore[attr-defined]


@contextmanager
def advisory_lock(name: str) -> Iterator[None]:
    """A transaction that waits for any other of its name, and is spared the usual time limits."""
    with transaction.atomic():
        if is_postgres():
            with connection.cursor() as cursor:
                cursor.execute("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
                cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])
        yield


@contextmanager
def setup_lock() -> Iterator[None]:
    """Let several commands, or machines, start at once."""
    if not is_postgres():
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        # RESET would go back to the server's default, and not to what this connection has set.
        (usual,) = cursor.execute("SHOW lock_timeout").fetchone()
        cursor.execute("SET lock_timeout = 0; SELECT pg_advisory_lock(%s)", [_SETUP_LOCK])
        try:
            yield
        finally:
            cursor.execute("SET lock_timeout = %s; SELECT pg_advisory_unlock(%s)", [usual, _SETUP_LOCK])


def drop_deleted_pages() -> None:
    """Empty SQLite's write-ahead log. PostgreSQL's own vacuum and log recycling do the like in their own time."""
    if not is_postgres():
        with connection.cursor() as cursor:
            busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise UnavailableError("The write-ahead log is in use.")
