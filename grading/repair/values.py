"""Puts a claim's value right: code proposes the source's own values, and the grader picks the one that it verifies."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, product
from types import UnionType

from claims.extraction.context import context_of
from claims.extraction.segments import segments_at
from grading.case import Case, Verdict
from grading.exactness import Date, Excerpt, Identifier, Match, Quantity, Value, check_values
from grading.exactness.agreement import agreement
from grading.graders.local.statements import EvidenceSentence, statements
from grading.repair import Replacement, changed, moved
from truthlock.core.grades import Grade, Stance
from truthlock.core.text import terms

_MOST_STATEMENTS = 3
_MOST_VERSIONS = 10
_MOST_CHANGES = 2
_LEAD = 0.1
"""By how much more support a version must beat every other, since only one value can be the source's."""
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")

_Kind = type | UnionType


def corrected(case: Case, verdict: Verdict, grade: Callable[[Case], Verdict]) -> list[Replacement]:
    """Return the least change with which the claim passes beyond doubt, or none."""
    sources = _likeliest(case, verdict)
    found = _best(case, sources, Quantity | Date, grade)
    if found or verdict.grade is not Grade.CONTRADICTED:  # Another name could make a true claim about something else.
        return found
    return _best(case, sources, Identifier, grade)


def _best(
    case: Case, sources: list[EvidenceSentence], kind: _Kind, grade: Callable[[Case], Verdict]
) -> list[Replacement]:
    versions = dict.fromkeys(tuple(changes) for source in sources for changes in _versions(case, source, kind))
    passing = []
    for version in islice(versions, _MOST_VERSIONS):
        changes = list(version)
        verdict = grade(_with(case, changes))
        if verdict.grade.passes:
            passing.append((verdict.support or 0, changes))
    if not passing:
        return []
    (best_support, best_changes), *others = sorted(passing, reverse=True)
    is_sure = best_support >= (case.thresholds.supported + case.thresholds.verified) / 2
    is_clear_winner = all(best_support - support >= _LEAD for support, _ in others)
    return best_changes if is_sure and is_clear_winner else []


def _likeliest(case: Case, verdict: Verdict) -> list[EvidenceSentence]:
    """The sentences and rows in force that may have the right value. Those that contradict the claim come first."""
    usable = [
        evidence
        for evidence in case.evidence
        if case.counts(evidence) and not (evidence.may_not_apply or evidence.passage.in_doubt)
    ]
    objecting = {finding.evidence for finding in verdict.findings if finding.stance is Stance.CONTRADICTS}
    own = set(terms(case.claim))
    asked = set(terms(f"{case.context.conversation} {case.context.preceding}"))

    def likelihood(statement: EvidenceSentence) -> tuple[bool, float]:
        shared = len(own & statement.terms) + len((own | asked) & (statement.terms | statement.heading_terms)) / 2
        return statement.evidence.id in objecting, shared

    with_values = [statement for statement in statements(usable) if statement.excerpt.own_values]
    return sorted(with_values, key=likelihood, reverse=True)[:_MOST_STATEMENTS]


def _versions(case: Case, source: EvidenceSentence, kind: _Kind) -> Iterator[list[Replacement]]:
    """Replace the values that the source lacks. If it has them all, one may still be that of another column."""
    excerpt = source.excerpt
    checks = check_values(case.claim, [excerpt], user_words=case.answer.user_words)
    movable = [check for check in checks if isinstance(check.value, kind) and check.match is not Match.GIVEN]
    lacking = [check.value for check in movable if check.fails]
    alone = [[check.value] for check in movable if check.fails or not lacking]
    for values in [lacking, *alone] if 1 < len(lacking) <= _MOST_CHANGES else alone:
        options = [_replacements(case, value, excerpt) for value in values]
        yield from map(list, islice(product(*options), _MOST_VERSIONS))


def _replacements(case: Case, value: Value, excerpt: Excerpt) -> list[Replacement]:
    changes = (_change(case, value, rival) for rival in _rivals(value, excerpt))
    return [change for change in changes if change]


def _rivals(value: Value, excerpt: Excerpt) -> list[Value]:
    def is_of_its_kind(other: Value) -> bool:
        if isinstance(value, Quantity) and isinstance(other, Quantity):
            if other.amount == 1 and not re.search(r"\d|\bone\b", other.text):  # "The first day", or "monthly".
                return False
            return value.unit.family == other.unit.family or "count" in (value.unit.family, other.unit.family)
        return type(value) is type(other)

    return [other for other in excerpt.own_values if is_of_its_kind(other) and not agreement(value, other)]


def _change(case: Case, value: Value, rival: Value) -> Replacement | None:
    """Change only the digits where the unit can stay, so that the answer keeps its own wording and markup."""
    old = value.text
    new = rival.text
    ours = _NUMERAL.findall(old)
    theirs = _NUMERAL.findall(new)
    if len(ours) == len(theirs) == 1 and isinstance(value, Quantity) and isinstance(rival, Quantity):
        is_same_scale = value.amount and rival.amount and _scale(value, ours[0]) == _scale(rival, theirs[0])
        if is_same_scale and (
            rival.unit.family == "count" or replace(value.unit, per=()) == replace(rival.unit, per=())
        ):
            old = ours[0]
            new = theirs[0]
    whole = re.compile(rf"(?<![\w.,]){re.escape(old)}(?![\d]|[.,]\d)")
    start, end = case.span or (0, 0)
    in_claim = [found.start() for found in whole.finditer(case.claim)]
    in_answer = list(whole.finditer(case.answer.response, start, end))
    occurrence = next((index for index, position in enumerate(in_claim) if position >= value.start), None)
    if occurrence is None or len(in_claim) != len(in_answer):
        return None
    return Replacement(*in_answer[occurrence].span(), new)


def _scale(value: Quantity, digits: str) -> float:
    """What a "million" or a table's note multiplies its digits by."""
    try:
        return round(value.amount / float(digits.replace(",", "")), 9)
    except (ValueError, ZeroDivisionError):
        return 0


def _with(case: Case, changes: list[Replacement]) -> Case:
    assert case.span is not None
    answer = replace(case.answer, response=changed(case.answer.response, changes))
    span = case.span[0], moved(case.span[1], changes)
    claim = " ".join(segment.text for segment in segments_at(answer.response, span))
    return replace(case, claim=claim, answer=answer, span=span, context=context_of(answer, span))
