"""Each passage that a grader saw is kept by its hash, whatever later happens to its source."""

import json
from collections.abc import Iterable
from uuid import UUID

from claims.models import Verification
from grading.case import Evidence
from grading.models import SnapshotUse, StoredSnapshot
from grading.specialists import specialists
from orgs.infra.blobs import BlobStore
from orgs.organizations import org_lock
from truthlock.core.errors import TruthLockError
from truthlock.proofs.canonical import Json, canonical, sha256
from truthlock.proofs.schemas import FORMAT_VERSION

SNAPSHOTS = BlobStore("snapshots")


def snapshot(evidence: Evidence, document_salt: bytes | None = None) -> bytes:
    """A caller's own passage is salted, or its hash would confirm a guess at it even after an erasure."""
    passage = evidence.passage
    content: Json = {
        "type": "truthlock.snapshot",
        "version": FORMAT_VERSION,
        "title": evidence.title,
        "revision": evidence.stamp.revision,
        "url": evidence.url,
        "headings": passage.headings,
        "lead_in": passage.lead_in,
        "table_header": passage.table_header,
        "page": passage.page,
        "text": passage.text,
        "salt": document_salt and sha256(b"snapshot" + document_salt),
    }
    for specialist in specialists().values():
        content |= specialist.snapshot_fields(passage)
    if passage.in_doubt:
        content["in_doubt"] = True
    return canonical(content)


def keep(verification_id: UUID, snapshots: Iterable[bytes]) -> None:
    by_hash = {sha256(data): data for data in snapshots}
    if not by_hash:
        return
    # The use is recorded first, so that no erasure can delete a shared file between our finding it and relying on it.
    with org_lock():
        uses = [SnapshotUse(verification_id=verification_id, sha256=name) for name in by_hash]
        SnapshotUse.objects.bulk_create(uses, ignore_conflicts=True)
    stored = set(StoredSnapshot.objects.filter(sha256__in=by_hash).values_list("sha256", flat=True))
    SNAPSHOTS.repair_all([by_hash[name] for name in sorted(stored)])
    if new := SNAPSHOTS.put_all([by_hash[name] for name in sorted(by_hash.keys() - stored)]):
        StoredSnapshot.objects.bulk_create([StoredSnapshot(sha256=name) for name in new], ignore_conflicts=True)
    for name, data in by_hash.items():
        content = json.loads(data)
        for specialist in specialists().values():
            specialist.on_snapshot_kept(verification_id, name, content)
    if Verification.objects.filter(pk=verification_id, erased_at__isnull=False).exists():
        release(verification_id, by_hash)


def mend(verification_id: UUID, gathered: Iterable[bytes]) -> None:
    """Of evidence that was gathered again and not graded, write again what the record uses and storage has lost."""
    by_hash = {sha256(data): data for data in gathered}
    used = SnapshotUse.objects.filter(verification=verification_id, sha256__in=by_hash)
    keep(verification_id, [by_hash[name] for name in used.values_list("sha256", flat=True)])


def load(name: str) -> Json:
    content: Json = json.loads(SNAPSHOTS.get(name))
    return content


def location_of(name: str) -> Json:
    """Return where a passage stands in its source, or nothing while storage cannot give it: the grade holds anyway."""
    try:
        kept = load(name)
    except TruthLockError:
        return {}
    location = {field: kept[field] for field in ("title", "headings", "page", "table_header")}
    return location | {"url": kept["url"] or None}


def release(verification_id: UUID, also: Iterable[str] = ()) -> None:
    """End a verification's use of its snapshots, and delete those that no other uses."""
    for specialist in specialists().values():
        specialist.on_snapshots_released(verification_id)
    uses = SnapshotUse.objects.filter(verification=verification_id)
    used = set(uses.values_list("sha256", flat=True))
    names = {*used, *also}
    stored = set()
    for name in names:  # Committed first, so that dying below leaves no deleted file counted as stored.
        if StoredSnapshot.objects.filter(sha256=name).delete()[0] and name in used:
            stored.add(name)
    with org_lock():
        uses.delete()
        for name in names:
            if not SnapshotUse.objects.filter(sha256=name).exists():
                StoredSnapshot.objects.filter(sha256=name).delete()
                SNAPSHOTS.delete(name)
            elif name in stored:  # Another record cites it.
                StoredSnapshot.objects.bulk_create([StoredSnapshot(sha256=name)], ignore_conflicts=True)
