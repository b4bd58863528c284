"""Versioned configuration. Each app declares its sections; a version never changes, so records can pin it."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db.models import QuerySet
from pydantic import BaseModel

from orgs.audit import audit
from orgs.infra import database
from orgs.models import ConfigVersion
from orgs.organizations import org_lock
from orgs.roles import Actor
from orgs.scope import current_org_id
from truthlock.core.errors import InvalidInputError, NotFoundError
from truthlock.proofs.canonical import Json, digest

SpecT = TypeVar("SpecT", bound=BaseModel)

_NEWEST = "(SELECT id FROM orgs_configversion WHERE org_id = %s AND section = %s ORDER BY number DESC LIMIT 1)"

_read_together: ContextVar[dict[tuple[UUID, str], "Version[Any]"]] = ContextVar("versions")


@dataclass(frozen=True, eq=False)
class Version(Generic[SpecT]):
    """Compared by identity, so that what is derived from a version can be cached by it."""

    number: int
    sha256: str
    spec: SpecT

    @property
    def pin(self) -> Json:
        return {"version": self.number, "sha256": self.sha256}


@dataclass(frozen=True)
class Section(Generic[SpecT]):
    name: str
    spec_type: type[SpecT]

    def rows(self) -> QuerySet[ConfigVersion]:
        return ConfigVersion.objects.filter(section=self.name).order_by("-number")

    def current(self, at: datetime | None = None) -> Version[SpecT]:
        if at:
            return _load(self, self.rows().filter(created_at__lte=at).values_list("pk", flat=True).first())
        return _read_together.get({}).get((current_org_id(), self.name)) or _newest(self)[0]

    def version(self, number: int) -> Version[SpecT]:
        """Version 0 is the default, which holds until a version is published."""
        row_id = self.rows().filter(number=number).values_list("pk", flat=True).first()
        if number and row_id is None:
            raise NotFoundError(f"There is no version {number} of the {self.name}.")
        return _load(self, row_id)

    def check(self, spec: SpecT) -> None:
        """Raise MisplacedError if a new version may not be so. Unlike the spec's own rules, this spares stored ones."""

    def publish(self, spec: SpecT, *, actor: Actor) -> bool:
        """Make a new version, unless nothing differs from the current one. Return whether one was made."""
        self.check(spec)
        data = spec.model_dump(mode="json")
        if re.search(r"(?<!\\)(?:\\\\)*\\u0000", json.dumps(data)):  # PostgreSQL's JSON cannot hold one.
            raise InvalidInputError(f"The {self.name} must not hold a NUL character.")
        with org_lock():
            latest = self.current()
            if latest.number and latest.spec == spec:
                return False
            row = ConfigVersion.objects.create(
                section=self.name, number=latest.number + 1, spec=data, sha256=digest(data), created_by=actor.id
            )
            audit("config.published", actor, section=self.name, version=row.number, sha256=row.sha256)
        return True


@contextmanager
def read_together(*sections: Section[Any]) -> Iterator[None]:
    """Read several sections in one query. They stay as read, so the block must neither wait nor publish."""
    versions = zip(sections, _newest(*sections), strict=True)
    token = _read_together.set({(current_org_id(), section.name): version for section, version in versions})
    try:
        yield
    finally:
        _read_together.reset(token)


def _newest(*sections: Section[Any]) -> list[Version[Any]]:
    names = (part for each in sections for part in (current_org_id(), each.name))
    row_ids = database.first_row(f"SELECT {', '.join([_NEWEST] * len(sections))}", *names)
    return list(map(_load, sections, row_ids))


def _load(section: Section[Any], row_id: UUID | str | None) -> Version[Any]:
    return _cached(section, database.as_id(row_id) if row_id else None)


@lru_cache(maxsize=1024)
def _cached(section: Section[Any], row_id: UUID | None) -> Version[Any]:
    if row_id is None:
        default = section.spec_type()
        return Version(0, digest(default.model_dump(mode="json")), default)
    row = ConfigVersion.objects.get(pk=row_id)
    return Version(row.number, row.sha256, section.spec_type.model_validate(row.spec))
