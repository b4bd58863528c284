"""Withdrawing a record. It is final."""

from uuid import UUID

from attestations.models import Attestation
from attestations.records import leaves
from attestations.records.sealing import rebuilt_on_lost_race, sealing
from attestations.records.standing import signed_standing
from claims.texts import NewTexts
from orgs.audit import audit
from orgs.roles import Actor
from truthlock.proofs.schemas import Cause


@rebuilt_on_lost_race
def invalidate(verification_id: UUID, *, reason: str, actor: Actor) -> Attestation:
    head = signed_standing(verification_id).head
    texts = NewTexts(verification_id)
    header = leaves.changed(head.header, [actor.id], reason=texts.add(reason))
    with sealing(verification_id, header, head.claims, {}, (head, Cause.INVALIDATED)) as successor:
        texts.save()
        audit("record.invalidated", actor, verification=str(verification_id), attestation=str(successor.id))
    return successor
