"""Telling a full disk from other faults, so that the reply, the log and /health can say so."""

import errno
import logging
import shutil
import sqlite3

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache

logger = logging.getLogger(__name__)

FULL = "The server's disk is full: there is no space left to write."

_LEAST_FREE_BYTES = 16_000_000
_POSTGRES_DISK_FULL = "53100"
_REFUSED = "write-refused"
_lately = LocMemCache(__name__, {"TIMEOUT": 30})
"""A quota, or the disk of a database on another machine, shows only when a write fails."""


def is_full() -> bool:
    return _lately.has_key(_REFUSED) or _is_home_full()


def caused(error: BaseException | None) -> bool:
    """Return whether an error, or one that it was raised from, was caused by a lack of space."""
    if error is None:
        return False
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    if isinstance(error, sqlite3.OperationalError):
        # Where it cannot grow its shared memory, SQLite reports a plain I/O error.
        return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL or _is_home_full()
    return getattr(error, "sqlstate", None) == _POSTGRES_DISK_FULL or caused(error.__cause__)


def noticed(error: BaseException | None) -> bool:
    """Return whether a full disk caused an error. If it did, say so in the log, and in /health for a while."""
    if not caused(error):
        return False
    logger.error(FULL)
    _lately.set(_REFUSED, True)
    return True


def _is_home_full() -> bool:
    if settings.ENVIRONMENT.database_url and settings.S3_BUCKET:
        return False  # Nothing that grows is kept there.
    try:
        return shutil.disk_usage(settings.HOME).free < _LEAST_FREE_BYTES
    except OSError:
        return False
