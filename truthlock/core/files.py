"""Writing a file so that a reader, or a crash, sees all of it or none."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def write_once(path: Path, data: bytes) -> None:
    """Create a file that only its owner can read. If it exists, it stays as it is."""
    if path.exists():
        return
    with _temporary_copy(path, data) as partial, suppress(FileExistsError):
        os.link(partial, path)


def write_whole(path: Path, data: bytes) -> None:
    """Create or replace a file that only its owner can read."""
    with _temporary_copy(path, data) as partial:
        partial.replace(path)


@contextmanager
def _temporary_copy(path: Path, data: bytes) -> Iterator[Path]:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".partial-")
    try:
        with os.fdopen(handle, "wb") as partial:
            partial.write(data)
            partial.flush()
            os.fsync(handle)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
