"""Making an organization from one of the files under truthlock/starters."""

from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from django.db import transaction

from attestations.signing import ensure_first_key
from interfaces.orgfile import applying, loading
from interfaces.orgfile.markup import Markup
from interfaces.orgfile.planning import Mode
from interfaces.orgfile.schema import OrgFile
from orgs.accounts import access
from orgs.audit import audit
from orgs.jobs import watched_jobs
from orgs.models import Organization, Person
from orgs.organizations import current_org
from orgs.roles import Actor, Role
from orgs.scope import org_scope
from truthlock.core.schema import FieldError, parse

LOAD_STARTER = "load_starter"

_FOLDER = Path(str(files("truthlock"))) / "starters"


@cache
def starters() -> dict[str, str]:
    """Return each starter's folder, with the name that its file gives."""
    found = {}
    for path in sorted(_FOLDER.glob("*/org.yaml")):
        file = parse(OrgFile, Markup.read(path).data())
        name = f"{file.org.name}"
        if any(connector.third_parties for connector in file.connectors):
            name += ", which sends claim text to third parties"
        found[path.parent.name] = name
    return found


@transaction.atomic
def create_organization(slug: str, name: str, starter: str, *, founder: Person) -> Organization:
    """It can be used at once. The starter's documents need the embedding model, so a job loads them."""
    org, is_new = Organization.objects.get_or_create(slug=slug, defaults={"name": name, "active": True})
    if not is_new:
        raise FieldError(("slug",), "this address is taken")
    actor = Actor(access.actor_id(founder), frozenset())
    with org_scope(org.id):
        audit("organization.created", actor, name=name)
        access.set_member(founder.email, role=Role.ADMIN, actor=actor)
        ensure_first_key(actor=actor)
        watched_jobs.start(LOAD_STARTER, starter, actor=actor, interactive=True)
    return org


@watched_jobs.job
def load_starter_job(run: watched_jobs.WatchedRun) -> None:
    org = current_org()
    wanted = replace(loading.load(_FOLDER / run.watched.subject / "org.yaml"), slug=org.slug, name=org.name)
    applying.apply(
        wanted,
        environ={},  # The server's environment is never a tenant's to read.
        progress=run,
        actor=run.actor,
        mode=Mode.FILL,  # Its admin may have been at work while the job waited.
        on_publishing=lambda: run.end(watched_jobs.Status.DONE, ""),
    )
