"""What `check-bundle` does with an envelope: whom it trusts, and what it prints."""

from collections import Counter
from pathlib import Path
from typing import Any

from interfaces.cli.offline import Findings, read, read_trust
from truthlock.core.errors import TruthLockError
from truthlock.proofs import dids, envelopes
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.canonical import parse_json
from truthlock.proofs.errors import UnreadableError
from truthlock.proofs.keys import Trust
from truthlock.proofs.signers import ExpectedIdentity, Overrides


def check(raw: Any, trust: Path | None, roots: Roots, registry: Path | None, waived: dict[str, bool]) -> Findings:
    overrides = Overrides(**waived)
    document = _did_document(trust) if trust else None
    checked = envelopes.check_envelope(
        raw,
        read_trust(trust) if trust and not document else Trust(()),
        roots,
        documents=[document] if document else [],
        registry=_read_registry(registry) if registry else None,
        overrides=overrides,
    )
    # An anchor of its attestation is listed under one name in both, and is checked in the second.
    carried = checked.anchors | checked.attestation_anchors
    return Findings(_describe(checked, overrides), checked.anchors, carried)


def _did_document(trust: Path) -> dids.Identity | None:
    """Return None for a JWKS."""
    try:
        document = dids.key_document(str(trust)) if str(trust).startswith("did:key:") else parse_json(read(trust))
    except UnreadableError as error:
        raise UnreadableError(f"{trust}: {str(error).removeprefix(f'{trust}: ')}") from None
    if isinstance(document, list):
        raise UnreadableError(f"{trust} is neither a JWKS nor a DID document. Give a registry file as --registry.")
    is_of_a_did = isinstance(document, dict) and "keys" not in document and isinstance(document.get("id"), str)
    return dids.Identity.of(document["id"], document) if is_of_a_did else None


def _read_registry(path: Path) -> dict[str, ExpectedIdentity]:
    from attestations.federation.entries import read_registry  # Slow to load, for the sake of its encodings.

    data = read(path)
    try:
        return {entry.did: entry.identity for entry in read_registry(data)}
    except TruthLockError as error:
        raise UnreadableError(f"{path}: {error}") from None


def _describe(checked: envelopes.CheckedEnvelope, overrides: Overrides) -> list[str]:
    envelope = checked.envelope
    signed = checked.graph.verdict
    stances = Counter(evidence.stance for evidence in envelope.evidence)
    opening = f"Valid: an envelope signed by {checked.signer}." if checked.signer else "NOT SIGNED: a stub envelope."
    waivers = {
        "--allow-stub: a stub proves nothing, and anyone can write one.": checked.has_stubs,
        "--trust-issuer: nothing shows that the signer is the issuer that it names.": overrides.trust_issuer,
        "--allow-unrooted: a Rekor entry that is not confirmed may be in anyone's log.": overrides.allow_unrooted,
    }
    lines = [f"{opening} It names its issuer as {envelope.issuer_did}."]
    lines += [f"WARNING: {waiver}" for waiver, applies in waivers.items() if applies]
    if signed.attestation:
        lines.append(f"This is the standing at {signed.generated_at}. The record may have been superseded since.")
    else:
        lines.append("Its id and its time of issue are not signed.")
    if checked.is_attested:
        lines.append("Its claim and verdict are borne out by the attestation that it carries.")
    lines += [f"Anchor {name}: {finding}." for name, finding in checked.anchors.items()]
    if not checked.is_attested:
        for name, finding in checked.attestation_anchors.items():
            lines.append(f"Anchor {name} of the attestation that it names: {finding}.")
    lines.append("")
    lines += [f"Claim: {claim}" for claim in sorted(checked.graph.claims)] or ["It names no claim."]
    evidence = f"{stances['SUPPORTS']} supporting, {stances['REFUTES']} refuting"
    lines.append(f"Verdict: {envelope.verdict}. Evidence: {evidence}.")
    if envelope.rationale:
        lines.append(f"Rationale: {envelope.rationale}")
    if envelope.verdict == "VERIFIED" and (stances["REFUTES"] or not stances["SUPPORTS"]):
        lines.append("WARNING: its own evidence does not bear that verdict out.")
    return lines
