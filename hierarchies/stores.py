"""The health and the counts of each managed store. No model is loaded, so a web process can tell."""

from typing import Literal

from django.utils import timezone
from pydantic import BaseModel, Field

from connectors.index.documents import searchable_indexers
from connectors.models import IndexedDocument
from connectors.passages import Currency
from hierarchies.spec import HIERARCHY
from hierarchies.state import state_on
from truthlock.core.errors import NotFoundError


class StoreReport(BaseModel):
    id: str
    title: str
    health: Literal["ready", "needs_indexing"] = Field(
        description="While it needs indexing, the claims that depend on its unsearchable sources are refused."
    )
    sources: int
    in_force: int = Field(description="How many of its sources are in force today.")
    unsearchable: int = Field(description="How many of its sources wait to be indexed again.")
    passages: int = Field(description="How many passages of its sources can be searched.")


def reports() -> list[StoreReport]:
    version = HIERARCHY.current()
    today = timezone.now().date()
    stamps = state_on(version, today).stamps
    searchable = dict(IndexedDocument.objects.filter(indexer__in=searchable_indexers()).values_list("key", "passages"))
    found = []
    for store_id, title in version.spec.store_titles.items():
        keys = {
            source.id: source.content.key(source.title)
            for source in version.spec.sources.values()
            if source.content and source.store == store_id
        }
        unsearchable = sum(key not in searchable for key in keys.values())
        found.append(
            StoreReport(
                id=store_id,
                title=title,
                health="needs_indexing" if unsearchable else "ready",
                sources=len(keys),
                in_force=sum(stamps[source_id].currency(today) == Currency.IN_FORCE for source_id in keys),
                unsearchable=unsearchable,
                passages=sum(searchable.get(key, 0) for key in set(keys.values())),
            )
        )
    return found


def report(store_id: str) -> StoreReport:
    for found in reports():
        if found.id == store_id:
            return found
    raise NotFoundError("There is no such store.")
