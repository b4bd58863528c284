"""The source history of places, from the terminal."""

from uuid import UUID

import click

from grading.places.history import chains
from grading.places.history.chains import HowMany, WhichPlace
from interfaces.cli.common import echo_table, in_org
from truthlock.core.schema import parse
from truthlock.core.terminal import printable
from truthlock.proofs.errors import require


@click.command()
@click.option("--address", help="A US street address.")
@click.option("--verification", type=click.UUID, help="Or the id of a verification.")
@click.option("--latest", default=HowMany().latest, show_default=True, help="How many entries of each chain to show.")
@click.option("--json", "as_json", is_flag=True, help="Print what the API gives.")
@in_org
def source_history(address: str | None, verification: UUID | None, latest: int, as_json: bool) -> None:
    """Show how the official records of an address have changed, and check each chain. No service is asked."""
    if (address is None) == (verification is None):
        raise click.UsageError("Give either --address or --verification.")
    latest = parse(HowMany, {"latest": latest}).latest
    if verification:
        found = chains.of_verification(verification, latest)
    else:
        found = chains.of_address(parse(WhichPlace, {"address": address}), latest)
    if as_json:
        click.echo(found.model_dump_json(indent=2))
    elif not found.chains:
        click.echo("There is no source history. One begins when a claim is graded against a map.")
    else:
        for chain in found.chains:
            click.echo(printable(f"{chain.address}: {chain.question} ({len(chain.entries)} of {chain.length} entries)"))
            rows = ([entry.number, entry.at, entry.change, entry.sha256[:12]] for entry in chain.entries)
            echo_table(["Entry", "At", "Change", "SHA-256"], rows)
            click.echo()
    require(all(chain.intact for chain in found.chains), "An entry of the source history has been changed or removed.")
