"""Blind challenges from the terminal."""

import json
from pathlib import Path

import click

from orgs.audit import audit
from orgs.roles import COMMAND_LINE
from truthlock.cli.common import in_org
from truthlock.cli.offline import FILE, read_trust, trust_option
from truthlock.cli.scores import echo_scores
from truthlock.evaluation import challenges
from truthlock.evaluation.challenges import Challenge
from truthlock.orgfile.files import read_file
from truthlock.proofs.canonical import sha256

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group()
def challenge() -> None:
    """Test another system on a labelled set, without showing it the labels."""


@challenge.command()
@click.argument("file", type=FILE)
@click.argument("folder", type=_FOLDER)
@click.option(
    "--show", multiple=True, metavar="FIELD", help=f"A field to show. Default: {', '.join(challenges.SHOWN)}."
)
@in_org
def build(file: Path, folder: Path, show: tuple[str, ...]) -> None:
    """Make a challenge of the labelled rows in FILE. Hand out FOLDER/public, and keep FOLDER/private."""
    statement = challenges.build(file, folder, [each.lower() for each in show] or challenges.SHOWN)
    audit("challenge.signed", COMMAND_LINE, challenge=statement.id)
    click.echo(f"Challenge {statement.id} has {statement.items:,} items. Hand out {folder / 'public'}, and no more.")


@challenge.command()
@click.argument("public", type=_FOLDER)
@click.argument("submission", type=FILE, required=False)
@trust_option(required=True)
def check(public: Path, submission: Path | None, trust: Path) -> None:
    """Check a challenge's signature and questions, and the form of a SUBMISSION. It needs no answers."""
    opened = Challenge.open(public, read_trust(trust))
    click.echo(f"The challenge is intact, and has {len(opened.ids):,} items.")
    if submission:
        opened.read_submission(submission)
        click.echo(f"The submission is complete. Its SHA-256 is {sha256(read_file(submission))}.")


@challenge.command()
@click.argument("folder", type=_FOLDER)
@click.argument("submission", type=FILE)
@trust_option()
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def score(folder: Path, submission: Path, trust: Path | None, as_json: bool) -> None:
    """Score a SUBMISSION against the answers that FOLDER committed to. Only totals are printed."""
    opened = Challenge.open(folder / "public", read_trust(trust) if trust else None)
    scores, name = opened.score(submission, folder / "private" / "answers.json"), sha256(read_file(submission))
    if as_json:
        figures = {each: value.as_json() for each, value in scores.items()}
        click.echo(
            json.dumps({"challenge": opened.statement.id, "submission_sha256": name, "scores": figures}, indent=2)
        )
    else:
        click.echo(f"The submission's SHA-256 is {name}.\n")
        echo_scores(scores)
