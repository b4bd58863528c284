"""An organization's signing keys: using, rotating, retiring, revoking and publishing them."""

import json

from django.conf import settings

from attestations.models import SigningKey
from attestations.signing import keyfiles, kms
from orgs.audit import audit
from orgs.organizations import org_lock
from orgs.roles import Actor
from orgs.scope import current_org_id
from truthlock.core.errors import NotFoundError, UnavailableError
from truthlock.proofs.canonical import Json, canonical, to_base64
from truthlock.proofs.keys import Trust, with_low_s
from truthlock.proofs.schemas import FORMAT_VERSION

Status = SigningKey.Status


def issuer() -> str:
    return current_org_id().urn


def active_key() -> SigningKey:
    key = SigningKey.objects.filter(status=Status.ACTIVE).first()
    if key is None:
        raise UnavailableError(
            "This organization has no active signing key. Run `truthlock signing-keys rotate --org SLUG`.",
            code="signing_key_unavailable",
        )
    return key


def sign(key: SigningKey, message: bytes) -> bytes:
    signature = kms.sign(key.kms_arn, key.public, message) if key.kms_arn else keyfiles.sign(key.kid, message)
    return with_low_s(signature)


def sign_statement(key: SigningKey, kind: str, members: Json) -> tuple[bytes, str]:
    """Return a statement's canonical bytes, with the members that every statement has, and their signature."""
    common = {"type": f"truthlock.{kind}", "version": FORMAT_VERSION, "issuer": issuer(), "key_id": key.kid}
    signed_bytes = canonical(common | members)
    return signed_bytes, to_base64(sign(key, signed_bytes))


def signed(kind: str, members: Json) -> Json:
    """Return `{statement, signature}` under the active key, for a statement that is given out and not stored."""
    signed_bytes, signature = sign_statement(active_key(), kind, members)
    return {"statement": json.loads(signed_bytes), "signature": signature}


def trust() -> Trust:
    """Return the organization's own keys, as a checker would hold them."""
    return Trust.from_jwks(jwks())


def check_signer() -> None:
    """Raise UnavailableError unless a record could be signed now."""
    key = active_key()
    probe = b"truthlock.probe"
    if not key.public.signed(probe, sign(key, probe)):
        raise UnavailableError(f"The key {key.kid} makes signatures that do not verify.")


def ensure_first_key(*, actor: Actor) -> None:
    """Only an organization that has never had a key gets one unasked."""
    with org_lock():
        if not SigningKey.objects.exists():
            rotate(actor=actor)


def rotate(*, actor: Actor) -> SigningKey:
    public, arn = kms.generate() if settings.SIGNER == "kms" else (keyfiles.generate(), "")
    with org_lock():
        retire(actor=actor)
        key = SigningKey.objects.create(kid=public.kid, jwk=public.jwk, kms_arn=arn)
        audit("signing_key.created", actor, kid=key.kid)
    return key


def retire(*, actor: Actor) -> None:
    """Stop signing with the active key. What it has signed keeps verifying."""
    with org_lock():
        for key in SigningKey.objects.filter(status=Status.ACTIVE):
            _set_status(key, Status.RETIRED, actor)


def revoke(kid: str, *, actor: Actor) -> None:
    """Withdraw trust from everything that a key has signed."""
    with org_lock():
        key = SigningKey.objects.filter(kid=kid).first()
        if key is None:
            raise NotFoundError(f"There is no signing key {kid}.")
        if key.status != Status.REVOKED:
            _set_status(key, Status.REVOKED, actor)


def jwks() -> Json:
    """A revoked key is left out of `keys`, so that a checker that knows nothing of revocation still rejects it."""
    keys = list(SigningKey.objects.order_by("-created_at"))
    return {
        "keys": [
            key.jwk | {"kid": key.kid, "use": "sig", "alg": "ES256", "iss": issuer(), "status": key.status}
            for key in keys
            if key.status != Status.REVOKED
        ],
        "revoked": [key.kid for key in keys if key.status == Status.REVOKED],
    }


def _set_status(key: SigningKey, status: Status, actor: Actor) -> None:
    key.status = status
    key.save(update_fields=["status"])
    audit(f"signing_key.{status}", actor, kid=key.kid)
