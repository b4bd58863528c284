"""Grading old records again, from the terminal."""

import click

from attestations.staleness import regrading
from interfaces.cli.common import in_org
from orgs.roles import COMMAND_LINE


@click.command()
@click.option("--dry-run", is_flag=True, help="Only count the records.")
@in_org
def regrade(dry_run: bool) -> None:
    """Have the records that were graded under other rules, thresholds or graders graded again.

    They are stale at once, and the server's workers grade them in the background. Reviewers' rulings stand.
    """
    records = regrading.outdated().count() if dry_run else regrading.regrade_all(actor=COMMAND_LINE)
    click.echo(f"Records graded under other rules or graders: {records:,}")
    if records and not dry_run:
        click.echo("They are stale until the server's workers have graded them. --dry-run counts the rest.", err=True)
