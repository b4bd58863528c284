"""Whether a value in the evidence is a value of the thing that the claim is about."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from grading.exactness.agreement import agreement
from grading.exactness.conditions import condition_spans
from grading.exactness.names import lookalikes, replaced
from grading.exactness.owners import can_own, is_aside, line, rival_owner
from grading.exactness.sentences import Sentence, Word, kind
from grading.exactness.statements import Statement
from grading.exactness.values import Date, Identifier, Match, Quantity, Value
from grading.exactness.vocabulary import CONTRASTS, PLAIN

_WHOSE = re.compile(r"\b(?:for|of|to|on)\b")
_PARTICIPLE_FOLLOWS = ("be ", "been ", "being ")
_OUT_OF = re.compile(r"\b(?:(?:out )?of|among) (?:the )?$", re.IGNORECASE)
_PART_AFTER = re.compile(r"(?: [\w-]+){1,2}, (?:only )?\d")
_PRONOUN_OPENS = re.compile(r"(?:It|Its|They|Their)\b")
_THING_OPENS = re.compile(r"The [a-z]")
_OPENS_NOUN = re.compile(r"\b(the|an?|each|every|of|in|on|with|by|for|from) $", re.IGNORECASE)
_LAST_WORD = re.compile(r"\b(\w+) $")
_NEXT_WORD = re.compile(r" (\w+)")
_SMALL_DIFFERENCE = 2
"""Two sentences that differ in more terms than this are a paraphrase as often as they are about two things."""
_MUCH_ALIKE = 3
"""Where two sentences share this many terms, a word that only one has must displace one of the other's to count."""


def unmatched(terms: Iterable[str], others: frozenset[str]) -> frozenset[str]:
    """Return the terms that `others` lack, even in a form that the stemmer does not join ("Italy", "Italian")."""
    stems = {other[:5] for other in others if other.isalpha()}
    return frozenset(
        term
        for term in terms
        if term not in others
        and not (term.isalpha() and len(term) > 4 and term[:5] in stems and any(_akin(term, o) for o in others))
    )


def _akin(a: str, b: str) -> bool:
    shorter = min(len(a), len(b))
    return shorter > 4 and a[: max(5, shorter - 1)] == b[: max(5, shorter - 1)]


@dataclass(frozen=True)
class Topic:
    """What a claim, or one value in it, is about."""

    claim: Sentence
    value: Value | None = None

    @cached_property
    def words(self) -> tuple[Word, ...]:
        claim, value = self.claim, self.value
        words = [word for word in claim.words if value is None or word.start != value.start]
        if value is None:
            return tuple(words)
        for span in (claim.segment(value), claim.predication(value.start)):
            if span and len(own := [word for word in words if span[0] <= word.start < span[1]]) > 1:
                return tuple(own)
        return tuple(words)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(word.term for word in self.words)

    @cached_property
    def nouns(self) -> frozenset[str]:
        """Roughly, the terms that name its subject: those before the value, or after it and "for" or "of"."""
        text, at = self.claim.text, self.value.start if self.value else len(self.claim.text)
        tail = found.start() if (found := _WHOSE.search(text, at)) else len(text)
        words = [word for word in self.words if not at <= word.start < tail]
        words = [word for word in words if not text.endswith(_PARTICIPLE_FOLLOWS, 0, word.start)]
        return frozenset(word.term for word in words if not text[word.start : word.end].endswith(("ed", "ly")))

    @cached_property
    def owners(self) -> tuple[Identifier, ...]:
        """The models and parts that it is about: of each line, those nearest to the value."""
        named = [each for each in self.claim.identifiers if can_own(each) and not is_aside(each, self.claim)]
        named = [each for each in named if self.value is None or each is self.value or line(each) != self._line]
        span = self.value and (self.claim.segment(self.value) or self.claim.predication(self.value.start))
        near = [each for each in named if span and span[0] <= each.start < span[1]]
        far = [each for each in named if line(each) not in map(line, near) and (not span or each.start < span[0])]
        return tuple(each for each in (*near, *far) if each is not self.value)

    @cached_property
    def qualifiers(self) -> tuple[Value, ...]:
        """The claim's other values that say when it holds: dates, and quantities in conditions or ranges."""
        claim, value = self.claim, self.value
        if value is None:
            return ()
        start, end = claim.segment(value) or claim.predication(value.start)
        others = [each for each in claim.values if start <= each.start < end and kind(each) != kind(value)]
        return tuple(each for each in others if self.qualifies(each))

    def qualifies(self, value: Value) -> bool:
        if not isinstance(value, Quantity):
            return isinstance(value, Date)
        in_condition = any(start <= value.start < end for start, end in condition_spans(self.claim.text))
        return value.unit.family == "ordinal" or (value.essential and in_condition)

    @property
    def _line(self) -> str | None:
        return line(self.value) if isinstance(self.value, Identifier) else None


