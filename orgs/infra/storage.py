"""Where an installation keeps its files: a folder, or an S3 bucket."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from django.conf import settings

from orgs.infra import aws, disk
from truthlock.core.errors import UnavailableError
from truthlock.core.files import write_whole


class Storage(Protocol):
    """Each method raises UnavailableError if it cannot do its job. Putting a key again repairs a damaged file."""

    def put(self, key: str, data: bytes) -> None: ...

    def get(self, key: str) -> bytes: ...

    def find(self, key: str) -> bytes | None:
        """As `get`, but None for a file that is not there."""

    def delete(self, key: str) -> None: ...

    def keys(self, prefix: str) -> Iterator[str]: ...


def installed() -> Storage:
    return S3Storage(settings.S3_BUCKET) if settings.S3_BUCKET else FolderStorage(settings.HOME)


@dataclass(frozen=True)
class FolderStorage:
    root: Path

    def __str__(self) -> str:
        return str(self.root)

    def put(self, key: str, data: bytes) -> None:
        if self.find(key) != data:
            with self._using(key) as path:
                write_whole(path, data)

    def get(self, key: str) -> bytes:
        with self._using(key) as path:
            return path.read_bytes()

    def find(self, key: str) -> bytes | None:
        with self._using(key) as path:
            try:
                return path.read_bytes()
            except FileNotFoundError:
                return None

    def delete(self, key: str) -> None:
        with self._using(key) as path:
            path.unlink(missing_ok=True)

    def keys(self, prefix: str) -> Iterator[str]:
        for path in (self.root / prefix).rglob("[!.]*"):
            if path.is_file():
                yield path.relative_to(self.root).as_posix()

    @contextmanager
    def _using(self, key: str) -> Iterator[Path]:
        try:
            yield self.root / key
        except OSError as error:
            disk.noticed(error)
            raise UnavailableError(f"The file {key} cannot be used: {error.strerror}.") from error


@dataclass(frozen=True)
class S3Storage:
    name: str

    def __str__(self) -> str:
        return f"s3://{self.name}"

    def put(self, key: str, data: bytes) -> None:
        with aws.using("s3") as s3:
            s3.put_object(Bucket=self.name, Key=key, Body=data)

    def get(self, key: str) -> bytes:
        with aws.using("s3") as s3:
            return bytes(s3.get_object(Bucket=self.name, Key=key)["Body"].read())

    def find(self, key: str) -> bytes | None:
        with aws.using("s3") as s3:
            try:
                return bytes(s3.get_object(Bucket=self.name, Key=key)["Body"].read())
            except s3.exceptions.NoSuchKey:
                return None

    def delete(self, key: str) -> None:
        with aws.using("s3") as s3:
            s3.delete_object(Bucket=self.name, Key=key)

    def keys(self, prefix: str) -> Iterator[str]:
        with aws.using("s3") as s3:
            for page in s3.get_paginator("list_objects_v2").paginate(Bucket=self.name, Prefix=prefix):
                yield from (entry["Key"] for entry in page.get("Contents", ()))
