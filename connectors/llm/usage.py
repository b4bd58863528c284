"""What was sent to a model, and what it used. Requests that failed count too, since they are paid for."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from typing import Self


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cost: Decimal | None = None
    """None where no preset with prices was used."""
    unpriced_tokens: int = 0
    """Those that `cost` leaves out."""

    @classmethod
    def total(cls, parts: Iterable["Usage"]) -> Self:
        listed = list(parts)
        costs = [usage.cost for usage in listed if usage.cost is not None]
        return cls(
            sum(usage.input_tokens for usage in listed),
            sum(usage.output_tokens for usage in listed),
            sum(costs, Decimal()) if costs else None,
            sum(usage.unpriced_tokens for usage in listed),
        )


class CallOutcome(StrEnum):
    """How a request ended. These codes are signed, so none is ever renamed."""

    ANSWERED = "answered"
    UNUSABLE = "unusable"
    REJECTED = "rejected"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True, slots=True)
class Call:
    """One request to a model."""

    preset: str
    parameters: Mapping[str, str]
    """As they were really sent."""
    outcome: CallOutcome
    model: str | None = None
    """As the provider named it in its reply."""
    usage: Usage = Usage()


_calls: ContextVar[list[Call]] = ContextVar("calls")


@contextmanager
def metered() -> Iterator[list[Call]]:
    """Collect the calls that are made within the block, whether or not the agents that make them succeed."""
    calls: list[Call] = []
    token = _calls.set(calls)
    try:
        yield calls
    finally:
        _calls.reset(token)


def note(call: Call) -> None:
    _calls.get([]).append(call)