@dataclass(frozen=True)
class Mention:
    """A statement, or one value in it, set against a topic."""

    topic: Topic
    statement: Statement
    value: Value | None = None
    """None for the statement as a whole, and for a value that stands in its surroundings."""

    @cached_property
    def words(self) -> tuple[Word, ...]:
        sentence = self.statement.sentence
        if self.value is None:
            return sentence.words
        start, end = sentence.predication(self.value.start)
        own = [word for word in sentence.words if start <= word.start < end and word.start != self.value.start]
        stands_alone = {word.term for word in own} - PLAIN - self.topic.claim.terms
        return tuple(own if stands_alone else (word for word in sentence.words if word.start != self.value.start))

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(word.term for word in self.words)

    @cached_property
    def shared(self) -> frozenset[str]:
        stated = self.statement.sentence.identifiers
        in_full = {i.key for i in self.topic.claim.identifiers if any(agreement(i, s) is Match.DERIVED for s in stated)}
        return self.topic.terms - unmatched(self.topic.terms, self.terms | self.statement.context | in_full)

    @cached_property
    def coverage(self) -> float:
        return len(self.shared) / len(self.topic.terms) if self.topic.terms else 1

    @cached_property
    def lacking(self) -> frozenset[str]:
        """The claim's telling terms that are not here, but for the "pump" of "the X1 pump"."""
        names = {each.end + 1 for each in self.topic.claim.identifiers if each.key in self.shared}
        classes = {word.term for word in self.topic.words if word.start in names}
        lacking = self.topic.terms - self.shared - PLAIN
        return lacking if self.extra else lacking - classes

    @cached_property
    def extra(self) -> frozenset[str]:
        """The telling terms here that the claim does not have."""
        return unmatched(self.terms - PLAIN, self.topic.claim.terms)

    def owned_by(self, owner: Identifier) -> bool:
        return rival_owner(owner, self.topic.claim, self.statement, self.value) is None

    @cached_property
    def has_other_owner(self) -> bool:
        owners = self.topic.owners
        return any(not any(self.owned_by(o) for o in owners if line(o) == each) for each in set(map(line, owners)))

    @cached_property
    def is_other_case(self) -> bool:
        """Whether it is plainly about something else: another model, year, condition, name, or one of two opposites."""
        return self.has_other_owner or self._has_other_qualifier() or self._contrasts() or self.renamed is not None

    @cached_property
    def is_other_thing(self) -> bool:
        """Whether it says the same as the claim but for the words that name its subject."""
        if self.is_base:
            return True
        if not self.lacking & self.topic.nouns:
            return False
        if (label := self.statement.label) and unmatched(label.terms - PLAIN, self.topic.claim.terms):
            return True
        if self.topic.owners and self.extra and not self.shared - PLAIN - {each.key for each in self.topic.owners}:
            return True  # Only the model is the same.
        if len(self.lacking) > _SMALL_DIFFERENCE:
            return False
        if self.value and (self._means_another() or self._names_another()):
            return True
        if self.extra:
            is_much_alike = len(self.shared & self.terms - PLAIN) >= _MUCH_ALIKE
            return any(not is_much_alike or self._is_swapped(word) for word in self.differing)
        # The sentence names no subject, and what it stands under has nothing in common with the claim.
        context = self.statement.context - PLAIN
        return bool(context and not context & self.topic.claim.terms and self.lacking - self.statement.all_terms)

    @cached_property
    def reworded(self) -> Word | None:
        """The one word of the claim that is not here, if it names the subject and another stands in its place."""
        if len(self.lacking) != 1 or not self.lacking <= self.topic.nouns:
            return None
        words = (word for word in self.topic.words if word.term in self.lacking)
        return next((word for word in words if list(replaced(word, self.topic.claim, self.statement.sentence))), None)

    @cached_property
    def substituted(self) -> Word | None:
        """The one word of the claim that is not here, if it is a noun or the last, and another has its very place."""
        if len(self.lacking) != 1 or len(self.shared) < 2:
            return None
        claim, sentence = self.topic.claim, self.statement.sentence
        theirs = {_frame(sentence, word) for word in self.words if word.term in self.extra} - {None}
        mine = (word for word in self.topic.words if word.term in self.lacking)
        return next((word for word in mine if _frame(claim, word) in theirs), None)

    @cached_property
    def differing(self) -> tuple[Word, ...]:
        """The claim's words for its subject that are not here, if each of the two has only a few of its own."""
        if not 0 < len(self.extra) <= _SMALL_DIFFERENCE or len(self.lacking) > _SMALL_DIFFERENCE:
            return ()
        names = {word.term for word in self.topic.words if word.is_name} & self.statement.all_terms
        return tuple(word for word in self.topic.words if word.term in (self.lacking & self.topic.nouns) - names)

    def _is_swapped(self, word: Word) -> bool:
        """Whether another word stands where the claim has this one."""
        mine, sentence = _places(self.topic.claim, word), self.statement.sentence
        return any(mine & _places(sentence, other) for other in self.words if other.term in self.extra)

    def _names_another(self) -> bool:
        """Whether the other word is no synonym: one of the two is quoted, or the passage uses both."""
        if (word := self.reworded) is None:
            return False
        elsewhere = word.term in self.statement.nearby and word.term not in self.statement.sentence.terms
        return elsewhere or any(replaced(word, self.topic.claim, self.statement.sentence))

    @cached_property
    def is_base(self) -> bool:
        """Whether it is the 90 of "12 of 90 pupils passed", and the claim says that 90 passed."""
        value, claimed, text = self.value, self.topic.value, self.statement.sentence.text
        if not (isinstance(value, Quantity) and claimed and value.nouns and _has_part(value, text)):
            return False
        said = [w for w in self.words if w.start > value.end and w.term in self.shared]
        is_told = any(w.term not in value.nouns or text.endswith("ed", 0, w.end) for w in said)
        return is_told and not _OUT_OF.search(self.topic.claim.text, 0, claimed.start)

    def _means_another(self) -> bool:
        """Whether it opens with "it", and the sentence before has turned from the claim's subject to another."""
        statement = self.statement
        subjects = [each.words[0].term for each in statement.earlier if each.words and _THING_OPENS.match(each.text)]
        if not _PRONOUN_OPENS.match(statement.sentence.text) or not subjects:
            return False
        return subjects[0] not in self.topic.claim.terms and bool(self.lacking.intersection(subjects[1:]))

    @cached_property
    def near_miss(self) -> Word | None:
        """A word of the claim that has a lookalike here, as "https" has in "http"."""
        return next((word for word in lookalikes(self.topic.claim, self.statement) if word in self.topic.words), None)

    @cached_property
    def renamed(self) -> Word | None:
        """A name in the claim that has another in its place here, as "the Gold plan" has in "the Silver plan"."""
        if self.near_miss:
            return self.near_miss
        mine = [word for word in self.topic.words if word.is_name and word.term not in PLAIN]
        mine = [word for word in mine if unmatched([word.term], self.statement.sentence.terms)]
        if not mine:
            return None
        for place in (self.statement.sentence, *self.statement.surroundings):
            mine = [word for word in mine if word.term not in place.terms]
            text = place.text
            theirs = [w for w in place.words if text[w.start].isupper() and w.term not in self.topic.claim.terms]
            theirs = [word for word in theirs if not _is_short_for(text[word.start : word.end], self.topic.claim)]
            slots = {slot for word in theirs for slot in _slots(place, word)}
            if swapped := next((word for word in mine if slots & _slots(self.topic.claim, word)), None):
                return swapped
        return None

    def _has_other_qualifier(self) -> bool:
        sentence = self.statement.sentence
        start, end = (self.value and sentence.segment(self.value)) or (0, len(sentence.text))
        own = [value for value in sentence.values if start <= value.start < end]
        for qualifier in self.topic.qualifiers:
            for values in (own, sentence.values, *(each.values for each in self.statement.surroundings)):
                matches = [match for value in values if (match := agreement(qualifier, value)) is not None]
                if matches and max(matches) is Match.CONFLICTING:
                    return True
                if matches:
                    break
        return False

    def _contrasts(self) -> bool:
        for group in CONTRASTS:
            if mine := group & self.topic.terms:
                scopes = (self.terms, *(each.terms for each in self.statement.surroundings))
                theirs = next((group & terms for terms in scopes if group & terms), mine)
                if not theirs & self.topic.claim.terms:
                    return True
        return False


