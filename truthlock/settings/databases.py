"""Django's description of each of the two databases."""

from pathlib import Path
from typing import Any

from truthlock.core.errors import InvalidInputError

SQLITE_FILE = "truthlock.sqlite3"

_CONNECTION_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 30}


def sqlite(folder: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / SQLITE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that turns to writing fails at once if another writes; this kind waits its turn.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # A commit lost to a power cut would fork a signed log, and erased text must not linger in free pages.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
        },
    }


def postgres(url: str, connections: int) -> dict[str, Any]:
    """libpq itself parses the URL, so all that it accepts works here, such as several hosts or a Unix socket."""
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        given = conninfo_to_dict(url)
    except ProgrammingError:
        raise InvalidInputError("TRUTHLOCK_DATABASE_URL: write postgresql://USER:PASSWORD@HOST/NAME.") from None
    return {
        "ENGINE": "orgs.postgresql",
        "NAME": given.pop("dbname", "truthlock"),
        "CONN_HEALTH_CHECKS": True,  # So that a restart of the server fails no later request.
        "OPTIONS": {
            **_CONNECTION_TIMEOUTS,
            **given,
            "pool": {"min_size": 1, "max_size": connections, "timeout": 10},
            "prepare_threshold": 1,  # It applies only within `orgs.infra.database.prepared_statements`.
        },
    }
