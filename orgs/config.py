"""Versioned configuration. Each app declares its sections; a version never changes, so records can pin it."""

import json
import re
from collections.abc import Iterator, Mapping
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
from orgs.models import ConfigVersion
from orgs.organizations import org_lock
from orgs.roles import Actor
from orgs.scope import current_org_id
from truthlock.core.errors import InvalidInputError, NotFoundError
from truthlock.proofs.canonical import Json, digest

SpecT = TypeVar("SpecT", bound=BaseModel)

_NEWEST_ID = (
    "(SELECT id FROM orgs_configversion WHERE org_id = %(org)s AND section = '{}' ORDER BY number DESC LIMIT 1)"
)

_already_read: ContextVar[dict[tuple[UUID, str], "Version[Any]"]] = ContextVar("versions")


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
        if version := _already_read.get({}).get((current_org_id(), self.name)):
            return version
        (row_id,) = ConfigVersion.objects.values_by_sql(f"SELECT {self.newest_id_sql}")
        return _load(self, row_id)

    @property
    def newest_id_sql(self) -> str:
        """A subquery for the id of the current version. Another query can select it, for `already_read`."""
        return _NEWEST_ID.format(self.name)

    def version(self, number: int) -> Version[SpecT]:
        """Version 0 is the default, which holds until a version is published."""
        if number == 0:
            return _load(self, None)
        row_id = self.rows().filter(number=number).values_list("pk", flat=True).first()
        if row_id is None:
            raise NotFoundError(f"There is no version {number} of the {self.name}.")
        return _load(self, row_id)

    def check(self, spec: SpecT) -> None:
        """Raise FieldError if a new version may not be so. Unlike the spec's own rules, this spares stored ones."""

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
def already_read(row_ids: Mapping[Section[Any], UUID | str | None]) -> Iterator[None]:
    """Take these versions as current, with no query. They stay as read, so the block must neither wait nor publish."""
    org_id = current_org_id()
    versions = {(org_id, section.name): _load(section, row_id) for section, row_id in row_ids.items()}
    token = _already_read.set(versions)
    try:
        yield
    finally:
        _already_read.reset(token)


@lru_cache(maxsize=1024)
def _load(section: Section[Any], row_id: UUID | str | None) -> Version[Any]:
    """A version never changes, so it is read from the database once."""
    if row_id is None:
        default = section.spec_type()
        return Version(0, digest(default.model_dump(mode="json")), default)
    row = ConfigVersion.objects.get(pk=row_id)
    return Version(row.number, row.sha256, section.spec_type.model_validate(row.spec))
