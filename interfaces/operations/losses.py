"""What an organization's rows rely on and do not hold: snapshots, originals and keys.

A backup reads a database that has not been migrated, so these queries name only columns that every release has.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from uuid import UUID

from django.conf import settings

from attestations import signing
from attestations.models import Attestation, GradedClaim, SigningKey
from attestations.signing import keyfiles
from connectors.index.documents import ORIGINALS
from grading.evidence.snapshots import SNAPSHOTS
from hierarchies.spec import HIERARCHY
from interfaces.operations import secret_keys
from interfaces.operations.copying import BACKUP_DB
from interfaces.operations.manifests import Secrets
from orgs.infra.blobs import BlobStore
from orgs.infra.storage import Storage
from orgs.models import Organization
from orgs.scope import org_scope
from truthlock.core.errors import UnavailableError
from truthlock.proofs.canonical import sha256

FILE_REMEDY = (
    "Copy each file back from a backup. For an original, the source's own file will do. A snapshot is written again "
    "when its claim is submitted again, and is not needed once its records are erased."
)

_WRONG_SECRET_KEY = (
    "The secret key opens none of the stored credentials and second factors. "
    "Set TRUTHLOCK_SECRET_KEY as the server has it."
)

_BATCH = 500
_MAX_NAMED = 20


def organizations(alias: str) -> dict[UUID, str]:
    """Return the slug of each, active or not."""
    return dict(Organization.objects.using(alias).order_by("slug").values_list("pk", "slug"))


def find(scratch: Path, files: Storage, secrets: Secrets | None) -> list[str]:
    """Describe what the database that is open in `scratch` has lost. With no secrets, no key is asked for."""
    lost = [_WRONG_SECRET_KEY] if secrets and secret_keys.opens_none(secrets.secret_key, scratch) else []
    for org_id, slug in organizations(BACKUP_DB).items():
        with org_scope(org_id):
            found = [*(lost_key(BACKUP_DB, secrets.private_keys) if secrets else ()), *lost_files(BACKUP_DB, files)]
        lost += [f"{slug}: {loss}" for loss in found]
    return lost


def lost_files(alias: str, files: Storage) -> list[str]:
    """Read each cited snapshot and each source's original, and describe those that do not match their hashes."""
    faults = {name: fault for name in cited_snapshots(alias) if (fault := _fault(files, SNAPSHOTS, name))}
    still_cited = cited_snapshots(alias) if faults else {}  # A record may have been erased meanwhile.
    lost = [
        f"The snapshot {SNAPSHOTS.key(name)}, which the record {still_cited[name]} cites, is {fault}."
        for name, fault in faults.items()
        if name in still_cited
    ]
    for name, source_id in _originals(alias).items():
        if fault := _fault(files, ORIGINALS, name):
            lost.append(f"The original {ORIGINALS.key(name)} of the source {source_id} is {fault}.")
    return lost


def cited_snapshots(alias: str) -> dict[str, UUID]:
    """Return the hash of each, with one record that cites it."""
    signed = Attestation.objects.using(alias).filter(verification__erased_at=None)
    unsigned = GradedClaim.objects.using(alias).filter(claim__verification__erased_at=None)
    records = signed.values_list("verification", "leaves").iterator(_BATCH)
    claims = chain(
        ((record, leaf) for record, leaves in records for leaf in leaves[1:]),  # The first leaf is the header.
        unsigned.values_list("claim__verification", "leaf").iterator(_BATCH),
    )
    return {cited["sha256"]: record for record, leaf in claims for cited in leaf["evidence"]}


def listed(losses: Sequence[str]) -> str:
    rest = len(losses) - _MAX_NAMED
    return "\n".join([*losses[:_MAX_NAMED], *([f"And {rest:,} more."] if rest > 0 else [])])


def _originals(alias: str) -> dict[str, str]:
    spec = HIERARCHY.rows().using(alias).values_list("spec", flat=True).first()
    sources = [source for tier in spec["tiers"] for source in tier["sources"]] if spec else []
    return {source["content"]["sha256"]: source["id"] for source in sources if source.get("content")}


def _fault(files: Storage, blobs: BlobStore, name: str) -> str | None:
    data = files.find(blobs.key(name))
    if data is None:
        return "missing"
    return None if sha256(data) == name else "damaged"


def lost_key(alias: str, private_keys: Mapping[str, str]) -> Iterator[str]:
    key = SigningKey.objects.using(alias).filter(status=SigningKey.Status.ACTIVE).only("kid", "jwk", "kms_arn").first()
    if key is None:
        return
    if not key.kms_arn:
        name = keyfiles.name_of(key.kid)
        if name not in private_keys:
            yield f"The signing key {name} is missing."
        elif keyfiles.read(private_keys[name].encode(), key.public.kid) is None:
            yield f"The signing key {name} does not match its public key."
    elif settings.SIGNER == "kms":  # Otherwise it signs nothing more here.
        probe = b"truthlock.probe"
        try:
            if not key.public.signed(probe, signing.sign(key, probe)):
                yield f"The signing key {key.kms_arn} does not match its public key."
        except UnavailableError as error:
            yield f"The signing key {key.kms_arn} cannot be used. {error.message}"
