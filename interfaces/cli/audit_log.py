"""The check of an organization's audit log."""

from pathlib import Path

import click

from attestations import signing
from interfaces.cli.common import in_org
from interfaces.cli.offline import FILE, read_checkpoint
from orgs.audit import EMPTY_HEAD, check_audit_log
from truthlock.proofs.keys import Trust


@click.command()
@click.option("--checkpoint", type=FILE, help="An earlier checkpoint or export, whose entries must all still be there.")
@in_org
def check_audit(checkpoint: Path | None) -> None:
    """Check that the audit log is whole: each entry's hash must cover the one before."""
    earlier = checkpoint and read_checkpoint(checkpoint, Trust.from_jwks(signing.jwks()))
    size = check_audit_log((earlier.audit_size, earlier.audit_head) if earlier else EMPTY_HEAD)
    click.echo(f"Valid: the audit log's {size:,} entries form one chain.")
