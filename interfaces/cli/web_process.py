"""What a web process does as it starts. On some systems it is spawned, so this imports nothing that needs Django."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import click
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http.request import split_domain_port, validate_host
from django.urls import get_resolver

from truthlock.core import tracing
from truthlock.core.errors import ModelUnavailableError


def load(site: str) -> Any:
    application = get_wsgi_application()
    from interfaces.web.stopping import dismiss_waiters_on_stop

    dismiss_waiters_on_stop()
    if settings.OTLP_ENDPOINT:
        tracing.export_to(settings.OTLP_ENDPOINT, "truthlock-web")
    follow_secret_key()
    if not settings.REDIS_URL:
        _start_embedded_workers()
    get_resolver().check()  # So that the first request does not wait for the views' imports.
    click.echo(f"Serving on {site}. Press Ctrl-C to stop.", err=True)
    advise_on_hosts(site)
    return application


def advise_on_hosts(site: str) -> None:
    """Warn if the server listens beyond loopback, but would refuse the host names that other machines use for it."""
    host, _ = split_domain_port(urlsplit(site).netloc)
    has_a_name = settings.PUBLIC_URL or settings.ENVIRONMENT.allowed_hosts
    if not has_a_name and not validate_host(host, settings.ALLOWED_HOSTS):
        click.echo(
            "Only requests to localhost or 127.0.0.1 are answered. For other machines, set TRUTHLOCK_PUBLIC_URL "
            "to the address that they call, or list its names in TRUTHLOCK_ALLOWED_HOSTS.",
            err=True,
        )


def follow_secret_key() -> None:
    from django.conf import settings

    from interfaces.orgfile.applied import rekey_fingerprints
    from orgs.infra import database
    from orgs.rekeying import rekey

    with suppress(*database.OUTAGES):  # A process that is started again during an outage must still come up.
        done = rekey()
        if settings.EARLIER_SECRET_KEYS:
            rekey_fingerprints()
        if done.moved:
            click.echo(f"{done.moved:,} stored credentials are now encrypted with the new secret key.", err=True)
        if done.unopened:
            click.echo(
                f"Warning: the secret key does not open {done.unopened:,} stored credentials or second factors. "
                "List the earlier key in TRUTHLOCK_EARLIER_SECRET_KEYS.",
                err=True,
            )
    database.release_connection()


def _start_embedded_workers() -> None:
    from grading.graders.agents import prepare_local_models
    from orgs.jobs.threads import start_workers

    try:
        prepare_local_models()
    except ModelUnavailableError as error:
        click.echo(f"Warning: {error.message} Until then, claims are refused.", err=True)
    start_workers()
