"""What calls what across the layers. The top layer says that by dotted names, so that no app imports one above it."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from django.conf import settings


class Specialty(NamedTuple):
    """A grader that takes one kind of claim and no other, wherever it stands in a chain. See `grading.specialists`."""

    implementation: str
    """The dotted name of its `Specialist` class."""
    label: str
    """Its name in the console."""
    subject: str
    """What its claims are about, to follow "claims about" in a message."""


class Wiring(Protocol):
    JOBS: Mapping[str, str]
    HOURLY_JOBS: Sequence[str]
    LISTENERS: Mapping[str, Sequence[str]]
    CONNECTORS: Mapping[str, str]
    EMBEDDER: str
    EXTRACTORS: Mapping[str, str]
    GRADERS: Mapping[str, str]
    SPECIALISTS: Mapping[str, Specialty]


def wiring() -> Wiring:
    return cast(Wiring, import_module(settings.WIRING))
