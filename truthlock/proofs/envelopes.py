"""gtv's envelopes: their canonical hash, and their offline check."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from truthlock.proofs import dids
from truthlock.proofs.anchors import embedded
from truthlock.proofs.anchors.entries import check_anchors
from truthlock.proofs.anchors.fields import INNER_FIELDS, OUTER_FIELDS, gtv_fields
from truthlock.proofs.anchors.findings import AnchorFinding, AnchorOutcome, reading
from truthlock.proofs.anchors.rekor import Logged
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.attested import CheckpointProof, check_attested
from truthlock.proofs.canonical import Json, digest, from_base64, sha256
from truthlock.proofs.dids import VerificationKey
from truthlock.proofs.errors import SignatureError, StubProofError, UnreadableError, require
from truthlock.proofs.keys import Trust, with_low_s
from truthlock.proofs.provenance import Node, Provenance
from truthlock.proofs.schemas import Hash, Schema
from truthlock.proofs.signers import EnvelopeIssuer, EnvelopeSignature, ExpectedIdentity, Overrides

UNSIGNED = frozenset(
    {"signature", "rekor_uuid", "rekor_log_index", "tsa_token", "anchor_proof", "envelope_id", "issued_at"}
)
"""The members that the hash leaves out. In an envelope of gtv's, anyone can change them."""

_ON_CHECKPOINT = "checkpoint"
"""In an anchor's field, release 1.0.0 wrote this where the proof was in `anchor_proof.checkpoint`."""

_OF_THE_ATTESTATION = AnchorFinding(AnchorOutcome.UNCHECKED, "it is not of this envelope: check the record's export")

LONGEST_CLAIM = 2_000
MOST_SOURCES = 20

Verdict = Literal["VERIFIED", "UNVERIFIED", "CONTESTED", "OPINION", "CREATIVE", "OUT_OF_SCOPE"]


class Evidence(Schema):
    evidence_id: str = ""
    source_did: str
    source_version: str = ""
    stance: Literal["SUPPORTS", "REFUTES", "NEUTRAL", "QUALIFIES"]
    excerpt: str
    url: str
    raw_hash: Hash


class AnchorProof(Schema):
    rekor_inclusion_proof: str | None = None
    tsa_tsr_primary: str | None = None
    tsa_tsr_secondary: str | None = None
    rekor_canonical_body_b64: str | None = None
    checkpoint: CheckpointProof | None = None
    public_key: dict[str, str] | None = None
    """A JWK. It tells a changed envelope from a stranger's, and earns no trust."""


class Envelope(Schema):
    verdict: Verdict
    confidence: Annotated[float, Field(ge=0, le=1)]
    evidence: list[Evidence]
    rationale: str = ""
    issuer_did: str
    signature: str
    rekor_uuid: str | None = None
    rekor_log_index: int | None = None
    tsa_token: str | None = None
    prov_graph: str
    anchor_proof: AnchorProof


@dataclass(frozen=True)
class CheckedEnvelope:
    envelope: Envelope
    signer: str
    """Empty if the signature is a stub."""
    anchors: dict[str, AnchorFinding]
    """Those that date its verdict: of its own hash, or of the attestation that bears the verdict out."""
    attestation_anchors: dict[str, AnchorFinding]
    """Those of the attestation that it names. They date no verdict unless it `is_attested`."""
    graph: Provenance

    @property
    def is_attested(self) -> bool:
        return _is_attested(self.envelope)

    @property
    def has_stubs(self) -> bool:
        return _has_stubs(self.envelope)


def is_envelope(raw: Any) -> bool:
    return isinstance(raw, dict) and "type" not in raw and "issuer_did" in _unwrapped(raw)


def envelope_hash(envelope: Json) -> str:
    """Return gtv's canonical hash, in hex."""
    return digest({name: value for name, value in envelope.items() if _is_hashed(name, value)})


def unhashed_digest(envelope: Json) -> str:
    """Return the digest of what gtv's hash leaves out, but for the signature. TruthLock's graphs hold it."""
    unhashed = {name: value for name, value in envelope.items() if not _is_hashed(name, value)}
    unhashed.pop("signature", None)
    return digest(unhashed)


