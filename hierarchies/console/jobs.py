"""The slow work behind the pages, which needs the embedding model: reading an upload, and trying a connector."""

import secrets
from collections.abc import Sequence

from connectors.managed import documents
from connectors.managed.documents import Document
from connectors.managed.embedding import embedder
from connectors.outside.registry import connect
from connectors.reading import Content
from hierarchies import services
from hierarchies.spec import HIERARCHY, SourceFacts
from orgs import watched_jobs
from orgs.blobs import BlobStore
from orgs.models import WatchedJob
from orgs.organizations import org_lock
from orgs.roles import Actor
from orgs.watched_jobs import Run, Status
from truthlock.core.errors import NotFoundError, TruthLockError
from truthlock.core.schema import parse

READ_UPLOAD, TRY_CONNECTOR = "read_upload", "try_connector"

_UPLOADS = BlobStore("uploads")
_SALT_BYTES = 16
"""Each upload is a blob of its own, so that deleting one never takes another's bytes."""


def start_upload(
    facts: SourceFacts, content: Content, *, tier: str, supersedes: Sequence[str] = (), replace: bool, actor: Actor
) -> WatchedJob:
    """`save_source`, as a job."""
    return watched_jobs.start(
        READ_UPLOAD,
        facts.id,
        actor=actor,
        facts=facts.model_dump(mode="json"),
        blob=_UPLOADS.put(secrets.token_bytes(_SALT_BYTES) + content.data),
        format=content.format,
        tier=tier,
        supersedes=list(supersedes),
        replace=replace,
        version=HIERARCHY.current().number,
    )


@watched_jobs.job
def read_upload_job(run: Run) -> None:
    try:
        _read_upload(run)
    except TruthLockError as error:
        watched_jobs.raise_if_passing(error)
        run.end(Status.FAILED, error.message)
    _UPLOADS.delete(run.watched.arguments["blob"])


def _read_upload(run: Run) -> None:
    given = run.watched.arguments
    facts, content = (
        parse(SourceFacts, given["facts"]),
        Content(given["format"], _UPLOADS.get(given["blob"])[_SALT_BYTES:]),
    )
    document = Document(content, facts.title)
    if document.key not in documents.indexed_keys():
        run.begin("Reading", 1)
        passages = document.read(run.reach)
        run.begin("Indexing", len(passages))
        documents.index(document, passages, run.advance)
    with org_lock():
        then, now = (
            each.spec.sources.get(facts.id) for each in (HIERARCHY.version(given["version"]), HIERARCHY.current())
        )
        if given["replace"] and then != now:  # Saving would undo that change, which may be a supersession.
            raise TruthLockError("Somebody changed the source while its file was being read. Edit it again.")
        placing = {name: given[name] for name in ("tier", "supersedes", "replace")}
        services.save_source(facts, content, **placing, actor=run.actor)
        run.end(Status.DONE, "Searchable")


@watched_jobs.job
def try_connector_job(run: Run) -> None:
    spec, query = HIERARCHY.current().spec.connector(run.watched.subject), run.watched.arguments["query"]
    if spec is None:
        raise NotFoundError("The connector has been removed.")
    connector = connect(spec, embedder())
    connector.health()
    hits = connector.search(query, limit=5) if query else []
    if not hits:
        run.end(Status.DONE, "The store answered, and found nothing." if query else "The store answered.")
        return
    best = hits[0]
    dated = f"effective {best.stamp.effective}" if best.stamp.effective else "undated"
    run.end(Status.DONE, f"The store answered. Its best passage is from “{best.title or best.document}”, {dated}.")
