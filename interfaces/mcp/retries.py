"""A host that tires of waiting calls the tool again, under a new id. So a retry is known by what it asks."""

from uuid import UUID, uuid4

from django.core.cache import cache
from django.db import IntegrityError

from attestations.records.standing import standing_of
from claims.config import AGENTS
from claims.models import Verification
from claims.submission import Submission, submit
from hierarchies.spec import HIERARCHY
from orgs.roles import Actor
from orgs.scope import current_org_id
from truthlock.proofs.canonical import digest

RETRY_SECONDS = 300


def submit_once(submission: Submission, actor: Actor) -> UUID:
    """Return the verification that this caller has just asked for in the same words, or else a new one."""
    key = _key(submission, actor)
    new_id = str(uuid4())
    verification_id = UUID(str(cache.get_or_set(key, new_id, RETRY_SECONDS)))
    if _is_spent(verification_id):
        verification_id = UUID(new_id)
        cache.set(key, new_id, RETRY_SECONDS)
    try:
        return submit(submission, actor=actor, verification_id=verification_id).id
    except IntegrityError:  # The first call stored it just now.
        return Verification.objects.find(verification_id).id


def _key(submission: Submission, actor: Actor) -> str:
    """After a change of sources, rules or agents, the same words are a new question."""
    asked = submission.model_dump_json(include=set(Submission.model_fields))
    versions = [HIERARCHY.current().number, AGENTS.current().number]
    return f"mcp-call:{current_org_id()}:{digest([actor.id, asked, versions])}"


def _is_spent(verification_id: UUID) -> bool:
    """One that failed or was withdrawn is what a caller asks again to get past."""
    if standing := standing_of(verification_id):
        return standing.invalidated
    return Verification.objects.filter(pk=verification_id, status=Verification.Status.FAILED).exists()
