"""The anchors of a signed statement: from it to an anchored checkpoint, and from there to the outside."""

from collections.abc import Mapping, Sequence

from truthlock.proofs import merkle, schemas
from truthlock.proofs.anchors.findings import UNKNOWN_LOG, AnchorFinding, AnchorOutcome, reading
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.canonical import Json, canonical, from_base64, sha256
from truthlock.proofs.checkpoints import ORIGIN
from truthlock.proofs.errors import StubProofError, UntrustedLogError, require
from truthlock.proofs.keys import Trust


def check_anchors(
    anchors: Sequence[schemas.Anchor], statement: Json, log_index: int, trust: Trust, roots: Roots
) -> dict[str, AnchorFinding]:
    """Return a finding for each anchor by name, or raise the ProofError of the first that is wrong."""
    require(len({anchor.name for anchor in anchors}) == len(anchors), "Two anchors of a statement have one name.")
    return {anchor.name: _check_anchor(anchor, statement, log_index, trust, roots) for anchor in anchors}


def require_confirmed(findings: Mapping[str, AnchorFinding]) -> None:
    outcomes = {finding.outcome for finding in findings.values()}
    if AnchorOutcome.CONFIRMED not in outcomes:
        error = UntrustedLogError if AnchorOutcome.UNCHECKED in outcomes else StubProofError
        details = [f"{name}: {finding}." for name, finding in findings.items()]
        raise error(" ".join(["No outside anchor is confirmed.", *details]))


def refuse_unchecked(findings: Mapping[str, AnchorFinding], *, roots_given: bool) -> None:
    """Unless another anchor is confirmed, fail on a log that nobody trusts, or on roots that vouch for nothing."""
    unchecked = [finding for finding in findings.values() if finding.outcome == AnchorOutcome.UNCHECKED]
    if UNKNOWN_LOG in unchecked or (unchecked and roots_given):
        require_confirmed(findings)


def _check_anchor(anchor: schemas.Anchor, statement: Json, log_index: int, trust: Trust, roots: Roots) -> AnchorFinding:
    # These are slow to load, and a statement may have no anchor.
    from truthlock.proofs.anchors.bitcoin import check_ots
    from truthlock.proofs.anchors.notes import TreeHead
    from truthlock.proofs.anchors.rekor import check_sigstore_bundle
    from truthlock.proofs.anchors.timestamps import check_timestamp

    if anchor.state == "pending":
        return AnchorFinding(AnchorOutcome.PENDING)
    head = TreeHead.of(anchor.checkpoint)
    leaf_hash = merkle.hash_leaf(canonical(statement))
    require(head.origin == ORIGIN + statement["issuer"], "An anchor is of another issuer's log.")
    path = [bytes.fromhex(node) for node in anchor.path]
    require(
        merkle.is_included(leaf_hash, log_index, head.size, path, head.root),
        f"The statement {statement['id']} is not in the checkpoint that was anchored.",
    )
    message = anchor.checkpoint.encode()
    proof = anchor.proof
    with reading("An anchor's proof"):
        match anchor.kind:
            case "rfc3161":
                return check_timestamp(from_base64(proof["response"]), message, roots)
            case "rekor":
                signers = [trusted.key for trusted in trust.keys_of(statement["issuer"])]
                return check_sigstore_bundle(proof["bundle"], message, roots, signers)
            case "opentimestamps":
                return check_ots(from_base64(proof["ots"]), message, roots)
            case "kpp":
                require(proof["content_hash"] == f"sha256:{sha256(message)}", "A KPP receipt is of something else.")
                return AnchorFinding(AnchorOutcome.UNCHECKED, "only KPP itself can confirm its receipts")
    return AnchorFinding(AnchorOutcome.UNCHECKED, f"this version does not know the kind {anchor.kind}")
