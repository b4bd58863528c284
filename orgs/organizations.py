"""Finding and locking organizations."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from orgs.infra import database
from orgs.models import Organization
from orgs.scope import current_org_id
from truthlock.core.errors import NotFoundError


def find_org(slug: str) -> Organization:
    org = Organization.objects.filter(slug=slug, active=True).first() if slug.isprintable() else None
    if org is None:
        raise NotFoundError(f"There is no organization {slug!r}.")
    return org


def current_org() -> Organization:
    return Organization.objects.get(pk=current_org_id())


@contextmanager
def org_lock() -> Iterator[None]:
    """A transaction in which nobody else appends to this organization's logs or changes its configuration."""
    with transaction.atomic():
        if database.is_postgres():  # On SQLite, every transaction has the whole database to itself.
            database.first_row("SELECT 1 FROM orgs_organization WHERE id = %s FOR NO KEY UPDATE", current_org_id())
        yield
