"""Finding the records that a backup holds, and that have been erased since it was made."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import UUID

from django.conf import settings

from attestations.records import erasure_list
from claims.models import Verification
from interfaces.operations import losses
from interfaces.operations.copying import BACKUP_DB
from interfaces.operations.manifests import BackupManifest
from orgs.infra import storage
from orgs.scope import org_scope
from truthlock.core.errors import ConflictError, InvalidInputError, UnavailableError
from truthlock.settings.databases import SQLITE_FILE

_BATCH = 500
_BUCKET = "s3://"
_UNREADABLE = (UnavailableError, OSError, sqlite3.Error)


@dataclass
class LaterErasures:
    records: dict[UUID, UUID] = field(default_factory=dict)
    """Each record's id, with that of its organization."""
    read: list[str] = field(default_factory=list)
    """The places where a list was looked for."""
    used: list[str] = field(default_factory=list)
    """The places whose lists name any of them."""
    unread: list[str] = field(default_factory=list)
    """The places that may have a list, and could not be read."""
    passed_over: list[str] = field(default_factory=list)
    """The neighbours that have erased other records of the backup, and may be of a copy of the installation."""


def find(backup: Path, manifest: BackupManifest | None, given: Sequence[str]) -> LaterErasures:
    """Call it while the backup's database is open.

    A restored copy has the same record ids as its original, so a list's ids do not show whose it is.
    """
    backup = backup.resolve()
    found = LaterErasures()
    named = [storage.FolderStorage(backup), *map(_given_place, given)]  # A record may be erased while a backup is made.
    own_places = _own_places(manifest, found)
    origin = _origin(manifest) if manifest else (backup, None)
    neighbours = list(_neighbours(backup))
    own_places += [folder for folder in neighbours if _is_backup_of(origin, folder.root)]

    for place in named:
        try:
            _add(_listed(place), place, found)
        except _UNREADABLE as error:
            raise InvalidInputError(f"The erasures in {place} cannot be read: {error}") from None
    for place, records in _new_lists(own_places, found):
        _refuse_held(records, place)
        _add(records, place, found)
    found.passed_over = [str(place) for place, records in _new_lists(neighbours, found) if records]
    return found


def _own_places(manifest: BackupManifest | None, found: LaterErasures) -> list[storage.Storage]:
    """Return where this installation keeps its erasures, and where the one that was backed up did."""
    places: list[storage.Storage] = [storage.FolderStorage(settings.HOME.resolve()), storage.installed()]
    if manifest:
        places.append(storage.FolderStorage(manifest.home.resolve()))
    if manifest and manifest.bucket:
        if settings.S3_BUCKET or settings.AWS_ENDPOINTS["s3"]:
            places.append(storage.S3Storage(manifest.bucket))
        else:
            found.unread.append(str(storage.S3Storage(manifest.bucket)))
    return places


def _given_place(name: str) -> storage.Storage:
    if name.startswith(_BUCKET):
        return storage.S3Storage(name.removeprefix(_BUCKET))
    folder = Path(name).resolve()
    if not ((folder / "orgs").is_dir() or (folder / SQLITE_FILE).is_file()):
        raise InvalidInputError(f"{folder} has no list of erasures. Give a home folder or a backup.")
    return storage.FolderStorage(folder)


def _neighbours(backup: Path) -> Iterator[storage.FolderStorage]:
    with suppress(PermissionError):
        for neighbour in sorted(backup.parent.iterdir()):
            with suppress(PermissionError):
                if (neighbour / SQLITE_FILE).is_file():
                    yield storage.FolderStorage(neighbour)


def _origin(manifest: BackupManifest) -> tuple[Path, str | None]:
    return manifest.home.resolve(), manifest.bucket


def _is_backup_of(origin: tuple[Path, str | None], folder: Path) -> bool:
    try:
        manifest = BackupManifest.read(folder)
    except (InvalidInputError, OSError):
        return False
    return manifest is not None and _origin(manifest) == origin


def _new_lists(
    places: Sequence[storage.Storage], found: LaterErasures
) -> Iterator[tuple[storage.Storage, dict[UUID, UUID]]]:
    """Yield each place that has not been tried, with the records that it adds. Note those that cannot be read."""
    for place in places:
        if str(place) in (*found.read, *found.unread):
            continue
        try:
            listed = _listed(place)
        except _UNREADABLE:
            found.unread.append(str(place))
        else:
            yield place, {record: org for record, org in listed.items() if record not in found.records}


def _listed(place: storage.Storage) -> dict[UUID, UUID]:
    """Return the backup's records that the place has erased, with the organization of each."""
    erased = _erased_in_database(place.root) if isinstance(place, storage.FolderStorage) else set()
    for org_id in losses.organizations(BACKUP_DB):
        with org_scope(org_id):
            erased |= erasure_list.read(place)
    return _in_backup(list(erased), erased_at=None)


def _in_backup(ids: Sequence[UUID], **conditions: object) -> dict[UUID, UUID]:
    rows = Verification.objects.across_orgs().using(BACKUP_DB).filter(**conditions)
    records = dict[UUID, UUID]()
    for start in range(0, len(ids), _BATCH):
        records.update(rows.filter(pk__in=ids[start : start + _BATCH]).values_list("pk", "org"))
    return records


def _refuse_held(records: Collection[UUID], place: storage.Storage) -> None:
    """An erasure cannot be undone, so only a list that the operator has named may end a legal hold."""
    if held := _in_backup(list(records), legal_hold=True):
        lines = [f"The record {record} is under a legal hold, and {place} lists it as erased." for record in held]
        raise ConflictError(
            f"{losses.listed(lines)}\nNothing was restored. If that list is this installation's, add "
            f"--erasures {place}. If it is a copy's, move it away."
        )


def _add(records: dict[UUID, UUID], place: storage.Storage, found: LaterErasures) -> None:
    found.records |= records
    found.read.append(str(place))
    if records:
        found.used.append(str(place))


def _erased_in_database(folder: Path) -> set[UUID]:
    """The list lacks an erasure whose purge has not run, and those that 1.0.0 made."""
    if not (folder / SQLITE_FILE).is_file():
        return set()
    with closing(sqlite3.connect(folder / SQLITE_FILE)) as other:
        rows = other.execute("SELECT id FROM claims_verification WHERE erased_at IS NOT NULL")
        return {UUID(row_id) for (row_id,) in rows}
