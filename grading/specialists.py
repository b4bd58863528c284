"""The interface to a specialist: code that grades one kind of claim against structured records rather than text.

A specialist's connectors put each record in `Passage.attachment`. The rest of grading carries it along unread, and
calls the specialist at three points: to search, to write and release snapshots, and to grade. To add one, subclass
`Specialist` and list it under SPECIALISTS in the wiring, and its connectors under CONNECTORS.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Protocol
from uuid import UUID

from django.utils.module_loading import import_string

from claims.extraction.base import Answer
from connectors.outside.breaker import Breaker
from connectors.outside.spec import OutsideSpec
from connectors.passages import Hit, Passage
from grading.attempts import Ask, PendingVerdict
from grading.case import Case
from truthlock.core.agents import AgentCard
from truthlock.core.text import Span
from truthlock.core.wiring import wiring
from truthlock.proofs.canonical import Json


class Lookup(Protocol):
    def begin(self, claim: str, answer: Answer, span: Span | None) -> Callable[[], list[Hit]]:
        """Start the search for a claim. Return what waits for its hits, or raises ConnectorUnavailableError."""


class Specialist(ABC):
    """One instance serves every organization and thread, so it holds no state."""

    card: AgentCard
    """How a record names it, where an organization lists it among its graders."""

    @abstractmethod
    def lookup_for(self, spec: OutsideSpec, connector: Breaker) -> Lookup | None:
        """Return what replaces the search by text for one of its own connectors, and None for any other."""

    @abstractmethod
    def snapshot_fields(self, passage: Passage) -> Json:
        """Return what its own attachment adds to a passage's snapshot, under keys of its own. Otherwise nothing."""

    @abstractmethod
    def on_snapshot_kept(self, verification_id: UUID, sha256: str, content: Json) -> None:
        """Called for every snapshot that a verification uses, with or without an attachment, perhaps repeatedly."""

    @abstractmethod
    def on_snapshots_released(self, verification_id: UUID) -> None:
        """Delete whatever was kept for a verification that is being erased."""

    @abstractmethod
    def grade(self, cases: Sequence[Case], *, ask: Ask, position: int | None) -> Sequence[PendingVerdict]:
        """Give a result for each claim of an answer. `ask` reaches the graders of text, for what is not its own.

        `position` is its own in the organization's chain. It is called even where that is None, since a grader of text
        must not pass a claim over a record that nothing has read.
        """


@cache
def specialists() -> Mapping[str, Specialist]:
    """Return each by its `type` in a chain of graders."""
    return {name: import_string(specialty.implementation)() for name, specialty in wiring().SPECIALISTS.items()}
