"""Which documents the citation markers of a claim point at. Pure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from claims.extraction.markup import citation_markers
from claims.submission import SuppliedDocument
from hierarchies.spec import REQUEST_SOURCE, Hierarchy

_FILE = re.compile(r"([\w ./-]+?)\.(?:pdf|md|txt|docx?|html?|xlsx?|csv|pptx?)\b", re.IGNORECASE)
_LABEL = re.compile(r"^\W*(?:see |from |(?:sources?|ref|citation): ?)?", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://[^\s()\]#]+")
_NUMBERS = re.compile(r"(?:\^|passages?|doc(?:ument)?s?|sources?|contexts?|and|[\s\d#,;&\[\]()])+", re.IGNORECASE)

Origin = tuple[str, str]


@dataclass(frozen=True)
class Citable:
    origin: Origin
    names: tuple[str, ...]
    url: str = ""
    number: int | None = None
    """Its place among the request's documents, from 1."""


def citables(hierarchy: Hierarchy, documents: Sequence[SuppliedDocument]) -> list[Citable]:
    held = [
        Citable((source.id, ""), (source.id, source.title), source.url)
        for source in hierarchy.sources.values()
        if source.content
    ]
    return held + [
        Citable((REQUEST_SOURCE, str(index)), (document.title or "",), document.url or "", index + 1)
        for index, document in enumerate(documents)
    ]


def cited(snippet: str, documents: Sequence[Citable]) -> Iterator[tuple[str, set[Origin]]]:
    """Yield each marker with the documents that it may mean. One that names no known document is passed over."""
    for marker in citation_markers(snippet):
        if _NUMBERS.fullmatch(marker):
            numbers = dict.fromkeys(map(int, re.findall(r"\d+", marker)))
            meanings = [{document.origin for document in documents if document.number == number} for number in numbers]
        else:
            meanings = [{document.origin for document in documents if _names(marker, document)}]
        yield from ((marker, origins) for origins in meanings if origins)


def _names(marker: str, document: Citable) -> bool:
    if address := _ADDRESS.search(marker):
        return address[0].rstrip("/") == document.url.rstrip("/")
    file = _FILE.match(_LABEL.sub("", marker))
    return bool(file and _key(file[0]) in map(_key, (*document.names, document.url)))


def _key(name: str) -> str:
    stem = PurePosixPath(name).name
    file = _FILE.fullmatch(stem)
    return "".join(filter(str.isalnum, (file[1] if file else stem).casefold()))
