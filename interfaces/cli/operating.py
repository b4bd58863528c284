"""Commands for the installation as a whole."""

from pathlib import Path

import click

from interfaces.operations import backups, passphrases, restores
from interfaces.operations.doctor import examine
from interfaces.operations.later_erasures import LaterErasures
from truthlock.core.terminal import printable

_folder = click.argument("folder", type=click.Path(path_type=Path))
_despite_losses = click.option(
    "--despite-losses", is_flag=True, help="Name the files and keys that are lost, and save all the rest."
)


@click.command()
@click.option("--no-models", is_flag=True, help="Skip the local models, as on a machine that only serves.")
def doctor(no_models: bool) -> int:
    """Try each part of the installation, and say how to mend what fails. Exits with 1 if anything does."""
    failed = False
    for finding in examine(with_models=not no_models):
        failed = failed or bool(finding.problem)
        verdict = click.style("FAIL", fg="red") if finding.problem else click.style("ok  ", fg="green")
        click.echo(f"{verdict}  {finding.part}")
        for line in (*finding.problem.splitlines(), *finding.remedy.splitlines()):
            click.echo(f"      {printable(line)}")
    return int(failed)


@click.command()
@_folder
@_despite_losses
def backup(folder: Path, despite_losses: bool) -> None:
    """Copy every organization's rows, files and keys into FOLDER. The server may keep running."""
    _report_losses(backups.back_up(folder, despite_losses=despite_losses))
    click.echo(f"Backed up to {folder}. It holds customers' texts: keep it safe.")
    click.echo(
        f"Its keys are encrypted under the passphrase in {passphrases.whereabouts()}. "
        "Keep a copy of that on another machine, apart from the backup: the keys cannot be restored without it."
    )


@click.command()
@_folder
@click.option(
    "--erasures",
    multiple=True,
    metavar="PLACE",
    help="A later backup, a home folder or s3://BUCKET, whose erasures are made again. It may be repeated.",
)
@click.option("--without-secrets", is_flag=True, help="Restore all but the keys, as when the passphrase is lost.")
@click.option("--show-secret-key", is_flag=True, help="Print FOLDER's TRUTHLOCK_SECRET_KEY, and restore nothing.")
@_despite_losses
def restore(
    folder: Path, erasures: tuple[str, ...], without_secrets: bool, show_secret_key: bool, despite_losses: bool
) -> None:
    """Fill an empty installation, embedded or production, from a backup or from a stopped server's home folder."""
    if show_secret_key:
        click.echo(restores.secrets_of(folder).secret_key)
        return
    restored = restores.restore(
        folder, with_secrets=not without_secrets, despite_losses=despite_losses, erasure_lists=erasures
    )
    _report_losses(restored.lost)
    click.echo("Restored.")
    _report_erasures(restored.erased)
    if without_secrets:
        click.echo(
            "Each organization has a new signing key, and old records still check. Unless TRUTHLOCK_SECRET_KEY is as "
            "it was, apply the credentials again, and give a sign-in link to each person who had a second factor."
        )


def _report_losses(lost: list[str]) -> None:
    for loss in lost:
        click.echo(printable(loss), err=True)


def _report_erasures(erased: LaterErasures) -> None:
    if erased.used:
        click.echo(f"Records erased again: {len(erased.records):,}, by the lists in {', '.join(erased.used)}.")
    else:
        click.echo(f"No later erasure is listed in {', '.join(erased.read)}.")
        click.echo("If a list elsewhere has some, restore into an empty installation again, with --erasures.")
    for place in erased.passed_over:
        click.echo(
            f"{place} lists other erasures, which were not made, since it may be a copy's. If it is this "
            f"installation's, restore into an empty installation again, with --erasures {place}",
            err=True,
        )
    for place in erased.unread:
        click.echo(f"{place} may list later erasures, and could not be read.", err=True)
