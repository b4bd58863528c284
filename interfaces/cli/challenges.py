"""Blind challenges from the terminal."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from interfaces.cli.common import in_org
from interfaces.cli.offline import FILE, read_trust, trust_option
from interfaces.cli.scores import echo_scores
from interfaces.cli.signers import as_signer
from interfaces.evaluation import attesting, challenges
from interfaces.evaluation.attesting import ChallengeAttestation
from interfaces.evaluation.challenges import Challenge
from interfaces.evaluation.signers import PrivateKey, public_key
from interfaces.orgfile.files import read_file
from orgs.audit import audit
from orgs.roles import COMMAND_LINE
from truthlock.core.errors import InvalidInputError
from truthlock.core.terminal import printable
from truthlock.proofs.canonical import Json, sha256

_FOLDER = click.Path(file_okay=False, path_type=Path)
_attestations = click.option(
    "--attestation",
    "attestations",
    type=(FILE, FILE),
    multiple=True,
    metavar="FILE PEM_FILE",
    help="An outsider's attestation of the submission, and the public key that you know to be theirs.",
)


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
    statement = challenges.build(file, folder, [field.lower() for field in show] or challenges.SHOWN)
    audit("challenge.signed", COMMAND_LINE, challenge=statement.id)
    click.echo(f"Challenge {statement.id} has {statement.items:,} items. Hand out {folder / 'public'}, and no more.")


@challenge.command()
@click.argument("public", type=_FOLDER)
@click.argument("submission", type=FILE, required=False)
@trust_option(required=True)
@_attestations
def check(public: Path, submission: Path | None, trust: Path, attestations: Sequence[tuple[Path, Path]]) -> None:
    """Check a challenge's signature and questions, and the form of a SUBMISSION. It needs no answers."""
    if attestations and not submission:
        raise click.UsageError("An attestation is of a submission, so name that too.")
    opened = Challenge.open(public, read_trust(trust))
    click.echo(f"The challenge is intact, and has {len(opened.ids):,} items.")
    if submission:
        opened.read_submission(submission)
        click.echo(f"The submission is complete. Its SHA-256 is {sha256(read_file(submission))}.")
        _echo_attestations(_attested(attestations, opened, submission))


@challenge.command()
@click.argument("public", type=_FOLDER)
@click.argument("submission", type=FILE)
@click.argument("out", type=FILE)
@trust_option(required=True)
@click.option("--answers", type=FILE, help="The challenge's answers. With them you sign as a reviewer.")
@as_signer
def attest(
    public: Path, submission: Path, out: Path, trust: Path, answers: Path | None, signer: Json, key: PrivateKey
) -> None:
    """Sign, as an outsider, that you made a SUBMISSION blind or have reviewed it. OUT is a new file."""
    if out.exists():
        raise InvalidInputError(f"{out} exists. Name a new file, so that nothing is written over.")
    opened = Challenge.open(public, read_trust(trust))
    out.write_bytes(attesting.attest(opened, submission, answers, signer, key))
    _echo_attestations([attesting.read_attestation(out, key.public_key(), opened, submission)])


@challenge.command()
@click.argument("folder", type=_FOLDER)
@click.argument("submission", type=FILE)
@trust_option()
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@_attestations
def score(
    folder: Path, submission: Path, trust: Path | None, as_json: bool, attestations: Sequence[tuple[Path, Path]]
) -> None:
    """Score a SUBMISSION against the answers that FOLDER committed to. Only totals are printed."""
    opened = Challenge.open(folder / "public", read_trust(trust) if trust else None)
    scores = opened.score(submission, folder / "private" / "answers.json")
    submission_sha256 = sha256(read_file(submission))
    attested = _attested(attestations, opened, submission)
    if as_json:
        report = {
            "challenge": opened.statement.id,
            "submission_sha256": submission_sha256,
            "scores": {system: score.as_json() for system, score in scores.items()},
            "attestations": [attestation.model_dump(mode="json") for attestation in attested],
        }
        click.echo(json.dumps(report, indent=2))
    else:
        click.echo(f"The submission's SHA-256 is {submission_sha256}.")
        _echo_attestations(attested)
        click.echo()
        echo_scores(scores)


def _attested(files: Sequence[tuple[Path, Path]], opened: Challenge, submission: Path) -> list[ChallengeAttestation]:
    return [attesting.read_attestation(file, public_key(key), opened, submission) for file, key in files]


def _echo_attestations(attestations: Sequence[ChallengeAttestation]) -> None:
    for attestation in attestations:
        click.echo(printable(f"The {attestation.role} {attestation.signer} signed: {attestation.declaration}"))
    if not attestations:
        click.echo("No outside attestation was given, so nothing shows that the test was independent.")
