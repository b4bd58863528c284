"""The Redis that an installation's processes share. Nothing in it is the only copy, so its failures are survived."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import redis
from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from kombu.utils import json

TIMEOUTS = {"socket_connect_timeout": 1, "socket_timeout": 2}

_UNREADABLE = object()


@cache
def client() -> redis.Redis:
    connected: redis.Redis = redis.Redis.from_url(_as_redis_spells_it(str(settings.REDIS_URL)), retry=None, **TIMEOUTS)
    return connected


def _as_redis_spells_it(url: str) -> str:
    """Celery's manual writes `ssl_cert_reqs=CERT_REQUIRED`, which this client knows only as `required`."""
    return re.sub(r"(?<=ssl_cert_reqs=)CERT_(\w+)", lambda spelt: spelt[1].lower(), url)


class _Json:
    """Replaces Django's pickles, which would let anyone who can write to Redis run code here.

    Kombu's JSON also carries bytes, dates and UUIDs. Any other object must be turned into text by whoever keeps it.
    """

    def dumps(self, value: Any) -> str:
        return json.dumps(value)

    def loads(self, data: bytes) -> Any:
        try:
            return json.loads(data)
        except (ArithmeticError, AttributeError, RecursionError, TypeError, ValueError):
            return _UNREADABLE


def _with_local_fallback(name: str) -> Any:
    def call(self: "Cache", *arguments: Any, **options: Any) -> Any:
        try:
            return getattr(RedisCache, name)(self, *arguments, **options)
        except redis.RedisError:
            return getattr(LocMemCache("while Redis is down", {}), name)(*arguments, **options)

    return call


class Cache(RedisCache):
    """Django's cache. While Redis is down, each process keeps its own."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(_as_redis_spells_it(server), params | {"OPTIONS": TIMEOUTS | {"serializer": _Json}})

    add = _with_local_fallback("add")
    delete = _with_local_fallback("delete")
    set = _with_local_fallback("set")
    _get = _with_local_fallback("get")

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        """What is not JSON counts as absent."""
        value = self._get(key, default, version)
        return default if value is _UNREADABLE else value

    def get_many(self, keys: Iterable[Any], version: int | None = None) -> dict[Any, Any]:
        return {key: value for key, value in super().get_many(keys, version).items() if value is not _UNREADABLE}
