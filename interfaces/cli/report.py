"""A verification as a table for the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from attestations.api.schemas import Claim, Verification
from orgs.labels import Labels
from truthlock.core.grades import Grade, Stance
from truthlock.core.terminal import printable


def print_verification(verification: Verification, labels: Labels) -> None:
    table = Table("Grade", "Claim", "Why", box=box.HORIZONTALS, show_lines=True)
    table.columns[0].no_wrap = True
    for column in table.columns[1:]:
        column.overflow = "fold"
    for claim in verification.claims:
        table.add_row(_badge(claim.grade, labels), Text(printable(claim.text or "")), _why(claim))
    console = Console(highlight=False)
    console.print(table)
    console.print(
        Text.assemble("Answer: ", _badge(verification.grade, labels) if verification.grade else "nothing to check")
    )
    if verification.historical:
        console.print(f"Historical: graded as of {verification.as_of}.")
    if verification.attestation:
        console.print(Text(f"Signed: {verification.attestation.verify_url}"), soft_wrap=True)


def _badge(grade: Grade, labels: Labels) -> Text:
    return Text(labels.text(grade), style=f"bold {labels.colour(grade)}")


def _why(claim: Claim) -> Text:
    why = Text(claim.reason.words)
    for flag in claim.flags:
        why.append(f"\nNeeds review. {flag.words}", style="bold")
    for evidence in claim.evidence:
        if evidence.stance != Stance.NEUTRAL:
            why.append("\n" + printable(f"{evidence.source} {evidence.stance}: “{evidence.quote}”"), style="dim")
    return why
