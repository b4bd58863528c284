"""Commands for an organization's signing keys."""

import click
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from attestations import signing
from attestations.models import SigningKey
from interfaces.cli.common import echo_table, in_org
from orgs.roles import COMMAND_LINE
from truthlock.core.errors import NotFoundError


@click.group()
def signing_keys() -> None:
    """The keys that sign an organization's records."""


@signing_keys.command("list")
@in_org
def list_keys() -> None:
    """List the keys, newest first."""
    rows = SigningKey.objects.order_by("-created_at")
    echo_table(["KID", "STATUS", "CREATED"], [[key.kid, key.status, key.created_at.date()] for key in rows])


@signing_keys.command()
@click.option("--kid", help="From `signing-keys list`.  [default: the active key]")
@in_org
def show(kid: str | None) -> None:
    """Print a public key as PEM, for tools such as cosign and OpenSSL."""
    key = signing.active_key() if kid is None else SigningKey.objects.filter(kid=kid).first()
    if key is None or key.status == SigningKey.Status.REVOKED:  # PEM has no way to say that it is.
        raise NotFoundError(f"There is no signing key {kid}, or it has been revoked.")
    click.echo(key.public.key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo), nl=False)


@signing_keys.command()
@in_org
def rotate() -> None:
    """Sign with a new key from now on, retire the old one, and print the new kid."""
    click.echo(signing.rotate(actor=COMMAND_LINE).kid)


@signing_keys.command()
@in_org
def retire() -> None:
    """Stop signing with the active key. What it has signed keeps verifying."""
    signing.retire(actor=COMMAND_LINE)
    _report("Retired.")


@signing_keys.command()
@click.option("--kid", required=True, help="From `signing-keys list`.")
@in_org
def revoke(kid: str) -> None:
    """Withdraw trust from a key. Nothing that it has signed verifies any more, and this cannot be undone."""
    signing.revoke(kid, actor=COMMAND_LINE)
    _report("Revoked.")


def _report(done: str) -> None:
    click.echo(done)
    if not SigningKey.objects.filter(status=SigningKey.Status.ACTIVE).exists():
        click.echo("Nothing will be signed until you run `truthlock signing-keys rotate`.", err=True)
