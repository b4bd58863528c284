"""The folders that a run or a challenge is written to."""

import json
from pathlib import Path
from typing import Any

from truthlock.core.errors import InvalidInputError


def make_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InvalidInputError(f"{folder} is in use. Name a new or empty folder, so that nothing is written over.")
    folder.mkdir(parents=True, exist_ok=True)


def as_file(value: Any) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"
