"""Applying an organization's file, wholly or not at all.

Documents are indexed first, one by one. No search finds them until a hierarchy names them, and the hierarchy is
published with everything else in one transaction. So an interrupted load changes nothing, and resumes where it was.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from uuid import uuid4

from attestations.signing import ensure_first_key
from connectors.index import documents, ingest
from connectors.index.documents import ContentRef, ManagedDocument
from hierarchies.services import publish_hierarchy
from hierarchies.spec import HIERARCHY, Hierarchy
from interfaces.orgfile.changes import hierarchy_changes
from interfaces.orgfile.loading import DesiredState
from interfaces.orgfile.planning import Mode, Plan, plan
from orgs.audit import audit
from orgs.models import Organization
from orgs.organizations import current_org, org_lock
from orgs.roles import Actor
from orgs.scope import org_scope
from orgs.secrets import forget_unused_secrets, set_secrets
from truthlock.core.errors import ConflictError


@dataclass(frozen=True)
class ApplyResult:
    changes: list[str]
    kept: list[str]
    """What was done in the console or the API, and differs from the file."""
    notices: list[str]
    """What was left unread or guessed in the documents that are new to the hierarchy."""


def apply(
    wanted: DesiredState,
    *,
    environ: Mapping[str, str],
    progress: ingest.ProgressReporter,
    actor: Actor,
    mode: Mode = Mode.MERGE,
    dry_run: bool = False,
    on_publishing: Callable[[], object] = object,
) -> ApplyResult:
    """Return what changed, or would. `on_publishing` is called in the transaction that changes it."""
    org = Organization.objects.filter(slug=wanted.slug).first() or Organization(id=uuid4(), slug=wanted.slug)
    with org_scope(org.id):
        planned = plan(org, wanted, environ, mode)
        found = ingest.read(_arrivals(wanted, planned), progress)
        if dry_run:
            return _outcome(org, planned, found)
    org, _ = Organization.objects.get_or_create(slug=wanted.slug, defaults={"name": wanted.name})
    with org_scope(org.id):
        # This goes round again only if the console has meanwhile changed a title, or the text under one of the
        # file's titles. The merged document is then a new one, and is read outside the lock as the first were.
        while True:
            ingest.store(found, progress)
            with org_lock():
                org = current_org()
                planned = plan(org, wanted, environ, mode)  # The console was open while the documents were indexed.
                arrivals = _arrivals(wanted, planned)
                if not arrivals:
                    outcome = _outcome(org, planned, found)
                    _publish(org, planned, actor)
                    on_publishing()
                    return outcome
            found = ingest.read(arrivals, progress)


def _arrivals(wanted: DesiredState, planned: Plan) -> list[ingest.Arrival]:
    """Return the documents that the plan needs indexed. Those that only the console gave are not the file's concern."""
    settled = documents.indexed_keys() | {
        key for key, source in HIERARCHY.current().spec.documents.items() if source.content not in wanted.documents
    }
    return [
        _arrival(wanted, source.content, source.title)
        for key, source in planned.hierarchy.documents.items()
        if source.content and key not in settled
    ]


def _arrival(wanted: DesiredState, content: ContentRef, title: str) -> ingest.Arrival:
    """A title is indexed with the text, and either may be the file's or the console's."""
    listed = wanted.documents.get(content)
    if listed is None:
        return ingest.Arrival(lambda: content.document(title))

    def fetch() -> ManagedDocument:
        document = ManagedDocument(listed.content(), title, content.store)
        if document.ref != content:
            raise ConflictError(f"{listed.source.file} changed while it was being loaded. Apply the file again.")
        return document

    return ingest.Arrival(fetch, lambda: wanted.locating_errors(listed))


def _outcome(org: Organization, planned: Plan, found: Sequence[ingest.Read]) -> ApplyResult:
    return ApplyResult(list(_changes(org, planned)), planned.kept, list(_notices(planned.hierarchy, found)))


def _notices(hierarchy: Hierarchy, found: Sequence[ingest.Read]) -> Iterator[str]:
    """A dry run has stored none, and a load that resumes has not read again what it stored before."""
    notices = {**documents.notices_by_key(), **{document.key: document.reading.notices for document in found}}
    held = HIERARCHY.current().spec.documents
    for key, source in hierarchy.documents.items():
        for notice in () if key in held else notices.get(key, ()):
            page = f", page {notice.page}" if notice.page else ""
            yield f"source {source.id}{page}: {notice.message}"


def _changes(org: Organization, planned: Plan) -> Iterator[str]:
    if not org.active:
        yield f"+ organization {org.slug}"
    elif org.name != planned.name:
        yield f"~ name: {planned.name}"
    for section, spec in planned.sections.items():
        current = section.current()
        if current.spec != spec:
            if isinstance(spec, Hierarchy):
                yield from hierarchy_changes(current.spec, spec)
            yield f"~ {section.name}: version {current.number + 1}"
    yield from (f"~ secret {name}" for name in planned.secrets)


def _publish(org: Organization, planned: Plan, actor: Actor) -> None:
    if not org.active or org.name != planned.name:
        Organization.objects.filter(pk=org.pk).update(active=True, name=planned.name)
        audit("organization.renamed" if org.active else "organization.created", actor, name=planned.name)
    ensure_first_key(actor=actor)
    set_secrets(planned.secrets, actor=actor)
    for section, spec in planned.sections.items():
        if isinstance(spec, Hierarchy):
            publish_hierarchy(spec, actor=actor)
        else:
            section.publish(spec, actor=actor)
    if planned.to_remember:
        planned.to_remember.remember(actor=actor)
    forget_unused_secrets()
