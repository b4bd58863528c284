"""The one way into the managed store, for the API, the console, organization files and indexing again.

`read` finds every fault and stores nothing, so a load of many documents can be refused before any is embedded. `store`
makes them searchable by any hierarchy that names them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol

from connectors import reading
from connectors.index import documents
from connectors.index.documents import ManagedDocument
from connectors.models import IndexedDocument
from connectors.reading import Reading
from orgs import quotas


class ProgressReporter(Protocol):
    def begin(self, what: str, total: int) -> None: ...

    def advance(self, amount: float) -> None: ...


class _NoProgress:
    def begin(self, what: str, total: int) -> None:
        pass

    def advance(self, amount: float) -> None:
        pass


@dataclass(frozen=True)
class Arrival:
    """A document on its way in. It is fetched for each step, so that a large folder is never all in memory."""

    fetch: Callable[[], ManagedDocument]
    error_context: Callable[[], AbstractContextManager[None]] = nullcontext
    """Adds to an error which of many documents it is about."""


@dataclass(frozen=True)
class Read:
    arrival: Arrival
    key: str
    reading: Reading


def ingest(document: ManagedDocument, progress: ProgressReporter | None = None) -> None:
    """Make one document searchable, unless this release's reader and this embedding model have done so."""
    if not documents.is_current(document.key):
        progress = progress or _NoProgress()
        store(read([Arrival(lambda: document)], progress), progress)


def read(arrivals: Sequence[Arrival], progress: ProgressReporter) -> list[Read]:
    progress.begin("Reading documents", len(arrivals))
    found = list[Read]()
    sizes = dict[str, int]()
    for arrival in arrivals:
        reach = _page_by_page(progress)
        with arrival.error_context():
            document = arrival.fetch()
            found.append(Read(arrival, document.key, document.read(reach)))
        sizes[document.key] = document.size
        reach(1, 1)
    _require_room(sizes)
    return found


def store(found: Sequence[Read], progress: ProgressReporter) -> None:
    progress.begin("Indexing passages", sum(len(pending.reading.passages) for pending in found))
    for pending in found:
        with pending.arrival.error_context():
            document = pending.arrival.fetch()
        documents.index(document, pending.reading.passages, pending.reading.notices, progress.advance)


def require_room(arriving: Iterable[ManagedDocument], *, promised: int) -> None:
    """Raise NoRoomError if these do not fit beside the bytes that are promised to others. Nothing is charged yet."""
    _require_room({document.key: document.size for document in arriving}, promised)


def _require_room(sizes: Mapping[str, int], promised: int = 0) -> None:
    new_bytes = sum(size for key, size in sizes.items() if not IndexedDocument.objects.filter(key=key).exists())
    if new_bytes:
        quotas.require_room(promised + new_bytes)


def _page_by_page(progress: ProgressReporter) -> reading.Progress:
    """Return a callback that reports the pages of one document as fractions of a single step."""
    reported = 0.0

    def reach(done: int, total: int) -> None:
        nonlocal reported
        share = done / max(total, 1)
        progress.advance(share - reported)
        reported = share

    return reach
