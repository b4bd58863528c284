"""Documents in an S3 bucket.

S3 cannot search, so the bucket is listed for every claim, and what has changed is read into this process's memory.
Nothing of it is stored. Only botocore's signer is used, since its clients would look for the server's own credentials.
"""

import threading
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Annotated, Literal, NamedTuple, Self
from urllib.parse import quote, unquote_plus, urlencode

from cachetools import LRUCache, cached
from pydantic import model_validator

from connectors import reading
from connectors.base import Connector, ConnectorUnavailableError
from connectors.embedder import Embedder
from connectors.outside.documents import Document, HitIndex, printable_line, read_file
from connectors.outside.fields import MOST_RESULTS, Facts
from connectors.outside.keyring import reveal
from connectors.outside.service import Service, expected_shape, xml
from connectors.outside.spec import Credential, OutsideSpec, StoreUrl, Timeout
from connectors.passages import Hit
from orgs.scope import current_org_id
from truthlock.core.outbound import Reply
from truthlock.core.schema import AnyText, MisplacedError, matching

MOST_BYTES = 50_000_000
"""Of all the documents together."""

_KEPT_CHARACTERS = 100_000_000
_SUFFIXES = {suffix for name, each in reading.FORMATS.items() if name != "image" for suffix in each.suffixes}
_UNREADABLE = {".xlsb", ".ppt", ".odp", ".msg", ".pages", ".numbers", ".tif", ".tiff"}
"""Documents all the same. One might say otherwise than the rest, so it is refused, and never passed over."""
_METADATA = "x-amz-meta-"
_LISTED = ("Key", "ETag", "LastModified", "Size")


@dataclass(frozen=True)
class _Object:
    key: str
    etag: str
    modified: str
    """This changes with the metadata too, which the ETag does not."""
    size: int


class _Read(NamedTuple):
    document: Document
    facts: dict[str, str]


class S3Spec(OutsideSpec):
    label = "S3 bucket"

    type: Literal["s3"]
    bucket: Annotated[str, *matching("[A-Za-z0-9][A-Za-z0-9_.-]{1,254}", "give the bucket's name alone, with no s3://")]
    prefix: AnyText = ""
    exclude: tuple[str, ...] = ()
    region: Annotated[str, *matching("[a-z0-9-]{1,40}", "write a region as us-east-1")] = "us-east-1"
    url: StoreUrl | None = None
    access_key_id: Credential | None = None
    secret_access_key: Credential | None = None
    fields: Facts = Facts()
    timeout: Timeout = 30

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if (self.access_key_id is None) != (self.secret_access_key is None):
            raise MisplacedError((), "give both access_key_id and secret_access_key, or neither for a public bucket")
        return self

    def connect(self, embedder: Embedder) -> Connector:
        return Bucket(self, embedder)


class Bucket:
    def __init__(self, spec: S3Spec, embedder: Embedder) -> None:
        self._spec, self._embedder = spec, embedder
        self._service = Service(spec.url or f"https://s3.{spec.region}.amazonaws.com", "S3")

    def search(self, query: str, *, limit: int) -> list[Hit]:
        return self._index(self._list()).search(query, limit=limit)

    def health(self) -> None:
        objects = self._list()
        self._index(objects)
        # An index that was kept raises no doubts of its own.
        self._spec.fields.check_endings([self._read(held).facts for held in objects])

    def _key(self, held: object) -> tuple[object, ...]:
        return current_org_id(), self._spec.model_dump_json(), self._embedder.model, held

    @cached(LRUCache(8), key=_key, lock=threading.Lock())
    def _index(self, objects: tuple[_Object, ...]) -> HitIndex:
        read: list[_Read] = []
        for done, held in enumerate(objects):
            try:
                read.append(self._read(held))
            except ConnectorUnavailableError as error:
                raise ConnectorUnavailableError(
                    f"{error.message} {done} of {len(objects)} documents are read."
                ) from None
        self._spec.fields.check_endings([facts for _, facts in read])
        return HitIndex([hit for document, _ in read for hit in document.hits()], self._embedder)

    @cached(LRUCache(_KEPT_CHARACTERS, getsizeof=lambda read: read.document.size), key=_key, lock=threading.Lock())
    def _read(self, held: _Object) -> _Read:
        reply, fields, name = self._get(f"/{quote(held.key)}"), self._spec.fields, printable_line(held.key)
        try:
            passages = read_file(held.key, reply.body)
        except reading.UnreadableError as error:
            raise ConnectorUnavailableError(f"{name}: {error.message} Mend it, or list it in `exclude`.") from None
        facts = {"last_modified": held.modified} | {
            header.removeprefix(_METADATA).replace("-", "_"): value
            for header, value in reply.headers.items()
            if header.startswith(_METADATA)
        }
        title = fields.line("title", facts) or PurePosixPath(name).stem
        document = Document(fields.line("id", facts) or name, title, passages, fields.stamp(facts), fields.link(facts))
        return _Read(document, facts)

    def _list(self) -> tuple[_Object, ...]:
        found: list[_Object] = []
        asked = {"list-type": "2", "encoding-type": "url", "prefix": self._spec.prefix}
        with expected_shape("S3"):
            while True:
                page = xml(self._get(f"?{urlencode(asked, quote_via=quote)}").body, "ListBucketResult")
                for entry in page.iterfind("{*}Contents"):
                    key, etag, modified, size = (entry.find("{*}" + each).text for each in _LISTED)
                    if self._is_document(key := unquote_plus(key)):
                        found.append(_Object(key, etag, modified, int(size)))
                if len(found) > MOST_RESULTS or sum(each.size for each in found) > MOST_BYTES:
                    raise ConnectorUnavailableError(
                        f"There are more than {MOST_RESULTS:,} documents, or {MOST_BYTES:,} bytes. Narrow `prefix`."
                    )
                if page.find("{*}IsTruncated").text == "false":
                    return tuple(found)
                asked["continuation-token"] = page.find("{*}NextContinuationToken").text

    def _is_document(self, key: str) -> bool:
        path = PurePosixPath(key)
        is_hidden = key.endswith("/") or path.name.startswith((".", "~$"))
        is_excluded = any(fnmatchcase(key, pattern) for pattern in self._spec.exclude)
        return path.suffix.lower() in _SUFFIXES | _UNREADABLE and not is_hidden and not is_excluded

    def _get(self, rest: str) -> Reply:
        from botocore.auth import S3SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.credentials import Credentials

        spec = self._spec
        request = AWSRequest("GET", f"{reveal(self._service.url).rstrip('/')}/{spec.bucket}{rest}")
        if spec.access_key_id and spec.secret_access_key:
            keys = Credentials(reveal(spec.access_key_id).strip(), reveal(spec.secret_access_key).strip())
            S3SigV4Auth(keys, "s3", spec.region).add_auth(request)
        return self._service.exchange("GET", str(request.url), headers=dict(request.headers), most_bytes=MOST_BYTES)
