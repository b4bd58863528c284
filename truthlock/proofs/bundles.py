"""Checks an export, all of it, offline. The steps are those of docs/reference/format.md."""

from dataclasses import dataclass
from typing import Any

from truthlock.proofs import merkle, schemas
from truthlock.proofs.anchors.entries import check_anchors
from truthlock.proofs.anchors.findings import AnchorFinding
from truthlock.proofs.anchors.roots import Roots
from truthlock.proofs.canonical import Json, canonical, digest
from truthlock.proofs.checkpoints import open_checkpoint
from truthlock.proofs.commitments import EVIDENCE_FIELDS, commit, commitments_in
from truthlock.proofs.errors import require
from truthlock.proofs.grades import check_grades
from truthlock.proofs.keys import Trust
from truthlock.proofs.records import Record, check_headers, refuse_floats
from truthlock.proofs.succession import check_succession


@dataclass(frozen=True)
class CheckedBundle:
    """What a valid bundle says of its record at the time of export."""

    manifest: schemas.ManifestStatement
    chain: list[schemas.Statement]
    header: schemas.Header
    claims: list[schemas.ClaimLeaf]
    texts: dict[str, str]
    anchors: list[dict[str, AnchorFinding]]
    """For each link of the chain, its outside anchors by name."""

    @property
    def invalidated(self) -> bool:
        return _is_final(self.chain[-1])


def contents_digest(bundle: Json) -> str:
    return digest({name: value for name, value in bundle.items() if name != "manifest"})


def is_disclosed(field: str, withheld: schemas.Withheld) -> bool:
    return withheld == "nothing" or (withheld == "evidence" and field not in EVIDENCE_FIELDS)


def check_bundle(raw: Any, trust: Trust, roots: Roots | None = None) -> CheckedBundle:
    """Return what the bundle says, or raise the ProofError of the first step that fails."""
    bundle = schemas.Bundle.read(raw, "a bundle")  # 1. Is it a bundle?
    _check_manifest(raw, bundle, trust)  # 2. Is it whole, as its issuer exported it?
    _check_chain(raw, bundle, trust)  # 3. Who signed each link, and do the links join?
    records = [_check_leaves(link) for link in bundle.attestations]  # 4. Are these the signed leaves?
    texts = _check_texts(bundle)  # 5. Are these the signed texts?
    snapshots = _check_snapshots(bundle, records)  # 6. And the signed evidence?
    _check_log(raw, bundle, trust)  # 7. Is every link in the issuer's log?
    anchors = _check_anchors(raw, bundle, trust, roots or Roots())  # 8. Who else vouches for each link?
    check_headers(records)  # 9. Does each header agree with itself?
    check_succession(records, bundle.manifest.statement)  # 10. Did each link change only what its cause allows?
    check_grades(records, texts, snapshots)  # 11. Do the evidence and the rules allow each grade?
    head = records[-1]
    chain = [record.statement for record in records]
    return CheckedBundle(bundle.manifest.statement, chain, head.header, head.claims, texts, anchors)


def _is_final(statement: schemas.Statement) -> bool:
    return statement.supersedes is not None and statement.supersedes.cause in schemas.FINAL_CAUSES


def _check_manifest(raw: Json, bundle: schemas.Bundle, trust: Trust) -> None:
    trust.check(raw["manifest"]["statement"], bundle.manifest.signature)
    refuse_floats(raw["manifest"])
    require(
        contents_digest(raw) == bundle.manifest.statement.contents_sha256,
        "The bundle has been changed since it was exported.",
    )


def _check_chain(raw: Json, bundle: schemas.Bundle, trust: Trust) -> None:
    manifest = bundle.manifest.statement
    first = bundle.attestations[0].statement
    previous = None
    for attestation, raw_attestation in zip(bundle.attestations, raw["attestations"], strict=True):
        statement = attestation.statement
        trust.check(raw_attestation["statement"], attestation.signature)
        refuse_floats(raw_attestation["statement"])
        require(statement.issuer == manifest.issuer, "The chain has another issuer than the manifest.")
        require(statement.verification == first.verification, "The chain mixes two verifications.")
        link = statement.supersedes and (statement.supersedes.id, statement.supersedes.sha256)
        require(link == previous, f"The attestation {statement.id} does not follow the one before it.")
        previous = (statement.id, digest(raw_attestation["statement"]))
    require(previous == (manifest.head.id, manifest.head.sha256), "The chain does not end at the manifest's head.")
    require(not any(_is_final(link.statement) for link in bundle.attestations[:-1]), "An invalidation has a successor.")


def _check_leaves(attestation: schemas.Attestation) -> Record:
    statement = attestation.statement
    tree_root = merkle.root([merkle.hash_leaf(canonical(leaf)) for leaf in attestation.leaves])
    require(
        (len(attestation.leaves), tree_root.hex()) == (statement.leaf_count, statement.root),
        f"The leaves of {statement.id} are not the ones that were signed.",
    )
    return Record.read(statement, attestation.log.index, attestation.leaves)


def _check_texts(bundle: schemas.Bundle) -> dict[str, str]:
    for opened in bundle.texts:
        require(
            commit(bytes.fromhex(opened.salt), opened.text) == opened.commitment,
            "A text does not match its commitment.",
        )
    texts = {opened.commitment: opened.text for opened in bundle.texts}
    disclosed = {
        commitment
        for attestation in bundle.attestations
        for field, commitment in commitments_in(attestation.leaves)
        if is_disclosed(field, bundle.manifest.statement.withheld)
    }
    require(texts.keys() == disclosed, "The texts are not those that the leaves commit to.")
    return texts


def _check_snapshots(bundle: schemas.Bundle, records: list[Record]) -> dict[str, schemas.SnapshotContent]:
    for snapshot in bundle.snapshots:
        require(digest(snapshot.content) == snapshot.sha256, "An evidence snapshot does not match its hash.")
    cited = {cited.sha256 for record in records for claim in record.claims for cited in claim.evidence}
    disclosed = cited if bundle.manifest.statement.withheld == "nothing" else set()
    given = {snapshot.sha256: snapshot.content for snapshot in bundle.snapshots}
    require(given.keys() == disclosed, "The snapshots are not those that the claims cite.")
    return {name: schemas.SnapshotContent.read(content, "a snapshot") for name, content in given.items()}


def _check_log(raw: Json, bundle: schemas.Bundle, trust: Trust) -> None:
    checkpoint = open_checkpoint(bundle.checkpoint, trust)
    require(checkpoint.issuer == bundle.manifest.statement.issuer, "The checkpoint is of another issuer's log.")
    for attestation, raw_attestation in zip(bundle.attestations, raw["attestations"], strict=True):
        is_logged = checkpoint.holds(raw_attestation["statement"], attestation.log)
        require(is_logged, f"The attestation {attestation.statement.id} is not in the log.")


def _check_anchors(raw: Json, bundle: schemas.Bundle, trust: Trust, roots: Roots) -> list[dict[str, AnchorFinding]]:
    return [
        check_anchors(attestation.anchors, raw_attestation["statement"], attestation.log.index, trust, roots)
        for attestation, raw_attestation in zip(bundle.attestations, raw["attestations"], strict=True)
    ]
