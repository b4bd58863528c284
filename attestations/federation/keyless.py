"""The answers of a peer whose entry in the registry names a Sigstore identity."""

from django.conf import settings

from truthlock.core.errors import UnavailableError
from truthlock.proofs import envelopes
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.canonical import Json
from truthlock.proofs.errors import UntrustedIssuerError
from truthlock.proofs.keys import Trust
from truthlock.proofs.signers import ExpectedIdentity


def check_keyless(raw: Json, did: str, expected: ExpectedIdentity) -> None:
    """Raise a ProofError unless that identity signed the answer. No key of the DID will do in its place."""
    proofs = envelopes.read_envelope(raw).anchor_proof
    if proofs.checkpoint or not proofs.rekor_canonical_body_b64:
        raise UntrustedIssuerError(
            f"The registry expects it to sign as {expected}, and its answer has no Sigstore certificate. "
            "If it signs with a key of its DID, take the identity out of its entry."
        )
    envelopes.check_envelope(raw, Trust(()), _roots(), registry={did: expected})


def _roots() -> Roots:
    if not settings.PEER_TRUST_ROOTS:
        raise UnavailableError("A keyless peer cannot be checked until the operator sets TRUTHLOCK_PEER_TRUST_ROOTS.")
    roots = Roots()
    for path in settings.PEER_TRUST_ROOTS:
        try:
            roots.add(path.read_bytes(), "A file of TRUTHLOCK_PEER_TRUST_ROOTS")
        except OSError:
            raise UnavailableError("A file of TRUTHLOCK_PEER_TRUST_ROOTS cannot be read.") from None
    return roots
