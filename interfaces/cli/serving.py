"""Commands that serve."""

import json
import os
import socket
import sys
import textwrap
from importlib.resources import files
from pathlib import Path

import click
from django.conf import settings
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from claims.submission import Submission
from grading.graders.agents import prepare_local_models
from hierarchies.spec import HIERARCHY
from interfaces.cli import web_process
from interfaces.cli.common import DEFAULT_PORT, LOOPBACK
from interfaces.cli.configuring import apply_with_progress
from interfaces.cli.report import print_verification
from interfaces.cli.verifying import verify_now
from interfaces.operations.schema import ensure_database
from interfaces.orgfile import loading
from orgs.accounts import access, sign_in
from orgs.api.queries import LONGEST_WAIT
from orgs.infra import database
from orgs.jobs import notifications
from orgs.labels import LABELS
from orgs.models import Organization
from orgs.organizations import find_org, org_lock
from orgs.roles import COMMAND_LINE, Role
from orgs.scope import current_org_id, org_scope
from truthlock.core.errors import UnavailableError
from truthlock.core.files import write_once

SAMPLE = Path(str(files("truthlock"))) / "starters" / "field-service"
_DEMO_ADMIN = "admin@demo.example"
_DEMO_KEY_FILE = "demo-key"

_REQUEST_THREADS = notifications.MOST_WAITERS + 64
"""A request keeps its thread while it waits for its verification."""

_port = click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="N",
    default=DEFAULT_PORT,
    show_default=True,
    help="The port to serve on.",
)


@click.command()
@click.option("--host", default=LOOPBACK, show_default=True, help="The address to listen on.")
@_port
@click.option(
    "--processes", type=click.IntRange(1), metavar="N", default=1, show_default=True, help="More than one needs Redis."
)
def serve(host: str, port: int, processes: int) -> None:
    """Serve the API, the console and the public pages. Without Redis, the same process also runs the jobs."""
    if processes > 1 and not settings.REDIS_URL:
        raise click.UsageError("Several processes need TRUTHLOCK_REDIS_URL, to share their jobs and rate limits.")
    address = _free_address(host, port)
    ensure_database()
    database.disconnect()

    server = Granian(
        f"http://{f'[{host}]' if ':' in host else host}:{port}",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        respawn_failed_workers=True,
        blocking_threads=_REQUEST_THREADS,
        backpressure=1024,
        websockets=False,
        log_level=LogLevels.error,
        workers_kill_timeout=LONGEST_WAIT + 5 if settings.REDIS_URL else 5,
    )
    server.serve(target_loader=web_process.load)


@click.command()
@_port
def demo(port: int) -> None:
    """Load the sample organization, grade a sample answer, and serve."""
    _free_address(LOOPBACK, port)
    click.echo("Loading the models. The first time, this downloads about 470 MB and converts it.", err=True)
    prepare_local_models()
    load_sample()
    site = f"http://{LOOPBACK}:{port}"
    answer = (SAMPLE / "answer.md").read_text(encoding="utf-8")
    with org_scope(find_org("demo").id):
        click.echo(f"\nAn assistant told a technician:\n\n{textwrap.indent(textwrap.fill(answer, 76), '  ')}\n")
        print_verification(verify_now(Submission(response=answer), site), LABELS.current().spec)
        key = demo_key()
        link = sign_in.admin_link(_DEMO_ADMIN, site=site)
    example = json.dumps({"response": "The CH-200 holds 4.2 kg of refrigerant."})
    click.echo(
        f"\nSign in to the console with this link, which works once:\n\n  {link}\n"
        f"\nOr call the API with this admin key:\n\n  export TRUTHLOCK_KEY={key}\n"
        f"  curl '{site}/api/v1/verifications?wait=60' -H \"Authorization: Bearer $TRUTHLOCK_KEY\" \\\n"
        f"    -d '{example}'\n\n"
        f"API reference: {site}/api/v1/docs\nThe sample's file: {SAMPLE / 'org.yaml'}\n\n"
        "Starting the server. Wait for it before you open a link."
    )
    sys.stdout.flush()
    # The server forks, which a process that has run a model cannot safely do.
    # -P keeps a folder named like one of our packages, in the user's directory, from being imported in its place.
    os.execv(sys.executable, [sys.executable, "-P", "-m", "interfaces", "serve", "--port", str(port)])


def load_sample() -> None:
    """Apply the sample's file only once, since the user may have applied a file of their own to it."""
    ensure_database()
    if org := Organization.objects.filter(slug="demo").first():
        with org_scope(org.id):
            if HIERARCHY.current().number:
                click.echo(
                    "The organization demo is as you left it. To reset it, apply its file with --prune.", err=True
                )
                return
    apply_with_progress(loading.load(SAMPLE / "org.yaml"))


def demo_key() -> str:
    """Return the same key at each start, until it is revoked. The database has only its hash, so a file keeps it."""
    path = settings.HOME / _DEMO_KEY_FILE
    with org_lock():  # A key is not committed unless its file has been written.
        token = path.read_text(errors="replace").strip() if path.exists() else ""
        key = access.find_key(token)
        if key is None or (key.org_id, key.role) != (current_org_id(), Role.ADMIN):
            token = access.create_key(role=Role.ADMIN, name="demo", actor=COMMAND_LINE)
            path.unlink(missing_ok=True)
            write_once(path, token.encode())
    return token


def _free_address(host: str, port: int) -> str:
    """Granian would silently share a port with another Granian server, so the port is tried first."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise UnavailableError(f"Cannot serve on {host} port {port}: {cause}. Try another address or port.") from None
    return str(address[0])
