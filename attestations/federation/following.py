"""Keeping up with each peer's keys and revocations."""

import logging
from datetime import timedelta

from django.utils import timezone

from attestations.federation import identity, registry
from attestations.federation.staleness import mark_all_stale
from attestations.models import Issuer, Revocation
from orgs.audit import audit
from orgs.jobs.queue import Lease
from orgs.organizations import org_lock
from orgs.roles import SYSTEM
from truthlock.core.errors import UnavailableError
from truthlock.proofs.dids import VerificationKey
from truthlock.proofs.errors import ProofError
from truthlock.proofs.federation import REVOCATION_SERVICE, check_revocations
from truthlock.proofs.keys import Trust

logger = logging.getLogger(__name__)

RESOLVED_EVERY = timedelta(minutes=1)
"""While a peer is being asked. Otherwise, every hour."""


def keys_of(issuer: Issuer, *, afresh: bool = False) -> list[VerificationKey]:
    """Return the keys that may sign the issuer's answers."""
    if afresh or issuer.resolved_at is None or issuer.resolved_at + RESOLVED_EVERY < timezone.now():
        catch_up(issuer)
    revoked = _revoked_keys(issuer)
    return [VerificationKey.from_jwk(jwk) for kid, jwk in (issuer.keys or {}).items() if kid not in revoked]


def catch_up(issuer: Issuer) -> None:
    """Read the issuer's DID document and revocation list, or raise UnavailableError or a ProofError."""
    found = identity.resolve(issuer.did)
    started = timezone.now()
    keys = {key.kid: key.jwk for key in found.keys.values()}
    with org_lock():  # Before the list is read: an issuer that has revoked its only key cannot sign one.
        issuer.refresh_from_db()
        dropped = (issuer.keys or {}).keys() - keys.keys()
        issuer.keys = keys
        issuer.resolved_at = None
        issuer.save(update_fields=["keys", "resolved_at"])
        if dropped:
            mark_all_stale()
    subjects = []
    if url := found.services.get(REVOCATION_SERVICE):
        trust = Trust.from_jwks({"keys": list(keys.values()), "revoked": _revoked_keys(issuer)})
        revoked = check_revocations(identity.fetch(url, "revocation list"), issuer.did, trust)
        subjects = [*revoked.keys, *revoked.attestations]
    with org_lock():
        issuer.resolved_at = started
        issuer.save(update_fields=["resolved_at"])
        if new_subjects := registry.note_revoked(issuer, subjects):
            audit("issuer.revocations_learned", SYSTEM, did=issuer.did, count=len(new_subjects))
            mark_all_stale()


def catch_up_with_all() -> dict[str, str | None]:
    """Return each issuer that has ever been asked, with why it could not be read, if it could not."""
    problems = dict[str, str | None]()
    for issuer in list(Issuer.objects.filter(revoked_at=None, keys__isnull=False).order_by("did")):
        try:
            catch_up(issuer)
            problems[issuer.did] = None
        except (UnavailableError, ProofError) as error:
            problems[issuer.did] = str(error)
    return problems


def follow_peers_job(lease: Lease) -> None:
    for did, problem in catch_up_with_all().items():
        if problem:
            logger.warning("The revocations of %s could not be read. %s", did, problem)


def _revoked_keys(issuer: Issuer) -> list[str]:
    rows = Revocation.objects.filter(issuer=issuer, subject__in=list(issuer.keys or {}))
    return list(rows.values_list("subject", flat=True))
