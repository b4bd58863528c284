"""The managed stores' documents, and their index. `ingest` is the way in.

A document is never changed: other content, or the same in another store, is another document.
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from io import BytesIO

import numpy as np
from django.conf import settings
from django.db.models import Min
from django.utils import timezone
from pydantic import Field, TypeAdapter

from connectors import reading
from connectors.index import ranking
from connectors.index.search import IndexEntry, search_index
from connectors.inference.embedder import Vectors
from connectors.inference.embedding import embedder
from connectors.models import GuessedEncoding, IndexedDocument, IndexedPassage, Rereading
from connectors.passages import Passage
from connectors.reading import Notice, Reading
from orgs import quotas
from orgs.infra import database
from orgs.infra.blobs import BlobStore
from orgs.jobs import time_slices
from orgs.jobs.queue import enqueue
from orgs.scope import current_org_id
from truthlock.core.errors import InvalidInputError
from truthlock.core.schema import Spec
from truthlock.proofs.canonical import digest, sha256

ORIGINALS = BlobStore("documents")
_BATCH = 64
_READING = TypeAdapter(Reading)


class ContentRef(Spec):
    """How a hierarchy names a document's content."""

    sha256: str
    format: str
    store: str = Field("", exclude_if=lambda store: not store)
    """Blank for the default store, and then not written, so that the hierarchy hashes as it does with no stores."""

    def key(self, title: str) -> str:
        """A title is searched along with the text, so the same content under two titles is two documents."""
        within = f"{self.store}/" if self.store else ""
        return sha256(f"{within}{self.sha256} {self.format} {title}".encode())

    def document(self, title: str) -> "ManagedDocument":
        return ManagedDocument(self.load(), title, self.store)

    def load(self) -> reading.Content:
        return reading.Content(self.format, ORIGINALS.get(self.sha256))


@dataclass(frozen=True)
class ManagedDocument:
    content: reading.Content
    title: str
    store: str = ""

    @cached_property
    def ref(self) -> ContentRef:
        return ContentRef(sha256=sha256(self.content.data), format=self.content.format, store=self.store)

    @property
    def key(self) -> str:
        return self.ref.key(self.title)

    @property
    def size(self) -> int:
        return len(self.content.data)

    def read(self, progress: reading.Progress | None = None) -> Reading:
        """A source with nothing to say would look healthy, so that is an error."""
        settings.LIMITS.check("file_bytes", self.size)
        if saved := time_slices.saved(_progress("reading", self)):
            return _READING.validate_json(saved[0])
        content = self.content
        if guess := GuessedEncoding.objects.filter(sha256=self.ref.sha256).first():
            content = replace(content, guessed_encoding=guess.encoding)
        found = reading.read_with_notices(content, max_pages=settings.LIMITS.file_pages, progress=progress)
        if not found.passages:
            raise InvalidInputError("It holds no text.", code=reading.Fault.NO_TEXT)
        return found


def indexer() -> str:
    return _indexer(reading.VERSION, embedder().model)


def searchable_indexers() -> frozenset[str]:
    """An older reader's passages serve until they are replaced. Another model's vectors cannot be compared at all."""
    model = embedder().model
    return frozenset(_indexer(version, model) for version in range(1, reading.VERSION + 1))


def indexed_keys() -> set[str]:
    """Return the keys of the documents that can be searched, and so may be named by a hierarchy."""
    return set(IndexedDocument.objects.filter(indexer__in=searchable_indexers()).values_list("key", flat=True))


def current_keys() -> set[str]:
    """Return the keys of the documents that need not be read again."""
    return set(IndexedDocument.objects.filter(indexer=indexer()).values_list("key", flat=True))


def is_current(key: str) -> bool:
    return IndexedDocument.objects.filter(key=key, indexer=indexer()).exists()


def notices_by_key() -> dict[str, tuple[Notice, ...]]:
    rows = IndexedDocument.objects.exclude(notices=[]).values_list("key", "notices")
    return {key: tuple(Notice(**notice) for notice in notices) for key, notices in rows}


def index_lock() -> AbstractContextManager[None]:
    """A transaction in which nobody else changes the index. A long load must not hold the organization's lock."""
    return database.advisory_lock(f"index {current_org_id()}")


def index(
    document: ManagedDocument,
    passages: Sequence[Passage],
    notices: Sequence[Notice] = (),
    advance: Callable[[int], object] = int,
) -> None:
    """Make a document searchable by any hierarchy that names it. `advance` is told of each batch of passages."""
    found = Reading(list(passages), tuple(notices))
    vectors = _embedded(document, found, advance)
    ORIGINALS.put(document.content.data)
    with index_lock():
        if is_current(document.key):
            return
        search_index(document.store).prepare()
        is_read_otherwise = _is_read_otherwise(document, found)
        _replace(document, found, vectors)
        if is_read_otherwise:
            Rereading.objects.create(key=document.key, at=timezone.now())
            enqueue("follow_sources")


