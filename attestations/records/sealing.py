"""The last stage: sign a record, then append it to its chain and the log. Every attestation is made here."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar
from uuid import UUID

from attestations import signing
from attestations.models import Attestation, Citation, FormerCitation, FreshnessEntry
from attestations.records import log
from attestations.records.codes import new_code
from attestations.records.freshness import Freshness
from attestations.records.leaves import relied_on
from attestations.records.summaries import summarize
from attestations.records.tree import RecordTree
from orgs.events import EventType, emit
from orgs.organizations import org_lock
from truthlock.core.errors import ConflictError
from truthlock.core.leaf_types import ClaimJson, HeaderJson
from truthlock.proofs.canonical import Json, timestamp
from truthlock.proofs.schemas import Cause

P = ParamSpec("P")
T = TypeVar("T")


class LostRaceError(Exception):
    """The record's standing or the signing key changed while a record was being built."""


def rebuilt_on_lost_race(write: Callable[P, T]) -> Callable[P, T]:
    """Run a writer again from its start. A race is lost only to a writer that succeeded, so this ends."""

    @wraps(write)
    def retrying(*args: P.args, **kwargs: P.kwargs) -> T:
        while True:
            try:
                return write(*args, **kwargs)
            except LostRaceError:
                continue

    return retrying


@contextmanager
def sealing(
    verification_id: UUID,
    header: HeaderJson,
    claims: Sequence[ClaimJson],
    freshness: Mapping[str, Freshness],
    after: tuple[Attestation, Cause] | None = None,
) -> Iterator[Attestation]:
    """Sign, then append. The body of the `with` runs in the same transaction, and so stands or falls with it."""
    previous, cause = after or (None, "")
    if previous and previous.is_final:
        raise ConflictError("The record has been invalidated, which is final.", code="invalidated")
    attestation = Attestation(verification_id=verification_id, supersedes=previous, cause=cause, verify_code=new_code())
    sealed_claims = [leaf | {"graded_in": leaf["graded_in"] or str(attestation.id)} for leaf in claims]
    attestation.leaves = [header, *sealed_claims]
    key = signing.active_key()
    attestation.signed_bytes, attestation.signature = signing.sign_statement(
        key, "attestation", _statement_members(attestation)
    )
    with org_lock():
        _require_head(verification_id, previous)
        if signing.active_key() != key:
            raise LostRaceError
        attestation.log_index = log.append(attestation.signed_bytes)
        attestation.save(force_insert=True)
        FreshnessEntry.objects.create(
            verification_id=verification_id,
            attestation=attestation,
            made_at=attestation.created_at,
            freshness=_stored(freshness),
        )
        _index_citations(attestation)
        summarize(attestation, freshness)
        yield attestation
        _emit_event(attestation)


def confirm(head: Attestation, freshness: Mapping[str, Freshness]) -> None:
    """Note that a record's evidence was gathered again and is the same. Nothing is signed."""
    with holding_head(head):
        FreshnessEntry.objects.create(
            verification_id=head.verification_id, attestation=head, freshness=_stored(freshness)
        )


@contextmanager
def holding_head(head: Attestation) -> Iterator[None]:
    """Open a transaction in which the record cannot change. Raise LostRaceError if it has since it was read."""
    with org_lock():
        _require_head(head.verification_id, head)
        yield


def _statement_members(attestation: Attestation) -> Json:
    previous = attestation.supersedes
    return {
        "id": str(attestation.id),
        "verification": str(attestation.verification_id),
        "issued_at": timestamp(attestation.created_at),
        "root": RecordTree(attestation.leaves).root,
        "leaf_count": len(attestation.leaves),
        "supersedes": previous and {"id": str(previous.id), "sha256": previous.sha256, "cause": str(attestation.cause)},
    }


def _require_head(verification_id: UUID, expected: Attestation | None) -> None:
    entries = FreshnessEntry.objects.filter(verification=verification_id).order_by("-pk")
    expected_entry_id = expected.entry_id if expected else None
    if entries.values_list("pk", flat=True).first() != expected_entry_id:
        raise LostRaceError


def _stored(freshness: Mapping[str, Freshness]) -> Json:
    return {claim_id: basis.model_dump(mode="json") for claim_id, basis in freshness.items()}


def _index_citations(head: Attestation) -> None:
    """Note which sources the record relies on, so that a change of one can find it."""
    is_current = not head.is_final and not head.header["historical"]
    current_leaves = head.claims if is_current else []
    claims = defaultdict(list)
    for leaf in current_leaves:
        sources = {cited["source"] for cited in relied_on(leaf) if not cited["supplied"]}
        for source in sources:
            claims[source].append(leaf["id"])
    if head.supersedes_id:
        _retire_citations(head.verification_id, still_cited=set(claims))
    Citation.objects.bulk_create(
        Citation(verification_id=head.verification_id, source=source, claims=ids) for source, ids in claims.items()
    )


def _retire_citations(verification_id: UUID, still_cited: set[str]) -> None:
    citations = Citation.objects.filter(verification=verification_id)
    dropped = set(citations.values_list("source", flat=True)) - still_cited
    FormerCitation.objects.filter(verification=verification_id, source__in=still_cited).delete()
    FormerCitation.objects.bulk_create(
        FormerCitation(verification_id=verification_id, source=source) for source in dropped
    )
    citations.delete()


def _emit_event(attestation: Attestation) -> None:
    ids = {"verification": str(attestation.verification_id), "attestation": str(attestation.id)}
    if attestation.supersedes_id is None:
        emit(EventType.COMPLETED, **ids)
    else:
        event_type = EventType.INVALIDATED if attestation.is_final else EventType.SUPERSEDED
        emit(event_type, **ids, supersedes=str(attestation.supersedes_id), cause=attestation.cause)
