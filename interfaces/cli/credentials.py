"""The offline check of a Verifiable Credential. It needs no database and no Django."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from interfaces.cli.offline import FILE, read
from truthlock.core.terminal import printable
from truthlock.proofs import credentials
from truthlock.proofs.canonical import parse_json
from truthlock.proofs.dids import Identity, key_document
from truthlock.proofs.errors import UnreadableError


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--trust",
    required=True,
    metavar="DID_FILE",
    help="The issuer's DID document, from a source that you trust, or its did:key.",
)
def check_credential(file: Path, trust: str) -> None:
    """Check a Verifiable Credential, offline. Exit codes are those of check-bundle."""
    document = key_document(trust) if trust.startswith("did:key:") else _saved_document(Path(trust))
    trusted = Identity.of(document["id"], document)
    credential = credentials.check_credential(parse_json(read(file)), [trusted], datetime.now(UTC))
    subject = credential.credential_subject
    lines = [f"Valid: a credential signed by {credential.issuer_id}."]
    if isinstance(subject, dict) and subject.get("type") == "GradedAnswer":
        lines.append(f"Grade: {subject.get('grade')}, as the record stood at {credential.valid_from}.")
        lines.append("It may have been superseded since: its credentialStatus says.")
        claims = subject.get("claim")
        if isinstance(claims, list):
            lines += [_describe_claim(claim) for claim in claims if isinstance(claim, dict)]
    click.echo("\n".join(map(printable, lines)))


def _describe_claim(claim: dict[str, Any]) -> str:
    return f"{claim.get('grade')!s:15} {claim.get('text', '(text withheld)')}"


def _saved_document(path: Path) -> Any:
    document = parse_json(read(path))
    if not isinstance(document, dict) or not isinstance(document.get("id"), str):
        raise UnreadableError(f"{path} is not a DID document. An organization's is at /orgs/SLUG/did.json.")
    return document
