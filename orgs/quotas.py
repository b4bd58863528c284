"""How much an organization may store: the texts of its submissions, and the files of its sources."""

import logging

from django.conf import settings
from django.db import transaction
from django.db.models import F

from orgs.infra import database
from orgs.models import StorageUse
from orgs.scope import current_org_id
from truthlock.core.errors import NoRoomError

logger = logging.getLogger(__name__)

_NEARLY_FULL = 0.8
_RETRY_SECONDS = 3600
"""Retention frees storage on the hour."""

_ADD = """
    INSERT INTO orgs_storageuse AS used (org_id, stored_bytes) VALUES (%s, %s)
    ON CONFLICT (org_id) DO UPDATE SET stored_bytes = used.stored_bytes + excluded.stored_bytes
    RETURNING stored_bytes
"""


@transaction.atomic
def charge(size: int) -> None:
    """Count bytes that are about to be stored, or raise NoRoomError.

    The organization's next charge waits until the caller's transaction has ended.
    """
    (total,) = database.first_row(_ADD, current_org_id(), size)
    held = total - size
    _require_fit(held, size)
    if held <= _NEARLY_FULL * settings.LIMITS.stored_bytes < total:
        logger.warning("The organization %s has used most of TRUTHLOCK_MAX_STORED_BYTES.", current_org_id())


def require_room(size: int) -> None:
    """Raise NoRoomError as `charge` would, and count nothing."""
    _require_fit(StorageUse.objects.values_list("stored_bytes", flat=True).first() or 0, size)


def refund(size: int) -> None:
    """Call it in the transaction that deletes what was charged."""
    StorageUse.objects.update(stored_bytes=F("stored_bytes") - size)


def _require_fit(held: int, size: int) -> None:
    if held + size > settings.LIMITS.stored_bytes:
        cause = f"this organization holds {held:,}, so {size:,} more do not fit until records are erased"
        raise NoRoomError(
            settings.LIMITS.explain("stored_bytes", cause), code="storage_full", retry_after=_RETRY_SECONDS
        )
