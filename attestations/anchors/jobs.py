"""When checkpoints are anchored. Each anchor has jobs of its own, so that one that is down delays no other."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from attestations.anchors import calendars, kpp, rekor, rfc3161
from attestations.anchors.exchange import ServiceProof, bad_reply_as_outage
from attestations.anchors.spec import ANCHORS, KINDS
from attestations.models import Anchor
from attestations.records import log
from orgs import availability
from orgs.jobs.queue import Lease, RetryLaterError, enqueue
from orgs.models import Event
from truthlock.core.errors import UnavailableError
from truthlock.proofs.anchors.notes import body_of
from truthlock.proofs.canonical import Json

SUBMIT: dict[str, Callable[[Any, bytes], ServiceProof]] = {
    "rfc3161": rfc3161.submit,
    "rekor": rekor.submit,
    "opentimestamps": calendars.submit,
    "kpp": kpp.submit,
}
COMPLETE: dict[str, Callable[[Any, Json], ServiceProof | None]] = {
    "opentimestamps": calendars.complete,
    "kpp": kpp.complete,
}
"""For the kinds whose first proof is not confirmed yet."""

ASK_AGAIN_AFTER = timedelta(minutes=30)
GIVE_UP_AFTER = timedelta(days=7)


def dependency(name: str) -> str:
    """An anchor's name in `orgs.availability`."""
    return f"anchor:{name}"


def on_attested(event: Event) -> None:
    enqueue_all()


def catch_up_job(lease: Lease) -> None:
    """Cover what was signed before an anchor was turned on, or while its job was failing."""
    enqueue_all()
    for anchor_id in Anchor.objects.filter(confirmed_at=None).values_list("pk", flat=True):
        enqueue("complete_anchor", anchor_id)


def anchor_job(lease: Lease) -> None:
    """Anchor the log as it is now. That covers every earlier entry, so an outage leaves no backlog."""
    name = lease.subject
    spec = ANCHORS.current().spec
    last = Anchor.objects.filter(name=name).order_by("-size").first()
    if name not in spec.services or log.size() <= (last.size if last else 0):
        return
    if last:
        wait = last.created_at + timedelta(minutes=spec.every_minutes) - timezone.now()
        if wait > timedelta():
            # A waiting job keeps its time, so it must look again in case the interval is shortened.
            raise RetryLaterError(min(wait, ASK_AGAIN_AFTER))
    checkpoint = log.checkpoint()
    with _reporting_availability(name):
        answer = SUBMIT[KINDS[name]](spec.services[name], body_of(checkpoint.note).encode())
    _save_proof(Anchor(name=name, checkpoint=checkpoint, size=checkpoint.size), answer, lease)


def complete_job(lease: Lease) -> None:
    anchor = Anchor.objects.filter(pk=lease.subject, confirmed_at=None).first()
    if anchor is None:
        return
    service = ANCHORS.current().spec.services.get(anchor.name)
    is_overdue = timezone.now() > anchor.created_at + GIVE_UP_AFTER
    try:
        with _reporting_availability(anchor.name):
            answer = service and COMPLETE[KINDS[anchor.name]](service, anchor.proof)
    except UnavailableError:
        if not is_overdue:
            raise
        answer = None
    if answer:
        _save_proof(anchor, answer, lease)
    elif service and not is_overdue:
        raise RetryLaterError(ASK_AGAIN_AFTER)
    else:
        _abandon(anchor, lease)


@contextmanager
def _reporting_availability(name: str) -> Iterator[None]:
    """Record whether the service answered, for the console to show."""
    try:
        with bad_reply_as_outage(name):
            yield
    except UnavailableError as error:
        availability.report_failure(dependency(name), error.message.replace("\0", ""))
        raise
    availability.report_success(dependency(name))


def enqueue_all() -> None:
    for name in ANCHORS.current().spec.services:
        enqueue("anchor", name)


@transaction.atomic
def _save_proof(anchor: Anchor, answer: ServiceProof, lease: Lease) -> None:
    lease.renew()
    anchor.service = answer.service
    anchor.proof = answer.proof
    anchor.time = answer.time
    anchor.reference = answer.reference[:100]
    anchor.confirmed_at = timezone.now() if answer.confirmed else None
    anchor.save()
    if not answer.confirmed:
        enqueue("complete_anchor", anchor.id)


@transaction.atomic
def _abandon(anchor: Anchor, lease: Lease) -> None:
    """Drop a promise that was never kept, so that the log is submitted afresh."""
    lease.renew()
    anchor.delete()
    enqueue("anchor", anchor.name)
