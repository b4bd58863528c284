"""The passphrase that a backup's secrets are encrypted under: the operator's, or one that is made once and kept."""

import secrets
from pathlib import Path

from django.conf import settings
from platformdirs import user_config_path

from truthlock.core.errors import InvalidInputError
from truthlock.core.files import write_once

SETTING = "TRUTHLOCK_BACKUP_PASSPHRASE"


def kept_at() -> Path:
    # On macOS and Windows, a configuration folder named `truthlock` would be the default home itself.
    return user_config_path("truthlock-backups", appauthor=False) / "passphrase"


def whereabouts() -> str:
    return SETTING if settings.BACKUP_PASSPHRASE else str(kept_at())


def for_backup(folder: Path) -> str:
    if settings.BACKUP_PASSPHRASE:
        return str(settings.BACKUP_PASSPHRASE)
    path = kept_at()
    for guarded in settings.HOME, folder:
        if path.resolve().is_relative_to(guarded.resolve()):
            raise InvalidInputError(
                f"The passphrase would be kept inside {guarded}, with what it guards. Set {SETTING}."
            )
    try:
        write_once(path, secrets.token_urlsafe(32).encode())
    except OSError as error:
        raise InvalidInputError(f"No passphrase can be kept in {path}: {error.strerror}. Set {SETTING}.") from None
    if not (passphrase := _kept()):
        raise InvalidInputError(f"{path} is empty. Put the passphrase back in it, or set {SETTING}.")
    return passphrase


def at_hand() -> list[str]:
    return [passphrase for passphrase in (settings.BACKUP_PASSPHRASE, _kept()) if passphrase]


def _kept() -> str:
    path = kept_at()
    return path.read_text(errors="replace").strip() if path.is_file() else ""
