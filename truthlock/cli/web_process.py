"""What a web process does as it starts. On some systems it is spawned, so this imports nothing that needs Django."""

from typing import Any

import click
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from truthlock.core import tracing
from truthlock.core.errors import ModelUnavailableError


def load(site: str) -> Any:
    application = get_wsgi_application()
    from truthlock.web.stopping import dismiss_waiters_on_stop

    dismiss_waiters_on_stop()
    if settings.OTLP_ENDPOINT:
        tracing.export_to(settings.OTLP_ENDPOINT, "truthlock-web")
    if not settings.REDIS_URL:
        _work_here()
    get_resolver().check()  # So that the first request does not wait for the views' imports.
    click.echo(f"Serving on {site}. Press Ctrl-C to stop.", err=True)
    return application


def _work_here() -> None:
    from grading.agents import prepare_local_models
    from orgs.jobs.threads import start_workers

    try:
        prepare_local_models()
    except ModelUnavailableError as error:
        click.echo(f"Warning: {error.message} Until then, claims are refused.", err=True)
    start_workers()
