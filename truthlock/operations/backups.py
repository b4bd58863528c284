"""Backing up and restoring. A backup of either size is laid out as an embedded home folder.

So one restore also moves an installation from one size to the other, and a later release migrates an older backup
as it would any database.
"""

import shutil
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Model, QuerySet

from attestations import signing
from attestations.models import Attestation, GradedClaim, SigningKey
from connectors.managed.documents import rebuild_search_index
from grading.models import StoredSnapshot
from orgs import database, storage
from orgs.models import Organization
from orgs.roles import COMMAND_LINE
from orgs.scope import org_scope
from truthlock.core.errors import ConflictError, InvalidInputError, UnavailableError
from truthlock.core.files import write_once
from truthlock.environment import SECRET_KEY_FILE
from truthlock.operations.schema import migrate
from truthlock.settings.databases import SQLITE_FILE, sqlite

_ASIDE = "backup"
_BATCH = 500


def back_up(folder: Path) -> None:
    """Work may go on meanwhile. Files are copied before the rows, against erasures, and the new ones after."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ConflictError(f"{folder} is not an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    target = storage.Folder(folder)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        copied = _copy_files(storage.installed(), target, are_keys=False)
        if not database.is_postgres():
            _copy_sqlite(settings.HOME, Path(scratch))
        with _opened(Path(scratch)):
            if database.is_postgres():
                _copy_postgres()
            copied |= _copy_files(storage.installed(), target, are_keys=False, but_for=copied)
            _require_snapshots(copied, "Check the storage settings, and run the backup again.")
        _copy_files(storage.Folder(settings.HOME), target, are_keys=True)
        write_once(folder / SECRET_KEY_FILE, settings.SECRET_KEY.encode())
        with closing(sqlite3.connect(file := Path(scratch, SQLITE_FILE))) as finished:
            finished.execute("PRAGMA journal_mode=DELETE")  # So that it opens on a read-only disk.
        file.chmod(0o600)
        shutil.move(file, folder)  # Last, so that a backup that was cut short is seen to be.


def restore(folder: Path) -> None:
    """Fill an empty installation, wholly or not at all. The folder is left as it is."""
    if not (folder / SQLITE_FILE).is_file():
        raise InvalidInputError(f"{folder} is not a whole backup or a home folder: it has no {SQLITE_FILE}.")
    if Organization.objects.exists():
        raise ConflictError("This installation has organizations already. Restore into an empty one.")
    secret_key, source = _secret_key_of(folder), storage.Folder(folder)
    with tempfile.TemporaryDirectory(dir=settings.HOME) as scratch:
        _copy_sqlite(folder, Path(scratch))
        copied = _copy_files(source, storage.installed(), are_keys=False)
        if settings.SIGNER == "file":
            _copy_files(source, storage.Folder(settings.HOME), are_keys=True)
        with _opened(Path(scratch)), database.long_turn("restore"):
            _require_snapshots(copied, "Nothing was restored.")
            _copy_rows(_ASIDE, DEFAULT_DB_ALIAS)
            for org_id in Organization.objects.values_list("pk", flat=True):
                with org_scope(org_id):
                    rebuild_search_index()
                    _follow_signer()
            if secret_key != settings.SECRET_KEY:
                (settings.HOME / SECRET_KEY_FILE).write_text(secret_key)


def _require_snapshots(copied: set[str], advice: str) -> None:
    names = {(key.split("/")[1], key.rpartition("/")[2]) for key in copied}
    stored = StoredSnapshot.objects.across_orgs().using(_ASIDE).values_list("org", "sha256")
    needed = chain(stored.iterator(), _cited_snapshots())
    if missing := {(org_id, name) for org_id, name in needed if (str(org_id), name) not in names}:
        raise ConflictError(f"{len(missing):,} snapshots that records cite could not be copied. {advice}")


def _cited_snapshots() -> Iterator[tuple[UUID, str]]:
    """Ask the records themselves: an erasure that is under way, or was cut short, counts a shared one as not stored."""
    signed = Attestation.objects.across_orgs().using(_ASIDE).filter(verification__erased_at=None)
    unsigned = GradedClaim.objects.across_orgs().using(_ASIDE).filter(claim__verification__erased_at=None)
    leaves = chain(
        ((each.org_id, leaf) for each in signed.only("org", "leaves").iterator(_BATCH) for leaf in each.claims),
        unsigned.values_list("org", "leaf").iterator(_BATCH),
    )
    return ((org_id, cited["sha256"]) for org_id, leaf in leaves for cited in leaf["evidence"])


def _copy_postgres() -> None:
    with transaction.atomic(), connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        _copy_rows(DEFAULT_DB_ALIAS, _ASIDE)


def _secret_key_of(folder: Path) -> str:
    """Stored credentials are encrypted with it, so the installation must go on with the same one."""
    path = folder / SECRET_KEY_FILE
    key: str = path.read_text().strip() if path.exists() else settings.SECRET_KEY
    if settings.ENVIRONMENT.secret_key not in (None, key):
        raise ConflictError(f"Set TRUTHLOCK_SECRET_KEY to what {path} holds, since it opens the stored credentials.")
    return key


def _follow_signer() -> None:
    """Where keys are now kept in another way, the old key is retired, and keeps verifying."""
    key = SigningKey.objects.filter(status=SigningKey.Status.ACTIVE).first()
    if key and bool(key.kms_arn) != (settings.SIGNER == "kms"):
        signing.rotate(actor=COMMAND_LINE)


def _copy_sqlite(source: Path, target: Path) -> None:
    try:
        with (
            closing(sqlite3.connect(source / SQLITE_FILE)) as old,
            closing(sqlite3.connect(target / SQLITE_FILE)) as new,
        ):
            old.backup(new)
    except sqlite3.Error as error:
        raise InvalidInputError(f"{source / SQLITE_FILE} cannot be copied: {error}.") from None


def _copy_files(
    source: storage.Storage, target: storage.Storage, *, are_keys: bool, but_for: Collection[str] = ()
) -> set[str]:
    """Return what was copied. Private keys are copied apart from the rest, since they never go into a bucket."""
    copied = set()
    for name in source.keys("orgs/"):
        if name.endswith(".pem") == are_keys and name not in but_for:
            try:
                data = source.get(name)
            except UnavailableError:
                if name in source.keys(name.rpartition("/")[0]):
                    raise
                continue  # It has just been erased.
            target.put(name, data)
            copied.add(name)
    return copied


@contextmanager
def _opened(folder: Path) -> Iterator[None]:
    """Connect to a folder's database, and migrate it."""
    connections.settings[_ASIDE] = connections.configure_settings({DEFAULT_DB_ALIAS: sqlite(folder)})[DEFAULT_DB_ALIAS]
    try:
        migrate(_ASIDE, "The backup")
        yield
    finally:
        connections[_ASIDE].close()
        del connections[_ASIDE], connections.settings[_ASIDE]


def _copy_rows(source: str, target: str) -> None:
    """Copy every table with its ids. Foreign keys are checked at the end."""
    models = [each for each in apps.get_models(include_auto_created=True) if not each._meta.proxy]
    with transaction.atomic(target), connections[target].cursor() as cursor:
        for model in models:  # Migrating has filled in the permissions, under ids of its own.
            cursor.execute(f"DELETE FROM {connections[target].ops.quote_name(model._meta.db_table)}")
        for model in models:
            rows = QuerySet[Model](model, using=source).order_by().iterator(_BATCH)
            while batch := list(islice(rows, _BATCH)):
                QuerySet[Model](model, using=target).bulk_create(batch)
        for statement in connections[target].ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
