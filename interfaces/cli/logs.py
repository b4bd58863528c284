"""Checking that an organization's public log has only been appended to."""

from pathlib import Path

import click

from interfaces.cli.offline import FILE, read, read_checkpoint, read_trust, trust_option
from truthlock.core.errors import UnavailableError
from truthlock.proofs.canonical import parse_json
from truthlock.proofs.checkpoints import check_growth, open_checkpoint
from truthlock.proofs.errors import UnreadableError


@click.command()
@click.argument("earlier", type=FILE)
@trust_option(required=True)
@click.option("--url", metavar="URL", help="The organization's address, such as https://truthlock.example/orgs/SLUG.")
@click.option("--later", type=FILE, help="Offline: a later checkpoint or export.")
@click.option("--proof", type=FILE, help="Offline: the consistency proof between the two.")
@click.option("--save", type=FILE, help="With --url: keep the new checkpoint here, for next time.")
def check_log(
    earlier: Path, trust: Path, url: str | None, later: Path | None, proof: Path | None, save: Path | None
) -> None:
    """Check that a log has only been appended to since EARLIER, a checkpoint or an export.

    Exit codes are those of check-bundle, and 1 if the server cannot be reached.
    """
    trusted = read_trust(trust)
    old = read_checkpoint(earlier, trusted)
    if url and not (later or proof):
        note = _fetch(f"{url.rstrip('/')}/log/checkpoint")
        new = open_checkpoint(note.decode(errors="replace"), trusted)
        has_grown = old.issuer == new.issuer and old.size < new.size
        path = _path(_fetch(f"{url.rstrip('/')}/log/consistency?from={old.size}&to={new.size}")) if has_grown else []
    elif later and not (url or save):
        new = read_checkpoint(later, trusted)
        path = _path(read(proof)) if proof else []
    else:
        raise click.UsageError("Give either --url, or --later with --proof.")
    check_growth(old, new, path)
    if save:
        save.write_bytes(note)
    click.echo(f"Valid: the log has only been appended to, from {old.size:,} entries to {new.size:,}.")


def _path(proof: bytes) -> list[bytes]:
    try:
        return [bytes.fromhex(node) for node in parse_json(proof)["path"]]
    except (KeyError, TypeError, ValueError):
        raise UnreadableError("This is not a consistency proof.") from None


def _fetch(url: str) -> bytes:
    import httpx  # Only here, so that an offline check loads no network library.

    try:
        return httpx.get(url, follow_redirects=True, timeout=30).raise_for_status().content
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = str(error).splitlines()[0] if str(error) else "no answer"
        raise UnavailableError(f"{url} could not be read: {cause}") from None
