"""Checking a receipt from the terminal. It needs no database and no Django."""

from datetime import timedelta
from pathlib import Path

import click

from interfaces.cli.anchor_trust import anchor_trust_options, read_roots
from interfaces.cli.offline import FILE, read, read_trust, trust_option
from truthlock.core.errors import UnavailableError
from truthlock.core.terminal import printable
from truthlock.proofs import receipts
from truthlock.proofs.anchors.entries import refuse_unchecked
from truthlock.proofs.anchors.findings import MissingLibraryError
from truthlock.proofs.canonical import timestamp
from truthlock.proofs.receipt_times import LONGEST_DELAY, confirmed_times

_HOUR = timedelta(hours=1)


@click.command()
@click.argument("receipt", type=FILE)
@trust_option(required=True)
@click.option("--content", type=FILE, help="The file that the receipt should cover, byte for byte.")
@click.option("--sha256", type=receipts.plain_sha256, metavar="HEX", help="Its hash, where the file is not at hand.")
@anchor_trust_options
@click.option("--require-anchor", is_flag=True, help="Fail unless an outside timestamp confirms the receipt's time.")
@click.option(
    "--within-hours",
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    default=LONGEST_DELAY // _HOUR,
    show_default=True,
    help="Fail if the outside timestamp is more than this long after the receipt's own time.",
)
def check_receipt(
    receipt: Path,
    trust: Path,
    content: Path | None,
    sha256: str | None,
    anchor_trust: tuple[Path, ...],
    identity: str | None,
    oidc_issuer: str | None,
    require_anchor: bool,
    within_hours: int,
) -> None:
    """Check a receipt against its content, and any outside timestamp that it carries, offline.

    Exit codes are those of check-bundle.
    """
    if content and not sha256:
        sha256 = receipts.content_sha256(read(content))
    elif content or not sha256:
        raise click.UsageError("Give either --content or --sha256.")
    roots = read_roots(anchor_trust, identity, oidc_issuer)
    try:
        opened = receipts.open_receipt(read(receipt), read_trust(trust), roots)
    except MissingLibraryError as error:
        raise UnavailableError(str(error)) from None
    opened.check_content(sha256)
    refuse_unchecked(opened.anchors, roots_given=bool(anchor_trust))
    if require_anchor or confirmed_times(opened.anchors):
        outside = f"By an outside clock, it existed at {timestamp(opened.outside_time(within_hours * _HOUR))}."
    else:
        outside = "No outside timestamp confirms that time."
    statement = opened.statement
    lines = [
        f"Valid: receipt {statement.id}, signed by {statement.issuer}.",
        f"By the issuer's clock, this content existed at {timestamp(statement.issued_at)}.",
        outside,
        *(f"Anchor {name}: {finding}." for name, finding in opened.anchors.items()),
        "A receipt does not say that the content is true.",
    ]
    click.echo("\n".join(map(printable, lines)))
