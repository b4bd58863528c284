"""Brief work that needs a model and keeps nothing. Beside Celery, a web process loads no model, so a worker does it.

The job holds a random id. The texts pass through the cache, and expire there even if both processes die.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from uuid import uuid4

from django.conf import settings
from django.core.cache import cache
from pydantic import BaseModel
from redis import RedisError

from orgs.jobs import notifications
from orgs.jobs.queue import Lease, enqueue
from orgs.scope import current_org_id
from truthlock.core.errors import TruthLockError, UnavailableError

AskedT = TypeVar("AskedT", bound=BaseModel)
ReplyT = TypeVar("ReplyT", bound=BaseModel)

_SECONDS = 30


@dataclass(frozen=True)
class WorkerCall(Generic[AskedT, ReplyT]):
    kind: str
    """The job that calls `handle`."""
    asked: type[AskedT]
    reply: type[ReplyT]
    work: Callable[[AskedT], ReplyT]

    def run(self, asked: AskedT) -> ReplyT:
        return self.on_a_worker(asked) if settings.REDIS_URL else self.work(asked)

    def on_a_worker(self, asked: AskedT, seconds: float = _SECONDS) -> ReplyT:
        call_id = str(uuid4())
        asked_key, reply_key = self._keys(call_id)
        try:
            cache.set(asked_key, asked.model_dump_json(), seconds)
            enqueue(self.kind, call_id, interactive=True)
            reply = notifications.wait_for(lambda: cache.get(reply_key), bool, seconds, call_id)
            cache.delete_many([asked_key, reply_key])
        except RedisError:
            reply = None
        if not isinstance(reply, dict):
            raise UnavailableError(reply or "No worker answered in time. Try again soon.")
        return self.reply.model_validate(reply)

    def handle(self, lease: Lease) -> None:
        asked_key, reply_key = self._keys(lease.subject)
        if lease.is_last_chance or (asked := cache.get(asked_key)) is None:
            return
        reply: dict[str, Any] | str
        try:
            reply = self.work(self.asked.model_validate_json(asked)).model_dump(mode="json")
        except TruthLockError as error:
            reply = error.message
        cache.set(reply_key, reply, _SECONDS)

    def _keys(self, call_id: str) -> tuple[str, str]:
        return f"{self.kind}:{current_org_id()}:{call_id}:asked", f"{self.kind}:{current_org_id()}:{call_id}:reply"
