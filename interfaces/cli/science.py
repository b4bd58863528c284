"""Trying the science starter on one claim, with no set-up."""

import json
from functools import partial
from importlib.resources import files
from pathlib import Path

import click

from attestations.api.schemas import Claim, Evidence, Verification
from claims.submission import Submission
from grading.graders.agents import prepare_local_models
from hierarchies.spec import HIERARCHY, Hierarchy
from interfaces.cli.configuring import apply_with_progress
from interfaces.cli.verifying import verify_now
from interfaces.evaluation.scratch import in_scratch_installation
from interfaces.orgfile import loading
from orgs.organizations import find_org
from orgs.scope import org_scope
from truthlock.core.grades import Grade, Stance
from truthlock.core.schema import parse
from truthlock.core.terminal import printable

STARTER = Path(str(files("truthlock"))) / "starters" / "science" / "org.yaml"
SAMPLE = STARTER.parent / "sample" / "org.yaml"

_SAMPLE_NOTICE = "SAMPLE EVIDENCE: a few textbook facts that come with TruthLock. The literature was not searched."


@click.command()
@click.argument("claim")
@click.option("--offline", is_flag=True, help="Grade against a small built-in sample, and send the claim nowhere.")
@click.option(
    "--file",
    type=click.Path(path_type=Path),
    help="Your own copy of the starter's file, such as one with API keys or fewer services.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the verification as the API gives it, with `sample`.")
def science(claim: str, offline: bool, file: Path | None, as_json: bool) -> None:
    """Grade CLAIM against the scholarly record, and print its grade and evidence. Nothing is kept.

    Unless you give --offline, words of the claim are sent to third parties: the services that the starter ranks.
    Either way, the first run downloads the local models. Exits with 0 once the claim is graded, whatever its grade.
    """
    if offline and file:
        raise click.UsageError("--offline uses the built-in sample, so it takes no --file.")
    if not claim.strip():
        raise click.UsageError('Give a claim, such as "The Higgs boson has a mass of about 125 GeV."')
    submission = parse(Submission, {"response": claim})
    path = SAMPLE if offline else file or STARTER
    if parties := _third_parties(loading.load(path)):
        click.echo(
            printable(f"Words of the claim are sent to third parties: {', '.join(parties)}. --offline sends nothing."),
            err=True,
        )
    click.echo("Loading the models. The first time, this downloads about 470 MB and converts it.", err=True)
    verification = in_scratch_installation(partial(_graded, path, submission))
    if as_json:
        shown = {"sample": offline} | verification.model_dump(mode="json")
        click.echo(json.dumps(shown, indent=2, ensure_ascii=False).encode())
    else:
        lines = [_SAMPLE_NOTICE, ""] if offline else []
        click.echo("\n".join(map(printable, lines + _describe(verification))))


def _third_parties(wanted: loading.DesiredState) -> list[str]:
    hierarchy = wanted.sections[HIERARCHY]
    assert isinstance(hierarchy, Hierarchy)
    return list(dict.fromkeys(party for connector in hierarchy.connectors for party in connector.third_parties))


def _graded(path: Path, submission: Submission) -> Verification:
    """The record and its key end with the scratch installation, so the result links to no attestation."""
    prepare_local_models()
    wanted = loading.load(path)
    apply_with_progress(wanted)
    with org_scope(find_org(wanted.slug).id):
        return verify_now(submission, site="").model_copy(update={"attestation": None})


def _describe(verification: Verification) -> list[str]:
    lines = []
    for claim in verification.claims:
        lines += [*_describe_claim(claim), ""]
    return [*lines, f"Overall: {verification.grade or 'nothing to check'}"]


def _describe_claim(claim: Claim) -> list[str]:
    lines = [f"Claim: {claim.text}", f"  Verdict: {claim.grade}. {claim.reason.words}"]
    if claim.grade == Grade.REFUSED:
        lines.append(f"  {claim.explanation}")
    elif claim.grade != Grade.NOT_APPLICABLE and claim.support is not None:
        lines.append(f"  The grader's support: {claim.support:.0%}")
    lines += [f"  Needs review. {flag.words}" for flag in claim.flags]
    relevant = [evidence for evidence in claim.evidence if evidence.stance != Stance.NEUTRAL]
    for evidence in relevant:
        lines += _describe_evidence(evidence)
    if neutral := len(claim.evidence) - len(relevant):
        lines.append(f"  Passages that were read and took no side: {neutral}")
    return lines


def _describe_evidence(evidence: Evidence) -> list[str]:
    details = [evidence.title, evidence.url, evidence.quote and f"“{evidence.quote}”"]
    return [
        f"  Evidence: {evidence.source} {evidence.stance} ({evidence.tier}, {evidence.currency.replace('_', ' ')})",
        *(f"    {detail}" for detail in details if detail),
    ]
