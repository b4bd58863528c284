"""The trust registry. Each change is signed into a log, and makes the claims that rested on lost trust stale."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from django.utils import timezone

from attestations import signing
from attestations.federation.entries import Entry
from attestations.federation.revocations import RevokedError
from attestations.federation.staleness import mark_all_stale
from attestations.models import Issuer, Revocation, TrustUpdate
from orgs.audit import audit
from orgs.organizations import org_lock
from orgs.roles import Actor
from truthlock.core.errors import InvalidInputError, NotFoundError
from truthlock.proofs.canonical import Json, digest, timestamp
from truthlock.proofs.federation import NO_UPDATE

Outcome = Literal["added", "changed", "unchanged", "revoked"]


def find(did: str) -> Issuer:
    issuer = Issuer.objects.filter(did=did).first()
    if issuer is None:
        raise NotFoundError(f"{did} is not in the trust registry. Add it with `truthlock federation trust`.")
    return issuer


def trust(entry: Entry, *, actor: Actor) -> Outcome:
    [outcome] = trust_all([entry], actor=actor)
    if outcome == "revoked":
        raise RevokedError(f"{entry.did} has been revoked, which is final.")
    return outcome


def trust_all(entries: Sequence[Entry], *, actor: Actor) -> list[Outcome]:
    """Enter all of them or none. An issuer that has been revoked stays so."""
    with org_lock():
        outcomes = [_enter(entry, actor) for entry in entries]
        if "changed" in outcomes:
            mark_all_stale()
    return outcomes


def revoke(did: str, kid: str | None = None, *, actor: Actor) -> None:
    """Withdraw trust from an issuer for good, or from one of its keys."""
    if kid is not None and not re.fullmatch(r"[A-Za-z0-9_-]{43}", kid):
        raise InvalidInputError("A key is named by its thumbprint, of 43 characters, as the list of issuers shows it.")
    with org_lock():
        issuer = find(did)
        if kid and note_revoked(issuer, [kid]):
            _log("key_revoked", actor, did=did, kid=kid)
        elif not kid and not issuer.revoked_at:
            issuer.revoked_at = timezone.now()
            issuer.save(update_fields=["revoked_at"])
            _log("revoked", actor, did=did)
        mark_all_stale()


def note_revoked(issuer: Issuer, subjects: Iterable[str]) -> set[str]:
    """Under the organization's lock, store the ids of revoked keys and attestations. Return the new ones."""
    new_subjects = set(subjects) - set(Revocation.objects.filter(issuer=issuer).values_list("subject", flat=True))
    Revocation.objects.bulk_create(
        [Revocation(issuer=issuer, subject=subject) for subject in sorted(new_subjects)], batch_size=500
    )
    return new_subjects


def log_entries() -> list[Json]:
    return [row.signed for row in TrustUpdate.objects.order_by("number")]


def _enter(entry: Entry, actor: Actor) -> Outcome:
    issuer = Issuer.objects.filter(did=entry.did).first()
    stored = entry.model_dump(exclude_none=True)
    if issuer and (issuer.revoked_at or issuer.entry == stored):
        return "revoked" if issuer.revoked_at else "unchanged"
    outcome: Outcome = "changed" if issuer else "added"
    Issuer.objects.update_or_create(did=entry.did, defaults={"entry": stored})
    _log(outcome, actor, did=entry.did, trust_tier=entry.trust_tier, entry_sha256=digest(stored))
    return outcome


def _log(action: str, actor: Actor, **details: str) -> None:
    """The audit log takes each update's hash, so that checkpoints cover this log and it cannot be cut short."""
    last = TrustUpdate.objects.order_by("-number").first()
    number = last.number + 1 if last else 1
    members = {
        "number": number,
        "previous": last.sha256 if last else NO_UPDATE,
        "at": timestamp(timezone.now()),
        "by": actor.id,
        "action": action,
    }
    signed_bytes, signature = signing.sign_statement(signing.active_key(), "trust_update", members | details)
    update = TrustUpdate.objects.create(number=number, signed_bytes=signed_bytes, signature=signature)
    audit(f"issuer.{action}", actor, did=details["did"], update=number, sha256=update.sha256)
