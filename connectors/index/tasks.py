"""Handing a document to the ingest job, and getting its outcome back. A production web process loads no model."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.conf import settings

from connectors.index import documents, ingest
from connectors.index.documents import ContentRef, ManagedDocument
from connectors.models import Refusal
from connectors.reading import Content
from orgs.infra.blobs import BlobStore
from orgs.jobs import notifications, watched_jobs
from orgs.models import WatchedJob
from orgs.organizations import org_lock
from orgs.roles import Actor
from truthlock.core.errors import NoRoomError, UnavailableError

PATIENCE_SECONDS = 80
"""Shorter than the time for which a request with an idempotency key counts as still running."""

KIND = "index_document"

MOST_WAITING = 1_000
"""How many of one organization's uploads may wait for a worker."""
_RETRY_SECONDS = 30


_UPLOADS = BlobStore("uploads")
"""Where a file waits for its job, so that one that is refused never lies among the originals."""
_SALT_BYTES = 16
"""Each upload is a blob of its own, so that deleting one never takes another's bytes."""


def ingest_and_wait(document: ManagedDocument, *, actor: Actor) -> None:
    """Return once it is searchable, or raise what `ingest` raised, in whichever process."""
    if not settings.REDIS_URL:  # This process is the worker.
        ingest.ingest(document)
    elif not documents.is_current(document.key):
        _wait_for(_job_for(document, actor))


def start(content: ContentRef, title: str, *, actor: Actor) -> WatchedJob:
    """Start the job for content that is among the stored originals."""
    return watched_jobs.start(KIND, content.key(title), actor=actor, title=title, content=dict(content))


@contextmanager
def put_aside(uploads: Sequence[ManagedDocument]) -> Iterator[list[dict[str, Any]]]:
    """Keep all the uploads until their jobs have ended, or keep none and raise NoRoomError.

    Yield the arguments by which each job finds its upload. Start the jobs in the block, which holds their room.
    """
    _require_room(uploads)
    kept = []
    try:
        for upload in uploads:  # Outside the lock, since it may be slow.
            kept.append(_keep(upload))
        with org_lock():
            _require_room(uploads)
            yield kept
    except BaseException:
        for arguments in kept:
            _UPLOADS.delete(arguments["blob"])
        raise


def _keep(upload: ManagedDocument) -> dict[str, Any]:
    content = upload.content
    blob = _UPLOADS.put(secrets.token_bytes(_SALT_BYTES) + content.data)
    return {
        "blob": blob,
        "sha256": upload.ref.sha256,
        "size": upload.size,
        "store": upload.store,
        "format": content.format,
        "guessed_encoding": content.guessed_encoding,
    }


def _require_room(uploads: Sequence[ManagedDocument]) -> None:
    """Waiting uploads count against the quota before they are charged. An empty queue takes an upload of any size."""
    jobs = WatchedJob.objects.filter(status=WatchedJob.Status.WAITING, arguments__has_key="blob")
    waiting = [arguments.get("size", 0) for arguments in jobs.values_list("arguments", flat=True)]
    held = sum(waiting)
    ingest.require_room(uploads, promised=held)
    if len(waiting) + len(uploads) > MOST_WAITING:
        raise _queue_full(f"At most {MOST_WAITING:,} uploads may wait, so this must wait until some finish.")
    if waiting and held + sum(upload.size for upload in uploads) > settings.LIMITS.unfinished_bytes:
        cause = f"this organization has {held:,} in uploads, so this must wait until some finish"
        raise _queue_full(settings.LIMITS.explain("unfinished_bytes", cause))


def _queue_full(message: str) -> NoRoomError:
    return NoRoomError(message, code="queue_full", retry_after=_RETRY_SECONDS)


def document_for(watched: WatchedJob, title: str) -> ManagedDocument:
    given = watched.arguments
    if "blob" not in given:
        return ContentRef(**given["content"]).document(title)
    content = Content(given["format"], _UPLOADS.get(given["blob"])[_SALT_BYTES:], given.get("guessed_encoding", ""))
    return ManagedDocument(content, title, given.get("store", ""))


def clear_away(watched: WatchedJob) -> None:
    if "blob" in watched.arguments:
        _UPLOADS.delete(watched.arguments["blob"])


def _job_for(document: ManagedDocument, actor: Actor) -> WatchedJob:
    """A caller who sends the document again joins the job that has it."""
    if waiting := WatchedJob.objects.filter(kind=KIND, subject=document.key, status=WatchedJob.Status.WAITING).first():
        return waiting
    with put_aside([document]) as [arguments]:
        return watched_jobs.start(KIND, document.key, actor=actor, title=document.title, **arguments)


def _wait_for(started: WatchedJob) -> None:
    watched = notifications.wait_for(
        lambda: WatchedJob.objects.find(started.id), lambda job: not job.is_waiting, PATIENCE_SECONDS, started.id
    )
    if watched.is_waiting:
        raise UnavailableError("The document is still being indexed. Send it again shortly.", code="indexing")
    if watched.status == WatchedJob.Status.FAILED:
        refusal = Refusal.objects.filter(job=watched).first()
        raise refusal.error if refusal else UnavailableError(watched.message)
