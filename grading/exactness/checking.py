"""Looks for each of a claim's values: in the quotes, then in arithmetic that holds, then in the user's own words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from connectors.passages import CELL_SEPARATOR, Passage
from grading.exactness.agreement import agreement
from grading.exactness.calculations import results_of
from grading.exactness.identifiers import is_spelled_in, normal
from grading.exactness.scan import find_values
from grading.exactness.values import COUNT, Date, Identifier, Match, Quantity, Value
from truthlock.core.language import ENGLISH, language_of


@dataclass(frozen=True)
class Excerpt:
    """The words of a passage that were relied on, with what is needed to read them."""

    passage: Passage
    title: str = ""
    quote: str | None = None
    """None for all of the passage."""

    @property
    def setting(self) -> str:
        return f"{self.title}\n{self.passage.context}"

    @cached_property
    def values(self) -> list[Value]:
        """A value that the quote only touches is read whole, so that "5 mg" cannot be quoted out of "15 mg/kg"."""
        passage = self.passage
        language = language_of(f"{self.setting}\n{passage.text}")
        declared = "\n".join((passage.lead_in, *reversed(passage.headings)))
        cells = passage.text.split(CELL_SEPARATOR)
        if len(cells) == len(passage.table_header):
            named = zip(passage.table_header, cells, strict=True)
            found = [value for name, cell in named for value in find_values(cell, f"{name}\n{declared}", language)]
        else:
            start = passage.text.find(self.quote) if self.quote else 0
            end = start + len(self.quote or passage.text)
            everywhere = find_values(passage.text, declared, language)
            found = [value for value in everywhere if value.start < end and start < value.end]
        return found + list(find_values(self.setting, "", language))

    def spells(self, identifier: Identifier) -> bool:
        """A name is seldom repeated in each sentence about it, so all of the passage counts."""
        return is_spelled_in(identifier, f"{self.setting}\n{self.passage.text}")


@dataclass(frozen=True)
class ValueCheck:
    value: Value
    match: Match
    found: Value | None = None
    """The source's value that bears it out."""

    @property
    def fails(self) -> bool:
        return self.match is Match.MISSING and self.value.essential


def check_values(
    claim: str,
    excerpts: Sequence[Excerpt],
    *,
    user_words: str = "",
    calculations: Sequence[str] = (),
    language: str = ENGLISH,
) -> list[ValueCheck]:
    """`calculations` are arithmetic expressions. One counts only if the excerpts and the user give its figures."""
    stated = [value for excerpt in excerpts for value in excerpt.values]
    given = find_values(user_words, "", language)
    results = results_of(calculations, [*stated, *given])
    checks = []
    for value in find_values(claim, "", language):
        check = _among(value, stated)
        if check.match is not Match.EXACT and _is_written(value, excerpts):
            check = ValueCheck(value, Match.EXACT)
        if not check.match and (_is_result(value, results) or _is_in_parts(value, stated)):
            check = ValueCheck(value, Match.DERIVED)
        if not check.match and _is_given(value, given, user_words):
            check = ValueCheck(value, Match.GIVEN)
        checks.append(check)
    return checks


def _among(value: Value, stated: Sequence[Value]) -> ValueCheck:
    checks = (ValueCheck(value, match, other) for other in stated if (match := agreement(value, other)))
    return max(checks, key=lambda check: check.match, default=ValueCheck(value, Match.MISSING))


def _is_written(value: Value, excerpts: Sequence[Excerpt]) -> bool:
    """Whether the source spells it alike, however each was read: "401k" is no amount beside "401(k)"."""
    if isinstance(value, Identifier):
        return any(excerpt.spells(value) for excerpt in excerpts)
    if not (value.text.isalnum() and value.text[0].isdigit() and value.text[-1].isalpha()):
        return False
    tokens = (token for excerpt in excerpts for token in f"{excerpt.setting} {excerpt.passage.text}".split())
    return any(token[0].isdigit() and normal(token) == normal(value.text) for token in tokens)


def _is_result(value: Value, results: Sequence[float]) -> bool:
    if not isinstance(value, Quantity):
        return False
    return any(agreement(value, replace(value, amount=result)) for result in results)


def _is_in_parts(value: Value, stated: Sequence[Value]) -> bool:
    """A report gives "4 March" in the sentence, and the year in its heading."""
    if not isinstance(value, Date) or len(value.readings) > 1:
        return False
    year, month, day = value.readings[0]
    if not year or not month:
        return False
    parts = (
        replace(value, readings=((None, month, day),)),
        Quantity(text=str(year), start=0, end=0, amount=year, unit=COUNT),
    )
    undated = [other for other in stated if not (isinstance(other, Date) and other.readings[0][0])]
    return _among(parts[0], undated).match is Match.EXACT and _among(parts[1], stated).match is Match.EXACT


def _is_given(value: Value, given: Sequence[Value], user_words: str) -> bool:
    if isinstance(value, Identifier) and is_spelled_in(value, user_words):
        return True
    return any(agreement(value, other) for other in given)
