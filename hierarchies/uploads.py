"""The ingest job. It makes a document searchable and, for an upload that nobody waits for, saves its source too."""

from collections.abc import Sequence

from django.db import transaction

from connectors.index import ingest, tasks
from connectors.index.documents import ManagedDocument
from connectors.models import Refusal
from connectors.reading import Content
from hierarchies import indexes, services
from hierarchies.spec import HIERARCHY, Hierarchy, Source, SourceFacts, stored_as
from orgs.jobs import watched_jobs
from orgs.jobs.queue import Lease
from orgs.jobs.watched_jobs import Status, WatchedRun
from orgs.models import WatchedJob
from orgs.organizations import org_lock
from orgs.roles import Actor
from truthlock.core.errors import ConflictError, TruthLockError
from truthlock.core.schema import parse

READ_UPLOAD = "read_upload"
"""The job's kind when it has a source to save. The Uploads page lists these."""


def start_upload(
    facts: SourceFacts, content: Content, *, tier: str, store: str | None = None, replace: bool, actor: Actor
) -> None:
    start_uploads([(facts, content)], tier=tier, store=store, replace=replace, actor=actor)


def start_uploads(
    uploads: Sequence[tuple[SourceFacts, Content]],
    *,
    tier: str,
    store: str | None = None,
    supersedes: Sequence[str] = (),
    replace: bool,
    actor: Actor,
) -> None:
    """`save_source`, as a job for each. All are started, or none."""
    version = HIERARCHY.current().number
    documents = [ManagedDocument(content, facts.title, stored_as(store)) for facts, content in uploads]
    with tasks.put_aside(documents) as kept:
        for (facts, _), arguments in zip(uploads, kept, strict=True):
            watched_jobs.start(
                READ_UPLOAD,
                facts.id,
                actor=actor,
                facts=facts.model_dump(mode="json"),
                tier=tier,
                supersedes=list(supersedes),
                replace=replace,
                version=version,
                **arguments,
            )


def ingest_job(lease: Lease) -> None:
    _attempt(lease)  # This raises if there is to be another attempt, which needs the upload.
    if watched := WatchedJob.objects.filter(pk=lease.subject).first():
        tasks.clear_away(watched)


@watched_jobs.job
def _attempt(run: WatchedRun) -> None:
    try:
        _ingest_upload(run)
    except TruthLockError as error:
        watched_jobs.raise_if_transient(error)
        with transaction.atomic():
            run.end(Status.FAILED, error.message)
            Refusal.keep(run.watched, error)


def _ingest_upload(run: WatchedRun) -> None:
    given = run.watched.arguments
    facts = parse(SourceFacts, given["facts"]) if run.watched.kind == READ_UPLOAD else None
    document = tasks.document_for(run.watched, facts.title if facts else given["title"])
    ingest.ingest(document, run)
    indexes.drop_if_removed(document.store)
    with org_lock():
        if facts:
            _save(parse(Source, facts.facts() | {"content": document.ref}), run)
        run.end(Status.DONE, "Searchable")


def _save(source: Source, run: WatchedRun) -> None:
    given = run.watched.arguments
    then = HIERARCHY.version(given["version"]).spec
    now = HIERARCHY.current().spec
    if given["replace"] and then.sources.get(source.id) != now.sources.get(source.id):
        # Saving would undo that change, which may be a supersession.
        raise ConflictError("Somebody changed the source while its file was being read. Edit it again.")
    tier = _renaming(then, now).get(given["tier"], given["tier"])
    services.place_source(source, tier=tier, supersedes=given["supersedes"], replace=given["replace"], actor=run.actor)


def _renaming(then: Hierarchy, now: Hierarchy) -> dict[str, str]:
    """Tiers have no ids, so a rename is recognized only if every other tier kept its name and its place."""
    if len(then.tiers) != len(now.tiers):
        return {}
    renamed = {old.name: new.name for old, new in zip(then.tiers, now.tiers, strict=True) if old.name != new.name}
    return renamed if len(renamed) == 1 else {}
