"""What the commands that a third party runs share. They need no database, no Django and no model."""

import json
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from truthlock.proofs.anchors.findings import AnchorFinding
from truthlock.proofs.canonical import parse_json
from truthlock.proofs.checkpoints import Checkpoint, open_checkpoint
from truthlock.proofs.errors import UnreadableError
from truthlock.proofs.keys import Trust

FILE = click.Path(path_type=Path, readable=False)
"""Click does not check the file, because it would report an unreadable one with the exit code for a usage error."""

trust_option = partial(
    click.option,
    "--trust",
    type=FILE,
    metavar="JWKS_FILE",
    help="The issuer's public keys, from a source that you trust.",
)


class Findings(NamedTuple):
    """What `check-bundle` has found in a valid export or envelope."""

    lines: list[str]
    latest_anchors: dict[str, AnchorFinding]
    """The anchors that give a time for its present verdict."""
    carried_anchors: dict[str, AnchorFinding]
    """All the anchors that must be in a trusted log for the check to pass."""


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"{path}: {error.strerror}.") from None


def read_trust(path: Path) -> Trust:
    data = read(path)
    try:
        return Trust.from_jwks(parse_json(data))
    except UnreadableError as error:  # Name the file, or the error would seem to be about the one being checked.
        raise UnreadableError(f"{path}: {error}") from None


def read_checkpoint(path: Path, trust: Trust) -> Checkpoint:
    """Read a checkpoint from its own file, however an editor has saved it, or from an export."""
    data = read(path)
    text = data.decode(json.detect_encoding(data), errors="replace").strip()
    note: Any = parse_json(data).get("checkpoint") if text.startswith("{") else "\n".join(text.splitlines()) + "\n"
    return open_checkpoint(str(note), trust)
