"""Commands for the installation as a whole."""

from pathlib import Path

import click

from truthlock.core.terminal import printable
from truthlock.operations import backups
from truthlock.operations.doctor import examine
from truthlock.operations.schema import ensure_database

_folder = click.argument("folder", type=click.Path(path_type=Path))


@click.command()
@click.option("--no-models", is_flag=True, help="Skip the local models, as on a machine that only serves.")
def doctor(no_models: bool) -> int:
    """Try each part of the installation, and say how to mend what fails. Exits with 1 if anything does."""
    failed = False
    for each in examine(with_models=not no_models):
        failed = failed or bool(each.problem)
        verdict = click.style("FAIL", fg="red") if each.problem else click.style("ok  ", fg="green")
        click.echo(f"{verdict}  {each.part}")
        for line in filter(None, (each.problem, each.remedy)):
            click.echo(f"      {printable(line)}")
    return int(failed)


@click.command()
@_folder
def backup(folder: Path) -> None:
    """Copy every organization's rows, files and keys into FOLDER. The server may keep running."""
    ensure_database()
    backups.back_up(folder)
    click.echo(f"Backed up to {folder}. It holds customers' texts and the installation's secrets: keep it safe.")


@click.command()
@_folder
def restore(folder: Path) -> None:
    """Fill an empty installation, embedded or production, from a backup or from a stopped server's home folder."""
    ensure_database()
    backups.restore(folder)
    click.echo("Restored.")
