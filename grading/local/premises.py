"""The two texts that the model reads: the evidence and the conversation, then the claim."""

from collections.abc import Sequence
from dataclasses import replace

from claims.extraction.context import Context
from grading.exactness import Date, Excerpt, Quantity, Value, check_values
from grading.local.selection import written
from grading.local.statements import Statement

_SPEAKERS = {"user": "User", "assistant": "Assistant"}


def premise(chosen: Sequence[Statement], context: Context) -> str:
    """The conversation comes last, so that the claim reads on from it."""
    turns = [f"{_SPEAKERS[turn.role]}: {turn.content}" for turn in context.turns]
    return " ".join([written(chosen), *turns, f"Assistant: {context.preceding}"]).strip()


def hypothesis(claim: str, chosen: Sequence[Statement]) -> str:
    """Return the claim with its converted values as the source writes them.

    A model cannot tell that 1800 ml is 1.8 litres, and code can.
    """
    pieces, done = [], 0
    for check in check_values(claim, excerpts(chosen)):
        value, found = check.value, check.found
        if found and value.essential and value.start >= done and _is_other_spelling(value, found):
            pieces += [claim[done : value.start], found.text]
            done = value.end
    return "".join([*pieces, claim[done:]])


def _is_other_spelling(value: Value, found: Value) -> bool:
    """Whether the swap helps, and leaves the claim meaning what it did."""
    if isinstance(value, Date) and isinstance(found, Date):
        return value.readings == found.readings
    if not (isinstance(value, Quantity) and isinstance(found, Quantity)) or value.bound.strict:
        return False
    is_converted = replace(value.unit, factor=found.unit.factor, offset=found.unit.offset) == found.unit != value.unit
    return is_converted and value.times == found.times and value.text[-1].isalpha() and found.text[-1].isalpha()


def excerpts(chosen: Sequence[Statement]) -> list[Excerpt]:
    return [Excerpt(s.evidence.passage, s.evidence.title, s.evidence.passage.text[s.start : s.end]) for s in chosen]
