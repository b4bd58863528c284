"""The little that differs between SQLite and PostgreSQL, beside search."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from filelock import FileLock

from truthlock.core.errors import UnavailableError

OUTAGES = (OperationalError, InterfaceError)
"""What is raised while the database is out of reach."""

_SETUP_LOCK = 0x7472757468


def is_postgres() -> bool:
    return connection.vendor == "postgresql"


def first_row(sql: str, *parameters: Any) -> Any:
    """Run SQL that was written by hand, and return its first row or None. The SQL must name its organization itself.

    Only the queries behind a reliance check are written so: building one costs the ORM more than running it.
    """
    with connection.cursor() as cursor:
        return cursor.execute(sql, [as_parameter(each) for each in parameters]).fetchone()


def as_parameter(value: Any) -> Any:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value.hex if isinstance(value, UUID) and not is_postgres() else value


def as_id(value: UUID | str) -> UUID:
    return value if isinstance(value, UUID) else UUID(value)


def rest() -> None:
    """Before a long wait, hand this thread's connection back to the pool."""
    if is_postgres() and not connection.in_atomic_block:
        connection.close()


def disconnect() -> None:
    """Before a fork, which neither a connection nor a pool survives."""
    connection.close()
    if is_postgres():
        connection.close_pool()  # type: ignore[attr-defined]


@contextmanager
def long_turn(name: str) -> Iterator[None]:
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
        cursor.execute("SET lock_timeout = 0; SELECT pg_advisory_lock(%s)", [_SETUP_LOCK])
        try:
            yield
        finally:
            cursor.execute("RESET lock_timeout; SELECT pg_advisory_unlock(%s)", [_SETUP_LOCK])


def drop_deleted_pages() -> None:
    """Empty SQLite's write-ahead log. PostgreSQL's own vacuum and log recycling do the like in their own time."""
    if not is_postgres():
        with connection.cursor() as cursor:
            busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise UnavailableError("The write-ahead log is in use.")