def _is_hashed(name: str, value: Any) -> bool:
    return name not in UNSIGNED and (name, value) not in (("supersedes", []), ("supersede_reason", None))


def signed_message(envelope: Json) -> bytes:
    """Return what is signed, with ECDSA P-256 and SHA-256. `signature` is the base64 of the DER result."""
    return bytes.fromhex(envelope_hash(envelope))


def check_envelope(
    raw: Any,
    trust: Trust,
    roots: Roots | None = None,
    *,
    documents: Sequence[dids.Identity] = (),
    registry: Mapping[str, ExpectedIdentity] | None = None,
    overrides: Overrides | None = None,
) -> CheckedEnvelope:
    """Return what an envelope says, or raise the ProofError of the first step that fails.

    A key may be in `trust` or in its issuer's DID document. With a `registry`, only the issuers in it are trusted.
    """
    raw = _unwrapped(raw)
    roots = roots or Roots()
    envelope = read_envelope(raw)  # 1. Is it an envelope?
    issuer = EnvelopeIssuer(envelope.issuer_did, trust, documents, registry, overrides or Overrides())
    signature = _signature(envelope, signed_message(raw), issuer.overrides)  # 2. Is this what was signed and logged?
    anchors = {} if _is_attested(envelope) else _check_embedded(envelope, signature.message, roots)  # 3. Who vouches?
    issuer.require_known()  # 4. Who signed?
    signer = issuer.signer(signature, anchors, roots) if signature.value else ""
    graph = _graph(envelope)
    _check_unhashed(raw, signature.value, graph.verdict)  # 5. Are its id, time and anchors the signed ones?
    check_against_attestation(raw, envelope, graph)  # 6. Does its attestation bear it out?
    of_attestation = _check_checkpoint(raw, envelope, issuer, signature, roots)  # 7. Who signed and dates that?
    if issuer.expected and not (signature.logged and signature.logged.certificate):  # 8. Is the identity among them?
        proof = envelope.anchor_proof.checkpoint if _is_attested(envelope) else None
        of_attestation |= issuer.check_anchoring_identity(proof.anchors if proof else (), roots)
    return CheckedEnvelope(envelope, signer, anchors or of_attestation, of_attestation, graph)


def check_against_attestation(raw: Json, envelope: Envelope, graph: Provenance) -> None:
    """The attestation is outside the hash, and is tied to the envelope by its digest in the signed graph."""
    if (proof := envelope.anchor_proof.checkpoint) is None:
        return
    carried = raw["anchor_proof"]["checkpoint"]
    require(
        digest(carried["statement"]) == graph.verdict.statement_sha256,
        "The envelope's anchors are of another attestation.",
    )
    if not _is_attested(envelope):
        return
    check_attested(raw, proof, graph)
    shown = {name: raw[name] for name in OUTER_FIELDS if name in raw}
    shown |= {name: raw["anchor_proof"][name] for name in INNER_FIELDS if name in raw["anchor_proof"]}
    with reading("An anchor's proof"):
        require(shown == gtv_fields(carried["anchors"]), "The envelope's Rekor entry or timestamp is not its anchors'.")


def signer_among(keys: Iterable[VerificationKey], raw: Json) -> VerificationKey | None:
    """Return which of an issuer's keys signed an envelope. Its anchors are not looked at."""
    envelope = read_envelope(raw)
    message = signed_message(raw)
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


def _is_attested(envelope: Envelope) -> bool:
    """Whether it carries its attestation's leaves. Its anchor fields are then of a checkpoint, and not of its hash."""
    proof = envelope.anchor_proof.checkpoint
    return proof is not None and proof.leaves is not None


