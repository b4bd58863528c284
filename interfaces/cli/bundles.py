"""Checking an export or an envelope, offline."""

from pathlib import Path
from typing import Any

import click

from interfaces.cli.anchor_trust import anchor_trust_options, read_roots
from interfaces.cli.offline import FILE, Findings, read, read_trust, trust_option
from truthlock.core.errors import UnavailableError
from truthlock.core.reasons import Reason
from truthlock.core.terminal import printable
from truthlock.proofs import bundles
from truthlock.proofs.anchors.entries import refuse_unchecked, require_confirmed
from truthlock.proofs.anchors.findings import AnchorFinding, AnchorOutcome, MissingLibraryError
from truthlock.proofs.canonical import parse_json


@click.command()
@click.argument("file", type=FILE)
@trust_option(
    metavar="FILE",
    help="The issuer's JWKS, from a source that you trust. For an envelope, its DID document or did:key will do.",
)
@anchor_trust_options
@click.option("--require-anchor", is_flag=True, help="Fail unless an outside anchor confirms the latest attestation.")
@click.option("--registry", type=FILE, metavar="FILE", help="For an envelope: gtv's file of trusted issuers.")
@click.option("--allow-stub", is_flag=True, help="For an envelope: accept stubs, which prove nothing.")
@click.option("--trust-issuer", is_flag=True, help="For an envelope: check the signature, but not whose it is.")
@click.option("--allow-unrooted", is_flag=True, help="For an envelope: accept a Rekor log that is not trusted.")
def check_bundle(
    file: Path,
    trust: Path | None,
    anchor_trust: tuple[Path, ...],
    identity: str | None,
    oidc_issuer: str | None,
    require_anchor: bool,
    registry: Path | None,
    **waived: bool,
) -> None:
    """Check an export or a gtv envelope, offline. An export needs --trust.

    Exits with 0 if it is valid; 2 stub proof, 3 signature, 4 proof or content mismatch, 5 unreadable,
    6 log key not trusted, or no anchor that --anchor-trust vouches for; 7 issuer not trusted, 64 usage;
    1 if a library that an anchor needs is missing.
    """
    roots = read_roots(anchor_trust, identity, oidc_issuer)
    raw = parse_json(read(file))
    try:
        if _is_envelope(raw):
            from interfaces.cli import envelopes

            findings = envelopes.check(raw, trust, roots, registry, waived)
        elif trust is None:
            raise click.UsageError("Missing option '--trust': the issuer's public keys, from its /orgs/SLUG/jwks.json.")
        elif registry or any(waived.values()):
            raise click.UsageError(
                "--registry, --allow-stub, --trust-issuer and --allow-unrooted are for envelopes only."
            )
        else:
            bundle = bundles.check_bundle(raw, read_trust(trust), roots)
            findings = Findings(_describe_bundle(bundle), bundle.anchors[-1], bundle.anchors[-1])
    except MissingLibraryError as error:
        raise UnavailableError(str(error)) from None
    lines, latest, carried = findings
    if require_anchor:
        require_confirmed(latest)
    not_excused = dict(carried)
    if waived["allow_unrooted"] and "rekor" in carried and not carried["rekor"].confirmed:
        del not_excused["rekor"]
    refuse_unchecked(not_excused, roots_given=bool(anchor_trust))
    if unchecked := [name for name, finding in carried.items() if finding.outcome == AnchorOutcome.UNCHECKED]:
        lines[0] += f" Anchors NOT CHECKED: {', '.join(unchecked)}."
    click.echo("\n".join(map(printable, lines)))


def _is_envelope(raw: Any) -> bool:
    """The code for envelopes is slow to load. An export names its `type`, which no envelope does, so it never waits."""
    if isinstance(raw, dict) and "type" in raw:
        return False
    from truthlock.proofs.envelopes import is_envelope

    return is_envelope(raw)


def _describe_anchors(findings: dict[str, AnchorFinding], of: str = "") -> list[str]:
    return [f"Anchor {name}{of}: {finding}." for name, finding in findings.items()]


def _describe_bundle(checked: bundles.CheckedBundle) -> list[str]:
    manifest = checked.manifest
    header = checked.header
    lines = [
        f"Valid: verification {header.verification}, signed by {manifest.issuer}.",
        f"Attestations in its chain: {len(checked.chain)}.",
        f"This is the standing at export, {manifest.exported_at}. The record may have been superseded since.",
    ]
    notes = {
        "The record has been INVALIDATED. Rely on none of the grades below.": checked.invalidated,
        f"It is historical: it was graded as of {header.as_of}.": header.historical,
        f"Loosened rules: {', '.join(header.loosened)}.": header.loosened,
        f"Withheld: {manifest.withheld}.": manifest.withheld != "nothing",
    }
    lines += [note for note, applies in notes.items() if applies]
    for number, findings in enumerate(checked.anchors, 1):
        lines += _describe_anchors(findings, f" of attestation {number}" if len(checked.chain) > 1 else "")
    lines.append("")
    response = checked.texts.get(header.response.commitment, "")
    for claim in checked.claims:
        marks = {
            " (stale)": claim.id in manifest.stale_claims,
            " (on the caller's own evidence)": claim.rests_on_supplied,
            " (flagged for review)": claim.flags,
            " (by a reviewer's ruling)": claim.reason == Reason.REVIEWER_RULING,
        }
        text = checked.texts.get(claim.text.get("commitment", ""), "(text withheld)")
        lines.append(f"{claim.grade:15} {text}{''.join(mark for mark, applies in marks.items() if applies)}")
        # No check can tell whether a claim that was reworded still means what the answer said, so show both.
        snippet = response[claim.start : claim.end]
        if snippet and _words(snippet) != _words(text):
            lines.append(f"{'':15} In the answer: {snippet}")
    return lines


def _words(text: str) -> list[str]:
    """Leave out the markup that a claim does not keep."""
    return [word for part in text.split() if (word := part.strip("*_`"))]
