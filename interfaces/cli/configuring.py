"""Commands that load and write an organization's configuration."""

import os
from pathlib import Path

import click

from attestations.staleness import regrading
from connectors.index import ingest, reindexing
from hierarchies.spec import HIERARCHY
from interfaces.cli.common import in_org
from interfaces.cli.progress import progress_bars
from interfaces.operations.schema import ensure_database
from interfaces.orgfile import applying, exporting, loading
from interfaces.orgfile.planning import Mode
from orgs.models import Organization
from orgs.organizations import find_org
from orgs.roles import COMMAND_LINE
from orgs.scope import org_scope
from truthlock.core.errors import ModelUnavailableError, TruthLockError
from truthlock.core.terminal import printable


def apply_with_progress(
    wanted: loading.DesiredState, *, mode: Mode = Mode.MERGE, dry_run: bool = False
) -> applying.ApplyResult:
    with progress_bars() as progress:
        return applying.apply(
            wanted, environ=os.environ, progress=progress, actor=COMMAND_LINE, mode=mode, dry_run=dry_run
        )


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Check the file and its documents, and print what would change.")
@click.option("--prune", is_flag=True, help="Also remove or undo what was done in the console or the API.")
def apply(file: Path, dry_run: bool, prune: bool) -> None:
    """Make an organization match FILE, wholly or not at all. Returns when its sources are searchable.

    What was done in the console or the API is kept, and listed.
    """
    wanted = loading.load(file)
    ensure_database()
    is_new = not Organization.objects.filter(slug=wanted.slug).exists()
    outcome = apply_with_progress(wanted, mode=Mode.PRUNE if prune else Mode.MERGE, dry_run=dry_run)
    kept = [f"= kept {line}" for line in outcome.kept]
    notices = [f"! {line}" for line in outcome.notices]
    for line in (outcome.changes or ["No changes."]) + kept + notices:
        click.echo(printable(line))
    if outcome.kept:
        click.echo("The file does not say what was kept. Add it there, or undo it with --prune.", err=True)
    if dry_run and outcome.changes:
        click.echo("This was a dry run: nothing has changed.", err=True)
    elif is_new:
        click.echo(
            "It has no members yet. To open it in the console:\n"
            f"  truthlock members add EMAIL --org {wanted.slug} --role admin\n  truthlock members link EMAIL",
            err=True,
        )
    elif outcome.changes:
        _offer_regrade(wanted.slug)


def _offer_regrade(slug: str) -> None:
    with org_scope(find_org(slug).id):
        outdated = regrading.outdated().count()
    if outdated:
        click.echo(
            f"Records graded under other rules or graders: {outdated:,}. "
            f"They keep their grades until you run: truthlock regrade --org {slug}",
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
    due = reindexing.outdated(HIERARCHY.current().spec.sources.values())
    problems = []
    with progress_bars() as progress:
        progress.begin("Indexing documents", len(due))
        for source, content in due.values():
            try:
                ingest.ingest(content.document(source.title))
            except ModelUnavailableError:
                raise  # It is no fault of this document, and the rest would fare no better.
            except TruthLockError as error:
                problems.append(f"{source.id}: {error.message}")
            progress.advance(1)
    click.echo(f"Indexed {len(due) - len(problems)} documents again.")
    for problem in problems:
        click.echo(printable(problem), err=True)
    if problems:
        raise TruthLockError(f"{len(problems):,} documents keep their old index. Replace or remove their sources.")
