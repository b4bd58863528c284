"""Who signed an envelope, and whether the reader trusts them: by a key, a DID document or a registry's identity."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cryptography import x509

from truthlock.proofs import dids
from truthlock.proofs.anchors.fields import rekor_entry
from truthlock.proofs.anchors.findings import AnchorFinding, AnchorOutcome
from truthlock.proofs.anchors.keyless import certifier_of, identities_in
from truthlock.proofs.anchors.rekor import Logged, check_sigstore_bundle
from truthlock.proofs.anchors.roots import Identity, Roots
from truthlock.proofs.canonical import canonical, from_base64, to_url64
from truthlock.proofs.errors import SignatureError, UntrustedIssuerError, UntrustedLogError
from truthlock.proofs.keys import Trust
from truthlock.proofs.schemas import Anchor


@dataclass(frozen=True)
class Overrides:
    """The checks that the reader has waived."""

    allow_stub: bool = False
    trust_issuer: bool = False
    allow_unrooted: bool = False


@dataclass(frozen=True)
class ExpectedIdentity:
    """What a registry says of an issuer's Sigstore certificates. It is false if it says nothing."""

    email: str | None = None
    oidc_issuer: str | None = None

    def __bool__(self) -> bool:
        return bool(self.email or self.oidc_issuer)

    def __str__(self) -> str:
        return f"{self.email or 'an identity'} at {self.oidc_issuer or 'any provider'}"

    @property
    def kid(self) -> str:
        """It stands where a key's thumbprint would, since a keyless signer's keys last only minutes."""
        return to_url64(hashlib.sha256(canonical([self.email, self.oidc_issuer])).digest())

    def admits(self, identity: Identity) -> bool:
        return self.email in (None, identity.name) and self.oidc_issuer in (None, identity.oidc_issuer)


@dataclass(frozen=True)
class EnvelopeSignature:
    message: bytes
    value: bytes
    logged: Logged | None
    """The Rekor entry of this very signature, once that is seen to match."""
    own_key: dids.VerificationKey | None
    """The key that the envelope says it is signed with, which earns no trust by that."""

    def is_by(self, key: dids.VerificationKey) -> bool:
        return key.signed(self.message, self.value, der=True)


