"""Checking an export or an envelope, offline."""

from pathlib import Path

import click

from interfaces.cli import envelopes as envelope_checks
from interfaces.cli.anchor_trust import anchor_trust_options, read_roots
from interfaces.cli.offline import FILE, read, read_trust, trust_option
from truthlock.core.errors import UnavailableError
from truthlock.core.reasons import Reason
from truthlock.core.terminal import printable
from truthlock.proofs import bundles, envelopes
from truthlock.proofs.anchors.entries import refuse_unchecked, require_confirmed
from truthlock.proofs.anchors.findings import AnchorFinding, AnchorOutcome, MissingLibraryError
from truthlock.proofs.canonical import parse_json
from truthlock.proofs.signers import Overrides


@click.command()
@click.argument("file", type=FILE)
@trust_option(
    metavar="FILE",
    help="The issuer's JWKS, from a source that you trust. For an envelope, its DID document or did:key will do.",
)
@anchor_trust_options
@click.option("--require-anchor", is_flag=True, help="Fail unless an outside anchor confirms the latest attestation.")
@envelope_checks.envelope_options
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
    if trust is None and not envelopes.is_envelope(raw):
        raise click.UsageError("Missing option '--trust': the issuer's public keys, from its /orgs/SLUG/jwks.json.")
    overrides = Overrides(**waived)
    if (registry or any(waived.values())) and not envelopes.is_envelope(raw):
        raise click.UsageError("--registry, --allow-stub, --trust-issuer and --allow-unrooted are for envelopes only.")
    try:
        if trust is None or envelopes.is_envelope(raw):
            envelope = envelope_checks.check(raw, trust, roots, registry, overrides)
            lines = envelope_checks.describe(envelope, overrides)
            latest = envelope.anchors
            # An anchor of its attestation is listed under one name in both, and is checked in the second.
            carried = envelope.anchors | envelope.attestation_anchors
        else:
            bundle = bundles.check_bundle(raw, read_trust(trust), roots)
            lines = _describe_bundle(bundle)
            latest = bundle.anchors[-1]
            carried = latest
    except MissingLibraryError as error:
        raise UnavailableError(str(error)) from None
    if require_anchor:
        require_confirmed(latest)
    excused = overrides.allow_unrooted and "rekor" in carried and not carried["rekor"].confirmed
    refuse_unchecked(
        {name: finding for name, finding in carried.items() if not (excused and name == "rekor")},
        roots_given=bool(anchor_trust),
    )
    if unchecked := [name for name, finding in carried.items() if finding.outcome == AnchorOutcome.UNCHECKED]:
        lines[0] += f" Anchors NOT CHECKED: {', '.join(unchecked)}."
    click.echo("\n".join(map(printable, lines)))


def _describe_anchors(findings: dict[str, AnchorFinding], of: str = "") -> list[str]:
    return [f"Anchor {name}{of}: {each}." for name, each in findings.items()]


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
    for claim in checked.claims:
        marks = {
            " (stale)": claim.id in manifest.stale_claims,
            " (on the caller's own evidence)": claim.rests_on_supplied,
            " (flagged for review)": claim.flags,
            " (by a reviewer's ruling)": claim.reason == Reason.REVIEWER_RULING,
        }
        text = checked.texts.get(claim.text.get("commitment", ""), "(text withheld)")
        lines.append(f"{claim.grade:15} {text}{''.join(mark for mark, applies in marks.items() if applies)}")
    return lines
