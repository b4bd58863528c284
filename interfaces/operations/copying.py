"""Moving rows and files between an installation and a folder."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction
from django.db.models import Model, QuerySet

from attestations.signing import keyfiles
from orgs.infra.storage import Storage
from truthlock.core.errors import UnavailableError
from truthlock.settings.databases import SQLITE_FILE, sqlite

BACKUP_DB = "backup"
"""The alias of the database that `opened` connects to."""

_BATCH = 500


@contextmanager
def opened(folder: Path) -> Iterator[None]:
    connections.settings[BACKUP_DB] = connections.configure_settings({DEFAULT_DB_ALIAS: sqlite(folder)})[
        DEFAULT_DB_ALIAS
    ]
    try:
        yield
    except DatabaseError as error:
        raise UnavailableError(f"The rows cannot be copied: {str(error).splitlines()[0]}.") from error
    finally:
        connections[BACKUP_DB].close()
        del connections[BACKUP_DB], connections.settings[BACKUP_DB]


def copy_sqlite(source: Path, target: Path) -> None:
    """Only live rows are copied, and no free page, where deleted text might lie."""
    try:
        with closing(sqlite3.connect(source / SQLITE_FILE)) as original:
            original.execute("VACUUM INTO ?", [str(target.absolute() / SQLITE_FILE)])
    except sqlite3.Error as error:
        raise UnavailableError(f"{source / SQLITE_FILE} cannot be copied: {error}.") from None


def copy_rows(apps: Apps, source: str, target: str) -> None:
    """Copy every table with its ids. Foreign keys are checked at the end."""
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    with transaction.atomic(target), connections[target].cursor() as cursor:
        for model in models:  # Migrating has filled in the permissions, under ids of its own.
            cursor.execute(f"DELETE FROM {connections[target].ops.quote_name(model._meta.db_table)}")
        for model in models:
            rows = QuerySet[Model](model, using=source).order_by().iterator(_BATCH)
            while batch := list(islice(rows, _BATCH)):
                QuerySet[Model](model, using=target).bulk_create(batch)
        for statement in connections[target].ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def copy_files(source: Storage, target: Storage, but_for: Collection[str] = ()) -> set[str]:
    """Return what was copied.

    Private keys are left out, since they may not go into a bucket, or unencrypted into a backup.
    """
    copied = set()
    for name in source.keys("orgs/"):
        if name in but_for or name.endswith(keyfiles.SUFFIX):
            continue
        if (data := source.find(name)) is not None:  # It may just have been erased.
            target.put(name, data)
            copied.add(name)
    return copied
