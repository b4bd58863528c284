"""From a file on disk to what the organization should be. Nothing is stored."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import Any

from django.conf import settings
from pydantic import BaseModel

from connectors import reading
from connectors.index.documents import ContentRef, ManagedDocument
from hierarchies.spec import HIERARCHY, Hierarchy, Source, Tier, stored_as
from interfaces.orgfile.files import read_file
from interfaces.orgfile.folders import sources_in
from interfaces.orgfile.markup import Markup
from interfaces.orgfile.schema import FileSource, Folder, OrgFile
from orgs.config import Section
from truthlock.core.errors import InvalidInputError, LimitExceededError
from truthlock.core.schema import FieldError, Path, parse


@dataclass(frozen=True)
class SourceInFile:
    """A source, and where the file lists it."""

    source: FileSource
    place: Path
    base: FilePath

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """Report what goes wrong with the source's document by its name and place."""
        with _locating_errors(self.place, f"{self.source.file or self.source.id}: "):
            yield

    def content(self) -> reading.Content:
        source = self.source
        if source.text is not None:
            return reading.from_text(source.text, source.format or "markdown")
        if source.format not in (None, *reading.FORMATS):
            raise InvalidInputError(f"The format must be one of {', '.join(reading.FORMATS)}.")
        name = f"file{reading.FORMATS[source.format].suffixes[0]}" if source.format else source.file or ""
        if source.file is None:
            try:
                return reading.load(name, base64.b64decode("".join((source.base64 or "").split()), validate=True))
            except ValueError:
                raise InvalidInputError("This is not base64.") from None
        path = self.base / source.file
        if not path.is_file():
            raise InvalidInputError(f"There is no such file in {path.parent.absolute()}.")
        settings.LIMITS.check("file_bytes", path.stat().st_size)
        return reading.load(name, read_file(path))


@dataclass(frozen=True)
class DesiredState:
    markup: Markup
    slug: str
    name: str
    sections: dict[Section[Any], BaseModel]
    documents: dict[ContentRef, SourceInFile]
    """Their contents are read again when needed, so that a large folder is never all in memory."""

    @contextmanager
    def locating_errors(self, listed: SourceInFile) -> Iterator[None]:
        """Report what goes wrong with a document by its line in the file."""
        try:
            with listed.locating_errors():
                yield
        except FieldError as error:
            raise self.markup.locate(error) from None


def load(path: FilePath) -> DesiredState:
    markup = Markup.read(path)
    try:
        file = parse(OrgFile, markup.data())
        listed = [[*_listed(tier.sources, rank, path.parent)] for rank, tier in enumerate(file.hierarchy.tiers)]
        hierarchy, documents = _hierarchy(file, listed)
    except FieldError as error:
        raise markup.locate(error) from None
    return DesiredState(
        markup, file.org.slug, file.org.name or file.org.slug, {HIERARCHY: hierarchy} | file.sections(), documents
    )


@contextmanager
def _locating_errors(place: Path, name: str = "") -> Iterator[None]:
    try:
        yield
    except (InvalidInputError, LimitExceededError) as error:
        raise FieldError(place, name + error.message) from None
    except OSError as error:  # Such as a name that is too long to look for.
        raise FieldError(place, f"{name}{error.strerror}") from None


def _listed(entries: tuple[dict[str, Any], ...], rank: int, base: FilePath) -> Iterator[SourceInFile]:
    for index, entry in enumerate(entries):
        place = ("hierarchy", "tiers", rank, "sources", index)
        if "folder" in entry:
            folder = parse(Folder, entry, at=place)
            with _locating_errors(place):
                sources = sources_in(folder, base)
        else:
            sources = [parse(FileSource, entry, at=place)]
        yield from (SourceInFile(source, place, base) for source in sources)


def _hierarchy(file: OrgFile, listed: list[list[SourceInFile]]) -> tuple[Hierarchy, dict[ContentRef, SourceInFile]]:
    tiers = []
    documents = dict[ContentRef, SourceInFile]()
    for tier, entries in zip(file.hierarchy.tiers, listed, strict=True):
        sources = []
        for entry in entries:
            store = stored_as(entry.source.store)
            content = None
            if not entry.source.connector:
                with entry.locating_errors():
                    content = ManagedDocument(entry.content(), entry.source.title, store).ref
            holder = {"content": content, "connector": entry.source.connector}
            sources.append(Source.model_validate(entry.source.facts() | holder))
            if content:
                documents.setdefault(content, entry)
        tiers.append(Tier(name=tier.name, max_grade=tier.max_grade, sources=tuple(sources)))
    parts = {"tiers": tiers, "connectors": file.connectors, "stores": file.stores}
    try:
        return parse(Hierarchy, dict(file.hierarchy) | parts), documents
    except FieldError as error:
        match error.path:
            case ("tiers", int(rank), "sources", int(index), *rest):  # A folder makes many sources of one entry.
                raise FieldError((*listed[rank][index].place, *rest), error.problem) from None
            case ("stores", *_):
                raise
        raise FieldError(("hierarchy", *error.path), error.problem) from None
