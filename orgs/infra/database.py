"""The little that differs between SQLite and PostgreSQL, beside search."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connection, connections, transaction
from django.utils import timezone
from filelock import FileLock

from truthlock.core.errors import UnavailableError

OUTAGES = (OperationalError, InterfaceError)
"""What is raised while the database is out of reach."""

OUT_OF_REACH = "The database is out of reach, or busy."
_SETUP_LOCK = 0x7472757468


def is_postgres() -> bool:
    return connection.vendor == "postgresql"


@contextmanager
def prepared_statements() -> Iterator[None]:
    """Have PostgreSQL plan each query of the block once for a connection, and not at every run.

    Django's default cursor writes the parameters into the SQL, so no two queries are alike. Its `server_side_binding`
    option would change that for every query, and the best plan for a search or a list depends on its parameters.
    """
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":
        yield
        return
    import psycopg

    database.ensure_connection()
    driver = database.connection
    usual_cursor = driver.cursor_factory
    driver.cursor_factory = psycopg.Cursor
    try:
        yield
    finally:
        driver.cursor_factory = usual_cursor


def first_row(sql: str, *values: Any, **named_values: Any) -> Any:
    """Run hand-written SQL, and return its first row or None. The SQL must name its organization itself."""
    named = {name: as_parameter(value) for name, value in named_values.items()}
    positional = [as_parameter(value) for value in values]
    with prepared_statements(), connection.cursor() as cursor:
        cursor.execute(sql, named or positional)
        return cursor.fetchone()


def as_parameter(value: Any) -> Any:
    """Return a value for hand-written SQL. SQLite keeps ids and times as text, spelled as the ORM spells them."""
    if not isinstance(value, UUID | datetime) or is_postgres():
        return value
    return value.hex if isinstance(value, UUID) else str(timezone.make_naive(value, UTC))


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
