"""Following the source history of places: a record that rests on an answer that has changed is stale."""

from uuid import UUID

from attestations.staleness.marking import mark_stale
from grading.evidence import snapshots
from grading.places.addresses import read_address
from grading.places.history import store
from grading.places.history.chains import asked_questions
from grading.places.history.models import PlaceHistory
from orgs.jobs.queue import Lease, enqueue
from orgs.models import Event


def follow_place_job(lease: Lease) -> None:
    for verification_id in store.users_of(int(lease.subject)):
        mark_stale_if_outdated(verification_id)


def on_hierarchy_changed(event: Event) -> None:
    if PlaceHistory.objects.exists():
        enqueue("follow_removed_places")


def follow_removed_places_job(lease: Lease) -> None:
    """Close the history of each question that no source asks any more. Only its snapshots have the address."""
    questions = asked_questions()
    for history_id, subject, snapshot in store.open_histories():
        address = read_address(snapshots.load(snapshot)["place"]["identity"]["asked"])
        if address and all(spec.subject(address) != subject for spec in questions):
            store.observe_removal(history_id)


def mark_stale_if_outdated(verification_id: UUID) -> None:
    if outdated := store.snapshots_of(verification_id, only_outdated=True):
        mark_stale(verification_id, lambda claim: any(cited["sha256"] in outdated for cited in claim.leaf["evidence"]))
