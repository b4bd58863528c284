"""Decentralized identifiers: `did:key`, the address of a `did:web`, and the keys in a DID document."""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any, Self

import base58
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from truthlock.proofs.canonical import Json, to_url64
from truthlock.proofs.errors import UnreadableError, UntrustedIssuerError
from truthlock.proofs.keys import ALGORITHM, thumbprint

LONGEST_DID = 500

_MULTICODECS = {"Ed25519": b"\xed\x01", "P-256": b"\x80\x24", "secp256k1": b"\xe7\x01"}
_CURVES: dict[str, ec.EllipticCurve] = {"P-256": ec.SECP256R1(), "secp256k1": ec.SECP256K1()}
_OLDER_TYPES = {
    "Ed25519VerificationKey2018": "Ed25519",
    "P256Key2021": "P-256",
    "EcdsaSecp256k1VerificationKey2019": "secp256k1",
}
_WEB = re.compile(
    r"did:web:(?P<host>[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?:%3A(?P<port>[0-9]{1,5}))?"
    r"(?P<path>(?::(?!(?:\.|%2[Ee])+(?::|$))(?:[A-Za-z0-9._-]|%[0-9A-Fa-f]{2})+)*)"
)


def to_multibase(data: bytes) -> str:
    return "z" + base58.b58encode(data).decode()


def from_multibase(text: str) -> bytes:
    """Decode base58btc, or raise ValueError. Decoding is quadratic, and no key or signature is long."""
    if not re.fullmatch(r"z[1-9A-HJ-NP-Za-km-z]{1,200}", text):
        raise ValueError("not base58btc")
    return base58.b58decode(text[1:])


@dataclass(frozen=True)
class VerificationKey:
    """A public key. Each way of making one raises ValueError for what is not a key on one of the three curves."""

    curve: str
    point: bytes
    """Compressed, so that a key has one spelling."""

    @classmethod
    def of(cls, curve: str, data: bytes) -> Self:
        if curve == "Ed25519":
            return cls(curve, ed25519.Ed25519PublicKey.from_public_bytes(data).public_bytes_raw())
        if curve not in _CURVES:
            raise ValueError("an unknown curve")
        key = ec.EllipticCurvePublicKey.from_encoded_point(_CURVES[curve], data)
        return cls(curve, key.public_bytes(Encoding.X962, PublicFormat.CompressedPoint))

    @classmethod
    def from_multikey(cls, text: str) -> Self:
        data = from_multibase(text)
        key = cls.of(next((curve for curve, prefix in _MULTICODECS.items() if data[:2] == prefix), ""), data[2:])
        if key.multikey != text:
            raise ValueError("not compressed")
        return key

    @classmethod
    def from_jwk(cls, jwk: Json) -> Self:
        x, y = (base64.urlsafe_b64decode(jwk.get(name, "") + "==") for name in "xy")
        return cls.of(jwk.get("crv", ""), b"\x04" + x + y if y else x)

    @property
    def multikey(self) -> str:
        return to_multibase(_MULTICODECS[self.curve] + self.point)

    @property
    def jwk(self) -> Json:
        if self.curve == "Ed25519":
            return {"crv": self.curve, "kty": "OKP", "x": to_url64(self.point)}
        point = self._ecdsa().public_numbers()
        return {
            "crv": self.curve,
            "kty": "EC",
            "x": to_url64(point.x.to_bytes(32)),
            "y": to_url64(point.y.to_bytes(32)),
        }

    @property
    def kid(self) -> str:
        return thumbprint(self.jwk)

    def signed(self, message: bytes, signature: bytes, *, der: bool) -> bool:
        """`der` says how an ECDSA signature is written: in DER, or as the 64 bytes of r and s."""
        try:
            if self.curve == "Ed25519":
                ed25519.Ed25519PublicKey.from_public_bytes(self.point).verify(signature, message)
            elif der:
                self._ecdsa().verify(signature, message, ALGORITHM)
            else:
                r = int.from_bytes(signature[:32])
                s = int.from_bytes(signature[32:])
                return len(signature) == 64 and self.signed(message, utils.encode_dss_signature(r, s), der=True)
        except InvalidSignature:
            return False
        return True

    def _ecdsa(self) -> ec.EllipticCurvePublicKey:
        return ec.EllipticCurvePublicKey.from_encoded_point(_CURVES[self.curve], self.point)


