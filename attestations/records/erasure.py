"""Erasure, retention and legal hold. Signed bytes hold only commitments, so every proof outlives an erasure."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from attestations.config import RECORDS
from attestations.models import GradedClaim
from attestations.records import erasure_list, leaves
from attestations.records.sealing import rebuilt_on_lost_race, sealing
from attestations.records.standing import standing_of
from claims.models import Text, Verification
from grading.evidence import snapshots
from orgs import quotas
from orgs.audit import audit
from orgs.idempotency import forget_replies_about
from orgs.infra import database, storage
from orgs.jobs.queue import Lease, enqueue
from orgs.organizations import org_lock
from orgs.roles import SYSTEM, Actor
from truthlock.core.errors import ConflictError, UnavailableError
from truthlock.proofs.schemas import Cause

_ERASURES_PER_JOB = 200
_NEVER_FINISHED = "It was restored from a backup in which it had not finished, and it has been erased."


def erase(verification_id: UUID, *, actor: Actor) -> None:
    """A repair holds the same words as its original, so it is erased too."""
    _needs_erasing(verification_id)
    repairs = Verification.objects.filter(repairs=verification_id).values_list("pk", flat=True)
    for repair_id in repairs.all():  # First, so that one that is held or unfinished stops it all.
        erase(repair_id, actor=actor)
    _erase_texts(verification_id, actor)
    with suppress(UnavailableError):  # The purge job finishes it.
        _purge(verification_id)


def erase_again(verification_id: UUID, *, actor: Actor) -> None:
    """Erase a restored record that was erased after its backup. By then it had finished, and was under no hold."""
    set_legal_hold(verification_id, held=False, actor=actor)
    if not Verification.objects.find(verification_id).is_finished:
        GradedClaim.objects.filter(claim__verification=verification_id).delete()
        Verification.objects.filter(pk=verification_id).update(status=Verification.Status.FAILED, error=_NEVER_FINISHED)
    _erase_texts(verification_id, actor)
    _purge_files(verification_id)


def set_legal_hold(verification_id: UUID, *, held: bool, actor: Actor) -> None:
    with org_lock():
        verification = Verification.objects.find(verification_id)
        if held and verification.erased_at:
            raise ConflictError("The record has been erased already.", code="erased")
        if verification.legal_hold != held:
            Verification.objects.filter(pk=verification_id).update(legal_hold=held)
            audit("legal_hold.placed" if held else "legal_hold.lifted", actor, verification=str(verification_id))


def retention_job(lease: Lease) -> None:
    days = RECORDS.current().spec.retention_days
    if days is None:
        return
    due = Verification.objects.filter(
        created_at__lt=timezone.now() - timedelta(days=days),
        erased_at=None,
        legal_hold=False,
        status__in=[Verification.Status.COMPLETED, Verification.Status.FAILED],
    )
    batch = list(due.values_list("pk", flat=True)[:_ERASURES_PER_JOB])
    repairs = Verification.objects.filter(repairs__in=batch).values_list("pk", flat=True)
    for verification_id in [*repairs, *batch]:
        with suppress(ConflictError):  # It is held after all, or it is a repair that is under way.
            _erase_texts(verification_id, SYSTEM)
    if len(batch) == _ERASURES_PER_JOB:
        enqueue("apply_retention")


def purge_job(lease: Lease) -> None:
    _purge(UUID(lease.subject))


@rebuilt_on_lost_race
def _erase_texts(verification_id: UUID, actor: Actor) -> None:
    if not _needs_erasing(verification_id):
        return
    standing = standing_of(verification_id)
    if standing is None or standing.head.is_final:
        with org_lock():
            _delete_texts(verification_id, actor)
        return
    head = standing.head
    header = leaves.changed(head.header, [actor.id])
    with sealing(verification_id, header, head.claims, {}, (head, Cause.ERASED)):
        _delete_texts(verification_id, actor)


def _needs_erasing(verification_id: UUID) -> bool:
    verification = Verification.objects.find(verification_id)
    if verification.legal_hold:
        raise ConflictError("The record is under a legal hold.", code="legal_hold")
    if not verification.is_finished:
        raise ConflictError("The verification is still running.", code="unfinished")
    return verification.erased_at is None


def _delete_texts(verification_id: UUID, actor: Actor) -> None:
    if _needs_erasing(verification_id):  # Asked again, now that no hold can be placed.
        Text.objects.filter(verification=verification_id).delete()
        quotas.refund(Verification.objects.find(verification_id).size)
        forget_replies_about(verification_id)
        Verification.objects.filter(pk=verification_id).update(erased_at=timezone.now())
        audit("record.erased", actor, verification=str(verification_id))
        enqueue("purge", verification_id)


def _purge(verification_id: UUID) -> None:
    """Delete what lies outside any transaction: the snapshots, and the database's old pages."""
    _purge_files(verification_id)
    database.drop_deleted_pages()


def _purge_files(verification_id: UUID) -> None:
    snapshots.release(verification_id)
    erasure_list.add(storage.installed(), verification_id)
