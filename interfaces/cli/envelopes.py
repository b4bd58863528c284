"""What `check-bundle` does with an envelope: whom it trusts, what may be waived, and what it prints."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from interfaces.cli.offline import FILE, read, read_trust
from truthlock.core.errors import TruthLockError
from truthlock.proofs import dids, envelopes
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.canonical import parse_json
from truthlock.proofs.errors import UnreadableError
from truthlock.proofs.keys import Trust
from truthlock.proofs.signers import ExpectedIdentity, Overrides

Command = TypeVar("Command", bound=Callable[..., None])

_OPTIONS = (
    click.option("--registry", type=FILE, metavar="FILE", help="For an envelope: gtv's file of trusted issuers."),
    click.option("--allow-stub", is_flag=True, help="For an envelope: accept stubs, which prove nothing."),
    click.option("--trust-issuer", is_flag=True, help="For an envelope: check the signature, but not whose it is."),
    click.option("--allow-unrooted", is_flag=True, help="For an envelope: accept a Rekor log that is not trusted."),
)


def envelope_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def check(
    raw: Any, trust: Path | None, roots: Roots, registry: Path | None, overrides: Overrides
) -> envelopes.CheckedEnvelope:
    document = _did_document(trust) if trust else None
    return envelopes.check_envelope(
        raw,
        read_trust(trust) if trust and not document else Trust(()),
        roots,
        documents=[document] if document else [],
        registry=_read_registry(registry) if registry else None,
        overrides=overrides,
    )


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


def describe(checked: envelopes.CheckedEnvelope, overrides: Overrides) -> list[str]:
    envelope = checked.envelope
    signed = checked.graph.verdict
    stances = Counter(item.stance for item in envelope.evidence)
    opening = f"Valid: an envelope signed by {checked.signer}." if checked.signer else "NOT SIGNED: a stub envelope."
    waivers = {
        "--allow-stub: a stub proves nothing, and anyone can write one.": checked.has_stubs,
        "--trust-issuer: nothing shows that the signer is the issuer that it names.": overrides.trust_issuer,
        "--allow-unrooted: a Rekor entry that is not confirmed may be in anyone's log.": overrides.allow_unrooted,
    }
    lines = [
        f"{opening} It names its issuer as {envelope.issuer_did}.",
        *(f"WARNING: {waiver}" for waiver, applies in waivers.items() if applies),
        f"This is the standing at {signed.generated_at}. The record may have been superseded since."
        if signed.attestation
        else "Its id and its time of issue are not signed.",
        *(["Its claim and verdict are borne out by the attestation that it carries."] if checked.is_attested else []),
        *(f"Anchor {name}: {found}." for name, found in checked.anchors.items()),
        *(
            f"Anchor {name} of the attestation that it names: {found}."
            for name, found in checked.attestation_anchors.items()
            if not checked.is_attested
        ),
        "",
        *([f"Claim: {claim}" for claim in sorted(checked.graph.claims)] or ["It names no claim."]),
        f"Verdict: {envelope.verdict}. Evidence: {stances['SUPPORTS']} supporting, {stances['REFUTES']} refuting.",
        *([f"Rationale: {envelope.rationale}"] if envelope.rationale else []),
    ]
    if envelope.verdict == "VERIFIED" and (stances["REFUTES"] or not stances["SUPPORTS"]):
        lines.append("WARNING: its own evidence does not bear that verdict out.")
    return lines
