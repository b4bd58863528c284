"""Files that never change, named by their hash and kept under their organization's id."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from orgs.infra import database, storage
from orgs.scope import current_org_id
from truthlock.core.errors import UnavailableError
from truthlock.proofs.canonical import sha256

_AT_ONCE = 8


@dataclass(frozen=True)
class BlobStore:
    kind: str

    @property
    def prefix(self) -> str:
        return f"orgs/{current_org_id()}/{self.kind}/"

    def key(self, name: str) -> str:
        return f"{self.prefix}{name[:2]}/{name}"

    def put(self, data: bytes) -> str:
        name = sha256(data)
        storage.installed().put(self.key(name), data)
        return name

    def put_all(self, files: Sequence[bytes]) -> list[str]:
        return self._write_in_parallel(storage.installed().put, files)

    def repair_all(self, files: Sequence[bytes]) -> None:
        """Of files that were stored before, write again those that are lost or damaged."""
        self._write_in_parallel(_repair, files)

    def get(self, name: str) -> bytes:
        data = storage.installed().get(self.key(name))
        if sha256(data) != name:
            raise UnavailableError(f"{name} is damaged in the store of {self.kind}. Restore it from a backup.")
        return data

    def delete(self, name: str) -> None:
        storage.installed().delete(self.key(name))

    def _write_in_parallel(self, write: Callable[[str, bytes], None], files: Sequence[bytes]) -> list[str]:
        """Threads help, because each write waits for S3 or for the disk."""
        names = [sha256(data) for data in files]
        keys = [self.key(name) for name in names]
        if len(files) < 2:
            list(map(write, keys, files))
            return names
        database.release_connection()
        with ThreadPoolExecutor(_AT_ONCE, thread_name_prefix="blob") as pool:
            list(pool.map(write, keys, files))
        return names


def _repair(key: str, data: bytes) -> None:
    store = storage.installed()
    if store.find(key) != data:
        store.put(key, data)
