"""Listing a bucket and fetching its objects.

Only botocore's signer is used, since its clients would look for the server's own credentials.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote_plus, urlencode

from connectors import reading
from connectors.base import ConnectorUnavailableError
from connectors.models import BucketObject
from connectors.outside.breaker import GRACE
from connectors.outside.credentials import reveal
from connectors.outside.documents import Document, printable_line, read_file
from connectors.outside.resilience import deadlines
from connectors.outside.s3.settings import S3Settings
from connectors.outside.service import Service, expected_shape, xml
from truthlock.core.errors import TruthLockError
from truthlock.core.outbound import Reply

MOST_DOCUMENTS = 20_000
MOST_BYTES = 50_000_000
"""The limit for one object, and for all those that are fetched at the same time."""
AT_ONCE = 8

_SUFFIXES = {suffix for name, format in reading.FORMATS.items() if name != "image" for suffix in format.suffixes}
_UNREADABLE = {".xlsb", ".ppt", ".odp", ".msg", ".pages", ".numbers", ".tif", ".tiff"}
"""Documents that no reader knows. One might contradict the rest, so it fails the search and is not skipped."""
_MOST_PAGES = 2_000
"""In the background there is no overall time limit, so only this ends a listing that goes on for ever."""
_METADATA = "x-amz-meta-"
_LISTED = ("Key", "ETag", "LastModified", "Size")


class ChangedError(ConnectorUnavailableError):
    """An object is no longer as the index has it."""

    def __init__(self) -> None:
        super().__init__("The bucket kept changing while it was being searched.")


class UnreadableObjectError(ConnectorUnavailableError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{printable_line(key)}: {problem} Mend it, or list it in `exclude`.")


class ListedObject(NamedTuple):
    key: str
    etag: str
    modified: str
    """This changes with the metadata too, which the ETag does not."""
    size: int


@dataclass(frozen=True)
class Fetched:
    row: BucketObject
    body: bytes
    metadata: dict[str, str]


class S3Client:
    def __init__(self, spec: S3Settings, *, in_background: bool = False) -> None:
        """In the background each request has the connector's whole timeout. In a search they share it."""
        self._spec = spec
        self._in_background = in_background
        self._service = Service(spec.url or f"https://s3.{spec.region}.amazonaws.com", "S3")

    def listing(self) -> set[ListedObject]:
        found = set[ListedObject]()
        asked = {"list-type": "2", "encoding-type": "url", "prefix": self._spec.prefix}
        with expected_shape("S3"):
            for _ in range(_MOST_PAGES):
                page = xml(self._get(f"?{urlencode(asked, quote_via=quote)}").body, "ListBucketResult")
                for entry in page.iterfind("{*}Contents"):
                    key, etag, modified, size = (entry.find("{*}" + name).text for name in _LISTED)
                    if self._is_document(key := unquote_plus(key)):
                        found.add(ListedObject(key, etag or "", modified or "", int(size)))
                if len(found) > MOST_DOCUMENTS:
                    raise ConnectorUnavailableError(
                        f"There are more than {MOST_DOCUMENTS:,} documents. Narrow `prefix`."
                    )
                if page.find("{*}IsTruncated").text == "false":
                    return found
                asked["continuation-token"] = page.find("{*}NextContinuationToken").text
        raise ConnectorUnavailableError(f"The listing has more than {_MOST_PAGES:,} pages. Narrow `prefix`.")

    def fetch(self, rows: Iterable[BucketObject]) -> Iterator[Fetched]:
        """Yield each in order, a few being fetched side by side. Raise ChangedError if one is gone."""
        for batch in _batches(rows):
            started = [deadlines.begin(partial(self._fetch, row), self._spec.timeout + GRACE) for row in batch]
            yield from (finish() for finish in started)

    def read(self, fetched: Fetched) -> Document:
        fields = self._spec.fields
        key = fetched.row.key
        facts = fetched.metadata
        if problem := _why_not_fetched(fetched.row):
            raise UnreadableObjectError(key, problem)
        name = printable_line(key)
        try:
            passages = read_file(key, fetched.body)
            title = fields.line("title", facts) or PurePosixPath(name).stem
            return Document(fields.line("id", facts) or name, title, passages, fields.stamp(facts), fields.link(facts))
        except TruthLockError as error:
            raise UnreadableObjectError(key, error.message) from None

    def _fetch(self, row: BucketObject) -> Fetched:
        if _why_not_fetched(row):  # `read` refuses it by name.
            return Fetched(row, b"", {})
        reply = self._get(f"/{quote(row.key)}", also=[404])
        if not reply.ok:
            raise ChangedError
        own = {
            header.removeprefix(_METADATA).replace("-", "_"): value
            for header, value in reply.headers.items()
            if header.startswith(_METADATA)
        }
        return Fetched(row, reply.body, {"last_modified": row.modified} | own)

    def _is_document(self, key: str) -> bool:
        path = PurePosixPath(key)
        is_hidden = key.endswith("/") or path.name.startswith((".", "~$"))
        is_excluded = any(fnmatchcase(key, pattern) for pattern in self._spec.exclude)
        return path.suffix.lower() in _SUFFIXES | _UNREADABLE and not is_hidden and not is_excluded

    def _get(self, rest: str, also: Collection[int] = ()) -> Reply:
        from botocore.auth import S3SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.credentials import Credentials

        spec = self._spec
        request = AWSRequest("GET", f"{reveal(self._service.url).rstrip('/')}/{spec.bucket}{rest}")
        if spec.access_key_id and spec.secret_access_key:
            keys = Credentials(reveal(spec.access_key_id).strip(), reveal(spec.secret_access_key).strip())
            S3SigV4Auth(keys, "s3", spec.region).add_auth(request)
        with deadlines.time_limit(spec.timeout) if self._in_background else nullcontext():
            return self._service.exchange(
                "GET", str(request.url), headers=dict(request.headers), also=also, most_bytes=MOST_BYTES
            )


def _why_not_fetched(row: BucketObject) -> str | None:
    if row.size > MOST_BYTES:
        return f"It has more than {MOST_BYTES:,} bytes."
    if {".", ".."} & set(row.key.split("/")):  # A URL would resolve it to another object.
        return "Its key has a part that is `.` or `..`."
    return None


def _batches(rows: Iterable[BucketObject]) -> Iterator[Sequence[BucketObject]]:
    batch: list[BucketObject] = []
    for row in rows:
        if len(batch) == AT_ONCE or row.size + sum(earlier.size for earlier in batch) > MOST_BYTES:
            yield batch
            batch = []
        batch.append(row)
    yield batch
