"""Having a worker index a document, since a production web process loads no model."""

from django.conf import settings

from connectors.managed import documents
from connectors.managed.documents import ContentRef, Document
from orgs import watched_jobs
from orgs.jobs import pulse
from orgs.models import WatchedJob
from orgs.roles import Actor
from truthlock.core.errors import InvalidInputError, UnavailableError

PATIENCE_SECONDS = 80
"""Less than an idempotency key's request is taken to be in flight."""

KIND = "index_document"


def index_in_a_worker(document: Document, *, actor: Actor) -> None:
    """Return once it is indexed. On the embedded default, where this process is the worker, do nothing."""
    if not settings.REDIS_URL or document.key in documents.indexed_keys():
        return
    watched = WatchedJob.objects.filter(kind=KIND, subject=document.key, status=WatchedJob.Status.WAITING).first()
    if watched is None:
        documents.ORIGINALS.put(document.content.data)
        watched = start(document.ref, document.title, actor=actor)
    watched_id = watched.id
    watched = pulse.wait_for(
        lambda: WatchedJob.objects.find(watched_id), lambda each: not each.is_waiting, PATIENCE_SECONDS, watched_id
    )
    if watched.is_waiting:
        raise UnavailableError("The document is still being indexed. Send it again shortly.", code="indexing")
    if watched.status == WatchedJob.Status.FAILED:
        raise InvalidInputError(watched.message)


def start(content: ContentRef, title: str, *, actor: Actor) -> WatchedJob:
    """The content must be among the stored originals."""
    return watched_jobs.start(KIND, content.key(title), actor=actor, title=title, content=dict(content))


@watched_jobs.job
def index_job(run: watched_jobs.Run) -> None:
    content, title = ContentRef(**run.watched.arguments["content"]), run.watched.arguments["title"]
    if not documents.is_current(content.key(title)):
        document = Document(content.load(), title)
        documents.index(document, document.read())
    run.end(WatchedJob.Status.DONE, "Indexed.")
