"""Conditions that the evidence attaches to a statement, and that a claim leaves out or turns around."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from grading.exactness.agreement import agreement
from grading.exactness.clauses import NEGATION, clause_at, prescribes
from grading.exactness.sentences import Sentence, read_sentence
from grading.exactness.statements import Statement
from grading.exactness.values import Match, Quantity
from grading.exactness.vocabulary import PLAIN
from truthlock.core.text import Span

_MARKER = re.compile(
    r"""\b(?:(?P<exception>unless|except|excluding|with\ the\ exception\ of|other\ than|but\ not)
    |(?P<requirement>(?<!not\ )only\ (?:if|when|where|while|after|once|for|with|under|during|on|in|to)
        |provided\ that|(?<=,\ )provid(?:ed|ing)(?=\ (?:the|you|it|they|an?)\b)|provided(?=\ (?:you|it|they)\b)
        |(?:as|so)\ long\ as|on\ condition\ that|(?<=,\ )subject\ to)
    |(?P<plain>(?<!even\ )(?<!as\ )(?<!see\ )(?<!check\ )(?<!determine\ )(?<!ask\ )if(?!\ any\b)|when(?:ever)?))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CONDITION_END = re.compile(r"[,;)](?!\d)|\bthen\b|$")
_AFTERTHOUGHT = re.compile(
    r"(?:(?:however|but),? )?(?:this|that|it) (?:\w+ )?(?:(?P<exception>(?:does|do) not apply|is waived)"
    r"|(?:only (?:applies|holds)|(?:applies|holds) only))",
    re.IGNORECASE,
)
_EXCLUDING = re.compile(r"\b(?:without|apart from|non-|un(?!der|it)[a-z]{3,20}ed\b)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Condition:
    text: str
    binding: bool
    """Whether the statement is false without it. A plain "if" often only sets the scene."""


def _markers(text: str) -> Iterator[tuple[re.Match[str], int]]:
    for marker in _MARKER.finditer(text):
        end = _CONDITION_END.search(text, marker.end(), marker.end() + 300)
        yield marker, end.start() if end else len(text)


@lru_cache(maxsize=2048)
def condition_spans(text: str) -> tuple[Span, ...]:
    return tuple((marker.start(), end) for marker, end in _markers(text))


def dropped_conditions(claim: Sentence, statement: Statement) -> Iterator[Condition]:
    """Yield the conditions on the statement that the claim does not keep."""
    yield from _in_sentence(claim, statement.sentence)
    for frame in statement.frames[:1]:
        if frame.text.rstrip().endswith(":"):
            yield from _in_sentence(claim, frame, governs_all=True)
    if found := _AFTERTHOUGHT.match(statement.following):
        rest = read_sentence(statement.following[found.end() :])
        if not _kept(claim, rest, is_exception=bool(found["exception"])):
            yield Condition(statement.following, binding=True)


def _in_sentence(claim: Sentence, sentence: Sentence, *, governs_all: bool = False) -> Iterator[Condition]:
    text = sentence.text
    for marker, end in _markers(text):
        condition = read_sentence(text[marker.end() : end])
        if not (governs_all or _governs(claim, sentence, marker.start(), end)):
            continue
        if _kept(claim, condition, is_exception=bool(marker["exception"])):
            continue
        measured = any(isinstance(value, Quantity) and value.bound.direction for value in condition.values)
        is_when = marker[0].lower().startswith("when")
        if is_when and not (measured and prescribes(text)):
            continue
        is_narrative = marker[0].lower() in ("only in", "only to", "only on", "other than") and not prescribes(text)
        turned = bool(condition.terms) and condition.terms <= claim.terms
        yield Condition(text[marker.start() : end], (measured or turned or not marker["plain"]) and not is_narrative)


def _governs(claim: Sentence, sentence: Sentence, start: int, end: int) -> bool:
    """Whether the claim repeats the part of the sentence that the condition is attached to."""
    opening, closing = sentence.predication(start)
    if sentence.terms_in((opening, start)):
        before = clause_at(sentence.text, max(opening, len(sentence.text[:start].rstrip(" ,(")) - 1))
        span = (before[0], start)
    else:
        span = (end, closing)
    terms = sentence.terms_in(span)
    values = [value for value in sentence.values if span[0] <= value.start < span[1] and isinstance(value, Quantity)]
    repeats_value = any(agreement(mine, theirs) is Match.EXACT for mine in claim.values for theirs in values)
    return repeats_value or (bool(terms) and len(terms & claim.terms) * 2 >= min(len(terms), len(claim.terms)) + 1)


def _unturned(value: Quantity) -> Quantity:
    return replace(value, bound=value.bound.negation, turned=False)


def _kept(claim: Sentence, condition: Sentence, *, is_exception: bool) -> bool:
    values = [value for value in condition.values if isinstance(value, Quantity) and value.essential]
    # The "not" of "do not spray when it is above 25" stands outside the condition, and turns nothing in it.
    claimed = [*claim.values, *(_unturned(each) for each in claim.values if isinstance(each, Quantity) and each.turned)]
    if not all(any((agreement(mine, value) or 0) >= Match.DERIVED for mine in claimed) for value in values):
        return False
    terms = condition.terms - PLAIN or condition.terms
    own = [(marker, read_sentence(claim.text[marker.end() : end])) for marker, end in _markers(claim.text)]
    if not own:
        repeated = bool(values) or len(terms & claim.terms) * 2 > len(terms) or not terms
        return repeated and (not is_exception or bool(_EXCLUDING.search(claim.text) or NEGATION.search(claim.text)))
    # Whether other words say the same is for the grader. Here "if" must only not stand for "unless".
    excludes = is_exception != bool(NEGATION.search(condition.text))
    return any(
        (bool(marker["exception"]) != bool(NEGATION.search(mine.text))) == excludes
        if values or terms & mine.terms
        else bool(marker["exception"]) == is_exception
        for marker, mine in own
    )
