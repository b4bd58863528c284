"""From the documents that a store returns for a claim to the few passages that a grader is shown."""

import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from django.conf import settings
from django.utils import timezone

from connectors import reading
from connectors.base import Connector, ConnectorUnavailableError
from connectors.index.inline import MemoryStore
from connectors.inference.embedder import Embedder
from connectors.outside.spec import OutsideSpec
from connectors.passages import Currency, Hit, Passage, Validity

__all__ = ["Document", "DocumentSpec"]

PROBE = "health"
"""What a health check searches for."""

LONGEST_QUERY = 2_000
"""In characters. Servers refuse a longer URL. The passages are still ranked and graded against the whole claim."""


class UnreadDocumentError(ConnectorUnavailableError):
    """The store answers, but a document that it found for this claim could not be read. Other claims may fare well."""


class UnreadResultError(ConnectorUnavailableError):
    """The store answers, but its results do not fit the connector's settings."""


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    title: str
    passages: Sequence[Passage]
    stamp: Validity = field(default_factory=Validity)
    url: str = ""
    names: frozenset[str] = frozenset()
    retracted: bool = False

    @property
    def size(self) -> int:
        return 1 + sum(len(passage.text) for passage in self.passages)

    def hits(self) -> list[Hit]:
        return [self.hit(place) for place in range(len(self.passages))]

    def hit(self, place: int) -> Hit:
        return Hit(self.passages[place], self.id, self.title, self.stamp, self.url, self.names, self.retracted)


class DocumentSpec(OutsideSpec):
    """A kind of store that finds whole documents. A subclass has only to fetch them."""

    @abstractmethod
    def fetch(self, claim: str) -> Sequence[Document]:
        """Return what the store finds, or raise ConnectorUnavailableError."""

    def connect(self, embedder: Embedder) -> Connector:
        return DocumentStore(self.fetch, embedder)


@dataclass(frozen=True)
class DocumentStore:
    fetch: Callable[[str], Sequence[Document]]
    embedder: Embedder
    check: Callable[[], object] | None = None
    """The health check, where a search for PROBE would not be a true one."""

    def search(self, query: str, *, limit: int) -> list[Hit]:
        found = self.fetch(printable_line(query)[:LONGEST_QUERY])
        hits = dict.fromkeys(hit for document in found for hit in document.hits())
        return HitIndex(list(hits), self.embedder).search(query, limit=limit)

    def health(self) -> None:
        (self.check or partial(self.fetch, PROBE))()


class HitIndex:
    """Passages in force are ranked apart from the rest, so that old revisions never crowd out the one that holds."""

    def __init__(self, hits: list[Hit], embedder: Embedder) -> None:
        self._hits = hits
        self._embedder = embedder
        self._grouped: tuple[date, list[MemoryStore]] = (date.min, [])

    def search(self, query: str, *, limit: int) -> list[Hit]:
        """Return up to `limit` of those in force today, then as many undated ones, then as many others."""
        if self._grouped[0] != (today := timezone.now().date()):
            self._grouped = (today, self._stores(today))
        return [hit for store in self._grouped[1] for hit in store.search(query, limit=limit)]

    def _stores(self, on: date) -> list[MemoryStore]:
        groups = defaultdict[int, list[Hit]](list)
        order = {Currency.IN_FORCE: 0, Currency.UNDATED: 1}
        for hit in self._hits:
            groups[order.get(hit.stamp.currency(on), len(order))].append(hit)
        return [MemoryStore(groups[rank].copy, self._embedder) for rank in sorted(groups)]


def read_text(text: str, format: str) -> list[Passage]:
    try:
        return reading.read(reading.from_text(text, format)) if text.strip() else []
    except reading.UnreadableFileError as error:
        raise ConnectorUnavailableError(f"A result cannot be read. {error.message}") from None


def read_file(name: str, data: bytes) -> list[Passage]:
    """Raises UnreadableFileError, so that the caller can say which file it was."""
    return reading.read(reading.load(name, data), max_pages=settings.LIMITS.file_pages)


def printable_line(text: str) -> str:
    return re.sub(" +", " ", "".join(char if char.isprintable() else " " for char in text)).strip()
