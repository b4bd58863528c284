"""Having the workers index again the documents that an older reader, or another embedding model, indexed."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Protocol, TypeVar

from django.db.models import Q
from django.utils import timezone

from connectors.index import documents, tasks
from connectors.index.documents import ContentRef
from connectors.inference.embedding import embedder
from orgs.models import WatchedJob
from orgs.roles import SYSTEM

AT_A_TIME = 10
"""Few, because the organization's uploads, refreshes and webhooks wait in the same queue."""

_AFTER_A_FAILURE = timedelta(days=1)


class IndexedSource(Protocol):
    @property
    def content(self) -> ContentRef | None: ...

    @property
    def title(self) -> str: ...


SourceT = TypeVar("SourceT", bound=IndexedSource)


def outdated(sources: Iterable[SourceT]) -> dict[str, tuple[SourceT, ContentRef]]:
    """Return the documents that are due to be indexed again, by key, each with a source that names it."""
    current = documents.current_keys()
    due = {}
    for source in sources:
        if source.content and (key := source.content.key(source.title)) not in current:
            due[key] = (source, source.content)
    return due


def start_some(sources: Iterable[IndexedSource]) -> bool:
    """Start a job for each of the next few. Return whether more are left to start."""
    if not (due := outdated(sources)):
        return False
    failed_lately = Q(status=WatchedJob.Status.FAILED, created_at__gt=timezone.now() - _AFTER_A_FAILURE)
    started = WatchedJob.objects.filter(Q(status=WatchedJob.Status.WAITING) | failed_lately, kind=tasks.KIND)
    left = sorted(due.keys() - set(started.values_list("subject", flat=True)))
    if left:
        embedder().embed(["health"])  # A missing model is waited for here, or it would count against each document.
    for key in left[:AT_A_TIME]:
        source, content = due[key]
        tasks.start(content, source.title, actor=SYSTEM)
    return len(left) > AT_A_TIME
