"""Commands that load and write an organization's configuration."""

import os
from pathlib import Path

import click

from connectors.managed import documents
from hierarchies.spec import HIERARCHY
from orgs.models import Organization
from orgs.roles import COMMAND_LINE
from truthlock.cli.common import in_org
from truthlock.cli.progress import progress_bars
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
    """Index again the sources that another embedding model or document reader indexed."""
    indexed = documents.indexed_keys()
    sources = HIERARCHY.current().spec.sources.values()
    due = {
        key: (each.content, each.title)
        for each in sources
        if each.content and (key := each.content.key(each.title)) not in indexed
    }
    with progress_bars() as progress:
        progress.begin("Indexing documents", len(due))
        for content, title in due.values():
            document = documents.Document(content.load(), title)
            documents.index(document, document.read())
            progress.advance(1)
    click.echo(f"Indexed {len(due)} documents again.")
