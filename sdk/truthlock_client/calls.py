"""One call to the API, with its retries.

A plan is a generator that does no I/O. It yields a request to send, seconds to sleep or the caller's own function, and
is sent the outcome. So every rule is written once, and the two clients differ only in how they wait.
"""

import json
import random
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from datetime import date
from typing import Any, TypedDict, TypeVar
from uuid import uuid4

import httpx

from truthlock_client._proofs import ProofError
from truthlock_client.errors import ApiError, UnavailableError

T = TypeVar("T")


class Request(TypedDict):
    method: str
    url: str
    headers: dict[str, str]
    content: str | None
    timeout: httpx.Timeout


Outcome = httpx.Response | httpx.RequestError | str | None
Plan = Generator[Request | float | Callable[[], Any], Outcome, T]

_LONGEST_POLL = 25.0
"""Under the 30 seconds after which many proxies drop a quiet connection."""
_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 8.0


@dataclass(frozen=True)
class Api:
    """The server, and the time by which one method of a client must be done with it."""

    url: str
    key: str
    retries: int
    deadline: float

    @property
    def time_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def call(
        self,
        path: str,
        read: Callable[[Any], T],
        body: dict[str, Any] | None = None,
        *,
        waits: bool = False,
        idempotency_key: str | None = None,
    ) -> Plan[T]:
        """GET, or POST a body. Every attempt has the same idempotency key, so nothing is done twice."""
        headers = {"Authorization": f"Bearer {self.key}", "Accept": "application/json"}
        if body is not None:
            headers |= {"Content-Type": "application/json", "Idempotency-Key": idempotency_key or str(uuid4())}
        failures = 0
        while True:
            outcome = yield self._request(path, headers, body, waits=waits)
            if isinstance(outcome, httpx.Response) and outcome.is_success:
                return _read(outcome, read)
            problem = _problem(outcome) if isinstance(outcome, httpx.Response) else None
            if problem and not _is_transient(problem):
                raise problem
            if not (problem and problem.code == "in_flight"):  # That is an earlier attempt, still at work.
                failures += 1
            pause = _pause(outcome, failures)
            if failures > self.retries or pause >= self.time_left:
                cause = problem or f"{type(outcome).__name__}: {outcome}"
                raise UnavailableError(f"TruthLock gave no usable reply. {cause}")
            yield pause

    def _request(self, path: str, headers: dict[str, str], body: dict[str, Any] | None, *, waits: bool) -> Request:
        left = max(self.time_left, 0.1)
        wait = min(_LONGEST_POLL, 0.8 * left) if waits else 0
        given = None if body is None else {name: value for name, value in body.items() if value is not None}
        return Request(
            method="GET" if given is None else "POST",
            url=self.url + path + (f"?wait={wait:.2f}" if waits else ""),
            headers=headers,
            content=None if given is None else json.dumps(given, default=date.isoformat),
            # A connection that has gone quiet is given up while there is still time to try another.
            timeout=httpx.Timeout(min(left, wait + 30), connect=min(left, 5)),
        )


def _read(response: httpx.Response, read: Callable[[Any], T]) -> T:
    try:
        return read(response.json())
    except (ValueError, ProofError) as error:
        raise UnavailableError("The reply is not one of TruthLock's. Is the address right?") from error


def _problem(response: httpx.Response) -> ApiError:
    try:
        body = response.json()
        return ApiError(response.status_code, str(body["code"]), str(body["detail"]))
    except (ValueError, KeyError, TypeError):  # From a proxy on the way.
        return ApiError(response.status_code, "http_error", f"The server answered: {response.reason_phrase}.")


def _is_transient(problem: ApiError) -> bool:
    if problem.code == "storage_full":  # It lasts until somebody makes room.
        return False
    return problem.status in (408, 429) or problem.status >= 500 or problem.code == "in_flight"


def _pause(outcome: Outcome, failures: int) -> float:
    asked = outcome.headers.get("Retry-After", "") if isinstance(outcome, httpx.Response) else ""
    backoff = min(_LONGEST_PAUSE, _FIRST_PAUSE * 2.0 ** min(failures, 10)) * random.uniform(0.5, 1)
    return max(backoff, float(asked)) if asked.isdecimal() else backoff
