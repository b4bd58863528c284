"""Signing a receipt, appending it to the log, and giving it out with its proof."""

from uuid import UUID, uuid4

from attestations import signing
from attestations.anchors import jobs
from attestations.anchors.coverage import anchors_covering
from attestations.anchors.rekor import is_signed_by_its_log
from attestations.anchors.spec import KINDS
from attestations.models import Receipt, SignedCheckpoint
from attestations.records import log
from attestations.records.sealing import LostRaceError, rebuilt_on_lost_race
from orgs.organizations import org_lock
from orgs.roles import Actor
from truthlock.proofs.canonical import Json, timestamp
from truthlock.proofs.receipts import CARRIED_KINDS


@rebuilt_on_lost_race
def issue(content_sha256: str, *, actor: Actor, receipt_id: UUID | None = None) -> Receipt:
    """Sign, then append. Given the id of an earlier attempt that did, return that."""
    receipt = Receipt(id=receipt_id or uuid4(), content_sha256=content_sha256, asked_by=actor.id)
    members = {"id": str(receipt.id), "issued_at": timestamp(receipt.created_at), "content_sha256": content_sha256}
    key = signing.active_key()
    receipt.signed_bytes, receipt.signature = signing.sign_statement(key, "receipt", members)
    with org_lock():
        if earlier := Receipt.objects.filter(pk=receipt.id).first():
            return earlier
        if signing.active_key() != key:
            raise LostRaceError
        receipt.log_index = log.append(receipt.signed_bytes)
        receipt.save(force_insert=True)
        jobs.enqueue_all()
    return receipt


def with_proof(receipt: Receipt, *, anchors: bool = False) -> Json:
    """Return the receipt as its holder keeps it. It uses the first checkpoint to cover it, so a read signs nothing.

    Anchors must be asked for, since a checker of version 1.0.0 refuses a receipt that has any.
    """
    covering = SignedCheckpoint.objects.filter(size__gt=receipt.log_index).order_by("size", "audit_size")
    checkpoint = covering.first() or log.checkpoint()
    proof = log.inclusion_proof(receipt.log_index, checkpoint.size)
    plain = receipt.signed | {"log": proof, "checkpoint": checkpoint.note}
    carried = carried_anchors(receipt) if anchors else []
    return plain | {"anchors": carried} if carried else plain


def carried_anchors(receipt: Receipt) -> list[Json]:
    """Return the confirmed anchors that a holder can check offline."""
    return [
        coverage.exported
        for name, coverage in anchors_covering(receipt.log_index).items()
        if coverage.anchor and KINDS[name] in CARRIED_KINDS
        if name != "rekor" or is_signed_by_its_log(coverage.anchor)
    ]
