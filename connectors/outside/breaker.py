"""The circuit breaker around every outside connector. Its state is in the database, so all workers share it."""

import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import TypeVar

from django.db import transaction
from django.utils import timezone

from connectors.base import Connector, ConnectorUnavailableError
from connectors.outside.credentials import ConnectorCredentials
from connectors.outside.documents import UnreadDocumentError, UnreadResultError
from connectors.outside.resilience import deadlines, rate_limit
from connectors.outside.spec import OutsideSpec
from connectors.passages import Hit
from orgs import availability
from orgs.events import EventType, emit
from orgs.jobs.queue import enqueue
from orgs.models import Availability
from orgs.scope import current_org_id
from truthlock.core import metrics
from truthlock.core.errors import ModelUnavailableError, TruthLockError

logger = logging.getLogger(__name__)

T = TypeVar("T")

FAILURES_TO_OPEN = 3
OPEN_FOR = timedelta(seconds=30)
UNREAD_FOR = timedelta(hours=1)
"""How long results that could not be read keep a connector failing, unless some others are read."""
GRACE = 20
"""The seconds past its timeout after which a search is abandoned. They are for reading and ranking what was found."""


class BreakerPosition(StrEnum):
    CLOSED = "closed"
    OPEN = "open"
    """Searches are refused at once."""
    HALF_OPEN = "half_open"
    """The next search is let through as a trial, and the rest are refused while it runs."""


@dataclass(frozen=True)
class BreakerState:
    position: BreakerPosition = BreakerPosition.CLOSED
    message: str = ""
    """Why the last call failed, if it did."""
    failures: int = 0
    failed_at: datetime | None = None


def dependency(connector_id: str) -> str:
    return f"connector:{connector_id}"


def state(connector_id: str) -> BreakerState:
    outage = availability.outage(dependency(connector_id))
    if not outage:
        return BreakerState()
    return BreakerState(_position(outage), outage.message, outage.failures, outage.changed_at)


def awaits_results(connector_id: str) -> bool:
    """A misnamed field fails only when something is found, and a health check seldom finds anything."""
    outage = availability.outage(dependency(connector_id))
    return bool(outage and outage.unread_at and timezone.now() < outage.unread_at + UNREAD_FOR)


def admit_next(connector_id: str) -> None:
    Availability.objects.filter(name=dependency(connector_id), failures__gte=FAILURES_TO_OPEN).update(
        changed_at=timezone.now() - OPEN_FOR
    )


@contextmanager
def within_limits(spec: OutsideSpec) -> Iterator[None]:
    """Hold one search to its connector's time limit and pace."""
    with deadlines.time_limit(spec.timeout):
        if rate := spec.searches_per_minute:
            with rate_limit.turn(f"{current_org_id()}:{dependency(spec.id)}", rate_limit.Pace(60 / rate)):
                yield
        else:
            yield


def _position(outage: Availability) -> BreakerPosition:
    if outage.failures < FAILURES_TO_OPEN:
        return BreakerPosition.CLOSED
    return BreakerPosition.OPEN if timezone.now() < outage.changed_at + OPEN_FOR else BreakerPosition.HALF_OPEN


class Breaker:
    def __init__(self, spec: OutsideSpec, inner: Connector) -> None:
        self._spec = spec
        self._inner = inner
        self._name = dependency(spec.id)

    def search(self, query: str, *, limit: int) -> list[Hit]:
        return self.begin(query, limit=limit)()

    def begin(self, query: str, *, limit: int) -> Callable[[], list[Hit]]:
        """Start a search, and return what waits for its hits or raises its error."""
        outage = availability.outage(self._name)
        if outage and not self._admits(outage):

            def refuse() -> list[Hit]:
                raise ConnectorUnavailableError(outage.message)

            return refuse
        credentials = ConnectorCredentials(self._spec)

        def search() -> list[Hit]:
            return [credentials.clean_hit(hit) for hit in self._inner.search(query, limit=limit)]

        return self._watch(search, credentials)

    def health(self) -> None:
        """This asks the store even while the breaker is open, and so can close it."""
        self._watch(self._inner.health, ConnectorCredentials(self._spec))()

    def _admits(self, outage: Availability) -> bool:
        position = _position(outage)
        if position is BreakerPosition.HALF_OPEN:
            return availability.take_trial(outage)
        return position is BreakerPosition.CLOSED

    def _watch(self, call: Callable[[], T], credentials: ConnectorCredentials) -> Callable[[], T]:
        timer = deadlines.CallTimer()
        with credentials.loaded():
            outcome = deadlines.begin(lambda: timer.timing(lambda: self._limited(call)), self._spec.timeout + GRACE)

        def finish() -> T:
            try:
                result = outcome()
            except ModelUnavailableError:
                raise  # Our own model is missing, which says nothing of the store.
            except Exception as error:
                message = credentials.clean_message(self._explain(error))
                # Each driver has its own error for running out of time, so the clock tells which it was.
                is_late = timer.seconds >= self._spec.timeout
                metrics.count_connector_call(self._spec.type, "timeout" if is_late else "error", timer.seconds)
                self._note_failure(message, error)
                raise ConnectorUnavailableError(message) from None
            metrics.count_connector_call(self._spec.type, "success", timer.seconds)
            if result or not awaits_results(self._spec.id):
                availability.report_success(self._name)
            return result

        return finish

    def _limited(self, call: Callable[[], T]) -> T:
        with within_limits(self._spec):
            return call()

    def _explain(self, error: Exception) -> str:
        if isinstance(error, TruthLockError):
            return error.message
        # A library's own message may hold a secret or the claim, so only its type and place are logged.
        kind = type(error).__name__
        place = "".join(traceback.format_tb(error.__traceback__))
        logger.error("The connector %s failed with %s.\n%s", self._spec.id, kind, place)
        return f"The connector failed with an unexpected {kind}. The server's log has the details."

    @transaction.atomic
    def _note_failure(self, message: str, error: Exception) -> None:
        """A first failure is always noted, since a refused claim is graded again only once a probe has succeeded."""
        if isinstance(error, rate_limit.BusyError | UnreadDocumentError) and availability.outage(self._name):
            return
        needs_results = isinstance(error, UnreadResultError)
        if availability.report_failure(self._name, message, needs_results=needs_results) == FAILURES_TO_OPEN:
            emit(EventType.CONNECTOR_DOWN, connector=self._spec.id)
        enqueue("probe_connector", self._spec.id)
