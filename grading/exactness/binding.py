"""Looks for one value of a claim in the evidence, and for rivals: other values of the same thing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from grading.exactness.agreement import agreement
from grading.exactness.bounds import heading_bound
from grading.exactness.identifiers import normal
from grading.exactness.names import are_listed_together
from grading.exactness.owners import can_own, is_aside, is_subject, rival_owner
from grading.exactness.sentences import Sentence, kind
from grading.exactness.statements import Statement
from grading.exactness.subjects import Mention, Topic
from grading.exactness.values import Bound, Date, Form, Identifier, Match, Ordered, Quantity, Value
from grading.exactness.vocabulary import FILLER, PLAIN, term
from truthlock.core.text import Span

SAME_THING = 0.6
"""The share of a claim's terms that a statement must have for its value to be a rival."""
_LIMITS = frozenset(map(term, ["limit", "maximum", "minimum", "cap", "ceiling"]))
_NARROWING = re.compile(r"\b(?:for|in|on|with|when|if|during|at|of) (?:the |an? )?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ValueCheck:
    """What the evidence says about one value of a claim."""

    value: Value
    match: Match
    found: Value | None = None
    """The value that bears it out or conflicts with it. For a missing one, a value that may be of the same thing."""
    sentence: str = ""
    """Where `found` stands."""
    excerpt: int | None = None
    """The index of the excerpt that holds that sentence."""
    disputed: str = ""
    """A sentence that gives another value in the very same words, though this one is matched."""
    fit: float = 0
    """The share of the claim's words about the value that `sentence` and its surroundings have."""
    reworded: str = ""
    """The claim's word for its subject, if `sentence` has another there, which may or may not mean the same."""

    @property
    def fails(self) -> bool:
        return (
            self.match is Match.CONFLICTING or (self.match is Match.MISSING and self.value.essential) or self.displaced
        )

    @property
    def displaced(self) -> bool:
        """Whether it is missing, and another value stands in its place."""
        return self.match is Match.MISSING and self.found is not None


@dataclass(frozen=True)
class _Candidate:
    mention: Mention
    value: Value
    match: Match
    excerpt: int

    def check(self, match: Match) -> ValueCheck:
        mention, topic = self.mention, self.mention.topic
        is_measure = mention.value and not isinstance(self.value, Identifier)
        word = mention.reworded or next(iter(mention.differing), None) if is_measure else None
        return ValueCheck(
            topic.value or self.value,
            match,
            self.value,
            mention.statement.sentence.text,
            self.excerpt,
            fit=mention.coverage,
            reworded=topic.claim.text[word.start : word.end] if word else "",
        )


def check_value(value: Value, claim: Sentence, statements: Sequence[tuple[int, Statement]]) -> ValueCheck:
    topic = Topic(claim, value)
    candidates = [each for index, statement in statements for each in _candidates(topic, value, statement, index)]
    rivals = sorted((each for each in candidates if _is_rival(each)), key=lambda each: -len(each.mention.shared))[:20]
    agreeing = [each for each in candidates if _bears_out(each) and not any(_outbinds(r, each) for r in rivals)]
    if agreeing and all(any(each.mention.owned_by(owner) for each in agreeing) for owner in topic.owners):
        best = max(agreeing, key=lambda each: (each.mention.coverage >= SAME_THING, each.match, each.mention.coverage))
        twin = next((rival for rival in rivals if _is_twin(rival, best)), None)
        return replace(best.check(best.match), disputed=twin.mention.statement.sentence.text if twin else "")
    if isinstance(value, Quantity) and value.is_range and (ends := _by_its_ends(value, candidates)):
        return ends
    if sure := next((rival for rival in rivals if _is_sure(rival)), None):
        return sure.check(Match.CONFLICTING)
    likely = next((rival for rival in rivals if value.essential or len(rival.mention.extra) <= 4), None)
    return likely.check(Match.MISSING) if likely else ValueCheck(value, Match.MISSING)


def _candidates(topic: Topic, value: Value, statement: Statement, index: int) -> Iterator[_Candidate]:
    for stated in statement.sentence.values:
        is_same_name = _numbers_one_name(value, topic.claim, stated, statement.sentence)
        if (match := Match.EXACT if is_same_name else agreement(value, stated)) is not None:
            if isinstance(stated, Identifier) and isinstance(value, Identifier):
                match = Match.MISSING if _set_aside(stated, value, statement.sentence, topic.claim) else match
            if match is Match.MISSING and isinstance(value, Quantity) and statement.terms & set(value.nouns):
                # "5 goals" is borne out by "of the goals, 5 came early".
                match = agreement(replace(value, nouns=()), stated) or match
            if match is Match.DERIVED and isinstance(stated, Quantity) and _limited_by_heading(topic, statement):
                bound = heading_bound(" ".join(frame.text for frame in statement.frames))
                headed = replace(stated, bound=bound) if stated.bound is Bound.NONE else stated
                match = max(match, agreement(value, headed) or match)
            yield _Candidate(Mention(topic, statement, stated), stated, match, index)
    whole = Mention(topic, statement)
    if isinstance(value, Identifier) and _spelled_in(value, statement.sentence):
        yield _Candidate(whole, value, Match.EXACT, index)
    for around in statement.surroundings:
        if around in statement.frames or not isinstance(value, Quantity):
            for stated in around.values:
                match = agreement(value, stated)
                if match is not None and (match >= Match.DERIVED or isinstance(value, Identifier)):
                    yield _Candidate(whole, stated, match, index)
        if isinstance(value, Identifier) and _spelled_in(value, around):
            yield _Candidate(whole, value, Match.EXACT, index)
    if isinstance(value, Identifier):
        for before in statement.earlier:
            yield from (_Candidate(whole, i, Match.EXACT, index) for i in before.identifiers if i.key == value.key)
    if isinstance(value, Date):
        yield from (_Candidate(whole, day, Match.DERIVED, index) for day in _with_year_nearby(value, statement))


def _numbers_one_name(value: Value, claim: Sentence, stated: Value, sentence: Sentence) -> bool:
    """Whether the two are like "factor 8" and "Factor 8", of which only the second is read as a name."""
    for name, number, text in ((value, stated, sentence.text), (stated, value, claim.text)):
        if isinstance(name, Identifier) and name.form is Form.NUMBERED and isinstance(number, Quantity):
            label = name.shape.removesuffix("9")
            is_labelled = text[max(0, number.start - len(label)) : number.start].casefold() == label
            return is_labelled and number.text == name.text
    return False


def _limited_by_heading(topic: Topic, statement: Statement) -> bool:
    """Whether the claim's "limit" is the word that the statement stands under."""
    return bool(_LIMITS & topic.terms & statement.context)


def _set_aside(stated: Identifier, claimed: Identifier, sentence: Sentence, claim: Sentence) -> bool:
    """Whether "use B instead of A" names A, for a claim that gives A as the answer."""
    return is_aside(stated, sentence) and not is_aside(claimed, claim) and not is_subject(claimed, claim)


def _spelled_in(identifier: Identifier, sentence: Sentence) -> bool:
    """Whether the sentence has it in a form that is not read as an identifier: spaced, in lower case, or in full."""
    text = sentence.text
    if identifier.shape == "code":
        return bool(re.search(rf"(?<![\w-]){re.escape(identifier.key)}(?![\w-]|\.\w)", text))
    if identifier.shape == "quotation":
        words = re.findall(r"[^\W_]+", identifier.text.casefold())
        return f" {' '.join(words)} " in " {} ".format(" ".join(re.findall(r"[^\W_]+", text.casefold())))
    if identifier.shape == "letter":
        return bool(re.search(rf"(?<![\w-]){identifier.text}-[a-z]{{3}}", text))  # "T-cell" for "T cell".
    if identifier.shape == "capitals":
        initials = "".join(word[0] for word in re.findall(r"[^\W\d_]+", text) if word.lower() not in FILLER)
        return identifier.key in initials.casefold() or bool(
            re.search(rf"\b{re.escape(identifier.text.title())}\b", text)
        )
    if identifier.form is not Form.CODE or "9" not in identifier.shape:
        return False
    tokens = [normal(token) for token in text.split()]
    return any(first + second == identifier.key for first, second in pairwise(tokens) if first and second)


def _with_year_nearby(claimed: Date, statement: Statement) -> Iterator[Date]:
    """News gives the day in one place and the year in another."""
    near = (statement.sentence, *statement.earlier, *statement.frames)
    dates = [value for each in near for value in each.values if isinstance(value, Date)][:20]
    for day in (each for each in dates if each.readings[0][0] is None):
        for year in (each for each in dates if each.readings[0][0] is not None):
            dated = replace(day, readings=((year.readings[0][0], *day.readings[0][1:]),))
            here = statement.sentence.values
            is_here = day in here or (year in here and not year.readings[0][1])
            if is_here and agreement(claimed, dated) is Match.EXACT:
                yield day


def _bears_out(candidate: _Candidate) -> bool:
    mention, claimed = candidate.mention, candidate.mention.topic.value
    if candidate.match < Match.DERIVED:
        return False
    if isinstance(claimed, Identifier):
        if can_own(claimed) and mention.value is None and not _spelled_in(claimed, mention.statement.sentence):
            return rival_owner(claimed, mention.topic.claim, mention.statement) is None
        if claimed.essential and mention.value is not None and mention.near_miss:
            return False
        return is_subject(claimed, mention.topic.claim) or not mention.has_other_owner
    return not (mention.is_other_case or mention.is_other_thing)


def _is_rival(candidate: _Candidate) -> bool:
    mention, claimed, stated = candidate.mention, candidate.mention.topic.value, candidate.value
    if candidate.match is not Match.CONFLICTING or mention.coverage < SAME_THING or not mention.shared:
        return False
    if isinstance(stated, Identifier):
        if any(stated.key == each.key for each in mention.topic.claim.identifiers):
            return False
        if mention.value is not None and is_aside(stated, mention.statement.sentence):
            return False
    elif isinstance(claimed, Ordered) and isinstance(stated, Ordered) and not stated.essential and claimed.essential:
        return not mention.is_other_case and not mention.lacking
    return not (mention.is_other_case or mention.is_base)


def _outbinds(rival: _Candidate, agreeing: _Candidate) -> bool:
    """Whether the claim's words go with the rival more than with the value that agrees."""
    theirs, mine = rival.mention, agreeing.mention
    if theirs.statement is mine.statement and not isinstance(rival.value, Identifier):
        sentence = mine.statement.sentence
        spans = sentence.segment(rival.value), mine.value and sentence.segment(mine.value)
        if not spans[0] or not spans[1]:
            return False
        claim, value = mine.topic.claim, mine.topic.value
        tail = sentence.text[rival.value.end : spans[0][1]].strip(" ,.;")
        if value and " " in tail and not sentence.terms_in(spans[1]) and claim.text.startswith(tail, value.end + 1):
            return True  # "3% until June", for "5% until June, then 3%".
        there, here = (sentence.terms_in(_to_bracket(sentence, span)) for span in (spans[0], spans[1]))
        wanted = claim.terms_in(span) if value and (span := claim.segment(value)) else mine.topic.terms
        return _fit(there - here, wanted) > max(_fit(here - there, wanted), 0.49) and bool(here - there - wanted)
    if isinstance(rival.value, Identifier) and rival.value.form is Form.LITERAL:
        return False
    if theirs.statement is mine.statement and theirs.value and mine.value:
        if are_listed_together(theirs.value, mine.value, mine.statement.sentence):
            return False
        there, here = mine.statement.sentence.either_side(theirs.value, mine.value)
        wanted = mine.topic.terms
        if (there - here) & wanted and here - there - wanted - PLAIN and _fit(there, wanted) > _fit(here, wanted):
            return True
    if theirs.shared >= mine.shared and _extends_name(mine) and not _extends_name(theirs) and not theirs.lacking:
        return True
    closer = len(theirs.shared) > len(mine.shared) and len(theirs.extra) <= len(mine.extra) + len(theirs.shared)
    return closer and (not theirs.lacking or len(theirs.extra) <= 2) and not theirs.is_other_thing


def _to_bracket(sentence: Sentence, segment: Span) -> Span:
    """Leave out a bracket that the segment's end cuts through, since that is about the next value."""
    opening = sentence.text.rfind("(", *segment)
    return (segment[0], opening) if opening > max(segment[0], sentence.text.rfind(")", *segment)) else segment


def _extends_name(mention: Mention) -> bool:
    """Whether a name of the claim goes on here, as "Express" does in "Express Plus"."""
    names = {word.end + 1 for word in mention.words if word.is_name and word.term in mention.shared}
    return any(w.is_name and w.start in names and w.term not in mention.topic.claim.terms for w in mention.words)


def _fit(own: frozenset[str], wanted: frozenset[str]) -> float:
    return len(own & wanted) / len(own) if own else 0


def _is_twin(rival: _Candidate, best: _Candidate) -> bool:
    theirs, mine = rival.mention.statement, best.mention.statement
    return (
        theirs is not mine
        and theirs.frames[:1] == mine.frames[:1]
        and theirs.sentence.terms == mine.sentence.terms
        and len(mine.sentence.terms - PLAIN) > 2
        and all(kind(value) != kind(best.value) or value is best.value for value in mine.sentence.values)
        and {v.text for v in theirs.sentence.values} - {rival.value.text} <= {v.text for v in mine.sentence.values}
        and _is_sure(rival)
    )


def _is_sure(rival: _Candidate) -> bool:
    """Whether the rival is beyond doubt a value of the claim's own subject."""
    mention, claimed, stated = rival.mention, rival.mention.topic.value, rival.value
    if isinstance(claimed, Identifier):
        if mention.value is None or claimed.form is Form.CAPITALS or is_subject(claimed, mention.topic.claim):
            return False
    elif isinstance(claimed, Ordered) and isinstance(stated, Ordered):
        unbounded = claimed.bound is stated.bound is Bound.NONE
        if unbounded and claimed.negated != stated.negated:
            return False
    if len(mention.shared) < 2 or (mention.lacking and (mention.extra or len(mention.lacking) > 1)):
        return False
    if len(mention.extra) > len(mention.shared & mention.terms) + 2:
        return False
    return not _narrows(mention) and not mention.is_other_thing


def _narrows(mention: Mention) -> bool:
    """Whether the statement is about a part or a special case: "the X1 crate", "the dose for children"."""
    text, words = mention.statement.sentence.text, mention.words
    joints = {word.end + 1 for word in words if word.term in mention.shared}
    starts = {word.start for word in words if word.term in mention.shared}
    return any(
        word.start in joints or word.end + 1 in starts or _NARROWING.search(text, max(0, word.start - 12), word.start)
        for word in words
        if word.term in mention.extra
    )


def _by_its_ends(claimed: Quantity, candidates: list[_Candidate]) -> ValueCheck | None:
    """A range that the evidence gives as a least and a greatest value."""
    found = []
    for end, bound in ((claimed.low, Bound.AT_LEAST), (claimed.high, Bound.AT_MOST)):
        limit = replace(claimed, low=end, high=end, bound=bound, prescribed=True)
        found.append(
            [
                each
                for each in candidates
                if (agreement(limit, each.value) or 0) >= Match.DERIVED
                and isinstance(each.value, Quantity)
                and not each.value.is_range
                and each.mention.coverage >= SAME_THING
                and not each.mention.has_other_owner
            ]
        )
    return found[0][0].check(Match.DERIVED) if all(found) else None
