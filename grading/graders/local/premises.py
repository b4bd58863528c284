"""The two texts that the model reads: the evidence and the conversation, then the claim."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

from claims.extraction.context import Context
from grading.exactness import Date, Excerpt, Quantity, Value, ValueCheck, check_values
from grading.graders.local.selection import written
from grading.graders.local.statements import EvidenceSentence

_SPEAKERS = {"user": "User", "assistant": "Assistant"}
_MOST_CORRECTIONS = 3
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")


def premise(chosen: Sequence[EvidenceSentence], context: Context) -> str:
    """The conversation comes last, so that the claim reads on from it."""
    turns = [f"{_SPEAKERS[turn.role]}: {turn.content}" for turn in context.turns]
    return " ".join([written(chosen), *turns, f"Assistant: {context.preceding}"]).strip()


def hypothesis(claim: str, chosen: Sequence[EvidenceSentence]) -> str:
    """Return the claim with its values as the source writes them.

    A model cannot tell that 1800 ml is 1.8 litres, or that 1,800 is 1800, and code can.
    """
    pieces = []
    done = 0
    for check in check_values(claim, excerpts(chosen)):
        value = check.value
        found = check.found
        if found and value.essential and value.start >= done:
            pieces += [claim[done : value.start], _respelled(value, found)]
            done = value.end
    return "".join([*pieces, claim[done:]])


def corrections(claim: str, failed: Sequence[ValueCheck]) -> list[str]:
    """Return a few versions of a claim that have the source's amounts and dates in place of those that it lacks."""
    if not failed or not all(check.rivals and isinstance(check.value, Quantity | Date) for check in failed):
        return []
    last_first = sorted(failed, key=lambda check: -check.value.start)
    versions = []
    for rivals in islice(product(*(check.rivals for check in last_first)), _MOST_CORRECTIONS):
        text = claim
        for check, rival in zip(last_first, rivals, strict=True):
            text = text[: check.value.start] + rival.text + text[check.value.end :]
        versions.append(text)
    return versions


def _respelled(value: Value, found: Value) -> str:
    if _is_other_spelling(value, found):
        return found.text
    ours = _NUMERAL.findall(value.text)
    theirs = _NUMERAL.findall(found.text)
    is_same = isinstance(value, Quantity) and isinstance(found, Quantity) and value.amount == found.amount
    if is_same and len(ours) == len(theirs) == 1 and _digits(ours[0]) == _digits(theirs[0]):
        return value.text.replace(ours[0], theirs[0])
    is_in_figures = len(ours) == 1 and theirs and value.text[-1].isalnum() and found.text[-1].isdigit()
    return found.text if is_in_figures and _is_same_sum(value, found) else value.text


def _is_same_sum(value: Value, found: Value) -> bool:
    """As $4.82 million is the $4,820 of a table in thousands."""
    if not (isinstance(value, Quantity) and isinstance(found, Quantity)) or value.bound.strict:
        return False
    return math.isclose(value.amount, found.amount) and value.unit == found.unit and value.times == found.times


def _digits(numeral: str) -> str:
    return "".join(filter(str.isdigit, numeral))


def _is_other_spelling(value: Value, found: Value) -> bool:
    """Whether the swap helps, and leaves the claim meaning what it did."""
    if isinstance(value, Date) and isinstance(found, Date):
        return value.readings == found.readings
    if not (isinstance(value, Quantity) and isinstance(found, Quantity)) or value.bound.strict:
        return False
    is_converted = replace(value.unit, factor=found.unit.factor, offset=found.unit.offset) == found.unit != value.unit
    return is_converted and value.times == found.times and value.text[-1].isalpha() and found.text[-1].isalpha()


def excerpts(chosen: Sequence[EvidenceSentence]) -> list[Excerpt]:
    return [statement.excerpt for statement in chosen]
