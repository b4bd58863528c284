"""Trying a connector, which needs the embedding model."""

from connectors.inference.embedding import embedder
from connectors.outside import breaker, config_warnings
from connectors.outside.registry import connect
from hierarchies.spec import HIERARCHY
from orgs.jobs import watched_jobs
from orgs.jobs.watched_jobs import Status, WatchedRun
from truthlock.core.errors import NotFoundError

TRY_CONNECTOR = "try_connector"


@watched_jobs.job
def try_connector_job(run: WatchedRun) -> None:
    spec = HIERARCHY.current().spec.connector(run.watched.subject)
    query = run.watched.arguments["query"]
    if spec is None:
        raise NotFoundError("The connector has been removed.")
    connector = connect(spec, embedder())
    with config_warnings.gathered() as noted:
        connector.health()
        if query:  # Only a search can end this outage, so the breaker must let it through.
            breaker.admit_next(spec.id)
        hits = connector.search(query, limit=5) if query else []
    if noted:
        run.end(Status.FAILED, " ".join(["The store answered, but check its settings.", *noted.values()]))
        return
    if not hits:
        _end_with_nothing_found(run, spec.id, query)
        return
    best = hits[0]
    dated = f"effective {best.stamp.effective}" if best.stamp.effective else "undated"
    run.end(Status.DONE, f"The store answered. Its best passage is from “{best.title or best.document}”, {dated}.")


def _end_with_nothing_found(run: WatchedRun, connector_id: str, query: str) -> None:
    answered = "The store answered, and found nothing." if query else "The store answered."
    advice = "To show that its results can be read, test it with a claim that it holds."
    if breaker.awaits_results(connector_id):
        run.end(Status.FAILED, f"{answered} Its last results could not be read. {advice}")
    else:
        run.end(Status.DONE, f"{answered} {advice}", {"is_partial": True})
