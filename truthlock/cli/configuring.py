"""Commands that load and write an organization's configuration."""

import os
from pathlib import Path

import click

from connectors.managed import documents, reindexing
from hierarchies.spec import HIERARCHY
from orgs.models import Organization
from orgs.roles import COMMAND_LINE
from truthlock.cli.common import in_org
from truthlock.cli.progress import progress_bars
from truthlock.core.errors import TruthLockError
from truthlock.core.terminal import printable
from truthlock.operations.schema import ensure_database
from truthlock.orgfile import applying, exporting, loading


def apply_wanted(wanted: loading.Wanted, *, dry_run: bool = False) -> list[str]:
    with progress_bars() as progress:
        return applying.apply(wanted, environ=os.environ, progress=progress, actor=COMMAND_LINE, dry_run=dry_run)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Check the file and its documents, and print what would change.")
def apply(file: Path, dry_run: bool) -> None:
    """Make an organization match FILE, wholly or not at all. Returns when its sources are searchable."""
    wanted = loading.load(file)
    ensure_database()
    is_new = not Organization.objects.filter(slug=wanted.slug).exists()
    changes = apply_wanted(wanted, dry_run=dry_run)
    click.echo("\n".join(map(printable, changes)) or "No changes.")
    if dry_run and changes:
        click.echo("This was a dry run: nothing has changed.", err=True)
    elif is_new:
        click.echo(
            "It has no members yet. To open it in the console:\n"
            f"  truthlock members add EMAIL --org {wanted.slug} --role admin\n  truthlock members link EMAIL",
            err=True,
        )


@click.command()
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write this file, with a folder of documents beside it.",
)
@in_org
def export_config(output: Path | None) -> None:
    """Print the organization's file, with its documents inline. Secrets appear only as ${NAME}."""
    if output is None:
        click.echo(exporting.export_config().encode(), nl=False)
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(exporting.export_config(output.with_name(f"{output.stem}-sources")), encoding="utf-8")
    click.echo(output)


@click.command()
@in_org
def reindex() -> None:
    """Index again now the sources that another embedding model or document reader indexed.

    The workers do the same in the background. Exits with 1 if any cannot be read.
    """
    due, problems = reindexing.outdated(HIERARCHY.current().spec.sources.values()), []
    with progress_bars() as progress:
        progress.begin("Indexing documents", len(due))
        for source, content in due.values():
            try:
                document = documents.Document(content.load(), source.title)
                passages = document.read()
            except TruthLockError as error:
                problems.append(f"{source.id}: {error.message}")
            else:
                documents.index(document, passages)
            progress.advance(1)
    click.echo(f"Indexed {len(due) - len(problems)} documents again.")
    for problem in problems:
        click.echo(printable(problem), err=True)
    if problems:
        raise TruthLockError(f"{len(problems):,} documents keep their old index. Replace or remove their sources.")
