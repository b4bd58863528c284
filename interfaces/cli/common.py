"""What the commands that use the database share."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click
from django.conf import settings

from connectors.reading.decoding import decode
from interfaces.operations.schema import ensure_database
from interfaces.orgfile.files import read_file
from orgs.models import Organization
from orgs.organizations import find_org
from orgs.scope import org_scope
from truthlock.core.errors import NotFoundError
from truthlock.core.terminal import printable

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000

as_of_option = click.option(
    "--as-of",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="Grade against the sources in force on this date.",
)


def public_site() -> str:
    """Return the address for links to the console and the public pages, with no final slash."""
    return str(settings.PUBLIC_URL or f"http://{LOOPBACK}:{DEFAULT_PORT}").rstrip("/")


def read_input(file: str) -> str:
    """Read a text file, or standard input for `-`. It may be as large as the body of a request."""
    limit = settings.LIMITS.request_bytes
    data = sys.stdin.buffer.read(limit + 1) if file == "-" else read_file(Path(file), limit + 1)
    settings.LIMITS.check("request_bytes", len(data))
    return decode(data)


def in_org(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--org`, and run the command in that organization's scope."""

    @click.option("--org", required=True, metavar="SLUG", help="The organization.")
    @wraps(command)
    def scoped(org: str, **options: Any) -> None:
        ensure_database()
        with org_scope(_named_org(org).id):
            command(**options)

    return scoped


def _named_org(slug: str) -> Organization:
    try:
        return find_org(slug)
    except NotFoundError as error:
        raise NotFoundError(
            f"{error.message} Make it with `truthlock apply`, or check that this command has the same TRUTHLOCK_HOME "
            "or TRUTHLOCK_DATABASE_URL as the server."
        ) from None


def echo_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [list(header)]
    for row in rows:
        lines.append([printable(str(cell)) for cell in row])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
