"""The proofs inside a gtv envelope. Unlike a bundle's, they are of the envelope's own hash."""

import json
import re
from base64 import b64decode

from truthlock.proofs import merkle
from truthlock.proofs.anchors.findings import UNKNOWN_LOG, AnchorFinding, AnchorOutcome, reading
from truthlock.proofs.anchors.rekor import check_inclusion
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.anchors.timestamps import check_timestamp
from truthlock.proofs.errors import require

_WITHOUT_PROOF = {
    None: AnchorOutcome.OFF,
    "": AnchorOutcome.OFF,
    "off": AnchorOutcome.OFF,
    "pending": AnchorOutcome.PENDING,
}
_STUB = AnchorFinding(AnchorOutcome.OFF, "a stub")


def is_stub(field: str | None) -> bool:
    """gtv's stand-ins begin with "stub", as they are or under base64."""
    return (field or "").startswith(("stub:", "stub-", "c3R1Y"))


def check_token(field: str | None, envelope_hash: str, roots: Roots) -> AnchorFinding:
    """The timestamp is of the hash's 64 hex characters."""
    if is_stub(field):
        return _STUB
    if field in _WITHOUT_PROOF:
        return AnchorFinding(_WITHOUT_PROOF[field])
    with reading("A timestamp"):
        return check_timestamp(b64decode(field or "", validate=True), envelope_hash.encode(), roots)


def check_logged(field: str | None, body: bytes | None, roots: Roots) -> AnchorFinding:
    if is_stub(field):
        return _STUB
    if field is None or field in _WITHOUT_PROOF:
        return AnchorFinding(_WITHOUT_PROOF[field])
    if body is None:
        return AnchorFinding(AnchorOutcome.UNCHECKED, "the envelope lacks the Rekor entry that its proof is of")
    with reading("The Rekor inclusion proof"):
        proof = {name.replace("_", "").lower(): value for name, value in json.loads(field).items()}
        index = int(proof["logindex"])
        path = [_hash(node) for node in proof["hashes"]]
        note = proof.get("checkpoint")
        if not note:
            size = int(proof["treesize"])
            root = _hash(proof["roothash"])
            require(merkle.is_included(merkle.hash_leaf(body), index, size, path, root), "The Rekor proof is wrong.")
            return AnchorFinding(AnchorOutcome.UNCHECKED, "its Rekor proof has no signed checkpoint")
        log = check_inclusion(body, index, path, note["envelope"] if isinstance(note, dict) else note, roots)
    if log is None or not log.period.holds(None):
        return UNKNOWN_LOG
    return AnchorFinding(AnchorOutcome.CONFIRMED, "in Rekor")


def _hash(text: str) -> bytes:
    """Rekor's API spells a hash in hex, and Sigstore's bundles in base64."""
    return bytes.fromhex(text) if re.fullmatch(r"[0-9a-f]{64}", text) else b64decode(text, validate=True)
