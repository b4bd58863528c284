"""Proposes other words for claims that failed. Nothing here is trusted: the new text is verified like any answer."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Replacement:
    """To the response."""

    start: int
    end: int
    text: str


def changed(response: str, changes: list[Replacement]) -> str:
    for change in sorted(changes, reverse=True):
        response = response[: change.start] + change.text + response[change.end :]
    return response


def moved(position: int, changes: list[Replacement]) -> int:
    """Return where a place in the response is after the changes."""
    return position + sum(
        len(change.text) - (change.end - change.start) for change in changes if change.end <= position
    )
