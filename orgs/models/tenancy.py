"""Organizations, and the base of every row that belongs to one."""

import uuid
from collections.abc import Iterable
from typing import Any, ClassVar, Self, TypeVar

from django.db import models
from django.utils import timezone

from orgs.infra import database
from orgs.scope import ScopeError, current_org_id
from truthlock.core.errors import NotFoundError

RowT = TypeVar("RowT", bound="TenantRow")


class Organization(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    slug = models.SlugField(max_length=63, unique=True)
    name = models.CharField(max_length=200)
    active = models.BooleanField(default=False)
    """False until its first file has been applied in full."""
    created_at = models.DateTimeField(default=timezone.now)


class TenantManager(models.Manager[RowT]):
    def get_queryset(self) -> models.QuerySet[RowT]:
        return super().get_queryset().filter(org_id=current_org_id())

    def across_orgs(self) -> models.QuerySet[RowT]:
        """Only for finding out which organization a key, a verify code or a job belongs to."""
        return super().get_queryset()

    def create(self, **fields: Any) -> RowT:
        """As Django's, but without building the scope's filter, which an insert has no use for."""
        row = self.model(**fields)
        row.save(force_insert=True)
        return row

    def bulk_create(self, objs: Iterable[RowT], *args: Any, **kwargs: Any) -> list[RowT]:
        rows = list(objs)
        for row in rows:
            row.bind_to_scope()
        return super().bulk_create(rows, *args, **kwargs)

    def find(self, row_id: uuid.UUID | str) -> RowT:
        """Return a row by an id that a caller gave. Another organization's row is simply not found."""
        try:
            row = self.filter(pk=uuid.UUID(str(row_id))).first()
        except ValueError:
            row = None
        if row is None:
            raise NotFoundError(f"There is no such {self.model._meta.verbose_name}.")
        return row

    def first_by_sql(self, sql: str, **values: Any) -> RowT | None:
        """Return the first row that a query selects, with any other columns as attributes.

        This and `values_by_sql` are for the few queries that every request makes, since the ORM takes several times as
        long to build a query as the database takes to run it. The SQL must filter by `%(org)s`, which the scope fills.
        """
        parameters = {name: database.as_parameter(value) for name, value in _in_scope(sql, values).items()}
        with database.prepared_statements():
            row = next(iter(self.across_orgs().raw(sql, parameters)), None)
        if row is not None and row.org_id != current_org_id():
            raise ScopeError(f"A query selected a {self.model.__name__} row of another organization.")
        return row

    def values_by_sql(self, sql: str, **values: Any) -> Any:
        """Return the first row that a query selects as a tuple of the driver's own values, or None."""
        return database.first_row(sql, **_in_scope(sql, values))


def _in_scope(sql: str, values: dict[str, Any]) -> dict[str, Any]:
    if "org_id = %(org)s" not in sql:
        raise ScopeError("A query of tenant rows must filter by `org_id = %(org)s`.")
    return values | {"org": current_org_id()}


class TenantRow(models.Model):
    # With no index of its own, a planner cannot prefer "all of this tenant's rows" to a selective index.
    org = models.ForeignKey(Organization, on_delete=models.PROTECT, related_name="+", db_index=False)

    objects: ClassVar[TenantManager[Self]] = TenantManager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.bind_to_scope()
        super().save(*args, **kwargs)

    def bind_to_scope(self) -> None:
        org_id = current_org_id()
        self.org_id = self.org_id or org_id
        related = [row for row in self._state.fields_cache.values() if isinstance(row, TenantRow)]
        # A related row with no organization is new, and is checked when it is saved.
        if any(row.org_id and row.org_id != org_id for row in (self, *related)):
            raise ScopeError(f"A {type(self).__name__} row would reach into another organization.")


class PublicRow(TenantRow):
    """A row whose id callers see."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
