"""Files that never change, named by their hash and kept under their organization's id."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from orgs import database, storage
from orgs.scope import current_org_id
from truthlock.core.errors import UnavailableError
from truthlock.proofs.canonical import sha256

_AT_ONCE = 8


@dataclass(frozen=True)
class BlobStore:
    kind: str

    def put(self, data: bytes) -> str:
        name = sha256(data)
        storage.installed().put(self._key(name), data)
        return name

    def put_all(self, files: Sequence[bytes]) -> list[str]:
        """Side by side, since each is a call to S3 or a wait for the disk."""
        if len(files) < 2:
            return [self.put(each) for each in files]
        names = [sha256(each) for each in files]
        database.rest()
        with ThreadPoolExecutor(_AT_ONCE, thread_name_prefix="blob") as pool:
            list(pool.map(storage.installed().put, map(self._key, names), files))
        return names

    def get(self, name: str) -> bytes:
        data = storage.installed().get(self._key(name))
        if sha256(data) != name:
            raise UnavailableError(f"{name} is damaged in the store of {self.kind}. Restore it from a backup.")
        return data

    def delete(self, name: str) -> None:
        storage.installed().delete(self._key(name))

    def _key(self, name: str) -> str:
        return f"orgs/{current_org_id()}/{self.kind}/{name[:2]}/{name}"