def _frame(sentence: Sentence, word: Word) -> tuple[str, str] | None:
    """Return the words on either side of it, if it ends the sentence or follows an article or a preposition."""
    opener = _OPENS_NOUN if sentence.text[word.end :].strip(" .!") else _LAST_WORD
    before = opener.search(sentence.text, max(0, word.start - 40), word.start)
    after = _NEXT_WORD.match(sentence.text, word.end)
    return (_article(before[1].casefold()), after[1].casefold() if after else "") if before else None


def _article(word: str) -> str:
    return "the" if word in ("a", "an") else word


def _has_part(value: Quantity, text: str) -> bool:
    """Whether a part is counted out of it, before it or in the next clause."""
    if not (found := _OUT_OF.search(text, max(0, value.start - 20), value.start)):
        return False
    return (
        bool(_PART_AFTER.match(text, value.end))
        if found.start() == 0
        else text[: found.start()].rstrip()[-1:].isdigit()
    )


def _is_short_for(written: str, claim: Sentence) -> bool:
    """Whether it is the initials of a name that the claim gives in full."""
    initials = "".join(claim.text[word.start] for word in claim.words)
    return len(written) > 2 and written.isupper() and written in initials


def _places(sentence: Sentence, word: Word) -> set[tuple[str, str]]:
    """Return the nearest term on each side of a word, or "" where it has none."""
    terms, at = ["", *(each.term for each in sentence.words), ""], sentence.words.index(word)
    return {("after", terms[at]), ("before", terms[at + 2])}


def _slots(sentence: Sentence, word: Word) -> set[tuple[str, str]]:
    """Return the words that touch this one, with their sides."""
    before = {("after", other.term) for other in sentence.words if other.end + 1 == word.start}
    return before | {("before", other.term) for other in sentence.words if word.end + 1 == other.start}
