"""One sentence, read: its values, its words, and which words go with which value."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from grading.exactness.clauses import LONGEST_CLAUSE, clause_spans
from grading.exactness.scan import find_values
from grading.exactness.values import Date, Form, Identifier, Quantity, Value
from grading.exactness.vocabulary import FILLER, term
from truthlock.core.text import Span

_WORD = re.compile(r"[^\W\d_]{1,40}")
_INSIDE_OR_OUT = re.compile(r"(?<![\w-])(?:in|(out)-of)(?=-(?:network|state|house|warranty|scope)\b)", re.IGNORECASE)
_SEPARATORS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r";|\||\b(?:while|whereas|but|versus|vs|compared|then)\b",
        r", (?:and|or)\b|\b(?:and|or)(?= (?:the|an?|for|in|on)\b)",
        r",|\b(?:and|or)\b",
    )
]
"""What may part two values of one sentence, strongest first."""
_LIST_BREAK = re.compile(r",? (?:and|or) |, ")
_INDEPENDENT = re.compile(r"(?:;|\band\s|\n|[.!?]\s)\s*$")
_OPENS_INDEPENDENT = re.compile(r"\s*(?:and|but|whereas|while|then|however|unlike)\b", re.IGNORECASE)
_RESUMES = re.compile(r", (?:is|are|was|were|has|have|must|may|can|will)\b")
"""The verb after an aside, whose subject came before that."""
_BORROWS_SUBJECT = re.compile(
    r"\W*(?:(?:and|but|whereas|while|then|however)\W+)?(?:it|its|they|their|he|she|is|are|was|were|has|must|should|can"
    r"|cannot|may|will|does|did|not|[a-z]+ (?:it|them))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Word:
    term: str
    start: int
    end: int
    is_name: bool


def kind(value: Value) -> str:
    """Values of one kind can be mistaken for each other."""
    if isinstance(value, Quantity):
        return value.unit.family if value.essential or not value.times else "how often"
    return value.shape if isinstance(value, Identifier) else "date"


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    values: tuple[Value, ...]
    words: tuple[Word, ...]
    """Those that carry meaning, with each identifier as one word. Quantities and dates are left out."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(word.term for word in self.words)

    @cached_property
    def identifiers(self) -> tuple[Identifier, ...]:
        return tuple(v for v in self.values if isinstance(v, Identifier) and v.form is not Form.LITERAL)

    def terms_in(self, span: Span) -> frozenset[str]:
        return frozenset(word.term for word in self.words if span[0] <= word.start < span[1])

    def segment(self, value: Value) -> Span | None:
        """Return the stretch that is this value's own, if the sentence holds others of its kind."""
        return self._segments.get((value.start, value.end))

    def either_side(self, one: Value, other: Value) -> tuple[frozenset[str], frozenset[str]]:
        """Return the terms that go with each of two values, if "and" or the like parts them, and else none."""
        left, right = sorted((one, other), key=lambda value: value.start)
        if not any(mark.search(self.text, left.end, right.start) for mark in _SEPARATORS):
            return frozenset(), frozenset()
        spans = self._partition([(left.start, left.end), (right.start, right.end)])
        names = {each.key for each in self.identifiers}
        first, second = (self.terms_in(span) - names for span in spans)
        return (first, second) if one is left else (second, first)

    def predication(self, at: int) -> Span:
        """Return the clause at this place, with the clauses that it leans on."""
        return next((span for span in self._predications if at < span[1]), self._predications[-1])

    @cached_property
    def _predications(self) -> list[Span]:
        spans: list[Span] = []
        for start, end in clause_spans(self.text):
            joined = _INDEPENDENT.search(self.text, max(0, start - 6), start) or _OPENS_INDEPENDENT.match(
                self.text, start
            )
            leans = _BORROWS_SUBJECT.match(self.text, start) or _RESUMES.search(self.text, start, end)
            if spans and (not joined or leans):
                start = spans.pop()[0]
            spans.append((start, end))
        return spans

    @cached_property
    def _segments(self) -> dict[Span, Span]:
        groups: dict[str, list[list[Value]]] = defaultdict(list)
        for value in self.values:
            if isinstance(value, Quantity | Date):
                group = groups[kind(value)]
                if group and re.fullmatch(r" ?[(/] ?|[-–]", self.text[group[-1][-1].end : value.start][:4]):
                    group[-1].append(value)  # "6 bar (87 psi)" is one value, twice.
                else:
                    group.append([value])
        segments: dict[Span, Span] = {}
        for group in groups.values():
            if len(group) > 1:
                places = [(twins[0].start, twins[-1].end) for twins in group]
                for twins, span in zip(group, self._respectively(places) or self._partition(places), strict=True):
                    segments |= {(value.start, value.end): span for value in twins}
        return segments

    def _partition(self, places: list[Span]) -> list[Span]:
        cuts = [0]
        for (_, left), (right, _) in pairwise(places):
            marks = next((found for mark in _SEPARATORS if (found := list(mark.finditer(self.text, left, right)))), [])
            cuts.append(marks[-1].start() if marks else left)
        return list(pairwise([*cuts, len(self.text)]))

    def _respectively(self, places: list[Span]) -> list[Span]:
        """Pair the values of "A and B weigh 5 and 7 kg respectively" with A and B."""
        if "respectively" not in self.text:
            return []
        head, tail = (max(0, places[0][0] - LONGEST_CLAUSE), places[0][0]), (places[-1][1], len(self.text))
        for (start, end), pick in ((head, slice(-len(places), None)), (tail, slice(len(places)))):
            marks = [found.span() for found in _LIST_BREAK.finditer(self.text, start, end)]
            items = zip([start, *(mark[1] for mark in marks)], [*(mark[0] for mark in marks), end], strict=True)
            named = [span for span in items if self.terms_in(span)]
            if len(named) >= len(places):
                spans = named[pick]
                # The words before the first item and after the last belong to them all.
                width = min(len(self.terms_in(span)) for span in spans)
                first, last = ([word for word in self.words if a <= word.start < b] for a, b in (spans[0], spans[-1]))
                return [(first[-width].start, spans[0][1]), *spans[1:-1], (spans[-1][0], last[width - 1].end)]
        return []


@lru_cache(maxsize=4096)
def read_sentence(text: str, context: str = "", codes: frozenset[str] = frozenset()) -> Sentence:
    values = find_values(text, context, codes)
    words, left = [], list(text)
    for value in values:
        if isinstance(value, Identifier) and value.form in (Form.LITERAL, Form.CAPITALS):
            if value.shape in ("letter", "numeral") or (value.shape == "capitals" and value.key in FILLER):
                words.append(Word(value.key, value.start, value.end, is_name=True))
            elif value.shape == "capitals" and "." in value.text:  # U.K. is the same word as UK.
                words.append(Word(term(value.key), value.start, value.end, is_name=True))
            else:
                continue
        elif isinstance(value, Identifier):
            words.append(Word(value.key, value.start, value.end, is_name=False))
        left[value.start : value.end] = " " * (value.end - value.start)
    for found in _INSIDE_OR_OUT.finditer(text):
        words.append(Word(term("external" if found[1] else "internal"), found.start(), found.end(), is_name=False))
    opening = first.start() if (first := re.search(r"\w", text)) else 0
    for found in _WORD.finditer("".join(left)):
        if found[0].casefold() not in FILLER and len(found[0]) > 1:
            is_name = not found[0][found.start() == opening :].islower() and found[0] != found[0].lower()
            words.append(Word(term(found[0]), found.start(), found.end(), is_name))
    return Sentence(text, values, tuple(sorted(words, key=lambda word: word.start)))
