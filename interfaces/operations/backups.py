"""Backing up. A backup of either size is laid out as an embedded home folder, with its secrets encrypted.

So one restore also moves an installation from one size to the other, and a later release migrates an older backup
as it would any database. Nothing is migrated here.
"""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import DEFAULT_DB_ALIAS, connections, transaction

from attestations.records import erasure_list
from claims.models import Verification
from grading.evidence.snapshots import SNAPSHOTS
from grading.models import SnapshotUse
from interfaces.operations import losses, passphrases, schema, secret_keys
from interfaces.operations.copying import BACKUP_DB, copy_files, copy_rows, copy_sqlite, opened
from interfaces.operations.home import require_secret_key
from interfaces.operations.manifests import BackupManifest, Secrets
from orgs.infra import database, storage
from orgs.models import Organization
from orgs.scope import org_scope
from truthlock.core.errors import ConflictError
from truthlock.settings.databases import SQLITE_FILE

_ADVICE = (
    f"No backup was made. {losses.FILE_REMEDY} `truthlock signing-keys rotate` replaces a lost signing key. "
    "To back up all the rest, add --despite-losses."
)


def back_up(folder: Path, *, despite_losses: bool = False) -> list[str]:
    """Return what the backup lacks.

    Work may go on meanwhile. Files are copied before the rows, in case an erasure deletes one, and
    any new ones are copied afterwards.
    """
    schema.pending_migrations()  # It fails where nothing is installed, or a newer release is.
    if not Organization.objects.exists():
        raise schema.no_installation()
    require_secret_key()
    passphrase = passphrases.for_backup(folder)
    target = storage.FolderStorage(folder)
    with _emptied_on_failure(folder), tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        copied = copy_files(storage.installed(), target)
        if not database.is_postgres():
            copy_sqlite(settings.HOME, scratch)
        with opened(scratch):
            if database.is_postgres():
                _copy_postgres()
            copy_files(storage.installed(), target, but_for=copied)
            # After a change of key, the rows are under the earlier one until the server has started.
            secret_key = secret_keys.best_of([settings.SECRET_KEY, *settings.EARLIER_SECRET_KEYS], scratch)
            secrets = Secrets.of_home(settings.HOME, secret_key)
            lost = losses.find(scratch, target, secrets)
            if lost and not despite_losses:
                raise ConflictError(f"{losses.listed(lost)}\n{_ADVICE}")
            for org_id in losses.organizations(BACKUP_DB):
                with org_scope(org_id):
                    _apply_erasures(target)
            Session.objects.using(BACKUP_DB).all().delete()  # Each would let a reader of the backup into the console.
        BackupManifest.sealing(secrets, passphrase).write(folder)
        _finish(scratch / SQLITE_FILE, folder)
    return lost


@contextmanager
def _emptied_on_failure(folder: Path) -> Iterator[None]:
    was_there = folder.exists()
    if was_there and (not folder.is_dir() or any(folder.iterdir())):
        raise ConflictError(f"{folder} is not an empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    try:
        yield
    except BaseException:
        for path in list(folder.iterdir()):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        if not was_there:
            folder.rmdir()
        raise


def _copy_postgres() -> None:
    apps = schema.mirror(BACKUP_DB)
    with transaction.atomic(), connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        copy_rows(apps, DEFAULT_DB_ALIAS, BACKUP_DB)


def _apply_erasures(target: storage.FolderStorage) -> None:
    """List the erased records, and drop the snapshots that only they used, which may not have been purged yet."""
    erased = Verification.objects.using(BACKUP_DB).exclude(erased_at=None)
    for verification_id in erased.values_list("pk", flat=True).iterator():
        erasure_list.add(target, verification_id)
    used = SnapshotUse.objects.using(BACKUP_DB).filter(verification__erased_at=None).values_list("sha256", flat=True)
    needed = {SNAPSHOTS.key(name) for name in (*used, *losses.cited_snapshots(BACKUP_DB))}
    for key in set(target.keys(SNAPSHOTS.prefix)) - needed:
        target.delete(key)


def _finish(file: Path, folder: Path) -> None:
    """The database comes last, so that a backup that was cut short is seen to be."""
    with closing(sqlite3.connect(file)) as finished:
        finished.execute("PRAGMA journal_mode=DELETE")  # So that it opens on a read-only disk.
    file.chmod(0o600)
    file.rename(folder / SQLITE_FILE)
