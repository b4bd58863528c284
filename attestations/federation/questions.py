"""Answering a peer: the usual pipeline, with the organization's own peers left out."""

from uuid import UUID

from django.db import transaction

from attestations.models import PeerQuestion
from claims.models import Verification
from claims.submission import Submission, submit
from orgs.roles import Actor


@transaction.atomic
def submit_for_peer(asked: Submission, *, actor: Actor, verification_id: UUID | None = None) -> Verification:
    """The peer has extracted the claim already, so it is taken as it is. No worker sees it before it is marked."""
    submission = asked.model_copy(update={"claims": (asked.response,)})
    verification = submit(submission, actor=actor, verification_id=verification_id)
    PeerQuestion.objects.get_or_create(verification=verification)
    return verification
