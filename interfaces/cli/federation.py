"""Commands for the trust registry."""

from typing import BinaryIO

import click

from attestations import signing
from attestations.federation import following, registry
from attestations.federation.entries import WEIGHTS, Entry, read_registry
from attestations.models import Issuer, SigningKey
from interfaces.cli.common import echo_table, in_org
from orgs.roles import COMMAND_LINE
from truthlock.core.errors import UnavailableError
from truthlock.core.schema import parse
from truthlock.core.terminal import printable
from truthlock.proofs.federation import check_trust_log
from truthlock.proofs.keys import Trust


@click.group()
def federation() -> None:
    """The other verifiers that an organization trusts."""


@federation.command("list")
@in_org
def list_issuers() -> None:
    """List the issuers, with the keys that each last published."""
    rows = [
        [issuer.did, "revoked" if issuer.revoked_at else issuer.tier, issuer.name, " ".join(issuer.keys or ())]
        for issuer in Issuer.objects.order_by("did")
    ]
    echo_table(["DID", "TIER", "NAME", "KEYS"], rows)


@federation.command()
@click.argument("did")
@click.option("--tier", required=True, type=click.Choice(list(WEIGHTS), case_sensitive=False))
@click.option("--name", help="What records call it.")
@in_org
def trust(did: str, tier: str, name: str | None) -> None:
    """Add an issuer, or change its tier or name."""
    wanted = parse(Entry, {"did": did, "trust_tier": tier, "display_name": name})
    earlier = Issuer.objects.filter(did=wanted.did).values_list("entry", flat=True).first() or {}
    entry = Entry(**earlier | wanted.model_dump(exclude_none=True))
    click.echo(f"{registry.trust(entry, actor=COMMAND_LINE).capitalize()}.")


@federation.command("import")
@click.argument("file", type=click.File("rb"))
@in_org
def import_file(file: BinaryIO) -> None:
    """Enter the issuers of a gtv registry file, all or none. One that has been revoked stays so."""
    entries = read_registry(file.read())
    outcomes = registry.trust_all(entries, actor=COMMAND_LINE)
    rows = [[entry.did, entry.trust_tier, outcome] for entry, outcome in zip(entries, outcomes, strict=True)]
    echo_table(["DID", "TIER", "OUTCOME"], rows)


@federation.command()
@click.argument("did")
@click.option("--kid", help="Revoke only this key, from `federation list`.")
@in_org
def revoke(did: str, kid: str | None) -> None:
    """Withdraw trust for good. Claims that rest on what is revoked are stale at once."""
    registry.revoke(printable(did.strip()), kid, actor=COMMAND_LINE)
    click.echo("Revoked.")


@federation.command()
@in_org
def sync() -> None:
    """Read each peer's keys and revocations now, and not on the hour."""
    problems = following.catch_up_with_all()
    for did, problem in problems.items():
        click.echo(printable(f"{did}: {problem or 'up to date.'}"))
    if any(problems.values()):
        raise UnavailableError("Some peers could not be read.")


@federation.command()
@in_org
def log() -> None:
    """Check the signed log of the registry's updates, and list them."""
    entries = registry.log_entries()
    check_trust_log(entries, Trust(tuple((key.public, signing.issuer()) for key in SigningKey.objects.all())))
    columns = ("number", "at", "by", "action", "did", "trust_tier", "kid")
    rows = []
    for entry in entries:
        rows.append([entry["statement"].get(column, "") for column in columns])
    echo_table([column.upper() for column in columns], rows)
