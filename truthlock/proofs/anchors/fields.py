"""The anchors of a checkpoint, spelled as gtv's fields. The issuer fills them from here, and the checker compares."""

from collections.abc import Sequence

from truthlock.proofs import merkle
from truthlock.proofs.canonical import Json, canonical, from_base64

PENDING = "pending"

OUTER_FIELDS = ("rekor_uuid", "rekor_log_index", "tsa_token")
"""The members of the envelope itself. The rest are those of its `anchor_proof`."""
INNER_FIELDS = ("rekor_inclusion_proof", "rekor_canonical_body_b64", "tsa_tsr_primary", "tsa_tsr_secondary")

_TOKENS = {"rfc3161_primary": "tsa_tsr_primary", "rfc3161_secondary": "tsa_tsr_secondary"}


def gtv_fields(anchors: Sequence[Json]) -> Json:
    """`anchors` are as in an export. A field with nothing behind it is left out, or says that its proof is pending."""
    by_name = {anchor["name"]: anchor for anchor in anchors}
    fields = {field: _token(by_name[name]) for name, field in _TOKENS.items() if name in by_name}
    if fields:
        fields["tsa_token"] = next((token for token in fields.values() if token != PENDING), PENDING)
    return fields | (_rekor_fields(by_name["rekor"]) if "rekor" in by_name else {})


def rekor_entry(anchor_proof: Json) -> Json:
    entry: Json = anchor_proof["bundle"]["verificationMaterial"]["tlogEntries"][0]
    return entry


def _token(anchor: Json) -> str:
    return PENDING if anchor["state"] == PENDING else str(anchor["proof"]["response"])


def _rekor_fields(anchor: Json) -> Json:
    if anchor["state"] == PENDING:
        return {"rekor_uuid": PENDING, "rekor_inclusion_proof": PENDING}
    entry = rekor_entry(anchor["proof"])
    proof = entry["inclusionProof"]
    # Protocol buffers leave out a zero and an empty list.
    inclusion = {
        "log_index": int(proof.get("logIndex", 0)),
        "tree_size": int(proof["treeSize"]),
        "root_hash": from_base64(proof["rootHash"]).hex(),
        "hashes": [from_base64(node).hex() for node in proof.get("hashes", ())],
        "checkpoint": proof["checkpoint"]["envelope"],
    }
    return {
        "rekor_uuid": merkle.hash_leaf(from_base64(entry["canonicalizedBody"])).hex(),
        "rekor_log_index": int(entry.get("logIndex", 0)),
        "rekor_inclusion_proof": canonical(inclusion).decode(),
        "rekor_canonical_body_b64": entry["canonicalizedBody"],
    }
