"""Scoring another system's answers from the terminal."""

import json
from collections.abc import Mapping
from pathlib import Path

import click

from interfaces.cli.common import echo_table
from interfaces.evaluation.auditing import Audit
from interfaces.evaluation.closed_book import run_closed_book
from interfaces.evaluation.configurations import choose
from interfaces.evaluation.questions import read_predictions, read_questions
from interfaces.evaluation.scores import Score
from interfaces.operations.schema import ensure_database
from orgs.organizations import find_org
from orgs.scope import org_scope
from truthlock.core.errors import InvalidInputError


def audit_answers(
    file: Path, given: Path | None, preset: str | None, keep: Path | None, org: str | None, config: str, as_json: bool
) -> None:
    if bool(given) == bool(preset) or bool(preset) != bool(keep) or (preset and not org):
        raise click.UsageError("Give either --audit ANSWERS, or --closed-book PRESET with --org and --keep.")
    questions = read_questions(file)
    if preset and keep and org:
        ensure_database()
        with org_scope(find_org(org).id):
            given = run_closed_book(questions, choose(config, org).agents.spec, preset, keep)
    assert given is not None
    predictions = read_predictions(given)
    unknown_ids = predictions.keys() - {question.id for question in questions}
    if len(unknown_ids) == len(predictions):
        raise InvalidInputError(f"{given}: none of its ids is that of a question in {file}.")
    if unknown_ids:
        click.echo(f"{len(unknown_ids):,} answers are to no question in {file}, and are left out.", err=True)
    audit = Audit.of(questions, predictions)
    if as_json:
        click.echo(json.dumps(audit.as_json(), indent=2))
        return
    echo_scores({given.name: audit.score} | audit.baselines)
    click.echo()
    echo_table(["Of the answers", "Count"], ([name.replace("_", " "), count] for name, count in audit.counts.items()))


def echo_scores(scores: Mapping[str, Score]) -> None:
    rows = ([name, score.accuracy, score.abstention, score.confident_error] for name, score in scores.items())
    echo_table(["With 95% intervals", "Accuracy", "Abstention", "Confident error"], rows)
