"""The audit log. Each entry's hash covers the one before, and signed checkpoints cover the last."""

from typing import Any

from django.utils import timezone

from orgs.models import AuditEntry
from orgs.organizations import org_lock
from orgs.roles import Actor
from truthlock.proofs.canonical import digest, timestamp
from truthlock.proofs.errors import require

EMPTY_HEAD = (0, "0" * 64)


def audit(action: str, actor: Actor, **details: Any) -> None:
    """Append an entry. Call it in the transaction of the change, with ids and never texts."""
    with org_lock():
        size, previous = audit_head()
        entry = AuditEntry(number=size + 1, at=timezone.now(), actor=actor.id, action=action, details=details)
        entry.sha256 = _hash(entry, previous)
        entry.save()


def audit_head() -> tuple[int, str]:
    """Return the number of entries, and the last one's hash."""
    return AuditEntry.objects.order_by("-number").values_list("number", "sha256").first() or EMPTY_HEAD


def check_audit_log(pinned: tuple[int, str] = EMPTY_HEAD) -> int:
    """Return the number of entries, or raise MismatchError. `pinned` is a head that the log must once have had."""
    size, last_hash = EMPTY_HEAD
    has_pinned = pinned == EMPTY_HEAD
    for entry in AuditEntry.objects.order_by("number").iterator():
        size += 1
        last_hash = _hash(entry, last_hash)
        require((size, last_hash) == (entry.number, entry.sha256), f"Audit entry {size} has been changed or removed.")
        has_pinned = has_pinned or (size, last_hash) == pinned
    require(has_pinned, f"The first {pinned[0]} audit entries are not those that the checkpoint covers.")
    return size


def _hash(entry: AuditEntry, previous: str) -> str:
    return digest(
        {
            "number": entry.number,
            "at": timestamp(entry.at),
            "actor": entry.actor,
            "action": entry.action,
            "details": entry.details,
            "previous": previous,
        }
    )
