"""The production workers."""

from typing import Any

import click
from celery import signals
from django.conf import settings
from prometheus_client import start_http_server

from interfaces.cli.common import LOOPBACK
from interfaces.operations.schema import ensure_database
from orgs.infra import database
from orgs.jobs import broker
from orgs.jobs.queue import Queue
from orgs.jobs.runner import enqueue_hourly_jobs
from truthlock.core import metrics, tracing


@click.command()
@click.option("--queue", type=click.Choice([str(queue) for queue in Queue]), help="Serve only this one.")
@click.option(
    "--processes",
    type=click.IntRange(1),
    metavar="N",
    default=2,
    show_default=True,
    help="Each runs one job at a time.",
)
@click.option(
    "--metrics-port", type=click.IntRange(1, 65535), metavar="N", help="Serve Prometheus metrics on this port."
)
@click.option("--metrics-host", default=LOOPBACK, show_default=True, help="The address to serve them on.")
def worker(queue: str | None, processes: int, metrics_port: int | None, metrics_host: str) -> None:
    """Run jobs, in production. Start as many workers as you need: each also runs the periodic sweeps."""
    if not settings.REDIS_URL:
        raise click.UsageError("Workers need TRUTHLOCK_REDIS_URL. Without it, `truthlock serve` runs the jobs.")
    ensure_database()
    enqueue_hourly_jobs()
    database.disconnect()

    @signals.setup_logging.connect(weak=False)
    def keep_our_logging(**details: Any) -> None:
        """Celery sets up its own unless this signal has a receiver."""

    @signals.worker_process_init.connect(weak=False)
    def trace(**details: Any) -> None:
        if settings.OTLP_ENDPOINT:
            tracing.export_to(settings.OTLP_ENDPOINT, "truthlock-worker")

    @signals.worker_ready.connect(weak=False)
    def announce(**details: Any) -> None:
        broker.start_beat([Queue(queue)] if queue else list(Queue))
        if metrics_port:
            start_http_server(metrics_port, metrics_host, metrics.of_all_processes())
        click.echo(f"Working on the {queue or 'interactive and background'} jobs.", err=True)

    options = [f"--concurrency={processes}", f"--queues={queue or ','.join(Queue)}"]
    broker.app.worker_main(
        ["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"]
    )
