"""W3C Verifiable Credentials 2.0, secured with the Data Integrity suites `ecdsa-jcs-2019` and `eddsa-jcs-2022`."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, Literal

from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from pydantic import AwareDatetime, ConfigDict, Field
from pydantic.alias_generators import to_camel

from truthlock.proofs.canonical import Json, digest
from truthlock.proofs.dids import Identity, VerificationKey, from_multibase, to_multibase
from truthlock.proofs.errors import SignatureError, StubProofError, UnreadableError, UntrustedIssuerError, require
from truthlock.proofs.schemas import Schema

CONTEXT = "https://www.w3.org/ns/credentials/v2"

_CURVE_OF_SUITE = {"ecdsa-jcs-2019": "P-256", "eddsa-jcs-2022": "Ed25519"}


class _Part(Schema):
    model_config = ConfigDict(alias_generator=to_camel)


class Proof(_Part):
    type: Literal["DataIntegrityProof"]
    cryptosuite: Literal["ecdsa-jcs-2019", "eddsa-jcs-2022"]
    proof_purpose: Literal["assertionMethod"]
    verification_method: str
    proof_value: str
    expires: AwareDatetime | None = Field(None, strict=False)


class _Issuer(_Part):
    id: str


class Credential(_Part):
    context: list[str | dict[str, Any]] = Field(alias="@context", min_length=1)
    type: list[str] | str
    issuer: _Issuer | str
    valid_from: AwareDatetime | None = Field(None, strict=False)
    valid_until: AwareDatetime | None = Field(None, strict=False)
    credential_subject: dict[str, Any] | list[dict[str, Any]]
    proof: Proof

    @property
    def issuer_id(self) -> str:
        return self.issuer if isinstance(self.issuer, str) else self.issuer.id


def secure(document: Json, *, method: str, created: str, sign: Callable[[bytes], bytes]) -> Json:
    """Add an `ecdsa-jcs-2019` proof. `sign` is given 64 bytes, and returns a DER signature of P-256 with SHA-256."""
    options = {
        "type": "DataIntegrityProof",
        "cryptosuite": "ecdsa-jcs-2019",
        "created": created,
        "verificationMethod": method,
        "proofPurpose": "assertionMethod",
        "@context": document["@context"],
    }
    r, s = decode_dss_signature(sign(_message(options, document)))
    return document | {"proof": options | {"proofValue": to_multibase(r.to_bytes(32) + s.to_bytes(32))}}


def read_credential(raw: Any) -> Credential:
    credential = Credential.read(raw, "a credential")
    types = [credential.type] if isinstance(credential.type, str) else credential.type
    if credential.context[0] != CONTEXT or "VerifiableCredential" not in types:
        raise UnreadableError("This is not a Verifiable Credential of version 2.0.")
    return credential


def check_proof(raw: Json, key: VerificationKey) -> None:
    """Check that a key signed all of a credential. A context that was added later is a change like any other."""
    proof = read_credential(raw).proof
    if not proof.proof_value:
        raise StubProofError("The credential is not signed.")
    try:
        signature = from_multibase(proof.proof_value)
    except ValueError:
        raise SignatureError("The signature of the credential is malformed.") from None
    message = _message(_without("proofValue", raw["proof"]), _without("proof", raw))
    if key.curve != _CURVE_OF_SUITE[proof.cryptosuite] or not key.signed(message, signature, der=False):
        raise SignatureError("The signature of the credential is wrong.")


def check_credential(raw: Json, trusted: Sequence[Identity], now: datetime) -> Credential:
    """Return a credential that a trusted issuer has signed, or raise the ProofError of the first step that fails."""
    credential = read_credential(raw)
    proof = credential.proof
    issuer = credential.issuer_id
    key = next((identity.keys.get(proof.verification_method) for identity in trusted if identity.did == issuer), None)
    if key is None:
        raise UntrustedIssuerError(f"{proof.verification_method} is not among the trusted keys of {issuer}.")
    check_proof(raw, key)
    require((credential.valid_from or now) <= now, "The credential is not valid yet.")
    require(all(now <= end for end in (credential.valid_until, proof.expires) if end), "The credential has expired.")
    return credential


def _message(options: Json, document: Json) -> bytes:
    return bytes.fromhex(digest(options) + digest(document))


def _without(name: str, value: Json) -> Json:
    return {key: member for key, member in value.items() if key != name}
