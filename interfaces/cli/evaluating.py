"""Measuring a configuration from the terminal."""

import json
import operator
import random
import textwrap
from datetime import datetime
from pathlib import Path

import click
from django.utils import timezone

from interfaces.cli.common import as_of_option, echo_table
from interfaces.cli.progress import progress_bars
from interfaces.cli.scores import audit_answers
from interfaces.evaluation.configurations import LIVE, choose
from interfaces.evaluation.examples import read_corpus, read_examples
from interfaces.evaluation.page import write_page
from interfaces.evaluation.report import Report
from interfaces.evaluation.results import Result, Run
from interfaces.evaluation.running import Dataset, measure
from interfaces.operations.schema import ensure_database
from truthlock.core.errors import InvalidInputError, TruthLockError
from truthlock.core.terminal import printable

_MAX_SHOWN = 10
_FILE = click.Path(dir_okay=False, path_type=Path)
_PERCENT = click.FloatRange(0, 100)


@click.command()
@click.argument("file", type=_FILE)
@click.option("--org", metavar="SLUG", help="The organization. An organization file needs none.")
@click.option(
    "--config",
    default=LIVE,
    metavar="WHICH",
    help="What to measure: live (the default), a date, versions such as agents=2,hierarchy=5, or an organization file.",
)
@click.option("--against", metavar="WHICH", help="Compare it with this one, claim by claim.")
@click.option("--corpus", type=_FILE, help="Sources to use in the place of the organization's.")
@click.option("--trust-documents", is_flag=True, help="Take each row's documents as sources in force that may verify.")
@as_of_option
@click.option("--rows", type=click.IntRange(1), metavar="N", help="Use a sample of this many rows, the same each time.")
@click.option("--html", type=_FILE, help="Also write a report with plots to this file.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures and every claim as JSON.")
@click.option("--audit", type=_FILE, help="Score another system's answers, in this file, to the questions in FILE.")
@click.option("--closed-book", metavar="PRESET", help="Put the questions in FILE to this model, and score its answers.")
@click.option(
    "--keep",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="With --closed-book: a new folder for prompts and replies.",
)
@click.option(
    "--min-balanced", type=_PERCENT, metavar="N", help="Exit with 1 if balanced accuracy is below this percentage."
)
@click.option(
    "--max-false-verified", type=_PERCENT, metavar="N", help="Exit with 1 if false verified is above this percentage."
)
@click.option(
    "--min-true-verified", type=_PERCENT, metavar="N", help="Exit with 1 if true verified is below this percentage."
)
def evaluate(
    file: Path,
    org: str | None,
    config: str,
    against: str | None,
    corpus: Path | None,
    trust_documents: bool,
    as_of: datetime | None,
    rows: int | None,
    html: Path | None,
    as_json: bool,
    audit: Path | None,
    closed_book: str | None,
    keep: Path | None,
    **limits: float | None,
) -> None:
    """Grade the labelled claims or answers in FILE (JSON Lines or CSV), and report the errors. Nothing is signed.

    With --audit or --closed-book, FILE holds yes-or-no questions about addresses, and another system is scored.
    """
    if audit or closed_book or keep:
        has_limit = any(limit is not None for limit in limits.values())
        if has_limit or any((against, corpus, trust_documents, as_of, rows, html)):
            raise click.UsageError("An audit takes only --json, and for --closed-book also --org, --config and --keep.")
        audit_answers(file, audit, closed_book, keep, org, config, as_json)
        return
    examples = read_examples(file)
    if rows and rows < len(examples):
        examples = random.Random(0).sample(examples, rows)
    if corpus is None and (beside := file.with_suffix(".corpus.jsonl")).is_file():
        click.echo(printable(f"{beside.name} is not used. To grade against it, name it with --corpus."), err=True)
    if html and (not html.parent.is_dir() or html.resolve() == file.resolve()):
        raise InvalidInputError(f"The report cannot be written to {html}. Name another file, in a folder that exists.")
    on = (as_of or timezone.now()).date()
    dataset = Dataset(examples, on, read_corpus(corpus) if corpus else None, trust_documents)

    ensure_database()
    configurations = [choose(which, org) for which in ([against, config] if against else [config])]
    for configuration in configurations:
        dataset.check(configuration)
    subject = f"{file.name}, {len(examples):,} rows, as of {on}"
    if corpus:
        subject += f", against {corpus.name}"
    if trust_documents:
        subject += ", trusting their documents"
    report = Report(subject, [measure(configuration, dataset, progress_bars) for configuration in configurations])

    if as_json:
        click.echo(json.dumps(report.as_json(), indent=2))
    else:
        _print(report)
    for warning in report.warnings:
        click.echo(printable(warning), err=True)
    if html:
        write_page(html, "accuracy", report.as_page())
    _enforce_limits(report.runs[-1], **limits)


def _print(report: Report) -> None:
    click.echo(f"{printable(report.subject)}\n")
    rows = []
    for compared in report.measures:
        rates = [str(rate or "-") for rate in compared.rates]
        rows.append([compared.name, *rates])
    rows += [[name, *cells] for name, cells in report.effort.items()]
    echo_table(["With 95% intervals", *(printable(run.name) for run in report.runs)], rows)
    for run in report.runs:
        if confusion := run.confusion:
            click.echo(f"\n{printable(run.name)} ({run.versions})")
            grades = list(next(iter(confusion.values())))
            echo_table(["Labelled", *grades], ([label, *row.values()] for label, row in confusion.items()))
    if errors := report.runs[-1].errors:
        click.echo(f"\nWorst errors ({min(len(errors), _MAX_SHOWN)} of {len(errors):,})")
        for error in errors[:_MAX_SHOWN]:
            _print_claim(error, error.grade)
    if comparison := report.comparison:
        click.echo(f"\n{comparison.summary}")
        for change in comparison.changes[:_MAX_SHOWN]:
            _print_claim(change.after, f"{change.before.grade} -> {change.after.grade}, {change.effect}")


def _print_claim(result: Result, outcome: str) -> None:
    click.echo(f"  {printable(result.id)}: labelled {result.label}, graded {outcome} ({result.reason})")
    click.echo(
        textwrap.fill(printable(result.claim), 110, initial_indent="    ", subsequent_indent="    ", max_lines=3)
    )


def _enforce_limits(
    run: Run, min_balanced: float | None, max_false_verified: float | None, min_true_verified: float | None
) -> None:
    """A limit on a rate that the file cannot measure counts as missed. After an outage, every limit does."""
    has_limit = {min_balanced, max_false_verified, min_true_verified} != {None}
    if not has_limit:
        return
    if run.fallbacks:
        raise TruthLockError(f"{len(run.fallbacks):,} claims fell back from a grader that failed, so no bar is met.")
    if down := sum(result.met_outage for result in run.results):
        raise TruthLockError(f"{down:,} claims were refused because a model or a store was down, so no bar is met.")
    for name, rate, limit, is_within in (
        ("Balanced accuracy", run.balanced_accuracy, min_balanced, operator.ge),
        ("False verified", run.false_verified, max_false_verified, operator.le),
        ("True verified", run.true_verified, min_true_verified, operator.ge),
    ):
        if limit is None:
            continue
        if rate is None or not is_within(round(100 * rate.value, 9), limit):
            raise TruthLockError(f"{name} is {rate or 'not measured by this file'}, and the bar is {limit:g}%.")
