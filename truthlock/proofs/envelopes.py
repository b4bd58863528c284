"""gtv's envelopes: their canonical hash, and their offline check."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from truthlock.proofs.anchors import embedded
from truthlock.proofs.anchors.entries import check_anchors
from truthlock.proofs.anchors.findings import Finding, Outcome, reading
from truthlock.proofs.anchors.keyless import certifier_of
from truthlock.proofs.anchors.rekor import Logged
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.canonical import Json, digest, from_base64
from truthlock.proofs.dids import VerificationKey
from truthlock.proofs.errors import (
    SignatureError,
    StubProofError,
    UnreadableError,
    UntrustedIssuerError,
    UntrustedLogError,
    require,
)
from truthlock.proofs.keys import Trust, with_low_s
from truthlock.proofs.provenance import Node, Provenance
from truthlock.proofs.shapes import Anchor, Hash, Shape, Statement

UNSIGNED = frozenset(
    {"signature", "rekor_uuid", "rekor_log_index", "tsa_token", "anchor_proof", "envelope_id", "issued_at"}
)
"""The members that the hash leaves out. In an envelope of gtv's, anyone can change them."""

ON_CHECKPOINT = "checkpoint"
"""In an anchor's field: the proof is not of the envelope's hash, but of a checkpoint that covers its attestation."""

_OF_THE_ATTESTATION = Finding(Outcome.UNCHECKED, "it is not of this envelope: check the record's export")

LONGEST_CLAIM = 2_000
MOST_SOURCES = 20

Verdict = Literal["VERIFIED", "UNVERIFIED", "CONTESTED", "OPINION", "CREATIVE", "OUT_OF_SCOPE"]


class Evidence(Shape):
    evidence_id: str = ""
    source_did: str
    source_version: str = ""
    stance: Literal["SUPPORTS", "REFUTES", "NEUTRAL", "QUALIFIES"]
    excerpt: str
    url: str
    raw_hash: Hash


class CheckpointProof(Shape):
    statement: Statement
    log_index: int
    anchors: list[Anchor]


class AnchorProof(Shape):
    rekor_inclusion_proof: str
    tsa_tsr_primary: str
    tsa_tsr_secondary: str | None = None
    rekor_canonical_body_b64: str | None = None
    checkpoint: CheckpointProof | None = None


class Envelope(Shape):
    verdict: Verdict
    confidence: Annotated[float, Field(ge=0, le=1)]
    evidence: list[Evidence]
    rationale: str = ""
    issuer_did: str
    signature: str
    rekor_uuid: str
    rekor_log_index: int
    tsa_token: str
    prov_graph: str
    anchor_proof: AnchorProof


@dataclass(frozen=True)
class CheckedEnvelope:
    envelope: Envelope
    signer: str
    anchors: dict[str, Finding]
    """Those of the envelope's own hash."""
    attestation_anchors: dict[str, Finding]
    """Those of the attestation that it names. They date no verdict, which only the issuer's word ties to that."""
    graph: Provenance


def is_envelope(raw: Any) -> bool:
    return isinstance(raw, dict) and "type" not in raw and "issuer_did" in _unwrapped(raw)


def envelope_hash(envelope: Json) -> str:
    """Return gtv's canonical hash, in hex."""
    return digest({name: value for name, value in envelope.items() if _is_hashed(name, value)})


def unhashed_digest(envelope: Json) -> str:
    """Return the digest of what gtv's hash leaves out, but for the signature. TruthLock's graphs hold it."""
    return digest({name: each for name, each in envelope.items() if name != "signature" and not _is_hashed(name, each)})


def _is_hashed(name: str, value: Any) -> bool:
    return name not in UNSIGNED and (name, value) not in (("supersedes", []), ("supersede_reason", None))


def signed_message(envelope: Json) -> bytes:
    """Return what is signed, with ECDSA P-256 and SHA-256. `signature` is the base64 of the DER result."""
    return bytes.fromhex(envelope_hash(envelope))


def check_envelope(raw: Any, trust: Trust, roots: Roots | None = None) -> CheckedEnvelope:
    """Return what an envelope says, or raise the ProofError of the first step that fails.

    An anchor's field holds a proof of the envelope's own hash, or the word "off", "pending" or "checkpoint".
    """
    raw, roots = _unwrapped(raw), roots or Roots()
    envelope, message = read_envelope(raw), signed_message(raw)  # 1. Is it an envelope?
    signature = _signature(envelope)  # 2. Is it really signed?
    body = _rekor_body(envelope)
    logged = Logged.of(body) if body else None
    if logged:  # 3. Is this what was signed and logged?
        logged.check(message, signature)
    anchors = _check_embedded(envelope, message, body, roots)  # 4. Who else vouches for it?
    signer = _trusted_signer(envelope, message, signature, trust)  # 5. Who signed?
    if signer is None and logged:
        signer = _keyless_signer(logged, anchors, roots)
    if signer is None:
        # An envelope names no key, so a changed one cannot be told from a stranger's.
        error = SignatureError if trust.keys else UntrustedIssuerError
        raise error("No trusted key has signed this envelope: it has been changed, or it is another issuer's.")
    graph = _graph(envelope)
    _check_unhashed(raw, signature, graph.verdict)  # 6. Are its id, time and anchors the signed ones?
    of_attestation = _check_checkpoint(raw, envelope, graph.verdict, trust, roots)  # 7. Who dates its attestation?
    return CheckedEnvelope(envelope, signer, anchors, of_attestation, graph)


