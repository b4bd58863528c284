"""A record as one file that checks offline."""

from uuid import UUID

from django.utils import timezone

from attestations import signing
from attestations.anchors.coverage import exported_anchors
from attestations.models import Attestation
from attestations.records import log
from attestations.records.standing import chain_of, signed_standing
from claims.models import Text, Verification
from grading.evidence import snapshots
from truthlock.core.errors import UnavailableError
from truthlock.proofs.bundles import contents_digest, is_disclosed
from truthlock.proofs.canonical import Json, timestamp
from truthlock.proofs.commitments import commitments_in
from truthlock.proofs.schemas import FORMAT_VERSION, Withheld


def export(verification_id: UUID, withheld: Withheld = "nothing") -> Json:
    """Return the whole chain as it stands. Of an erased record, everything is withheld."""
    erased = Verification.objects.filter(pk=verification_id, erased_at__isnull=False)
    try:
        return _bundle(verification_id, "everything" if erased.exists() else withheld)
    except UnavailableError:
        if not erased.exists():
            raise
        return _bundle(verification_id, "everything")  # It was erased while we read it.


def as_download(verification_id: UUID) -> dict[str, str]:
    """Return the headers that have a browser save an export."""
    return {"Content-Disposition": f'attachment; filename="truthlock-{verification_id}.json"'}


def _bundle(verification_id: UUID, withheld: Withheld) -> Json:
    standing = signed_standing(verification_id)
    now = timezone.now()  # Taken with the standing, since the rest may be slow to read.
    chain = chain_of(standing.head)
    checkpoint = log.checkpoint()
    bundle = {
        "type": "truthlock.bundle",
        "version": FORMAT_VERSION,
        "attestations": [_attestation(link, checkpoint.size) for link in chain],
        "texts": _texts(chain, withheld),
        "snapshots": _snapshots(chain) if withheld == "nothing" else [],
        "checkpoint": checkpoint.note,
    }
    manifest = {
        "exported_at": timestamp(now),
        "head": {"id": str(standing.head.id), "sha256": standing.head.sha256},
        "stale_claims": sorted(standing.stale_claims),
        "withheld": withheld,
        "contents_sha256": contents_digest(bundle),
    }
    return bundle | {"manifest": signing.signed("manifest", manifest)}


def _attestation(attestation: Attestation, log_size: int) -> Json:
    exported = {
        **attestation.signed,
        "leaves": attestation.leaves,
        "log": log.inclusion_proof(attestation.log_index, log_size),
    }
    if anchors := exported_anchors(attestation.log_index):
        exported["anchors"] = anchors
    return exported


def _texts(chain: list[Attestation], withheld: Withheld) -> list[Json]:
    wanted = set()
    for link in chain:
        wanted |= {commitment for field, commitment in commitments_in(link.leaves) if is_disclosed(field, withheld)}
    stored = Text.objects.filter(verification=chain[0].verification_id).order_by("pk")
    rows = [row for row in stored if row.commitment in wanted]
    if len(rows) != len(wanted):
        raise UnavailableError("Some of the record's texts are missing from the database.")
    return [{"commitment": row.commitment, "salt": bytes(row.salt).hex(), "text": row.text} for row in rows]


def _snapshots(chain: list[Attestation]) -> list[Json]:
    names = set()
    for link in chain:
        for leaf in link.claims:
            names |= {cited["sha256"] for cited in leaf["evidence"]}
    return [{"sha256": name, "content": snapshots.load(name)} for name in sorted(names)]