@dataclass(frozen=True)
class Identity:
    """What a DID stands for."""

    did: str
    keys: dict[str, VerificationKey]
    """Those that may make assertions, by the full id of their verification method."""
    services: dict[str, str]
    """The address of each type of service."""

    @classmethod
    def of(cls, did: str, document: Any) -> Self:
        """Read a DID document. A key of a kind that we do not know is passed over."""
        try:
            if document["id"] != did:
                raise UntrustedIssuerError(f"The DID document of {did} is that of another DID.")
            methods = {_in_full(did, method["id"]): method for method in document.get("verificationMethod", ())}
            keys = {}
            for entry in document.get("assertionMethod", ()):
                method = methods.get(_in_full(did, entry)) if isinstance(entry, str) else entry
                if method and (key := _key_in(method)):
                    keys[_in_full(did, method["id"])] = key
            services = [(service["type"], service["serviceEndpoint"]) for service in document.get("service", ())]
        except (AttributeError, KeyError, TypeError):
            raise UnreadableError(f"This is not a DID document of {did}.") from None
        return cls(did, keys, {kind: url for kind, url in services if isinstance(kind, str) and isinstance(url, str)})


def _in_full(did: str, reference: str) -> str:
    return did + reference if reference.startswith("#") else reference


def _key_in(method: Json) -> VerificationKey | None:
    with suppress(ValueError):
        if "publicKeyJwk" in method:
            return VerificationKey.from_jwk(method["publicKeyJwk"])
        if "publicKeyMultibase" in method:
            return VerificationKey.from_multikey(method["publicKeyMultibase"])
        if "publicKeyBase58" in method:
            curve = _OLDER_TYPES.get(method["type"], "")
            return VerificationKey.of(curve, from_multibase("z" + method["publicKeyBase58"]))
    return None


def document_of(did: str, keys: dict[str, VerificationKey]) -> Json:
    """Return a DID document. `keys` are by the fragment that names each."""
    return {
        "@context": ["https://www.w3.org/ns/did/v1", "https://w3id.org/security/multikey/v1"],
        "id": did,
        "verificationMethod": [
            {"id": f"{did}#{name}", "type": "Multikey", "controller": did, "publicKeyMultibase": key.multikey}
            for name, key in keys.items()
        ],
        "assertionMethod": [f"{did}#{name}" for name in keys],
    }


def key_document(did: str) -> Json:
    """Resolve a `did:key`, which holds its own key."""
    with suppress(ValueError):
        if did.startswith("did:key:"):
            multikey = did.removeprefix("did:key:")
            return document_of(did, {multikey: VerificationKey.from_multikey(multikey)})
    raise UnreadableError("This is not the did:key of an Ed25519, P-256 or secp256k1 key.")


def web_address(did: str) -> str:
    """Return where a `did:web` keeps its document. Only a loopback host is asked without TLS."""
    found = _WEB.fullmatch(did) if len(did) <= LONGEST_DID else None
    if not found or not 0 < int(found["port"] or 443) < 65_536:
        raise UnreadableError("This is not a did:web, such as did:web:example.org or did:web:example.org%3A8443:team.")
    scheme = "http" if is_loopback(found["host"]) else "https"
    port = f":{found['port']}" if found["port"] else ""
    return f"{scheme}://{found['host']}{port}{found['path'].replace(':', '/') or '/.well-known'}/did.json"


def web_did(url: str) -> str:
    """Return the `did:web` whose document is at `url`/did.json."""
    host, *path = url.partition("://")[2].rstrip("/").split("/")
    return ":".join(["did:web", host.lower().removesuffix(":443").replace(":", "%3A"), *path])


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