@dataclass(frozen=True)
class EnvelopeIssuer:
    """The issuer that an envelope names, with all that the reader has given to judge it by."""

    did: str
    trust: Trust
    documents: Sequence[dids.Identity]
    registry: Mapping[str, ExpectedIdentity] | None
    overrides: Overrides

    @property
    def expected(self) -> ExpectedIdentity:
        listed = None if self.overrides.trust_issuer else (self.registry or {}).get(self.did)
        return listed or ExpectedIdentity()

    def require_known(self) -> None:
        if self.overrides.trust_issuer:
            return
        if self.registry is not None and self.did not in self.registry:
            raise UntrustedIssuerError(f"The issuer {self.did} is not in the registry.")
        if self.documents and all(document.did != self.did for document in self.documents):
            raise UntrustedIssuerError(f"The DID document is not that of the envelope's issuer, {self.did}.")

    def signer(self, signature: EnvelopeSignature, anchors: Mapping[str, AnchorFinding], roots: Roots) -> str:
        """Say who signed. `anchors` are those of the envelope's own hash."""
        named = next((name for key, name in self._keys() if signature.is_by(key)), None)
        if signature.logged and signature.logged.certificate and (self.expected or not named):
            return self._keyless_signer(signature.logged.certificate, anchors, roots)
        return named or self._unknown_signer(signature)

    def attesting_keys(self, signature: EnvelopeSignature) -> Trust:
        """Return the keys that may have signed the envelope's attestation, and that one's entry in Rekor."""
        waived = [signature.own_key] if self.overrides.trust_issuer and signature.own_key else []
        of_did = Trust.from_jwks({"keys": [key.jwk for key in (*self._keys_of_did(), *waived)]})
        given = ((key, None if limit == self.did else limit) for key, limit in self.trust.keys)
        return Trust((*given, *of_did.keys), self.trust.revoked)

    def check_anchoring_identity(self, anchors: Sequence[Anchor], roots: Roots) -> dict[str, AnchorFinding]:
        """An envelope that a key signed has the expected identity only if that entered its checkpoint in Rekor.

        The anchors must already have been checked against the attestation.
        """
        for anchor in anchors:
            if (anchor.kind, anchor.state) != ("rekor", "confirmed"):
                continue
            if certificate := Logged.of(from_base64(rekor_entry(anchor.proof)["canonicalizedBody"])).certificate:
                roots = replace(roots, identity=self._identity(certificate, roots))
                finding = check_sigstore_bundle(anchor.proof["bundle"], anchor.checkpoint.encode(), roots, [])
                if not finding.confirmed:
                    raise UntrustedIssuerError(f"The identity that the registry expects is {finding}.")
                return {anchor.name: finding}
        raise UntrustedIssuerError(
            f"The registry expects {self.did} to sign as {self.expected}, and the envelope has no Sigstore certificate."
        )

    def _keys(self) -> list[tuple[dids.VerificationKey, str]]:
        """A JWKS names its issuer by an id that is no DID, so each key comes with words that say whose it is.

        With a registry such a key does not count, since its holder could sign in the name of any listed issuer.
        """
        needs_did = self.registry is not None and not self.overrides.trust_issuer
        held: list[tuple[dids.VerificationKey, str | None]] = [
            (dids.VerificationKey.from_jwk(key.jwk), limit)
            for key, limit in self.trust.keys
            if limit == self.did or not (needs_did or (limit or "").startswith("did:"))
        ]
        held += [(key, self.did) for key in self._keys_of_did()]
        return [
            (key, f"the key {key.kid}" + (f" of {owner}" if owner else ""))
            for key, owner in held
            if key.kid not in self.trust.revoked
        ]

    def _keys_of_did(self) -> list[dids.VerificationKey]:
        documents = [document for document in self.documents if document.did == self.did]
        is_trusted = self.overrides.trust_issuer or self.did in (self.registry or ())
        if is_trusted and self.did.startswith("did:key:"):
            documents.append(dids.Identity.of(self.did, dids.key_document(self.did)))
        return [key for document in documents for key in document.keys.values()]

    def _unknown_signer(self, signature: EnvelopeSignature) -> str:
        own_key = signature.own_key
        wanted = f"the DID document{' or JWKS' if self.registry is None else ''} of {self.did}"
        if own_key and not signature.is_by(own_key):
            raise SignatureError("The signature of the envelope is wrong: it has been changed.")
        if own_key and own_key.kid in self.trust.revoked:
            raise UntrustedIssuerError(f"The key {own_key.kid} has been revoked.")
        if own_key or signature.logged:
            if self.overrides.trust_issuer:
                return "the key that it carries"
            raise UntrustedIssuerError(f"The key that signed this envelope is not trusted. Is it in {wanted}?")
        if (self.trust.keys and self.registry is None) or self._keys():
            # It names no key, so a changed one cannot be told from a stranger's.
            raise SignatureError("No trusted key has signed this envelope: it was changed, or is another issuer's.")
        raise UntrustedIssuerError(f"The envelope names no key. Give {wanted}.")

    def _keyless_signer(self, certificate: x509.Certificate, anchors: Mapping[str, AnchorFinding], roots: Roots) -> str:
        rekor = anchors["rekor"]
        if not (rekor.confirmed or (self.overrides.allow_unrooted and rekor.outcome == AnchorOutcome.UNCHECKED)):
            raise UntrustedLogError("A keyless signature counts only in a Rekor log that is trusted.")
        if self.overrides.trust_issuer:
            return "the certificate that it carries"
        identity = self._identity(certificate, roots)
        time = min((found.time for found in anchors.values() if found.confirmed and found.time), default=None)
        if certifier_of(certificate, replace(roots, identity=identity), time) is None:
            raise UntrustedIssuerError(
                "A keyless signature needs its certificate authority and a timestamp authority to be trusted."
            )
        return identity.name

    def _identity(self, certificate: x509.Certificate, roots: Roots) -> Identity:
        """Return the identity in a certificate that the reader expects. Its authority is not yet checked."""
        if roots.identity is None and not self.expected.email:  # A provider vouches for anyone with an account.
            raise UntrustedIssuerError(
                "A keyless signature needs an identity to expect: give one, or the registry's expected_issuer_email."
            )
        for identity in identities_in(certificate):
            if self.expected.admits(identity) and roots.identity in (None, identity):
                return identity
        raise UntrustedIssuerError("The signer's certificate is not of the identity and OIDC issuer that are expected.")
