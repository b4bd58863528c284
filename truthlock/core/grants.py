"""Which organization may use a host or a folder, in the lists that the operator writes. Pure."""

import re
from collections.abc import Iterable
from pathlib import Path

EVERYONE = "*"
OWN_FOLDER = "{org}"
"""In a folder's path, this stands for the organization's slug."""

_OWNED = re.compile(r"(\*|[a-z0-9_-]+)=(.+)", re.DOTALL)


def split_owner(entry: str | Path) -> tuple[str | None, str]:
    """Split `SLUG=WHAT` or `*=WHAT`. The owner is None where the entry names none."""
    owned = _OWNED.fullmatch(str(entry))
    return (owned[1], owned[2]) if owned else (None, str(entry))


def granted(entries: Iterable[str | Path], slug: str | None) -> list[str]:
    """Return what an organization may use. An entry that lacks a required owner was refused at start-up."""
    return [what for owner, what in map(split_owner, entries) if owner in (None, EVERYONE, slug)]


def is_hidden(path: Path) -> bool:
    """Whether a path within a listed folder leads through a name such as `.env` or `.git`, where secrets are kept."""
    return any(part.startswith(".") for part in path.parts)
