"""Finding passages by their words and by their meaning, with what each database offers.

Each store of each organization has search tables of its own, so no other's passages sway or crowd out its results.
They hold nothing that is not in its rows, and can be built again from them.
"""

from uuid import uuid5

from connectors.index.search.base import IndexEntry, SearchIndex, Selection
from connectors.index.search.postgres import PostgresIndex
from connectors.index.search.sqlite import SqliteIndex
from orgs.infra import database
from orgs.scope import current_org_id

__all__ = ["IndexEntry", "Selection", "search_index"]


def search_index(store: str = "") -> SearchIndex:
    owner = uuid5(current_org_id(), store) if store else current_org_id()
    return (PostgresIndex if database.is_postgres() else SqliteIndex)(owner)
