"""What calls what across the layers. The top layer says that by dotted names, so that no app imports one above it."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Protocol, cast

from django.conf import settings


class Wiring(Protocol):
    JOBS: Mapping[str, str]
    HOURLY_JOBS: Sequence[str]
    LISTENERS: Mapping[str, Sequence[str]]
    CONNECTORS: Mapping[str, str]
    EMBEDDER: str
    EXTRACTORS: Mapping[str, str]
    GRADERS: Mapping[str, str]


def wiring() -> Wiring:
    return cast(Wiring, import_module(settings.WIRING))