def signer_among(keys: Iterable[VerificationKey], raw: Json) -> VerificationKey | None:
    """Return which of an issuer's keys signed an envelope. Its anchors are not looked at."""
    envelope, message = read_envelope(raw), signed_message(raw)
    if embedded.is_stub(envelope.signature):
        raise StubProofError("The envelope has a stub in place of its signature.")
    with reading("The signature of the envelope"):
        signature = from_base64(envelope.signature)
    return next((key for key in keys if key.signed(message, signature, der=True)), None)


def read_envelope(raw: Any) -> Envelope:
    return Envelope.read(raw, "an envelope")


def _unwrapped(raw: Any) -> Any:
    """The reply of `verify_claim` holds the envelope, and people save either."""
    inner = raw.get("envelope") if isinstance(raw, dict) else None
    return inner if isinstance(inner, dict) and "issuer_did" not in raw else raw


def _check_embedded(envelope: Envelope, message: bytes, body: bytes | None, roots: Roots) -> dict[str, Finding]:
    proofs = envelope.anchor_proof
    tokens = {"rfc3161_primary": proofs.tsa_tsr_primary, "rfc3161_secondary": proofs.tsa_tsr_secondary}
    if envelope.tsa_token != proofs.tsa_tsr_primary:
        tokens["tsa_token"] = envelope.tsa_token
    carried = {each.name for each in proofs.checkpoint.anchors} if proofs.checkpoint else set()
    for name, field in (tokens | {"rekor": proofs.rekor_inclusion_proof}).items():
        require(field != ON_CHECKPOINT or name in carried, f"The envelope lacks the proof of its anchor {name}.")
    found = {
        name: _OF_THE_ATTESTATION if token == ON_CHECKPOINT else embedded.check_token(token, message.hex(), roots)
        for name, token in tokens.items()
    }
    logged = proofs.rekor_inclusion_proof
    found["rekor"] = _OF_THE_ATTESTATION if logged == ON_CHECKPOINT else embedded.check_logged(logged, body, roots)
    return found


def _graph(envelope: Envelope) -> Provenance:
    """gtv's schema takes any string, so a graph that cannot be read only says nothing."""
    try:
        return Provenance.of(envelope.prov_graph)
    except UnreadableError:
        return Provenance([])


def _check_unhashed(raw: Json, signature: bytes, verdict: Node) -> None:
    """Only an envelope of TruthLock's can be held to the last value, since its graph vouches for the rest."""
    if not verdict.attestation:
        return
    if signature != with_low_s(signature):
        raise SignatureError("The signature of the envelope has been changed.")
    require(unhashed_digest(raw) == verdict.unhashed_sha256, "The envelope's id, time or anchors have been changed.")


def _check_checkpoint(raw: Json, envelope: Envelope, verdict: Node, trust: Trust, roots: Roots) -> dict[str, Finding]:
    """The proof is outside the hash, and is tied to the envelope by the statement's digest in the signed graph."""
    if (proof := envelope.anchor_proof.checkpoint) is None:
        return {}
    statement = raw["anchor_proof"]["checkpoint"]["statement"]
    require(digest(statement) == verdict.statement_sha256, "The envelope's anchors are of another attestation.")
    return check_anchors(proof.anchors, statement, proof.log_index, trust, roots)


def _signature(envelope: Envelope) -> bytes:
    proofs = envelope.anchor_proof.model_dump(exclude={"checkpoint"}).values()
    fields = [envelope.signature, envelope.rekor_uuid, envelope.tsa_token, *proofs]
    if not envelope.signature or any(map(embedded.is_stub, fields)):
        raise StubProofError("The envelope has a stub in place of its signature or a proof.")
    try:
        signature = from_base64(envelope.signature)
        with_low_s(signature)
    except ValueError:
        raise SignatureError("The signature of the envelope is malformed.") from None
    return signature


def _rekor_body(envelope: Envelope) -> bytes | None:
    with reading("The envelope's Rekor entry"):
        return from_base64(envelope.anchor_proof.rekor_canonical_body_b64 or "") or None


def _trusted_signer(envelope: Envelope, message: bytes, signature: bytes, trust: Trust) -> str | None:
    """A JWKS names its issuer by an id that no envelope holds, so the answer says whose key it was."""
    for key, issuer in trust.keys:
        is_another_did = (issuer or "").startswith("did:") and issuer != envelope.issuer_did
        # Other signers than TruthLock leave s as it comes.
        if key.kid not in trust.revoked and not is_another_did and key.signed(message, with_low_s(signature)):
            return f"the key {key.kid}" + (f" of {issuer}" if issuer else "")
    return None


def _keyless_signer(logged: Logged, anchors: dict[str, Finding], roots: Roots) -> str:
    if logged.certificate is None:
        raise UntrustedIssuerError("The key that signed this envelope is not trusted.")
    if not anchors["rekor"].confirmed:
        raise UntrustedLogError("A keyless signature counts only in a Rekor log that is trusted.")
    time = min((each.time for each in anchors.values() if each.confirmed and each.time), default=None)
    if roots.identity is None or certifier_of(logged.certificate, roots, time) is None:
        raise UntrustedIssuerError(
            "A keyless signature needs its identity, its certificate authority and a timestamp authority to be trusted."
        )
    return roots.identity.name
