"""The ids of an organization's erased records, as empty files, so that restoring an older database loses none."""

from contextlib import suppress
from uuid import UUID

from orgs.infra.storage import Storage
from orgs.scope import current_org_id


def add(files: Storage, verification_id: UUID) -> None:
    files.put(f"{_prefix()}{verification_id}", b"")


def read(files: Storage) -> set[UUID]:
    listed = set()
    for key in files.keys(_prefix()):
        with suppress(ValueError):  # A file manager may have left a file of its own.
            listed.add(UUID(key.rpartition("/")[2]))
    return listed


def _prefix() -> str:
    return f"orgs/{current_org_id()}/erasures/"
