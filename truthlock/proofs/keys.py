"""P-256 public keys as JWKs, their signatures, and the set of keys that a checker trusts."""

import base64
import hashlib
from dataclasses import dataclass
from typing import Any, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from truthlock.proofs.canonical import Json, canonical, from_base64, to_url64
from truthlock.proofs.errors import SignatureError, StubProofError, UnreadableError, UntrustedIssuerError

ALGORITHM = ec.ECDSA(hashes.SHA256())
_ORDER = ec.SECP256R1().group_order


def thumbprint(jwk: Json) -> str:
    """Return the RFC 7638 id of a JWK that has only its required members."""
    return to_url64(hashlib.sha256(canonical(jwk)).digest())


def spki(key: PublicKeyTypes) -> bytes:
    return key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def with_low_s(signature: bytes) -> bytes:
    """Anyone can turn a signature (r, s) into the equally valid (r, -s). Only the one with the lower s is used."""
    r, s = utils.decode_dss_signature(signature)
    return utils.encode_dss_signature(r, min(s, _ORDER - s))


@dataclass(frozen=True)
class PublicKey:
    key: ec.EllipticCurvePublicKey

    @classmethod
    def from_jwk(cls, jwk: Json) -> Self:
        x, y = (int.from_bytes(base64.urlsafe_b64decode(jwk[name] + "==")) for name in "xy")
        return cls(ec.EllipticCurvePublicNumbers(x, y, ec.SECP256R1()).public_key())

    @property
    def jwk(self) -> Json:
        point = self.key.public_numbers()
        return {"crv": "P-256", "kty": "EC", "x": to_url64(point.x.to_bytes(32)), "y": to_url64(point.y.to_bytes(32))}

    @property
    def kid(self) -> str:
        return thumbprint(self.jwk)

    @property
    def note_id(self) -> bytes:
        """The four bytes that name an ECDSA key in a C2SP signed note."""
        return hashlib.sha256(spki(self.key)).digest()[:4]

    def signed(self, message: bytes, signature: bytes) -> bool:
        try:
            self.key.verify(signature, message, ALGORITHM)
        except InvalidSignature:
            return False
        return signature == with_low_s(signature)


@dataclass(frozen=True)
class Trust:
    """Keys that came from outside the thing being checked."""

    keys: tuple[tuple[PublicKey, str | None], ...]
    """Each with the issuer that it is limited to, if any."""
    revoked: frozenset[str] = frozenset()

    @classmethod
    def from_jwks(cls, jwks: Any) -> Self:
        try:
            usable = [jwk for jwk in jwks["keys"] if (jwk.get("kty"), jwk.get("crv")) == ("EC", "P-256")]
            keys = tuple((PublicKey.from_jwk(jwk), jwk.get("iss")) for jwk in usable)
            revoked = jwks.get("revoked", [])
            # One id in place of a list would be read as its letters, and revoke nothing.
            names = [*revoked, *(issuer for _, issuer in keys if issuer is not None)]
            if not isinstance(revoked, list) or not all(isinstance(name, str) for name in names):
                raise TypeError
            return cls(keys, frozenset(revoked))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise UnreadableError("The trusted keys are not a JWKS.") from error

    def keys_of(self, issuer: str) -> list[PublicKey]:
        # A key is known by its own thumbprint, never by the `kid` that the file gives it.
        return [key for key, limit in self.keys if limit in (None, issuer) and key.kid not in self.revoked]

    def check(self, statement: Json, signature: str) -> None:
        """Check that a trusted key of the statement's issuer signed it."""
        kid = statement["key_id"]
        what = statement["type"]
        if not signature:
            raise StubProofError(f"A {what} is not signed.")
        if kid in self.revoked:
            raise UntrustedIssuerError(f"The key {kid} has been revoked.")
        key = next((key for key in self.keys_of(statement["issuer"]) if key.kid == kid), None)
        if key is None:
            raise UntrustedIssuerError(f"The key {kid} is not among the trusted keys of {statement['issuer']}.")
        try:
            valid = key.signed(canonical(statement), from_base64(signature))
        except ValueError:
            valid = False
        if not valid:
            raise SignatureError(f"The signature of a {what} is wrong.")
