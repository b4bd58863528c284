"""The options with which a person signs in their own name."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from interfaces.cli.offline import FILE
from interfaces.evaluation import signers


def as_signer(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command `signer`, who they say they are, and `key`."""

    @click.option("--name", required=True, help="Your name.")
    @click.option("--affiliation", default="", help="Whom you work for.")
    @click.option("--qualification", default="", help="What qualifies you to judge the answers.")
    @click.option("--key", type=FILE, required=True, metavar="PEM_FILE", help="Your own Ed25519 private key.")
    @click.option("--independent", is_flag=True, help="Declare that you are independent of those who made the test.")
    @wraps(command)
    def signing(name: str, affiliation: str, qualification: str, key: Path, independent: bool, **options: Any) -> None:
        if not independent:
            raise click.UsageError("You would be signing that you are independent. If you are, add --independent.")
        passphrase = click.prompt("Passphrase", hide_input=True, err=True) if signers.is_locked(key) else None
        signer = {"name": name, "affiliation": affiliation, "qualification": qualification}
        command(signer=signer, key=signers.private_key(key, passphrase), **options)

    return signing