def rebuild_search_index() -> None:
    """Fill an organization's new search tables from its rows. No model is needed."""
    with index_lock():
        for store in set(IndexedDocument.objects.values_list("store", flat=True)):
            search_index(store).prepare()
        for document in IndexedDocument.objects.order_by("pk"):
            rows = IndexedPassage.objects.filter(document=document).order_by("pk")
            entries = [
                IndexEntry(row.pk, ranking.index_terms(row.passage, document.title), row.embedding) for row in rows
            ]
            search_index(document.store).add(document.pk, entries)


def drop_store(store: str) -> None:
    """Delete a store's passages, vectors and search tables. The originals stay, since old hierarchies name them."""
    with index_lock():
        search_index(store).drop()
        IndexedDocument.objects.filter(store=store).delete()


@cache
def _indexer(reader_version: int, model: str) -> str:
    return digest([str(reader_version), model])


def _embedded(document: ManagedDocument, found: Reading, advance: Callable[[int], object]) -> list[Vectors]:
    """In a job, this may yield the worker between batches. It saves its progress, so that no work is done twice."""
    saved_batches = time_slices.saved(_progress("vectors", document))
    earlier = [vector for batch in saved_batches for vector in np.load(BytesIO(batch))]
    advance(len(earlier))
    new = list[Vectors]()
    for start in range(len(earlier), len(found.passages), _BATCH):
        if new and time_slices.is_over():
            if not earlier:
                time_slices.save(_progress("reading", document), _READING.dump_json(found))
            buffer = BytesIO()
            np.save(buffer, new)
            time_slices.save(_progress("vectors", document), buffer.getvalue())
            time_slices.yield_worker()
        batch = found.passages[start : start + _BATCH]
        new += _vectors([ranking.index_text(passage, document.title) for passage in batch])
        advance(len(batch))
    return earlier + new


def _vectors(texts: list[str]) -> list[Vectors]:
    """Embed only what the organization has no vector for. A new revision has most of the old one's passages."""
    names = list(map(_vector_name, texts))
    one_of_each = IndexedPassage.objects.filter(vector_name__in=names).values("vector_name").annotate(one=Min("pk"))
    rows = IndexedPassage.objects.filter(pk__in=one_of_each.values("one")).only("vector_name", "vector")
    known = {row.vector_name: row.embedding for row in rows}
    if new := {name: text for name, text in zip(names, texts, strict=True) if name not in known}:
        known |= zip(new, embedder().embed(list(new.values())), strict=True)
    return [known[name] for name in names]


def _vector_name(text: str) -> str:
    return sha256(f"{embedder().model} {text}".encode())[:32]


def _progress(what: str, document: ManagedDocument) -> str:
    return f"{what} {document.key} {indexer()}"


def _is_read_otherwise(document: ManagedDocument, found: Reading) -> bool:
    rows = IndexedPassage.objects.filter(document__key=document.key).defer("vector").order_by("position")
    earlier = [row.passage for row in rows]
    return bool(earlier) and earlier != found.passages


def _replace(document: ManagedDocument, found: Reading, vectors: Sequence[Vectors]) -> None:
    passages = found.passages
    if encoding := document.content.guessed_encoding:
        GuessedEncoding.objects.get_or_create(sha256=document.ref.sha256, defaults={"encoding": encoding})
    if old := IndexedDocument.objects.filter(key=document.key).first():
        search_index(document.store).remove(old.pk)
        old.delete()
    terms = [ranking.index_terms(passage, document.title) for passage in passages]
    row = IndexedDocument.objects.create(
        key=document.key,
        store=document.store,
        title=document.title,
        indexer=indexer(),
        passages=len(passages),
        terms=sum(map(len, terms)),
        notices=[asdict(notice) for notice in found.notices],
    )
    passage_rows = IndexedPassage.objects.bulk_create(
        (_passage_row(row, passage, vector) for passage, vector in zip(passages, vectors, strict=True)), batch_size=500
    )
    passage_ids = [passage_row.pk for passage_row in passage_rows]
    search_index(document.store).add(row.pk, list(map(IndexEntry, passage_ids, terms, vectors)))
    if old is None:
        quotas.charge(document.size)  # Last, since the organization's submissions wait from here to the commit.


def _passage_row(document: IndexedDocument, passage: Passage, vector: Vectors) -> IndexedPassage:
    return IndexedPassage(
        document=document,
        position=passage.position,
        page=passage.page,
        vector=vector.tobytes(),
        vector_name=_vector_name(ranking.index_text(passage, document.title)),
        headings=passage.headings,
        table_header=passage.table_header,
        lead_in=passage.lead_in,
        text=passage.text,
        in_doubt=passage.in_doubt,
    )
