"""Asking a service which papers no longer stand, in as few requests as its rate limit calls for."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice

from django.core.cache import cache

from connectors.outside.resilience import rate_limit
from connectors.outside.service import Service
from orgs.scope import current_org_id
from truthlock.proofs.canonical import digest

Retracted = dict[str, date | None]
"""The ids of the papers that are retracted or withdrawn, each with the day if that is known."""

KEPT_FOR = timedelta(hours=3)
_FULL_REQUEST = 40

_waiting: dict[object, tuple[str, list[str]]] = {}
"""For each search of this process that waits for a register: the register's name, and the ids.

Crossref takes one request a second. With one for each search, four claims through six services would run out of time.
"""


@dataclass(frozen=True)
class Register:
    service: Service
    ask: Callable[[Collection[str], Service], Retracted]

    def fresh(self, ids: Collection[str]) -> Retracted:
        """Ask the service itself. A retraction that it reports replaces what was kept."""
        retracted = self.ask(ids, self.service)
        self._keep(retracted, retracted)
        return retracted

    def recent(self, ids: Collection[str]) -> Retracted:
        """Use what was kept. A claim's searches run side by side, so whichever asks next asks for the others too."""
        retracted, unknown = self._recall(ids)
        if not unknown:
            return retracted
        with self._queued(unknown):
            retracted, unknown = self._recall(ids)
            if unknown:
                wanted = self._with_others(unknown)
                found = self.ask(wanted, self.service)
                self._keep(wanted, found)
                retracted |= {name: found[name] for name in unknown if name in found}
        return retracted

    @property
    def _name(self) -> str:
        """An organization chooses the address, so what one is told is never used for another."""
        return f"register:{current_org_id()}:{digest([self.service.name, self.service.url])[:16]}"

    @contextmanager
    def _queued(self, ids: list[str]) -> Iterator[None]:
        ticket = object()
        _waiting[ticket] = (self._name, ids)
        try:
            with rate_limit.turn(self._name, rate_limit.Pace(at_once=1)):
                yield
        finally:
            del _waiting[ticket]

    def _with_others(self, own: list[str]) -> set[str]:
        waited_for = {name for register, ids in _waiting.copy().values() if register == self._name for name in ids}
        _, unknown = self._recall(waited_for.difference(own))
        return {*own, *islice(unknown, max(_FULL_REQUEST - len(own), 0))}

    def _recall(self, ids: Collection[str]) -> tuple[Retracted, list[str]]:
        """Return those that are known to be retracted, and those of which nothing is kept."""
        kept = {name: cache.get(self._key(name)) for name in ids}
        retracted = {name: answer["day"] for name, answer in kept.items() if answer and answer["retracted"]}
        return retracted, [name for name, answer in kept.items() if not answer]

    def _keep(self, ids: Collection[str], retracted: Retracted) -> None:
        for name in ids:
            answer = {"retracted": name in retracted, "day": retracted.get(name)}
            cache.set(self._key(name), answer, KEPT_FOR.total_seconds())

    def _key(self, name: str) -> str:
        return f"{self._name}:{digest(name)}"