def _check_embedded(envelope: Envelope, message: bytes, roots: Roots) -> dict[str, AnchorFinding]:
    proofs = envelope.anchor_proof
    tokens = {"rfc3161_primary": proofs.tsa_tsr_primary, "rfc3161_secondary": proofs.tsa_tsr_secondary}
    if envelope.tsa_token != proofs.tsa_tsr_primary:
        tokens["tsa_token"] = envelope.tsa_token
    carried = {anchor.name for anchor in proofs.checkpoint.anchors} if proofs.checkpoint else set()
    for name, field in (tokens | {"rekor": proofs.rekor_inclusion_proof}).items():
        require(field != _ON_CHECKPOINT or name in carried, f"The envelope lacks the proof of its anchor {name}.")
    found = {
        name: _OF_THE_ATTESTATION if token == _ON_CHECKPOINT else embedded.check_token(token, message.hex(), roots)
        for name, token in tokens.items()
    }
    if proofs.rekor_inclusion_proof == _ON_CHECKPOINT:
        return found | {"rekor": _OF_THE_ATTESTATION}
    return found | {"rekor": embedded.check_logged(proofs.rekor_inclusion_proof, _rekor_body(envelope), roots)}


def _graph(envelope: Envelope) -> Provenance:
    """gtv's schema takes any string, so a graph that cannot be read only says nothing."""
    try:
        return Provenance.of(envelope.prov_graph)
    except UnreadableError:
        return Provenance([])


def _check_unhashed(raw: Json, signature: bytes, verdict: Node) -> None:
    """Only TruthLock's envelopes can be checked in full, since their graph holds a digest of the unhashed members."""
    if not verdict.attestation:
        return
    if not _has_low_s(signature):
        raise SignatureError("The signature of the envelope has been changed.")
    require(unhashed_digest(raw) == verdict.unhashed_sha256, "The envelope's id, time or anchors have been changed.")


def _has_low_s(signature: bytes) -> bool:
    with suppress(ValueError):
        return signature == with_low_s(signature)
    return False


def _check_checkpoint(
    raw: Json, envelope: Envelope, issuer: EnvelopeIssuer, signature: EnvelopeSignature, roots: Roots
) -> dict[str, AnchorFinding]:
    if (proof := envelope.anchor_proof.checkpoint) is None:
        return {}
    statement = raw["anchor_proof"]["checkpoint"]["statement"]
    keys = issuer.attesting_keys(signature)
    if _is_attested(envelope) and not issuer.overrides.trust_issuer:  # It may be signed by a key since retired.
        keys.check(statement, proof.signature)
    return check_anchors(proof.anchors, statement, proof.log_index, keys, roots)


def _has_stubs(envelope: Envelope) -> bool:
    proofs = [getattr(envelope.anchor_proof, name) for name in INNER_FIELDS]
    return any(map(embedded.is_stub, [envelope.signature, envelope.rekor_uuid, envelope.tsa_token, *proofs]))


def _signature(envelope: Envelope, message: bytes, overrides: Overrides) -> EnvelopeSignature:
    """Its value is empty if it is a stub, and those are allowed."""
    if not envelope.signature or (_has_stubs(envelope) and not overrides.allow_stub):
        raise StubProofError("The envelope has a stub in place of its signature or a proof.")
    if embedded.is_stub(envelope.signature):
        if envelope.signature != f"stub://{sha256(message.hex().encode())}":
            raise SignatureError("The envelope has been changed: its stub signature holds another hash.")
        value = b""
    else:
        try:
            value = from_base64(envelope.signature)
        except ValueError:
            raise SignatureError("The signature of the envelope is malformed.") from None
    body = _rekor_body(envelope)
    logged = Logged.of(body) if body else None
    if logged:
        logged.check(message, value)
    with reading("The envelope's public key"):
        jwk = envelope.anchor_proof.public_key
        return EnvelopeSignature(message, value, logged, VerificationKey.from_jwk(jwk) if jwk else None)


def _rekor_body(envelope: Envelope) -> bytes | None:
    """Return the Rekor entry of the envelope's own signature, if it has one."""
    body = envelope.anchor_proof.rekor_canonical_body_b64
    if not body or _is_attested(envelope) or embedded.is_stub(body):
        return None
    with reading("The envelope's Rekor entry"):
        return from_base64(body)
