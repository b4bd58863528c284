"""Grading an answer from the terminal."""

import os
from datetime import datetime

import click

from attestations import signing
from attestations.api import schemas
from attestations.records.standing import standing_of
from claims.models import Verification
from claims.submission import Submission, submit
from interfaces.cli.common import as_of_option, in_org, public_site, read_input
from interfaces.cli.report import print_verification
from orgs.jobs import notifications
from orgs.jobs.queue import take
from orgs.jobs.runner import run
from orgs.labels import LABELS
from orgs.models import Job
from orgs.roles import COMMAND_LINE
from truthlock.core.errors import InvalidInputError, TruthLockError
from truthlock.core.reasons import Reason
from truthlock.core.schema import parse


def verify_now(submission: Submission, site: str) -> schemas.Verification:
    """Run the job in this process, unless a server's worker takes it first."""
    signing.check_signer()  # Without a key the job would wait, and so would the user.
    verification_id = submit(submission, actor=COMMAND_LINE).id

    def progress() -> Verification:
        if lease := take(Job.objects.filter(kind="verify", subject=str(verification_id))):
            run(lease)
        return Verification.objects.find(verification_id)

    row = notifications.wait_for(progress, lambda verification: verification.is_finished, float("inf"), verification_id)
    if row.error:
        raise TruthLockError(f"The verification failed. {row.error}")
    return schemas.Verification.of(row, standing_of(row.id), site)


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--question", help="What the user asked. Claims are read as answers to it.")
@as_of_option
@click.option("--json", "as_json", is_flag=True, help="Print the verification as the API gives it.")
@in_org
def verify(file: str, question: str | None, as_of: datetime | None, as_json: bool) -> None:
    """Grade the answer in FILE, or on standard input if FILE is -, and sign the record.

    Exits with 0 once the answer is graded, whatever its grade. A script reads `grade` from --json.
    """
    if " " in file and not os.path.exists(file):  # noqa: PTH110 - Path.exists raises on a name as long as an answer.
        raise InvalidInputError(
            f"There is no file {file[:60]!r}. To grade a text, pipe it in and give - in place of the file."
        )
    submission = parse(
        Submission, {"response": read_input(file), "question": question, "as_of": as_of and as_of.date()}
    )
    result = verify_now(submission, public_site())
    if as_json:
        click.echo(result.model_dump_json(indent=2).encode())
    else:
        print_verification(result, LABELS.current().spec)
    failures = list(result.extractor_failures)
    for claim in result.claims:
        failures += claim.grader_failures
    outages = [claim.explanation for claim in result.claims if claim.reason == Reason.MODEL_UNAVAILABLE]
    for advice in dict.fromkeys([failure.explanation for failure in failures] + outages):
        click.echo(advice, err=True)
