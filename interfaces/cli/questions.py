"""Keeping a set of questions about addresses, from the terminal."""

import json
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path

import click
from django.utils import timezone

from grading.places.history.chains import asked_questions
from grading.places.history.changes import Change
from interfaces.cli.common import echo_table, in_org
from interfaces.cli.offline import FILE
from interfaces.cli.signers import as_signer
from interfaces.evaluation.question_sets import history as set_history
from interfaces.evaluation.question_sets.evidence import faults
from interfaces.evaluation.question_sets.files import QuestionSet
from interfaces.evaluation.question_sets.refreshing import Refresh
from interfaces.evaluation.question_sets.replication import ReviewCriteria
from interfaces.evaluation.question_sets.reviewing import SetReview, sign_off_of
from interfaces.evaluation.signers import PrivateKey, public_key
from truthlock.core.errors import TruthLockError
from truthlock.core.terminal import printable
from truthlock.proofs.canonical import Json

_max_age = click.option(
    "--max-age-days", type=click.IntRange(1, 36_500), default=365, show_default=True, help="Older evidence is stale."
)
_mirror = click.option("--mirror", multiple=True, metavar="HOST", help="A host to accept as an official one.")
_json = click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")


@click.group()
def questions() -> None:
    """Keep a set of questions about addresses: its evidence, its history and its review."""


@questions.command()
@click.argument("file", type=FILE)
def validate(file: Path) -> None:
    """Check, offline, that each row's evidence is intact and gives its answer."""
    question_set = QuestionSet.read(file)
    found = []
    for question in question_set.items:
        found += [(question.id, fault) for fault in faults(question)]
    marked = [question.id for question in question_set.items if question.row.get("independent_review")]
    if marked and not sign_off_of(question_set, None):
        found += [(name, "It is marked as reviewed, but nobody has signed off the set as it is.") for name in marked]
    if found:
        echo_table(["Question", "Fault"], found)
        raise TruthLockError(f"{len(dict(found)):,} of {len(question_set.items):,} questions are not valid.")
    set_history.read(question_set)
    click.echo(f"Valid: the evidence of all {len(question_set.items):,} questions is intact, and gives their answers.")


@questions.command()
@click.argument("file", type=FILE)
@click.option("--yes", is_flag=True, help="Replace the evidence without asking.")
@in_org
def refresh(file: Path, yes: bool) -> None:
    """Fetch every question's evidence again, show what changed, and then ask whether to replace it."""
    question_set = QuestionSet.read(file)
    refreshed = Refresh.fetch(question_set, asked_questions())
    changed = [
        [name, change, _detail(refreshed, name)] for name, change in refreshed.changes.items() if change != Change.NONE
    ]
    if changed:
        echo_table(["Question", "Change", "Detail"], changed)
    click.echo(_counted(refreshed.changes))
    if refreshed.failures:
        raise TruthLockError(f"{len(refreshed.failures):,} questions got no evidence, so nothing was replaced.")
    if yes or (sys.stdin.isatty() and click.confirm("Replace the evidence and the answers?", err=True)):
        refreshed.write()
        click.echo(f"Replaced the evidence of {len(question_set.items):,} questions. The old files are kept.")
    else:
        click.echo("Nothing was replaced. To replace it without being asked, add --yes.")


@questions.command()
@click.argument("file", type=FILE)
@_json
def history(file: Path, as_json: bool) -> None:
    """Check the set's source history, and show what each refresh changed."""
    entries = set_history.read(QuestionSet.read(file))
    if as_json:
        click.echo(json.dumps([entry.model_dump(mode="json") for entry in entries], indent=2))
        return
    for entry in entries:
        click.echo(printable(f"{entry.number}. {entry.at}: {_counted(entry.changes)}"))
        for name, change in entry.changes.items():
            if change != Change.NONE and entry.previous:
                click.echo(printable(f"   {name}: {change}"))
    if not entries:
        click.echo("The set has no history. Its first refresh begins one.")


@questions.command()
@click.argument("file", type=FILE)
@click.option("--reviewer", type=FILE, metavar="PEM_FILE", help="The public key of the person who signed it off.")
@_max_age
@_mirror
@_json
def review(file: Path, reviewer: Path | None, max_age_days: int, mirror: tuple[str, ...], as_json: bool) -> None:
    """Derive each answer a second time, offline, and check that falsified copies of it are rejected."""
    set_review = _reviewed(file, max_age_days, mirror)
    signed = sign_off_of(set_review.questions, public_key(reviewer) if reviewer else None)
    is_independent = bool(signed and reviewer)
    if as_json:
        report = {
            "set_sha256": set_review.questions.sha256,
            "agreed": set_review.agreed,
            "mutations": set_review.mutations,
            "mutations_rejected": set_review.rejected,
            "independent_review": is_independent,
            "sign_off": signed and signed.model_dump(mode="json"),
            "questions": [asdict(result) for result in set_review.results],
        }
        click.echo(json.dumps(report, indent=2))
    else:
        _echo_review(set_review)
        if not signed:
            click.echo("Independent review: no. Nobody has signed off the set as it is.")
        elif is_independent:
            click.echo(printable(f"Independent review: yes. {signed.signer} signed it off at {signed.signed_at}."))
        else:
            click.echo(printable(f"Independent review: not shown. Give the key of {signed.signer} with --reviewer."))
    set_review.require_passed()


@questions.command("sign-off")
@click.argument("file", type=FILE)
@_max_age
@_mirror
@as_signer
def sign_off(file: Path, max_age_days: int, mirror: tuple[str, ...], signer: Json, key: PrivateKey) -> None:
    """Sign that you examined the questions and their evidence, and had no part in making them."""
    set_review = _reviewed(file, max_age_days, mirror)
    _echo_review(set_review)
    statement = set_review.sign_off(signer, key)
    click.echo(printable(f"{statement.signer} signed: {statement.declaration}"))


def _reviewed(file: Path, max_age_days: int, mirrors: tuple[str, ...]) -> SetReview:
    criteria = ReviewCriteria(timezone.now(), timedelta(days=max_age_days), {host.lower() for host in mirrors})
    return SetReview.of(QuestionSet.read(file), criteria)


def _echo_review(set_review: SetReview) -> None:
    rows = [[result.id, issue] for result in set_review.results for issue in result.issues]
    rows += [[result.id, f"missed {name}"] for result in set_review.results for name in result.missed_mutations]
    if rows:
        echo_table(["Question", "Issue"], rows)
    click.echo(f"The second derivation agrees on {set_review.agreed:,} of {len(set_review.results):,} questions.")
    click.echo(f"It rejected {set_review.rejected:,} of {set_review.mutations:,} mutations.")


def _counted(changes: Mapping[str, Change]) -> str:
    return ", ".join(f"{count:,} {change}" for change, count in Counter(changes.values()).items())


def _detail(refreshed: Refresh, name: str) -> str:
    if name not in refreshed.fetched:
        return refreshed.failures.get(name, "")
    before = next(question.row for question in refreshed.before.items if question.id == name)
    after = refreshed.fetched[name].row
    fields = [field for field in ("answer", "matched_address", "longitude", "latitude") if field in before]
    differing = [field for field in fields if before[field] != after[field]]
    changes = [f"{field}: {json.dumps(before[field])} -> {json.dumps(after[field])}" for field in differing]
    return "; ".join(changes) if "answer" in before else f"answer: {json.dumps(after['answer'])}"
