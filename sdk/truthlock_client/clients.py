"""The two clients. Their methods are the plans of the same names."""

import asyncio
import os
import time
from collections.abc import AsyncIterable, Callable, Coroutine, Iterable, Sequence
from functools import partial, wraps
from inspect import isawaitable
from typing import Any, Concatenate, ParamSpec, Self, TypedDict, TypeVar, Unpack, cast

import httpx

from truthlock_client import plans
from truthlock_client.calls import Api, Outcome, Plan
from truthlock_client.shapes import Document, Message, OnReview, Operation, Scope
from truthlock_client.streams import AsyncGuardedStream, GuardedStream

P = ParamSpec("P")
T = TypeVar("T")

DEFAULT_URL = "http://127.0.0.1:8000"


class StreamOptions(TypedDict, total=False):
    """The options of `guard` that a stream takes. They change nothing in a sentence that passes."""

    question: str | None
    history: Sequence[Message]
    documents: Sequence[Document]
    scope: Scope | None
    on_review: OnReview
    placeholder: str | None
    repair: bool
    shadow: bool


def _context_in(options: StreamOptions) -> dict[str, Any]:
    if unknown := options.keys() - StreamOptions.__optional_keys__:
        raise TypeError(f"A stream does not take {min(unknown)}.")
    return {name: value for name, value in options.items() if name in ("question", "history", "documents", "scope")}


class _Client:
    def __init__(self, url: str | None, key: str | None, timeout: float, retries: int) -> None:
        self.url = (url or os.environ.get("TRUTHLOCK_URL") or DEFAULT_URL).strip().rstrip("/").removesuffix("/api/v1")
        self._key = (key or os.environ.get("TRUTHLOCK_KEY", "")).strip()
        self.timeout = timeout
        self.retries = retries
        if not self.url.startswith(("http://", "https://")):
            raise ValueError("TruthLock's address must start with http:// or https://.")
        if not (self._key and self._key.isascii() and self._key.isprintable()):
            raise ValueError("Pass an API key as `key`, or set TRUTHLOCK_KEY. `truthlock keys create` makes one.")

    def _api(self) -> Api:
        return Api(self.url, self._key, self.retries, time.monotonic() + self.timeout)


def _blocking(planner: Callable[Concatenate[Api, P], Plan[T]]) -> Callable[Concatenate["TruthLock", P], T]:
    @wraps(planner)
    def method(client: "TruthLock", /, *args: P.args, **kwargs: P.kwargs) -> T:
        plan = planner(client._api(), *args, **kwargs)
        outcome: Outcome = None
        while True:
            try:
                step = plan.send(outcome)
                outcome = None
            except StopIteration as done:
                return cast(T, done.value)
            if isinstance(step, dict):
                try:
                    outcome = client._http.request(**step)
                except httpx.RequestError as error:
                    outcome = error
            elif callable(step):
                outcome = step()
            else:
                time.sleep(step)

    return method


def _awaiting(
    planner: Callable[Concatenate[Api, P], Plan[T]],
) -> Callable[Concatenate["AsyncTruthLock", P], Coroutine[Any, Any, T]]:
    @wraps(planner)
    async def method(client: "AsyncTruthLock", /, *args: P.args, **kwargs: P.kwargs) -> T:
        plan = planner(client._api(), *args, **kwargs)
        outcome: Outcome = None
        while True:
            try:
                step = plan.send(outcome)
                outcome = None
            except StopIteration as done:
                return cast(T, done.value)
            if isinstance(step, dict):
                try:
                    outcome = await client._http.request(**step)
                except httpx.RequestError as error:
                    outcome = error
            elif callable(step):
                returned = step()
                outcome = await returned if isawaitable(returned) else returned
            else:
                await asyncio.sleep(step)

    return method


class TruthLock(_Client):
    """Safe to share between threads. `timeout` bounds one method in all, with its waiting and retries."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float = 120,
        retries: int = 3,
        http: httpx.Client | None = None,
    ) -> None:
        super().__init__(url, key, timeout, retries)
        self._http = http or httpx.Client()

    guard = _blocking(plans.guard)
    verify = _blocking(plans.verify)
    submit = _blocking(plans.submit)
    standing = _blocking(plans.standing)
    check_reliance = _blocking(plans.check_reliance)
    export = _blocking(plans.export)
    issue_receipt = _blocking(plans.issue_receipt)
    receipt = _blocking(plans.receipt)
    with_anchors = _blocking(plans.with_anchors)
    trust = _blocking(plans.trust)
    _release = _blocking(plans.release)

    def stream(
        self, chunks: Iterable[str], operation: Operation = "display", **options: Unpack[StreamOptions]
    ) -> GuardedStream:
        """Yield an answer's sentences as each passes, and then what `guard` keeps of the rest."""
        plans.check_operation(operation)
        release = partial(self._release, operation=operation, **_context_in(options))
        guard = partial(self.guard, operation=operation, **options)
        return GuardedStream(chunks, release, guard, is_shadow=options.get("shadow", False))

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class AsyncTruthLock(_Client):
    """The same methods as TruthLock, for one asyncio event loop."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float = 120,
        retries: int = 3,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        super().__init__(url, key, timeout, retries)
        self._http = http or httpx.AsyncClient()

    guard = _awaiting(plans.guard)
    verify = _awaiting(plans.verify)
    submit = _awaiting(plans.submit)
    standing = _awaiting(plans.standing)
    check_reliance = _awaiting(plans.check_reliance)
    export = _awaiting(plans.export)
    issue_receipt = _awaiting(plans.issue_receipt)
    receipt = _awaiting(plans.receipt)
    with_anchors = _awaiting(plans.with_anchors)
    trust = _awaiting(plans.trust)
    _release = _awaiting(plans.release)

    def stream(
        self, chunks: AsyncIterable[str], operation: Operation = "display", **options: Unpack[StreamOptions]
    ) -> AsyncGuardedStream:
        """Yield an answer's sentences as each passes, and then what `guard` keeps of the rest."""
        plans.check_operation(operation)
        release = partial(self._release, operation=operation, **_context_in(options))
        guard = partial(self.guard, operation=operation, **options)
        return AsyncGuardedStream(chunks, release, guard, is_shadow=options.get("shadow", False))

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()
