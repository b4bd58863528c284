"""Making a claim stale once a peer's answer that it rests on has lost the trust that it had."""

from uuid import UUID

from django.db.models import QuerySet

from attestations.federation.answers import PeerAnswer
from attestations.federation.entries import Entry
from attestations.models import Citation, Issuer, Revocation
from attestations.records.standing import ClaimStanding
from attestations.staleness.marking import mark_stale
from connectors.outside.peers import PEER
from hierarchies.spec import HIERARCHY
from orgs.models import Event
from orgs.organizations import org_lock


def mark_all_stale() -> None:
    """Call this in the transaction that changes what is trusted."""
    with org_lock():
        for verification_id in set(_citations_of_peers().values_list("verification", flat=True)):
            mark_stale(verification_id, _has_lost_trust)


def on_attested(event: Event) -> None:
    """Trust may have been withdrawn while the record was being graded. This runs under the lock that sealed it."""
    verification_id = UUID(event.data["verification"])
    if _citations_of_peers().filter(verification=verification_id).exists():
        mark_stale(verification_id, _has_lost_trust)


def _citations_of_peers() -> QuerySet[Citation]:
    hierarchy = HIERARCHY.current().spec
    peers = {connector.id for connector in hierarchy.connectors if connector.type == PEER}
    sources = [source.id for source in hierarchy.sources.values() if source.connector in peers] if peers else []
    return Citation.objects.filter(source__in=sources)


def _has_lost_trust(claim: ClaimStanding) -> bool:
    return not all(map(_is_still_trusted, _answers_behind(claim)))


def _answers_behind(claim: ClaimStanding) -> set[PeerAnswer]:
    """An answer that the grader did not quote counts too, since it may have made up the quorum.

    A reviewer saw the answers of every tier, so all of them count for a claim with a ruling.
    """
    rank = None if claim.leaf["ruling"] else claim.leaf["deciding_rank"]
    documents = [cited["document"] for cited in claim.leaf["evidence"] if rank is None or cited["rank"] <= rank]
    return {answer for document in documents if (answer := PeerAnswer.named_by(document))}


def _signers(issuer: Issuer) -> list[str]:
    expected = Entry(**issuer.entry).identity
    return [expected.kid] if expected else list(issuer.keys or {})


def _is_still_trusted(answer: PeerAnswer) -> bool:
    issuer = Issuer.objects.filter(did=answer.did, revoked_at=None).first()
    return (
        issuer is not None
        and issuer.tier == answer.tier
        and answer.kid in _signers(issuer)
        and not Revocation.objects.filter(issuer=issuer, subject__in=[answer.kid, answer.id]).exists()
    )
