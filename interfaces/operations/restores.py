"""Filling an empty installation from a backup or a home folder."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from cryptography.fernet import InvalidToken
from django.apps import apps
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS

from attestations import signing
from attestations.models import SigningKey
from attestations.records import erasure
from connectors.index.documents import rebuild_search_index
from connectors.outside.s3.index import drop_indexes
from interfaces.operations import later_erasures, losses, schema, secret_keys
from interfaces.operations.copying import BACKUP_DB, copy_files, copy_rows, copy_sqlite, opened
from interfaces.operations.later_erasures import LaterErasures
from interfaces.operations.manifests import BackupManifest, Secrets
from orgs.infra import database, storage
from orgs.models import Organization
from orgs.roles import COMMAND_LINE
from orgs.scope import org_scope
from truthlock.core.errors import ConflictError, InvalidInputError, UnavailableError
from truthlock.core.files import write_whole
from truthlock.environment import SECRET_KEY_FILE
from truthlock.settings.databases import SQLITE_FILE

_ADVICE = (
    "Nothing was restored. Copy each file in from another backup. For a lost key, add --without-secrets. "
    "To restore all the rest, add --despite-losses."
)


@dataclass(frozen=True)
class Restored:
    erased: LaterErasures
    lost: list[str]


def restore(
    folder: Path, *, with_secrets: bool = True, despite_losses: bool = False, erasure_lists: Sequence[str] = ()
) -> Restored:
    """Restore in one step or not at all. The folder is left as it is."""
    _require_database(folder)
    secrets = secrets_of(folder) if with_secrets else None
    schema.ensure_database()
    _require_empty()
    if secrets and settings.ENVIRONMENT.secret_key not in (None, secrets.secret_key):
        raise ConflictError(
            f"Set TRUTHLOCK_SECRET_KEY to what `truthlock restore --show-secret-key {folder}` prints, "
            "since it opens the stored credentials."
        )
    with tempfile.TemporaryDirectory(dir=settings.HOME) as scratch:
        copy_sqlite(folder, Path(scratch))
        with opened(Path(scratch)):
            schema.migrate(BACKUP_DB, "The backup")
            if not losses.organizations(BACKUP_DB):
                raise InvalidInputError(f"{folder} holds no installation: its database has no organization.")
            lost = losses.find(Path(scratch), storage.FolderStorage(folder), secrets)
            if lost and not despite_losses:
                raise ConflictError(f"{losses.listed(lost)}\n{_ADVICE}")
            erased = later_erasures.find(folder, BackupManifest.read(folder), erasure_lists)
            copy_files(storage.FolderStorage(folder), storage.installed())
            _install(secrets, erased.records)
    with suppress(UnavailableError):  # The purge jobs finish it.
        database.drop_deleted_pages()
    return Restored(erased, lost)


def secrets_of(folder: Path) -> Secrets:
    _require_database(folder)
    if manifest := BackupManifest.read(folder):
        return manifest.opened()
    # A home's file keeps the key that it made, even after TRUTHLOCK_SECRET_KEY has taken that one's place.
    path = folder / SECRET_KEY_FILE
    in_file = path.read_text().strip() if path.exists() else None
    candidates = settings.ENVIRONMENT.secret_key, in_file, settings.SECRET_KEY, *settings.EARLIER_SECRET_KEYS
    return Secrets.of_home(folder, secret_keys.best_of([key for key in candidates if key], folder))


def _require_database(folder: Path) -> None:
    if not (folder / SQLITE_FILE).is_file():
        raise InvalidInputError(f"{folder} is not a whole backup or a home folder: it has no {SQLITE_FILE}.")


def _require_empty() -> None:
    if Organization.objects.exists():
        raise ConflictError("This installation has organizations already. Restore into an empty one.")


def _install(secrets: Secrets | None, erased: Mapping[UUID, UUID]) -> None:
    """One transaction, so that nobody sees a part of the rows, or an erased record."""
    with database.advisory_lock("restore"):
        _require_empty()  # Asked again, now that no other restore can run.
        if secrets and settings.SIGNER == "file":
            for name, pem in secrets.private_keys.items():
                storage.FolderStorage(settings.HOME).put(name, pem.encode())
        copy_rows(apps, BACKUP_DB, DEFAULT_DB_ALIAS)
        for org_id in losses.organizations(DEFAULT_DB_ALIAS):
            with org_scope(org_id):
                rebuild_search_index()
                drop_indexes()  # Their words are not restored, so the buckets are read again.
                _rotate_key_if_unusable(secrets)
                _erase_again([record for record, owner in erased.items() if owner == org_id])
        if secrets is None:
            _drop_undecryptable_second_factors()
        elif secrets.secret_key != settings.SECRET_KEY:
            write_whole(settings.HOME / SECRET_KEY_FILE, secrets.secret_key.encode())


def _rotate_key_if_unusable(secrets: Secrets | None) -> None:
    """Where the old key is gone, or keys are now kept in another way, it is retired, and keeps verifying."""
    key = SigningKey.objects.filter(status=SigningKey.Status.ACTIVE).first()
    has_old_key = secrets is not None and not any(losses.lost_key(DEFAULT_DB_ALIAS, secrets.private_keys))
    if key and (not has_old_key or bool(key.kms_arn) != (settings.SIGNER == "kms")):
        signing.rotate(actor=COMMAND_LINE)


def _erase_again(records: Sequence[UUID]) -> None:
    """An erasure is signed, so an organization that had stopped signing gets a key for that alone."""
    needs_key = bool(records) and not SigningKey.objects.filter(status=SigningKey.Status.ACTIVE).exists()
    if needs_key:
        signing.rotate(actor=COMMAND_LINE)
    for record in records:
        erasure.erase_again(record, actor=COMMAND_LINE)
    if needs_key:
        signing.retire(actor=COMMAND_LINE)


def _drop_undecryptable_second_factors() -> None:
    """Nobody could pass such a factor. Its owner's password is dropped too, or that alone would open the account."""
    for factor in list(Authenticator.objects.filter(type=Authenticator.Type.TOTP)):
        try:
            get_adapter().decrypt(factor.data["secret"])
        except InvalidToken:
            Authenticator.objects.filter(user=factor.user).delete()
            factor.user.set_unusable_password()
            factor.user.save(update_fields=["password"])
