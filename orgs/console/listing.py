"""Lists: a page of rows, the filters above them, and the names behind actors' ids."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, time
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from orgs.console.forms import Day, Form
from orgs.models import ApiKey, Person

T = TypeVar("T")

PAGE_SIZE = 25


@dataclass(frozen=True)
class Listing(Generic[T]):
    rows: list[T]
    number: int
    has_next: bool
    start: int
    """How many rows come before these."""


def paged(request: HttpRequest, rows: Sequence[T] | QuerySet[Any, T], size: int = PAGE_SIZE) -> Listing[T]:
    """Nothing is counted, so the first pages of a huge table cost what those of a small one do."""
    asked = request.GET.get("page", "")
    number = max(1, int(asked)) if asked.isdecimal() and len(asked) < 8 else 1
    start = (number - 1) * size
    found = list(rows[start : start + size + 1])
    return Listing(found[:size], number, len(found) > size, start)


class Filter(Form):
    """Every field is optional. While one is wrong, the list is empty rather than unfiltered."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.required = False

    def chosen(self, *names: str) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in names if self.cleaned_data[name]}

    @property
    def is_used(self) -> bool:
        return any(self.data.get(name) for name in self.fields)


class DatedFilter(Filter):
    since = Day(label="From")
    until = Day(label="To")

    def period(self, field: str) -> Q:
        period = Q()
        if since := self.cleaned_data["since"]:
            period &= Q(**{f"{field}__gte": datetime.combine(since, time.min, UTC)})
        if until := self.cleaned_data["until"]:
            period &= Q(**{f"{field}__lte": datetime.combine(until, time.max, UTC)})
        return period


def names_of(actors: Iterable[str]) -> dict[str, str]:
    """Return an email address or a key's name for each id. The ids must come from this organization's own rows."""
    names = {actor: actor for actor in actors} | {"command-line": "Command line", "system": "TruthLock"}
    ids: dict[str, list[UUID]] = {"person": [], "key": []}
    for actor in names:
        kind, _, row_id = actor.partition(":")
        with suppress(KeyError, ValueError):
            ids[kind].append(UUID(row_id))
    people = {f"person:{person.id}": person.email for person in Person.objects.filter(pk__in=ids["person"])}
    keys = {f"key:{key.id}": f"Key “{key.name or key.prefix}”" for key in ApiKey.objects.filter(pk__in=ids["key"])}
    return names | people | keys
