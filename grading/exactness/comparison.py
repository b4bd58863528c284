"""Sets a whole claim against some passages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from grading.exactness.agreement import agreement
from grading.exactness.binding import SAME_THING, ValueCheck, check_value
from grading.exactness.conditions import Condition, dropped_conditions
from grading.exactness.hedges import dropped_hedges
from grading.exactness.identifiers import normal
from grading.exactness.names import left_out, lookalikes
from grading.exactness.opposites import has_opposite_word
from grading.exactness.polarity import opposed
from grading.exactness.roles import reverses_roles
from grading.exactness.sentences import Sentence, Word, read_sentence
from grading.exactness.splices import unspliced
from grading.exactness.statements import Excerpt, Statement, statements
from grading.exactness.subjects import Mention, Topic, unmatched
from grading.exactness.values import Form, Identifier, Match, Quantity

_ON_TOPIC = 0.2


@dataclass(frozen=True, slots=True)
class Comparison:
    values: tuple[ValueCheck, ...]
    """One for each value in the claim, in order."""
    coverage: float
    """The share of the claim's terms that the excerpts have between them, from 0 to 1."""
    on_topic: bool
    """Whether they share enough of them to be about the claim at all. A model's name alone is not enough."""
    lacking: frozenset[str]
    """The stems of the claim's telling words that the closest sentence and its headings do not have."""
    about_another: bool
    """Whether all that they say is about another model or part than the claim's."""
    opposite: str = ""
    """The closest sentence, if only one of the two has a negation, or it has an opposite word or reversed roles."""
    condition: Condition | None = None
    """A condition on the closest sentence that the claim leaves out."""
    renamed: str = ""
    """A name in the claim, if the closest sentence has another in its place."""
    variant: str = ""
    """The closest sentence, if it starts as the claim does and ends in other words."""
    reworded: str = ""
    """A word of the claim, if the closest sentence is the same but for another word in its place."""
    denied: bool = False
    """Whether `opposite` rests on a negation. An opposite word is less sure: it may name another case."""

    @property
    def match(self) -> Match:
        """The worst among the values, or EXACT where there are none."""
        return min((check.match for check in self.values), default=Match.EXACT)

    @property
    def fails(self) -> bool:
        """Whether a value or a name keeps the claim from passing on these excerpts."""
        return self.about_another or bool(self.renamed) or any(check.fails for check in self.values)


def compare(claim: str, excerpts: Sequence[Excerpt]) -> Comparison:
    return _compare(claim, tuple(excerpts))


@lru_cache(maxsize=256)  # The grader and the resolver ask about the same passages.
def _compare(claim: str, excerpts: tuple[Excerpt, ...]) -> Comparison:
    stated = [(index, each) for index, excerpt in enumerate(excerpts) for each in statements(excerpt)]
    sentence = _read_claim(claim, [each for _, each in stated])
    checks = unspliced([check_value(value, sentence, stated) for value in sentence.values], sentence, stated)
    checks = _with_conversions(checks, claim)
    topic = Topic(sentence)
    mentions = [Mention(topic, statement) for _, statement in stated]
    found = frozenset(term for _, statement in stated for term in statement.all_terms)
    matched = {c.value.key for c in checks if isinstance(c.value, Identifier) and c.match is Match.EXACT}
    absent = unmatched(sentence.terms, found) - matched
    coverage = 1 - len(absent) / len(sentence.terms) if sentence.terms else float(bool(stated))
    described = sentence.terms - {each.key for each in sentence.identifiers}
    measured = any(check.match >= Match.DERIVED and not isinstance(check.value, Identifier) for check in checks)
    on_topic = coverage >= _ON_TOPIC and (measured or not described or bool(described - absent))
    relevant = [mention for mention in mentions if not mention.has_other_owner]
    lacking = min((mention.lacking - matched for mention in relevant), key=len, default=sentence.terms)
    about_another = bool(mentions) and not relevant
    closest = _closest(relevant, checks)
    if not closest:
        return Comparison(checks, coverage, on_topic, lacking, about_another)
    first = closest[0]
    renamed = _renamed(closest, relevant, found)
    opposites = [opposed(sentence, each.statement) for each in closest]
    denied = all(opposites) and _says_as_much(first, checks)
    reversed_ = all(
        _has_opposite_word(sentence, each, checks) or reverses_roles(sentence, each.statement.sentence)
        for each in closest
    )
    conditions = [_weightiest_condition(sentence, mention.statement) for mention in closest]
    reworded = first.substituted if all(each.substituted for each in closest) else None
    return Comparison(
        values=checks,
        coverage=coverage,
        on_topic=on_topic,
        lacking=lacking,
        about_another=about_another,
        opposite=first.statement.sentence.text if denied or reversed_ else "",
        denied=denied,
        condition=min(conditions, key=lambda each: (each is not None, each is not None and each.binding)),
        renamed=claim[renamed.start : renamed.end] if renamed else "",
        reworded=claim[reworded.start : reworded.end] if reworded else "",
        variant=first.statement.sentence.text if all(_ends_otherwise(sentence, each) for each in closest) else "",
    )


def unlisted_name(claim: str, excerpts: Sequence[Excerpt]) -> str:
    """Return the claim's subject, if the excerpts say just this of a list of others, and nowhere plainly of it."""
    return left_out(read_sentence(claim), [each for excerpt in excerpts for each in statements(excerpt)])


def _read_claim(claim: str, stated: Sequence[Statement]) -> Sentence:
    squeezed = normal(claim)
    codes = {each.key for s in stated for each in s.sentence.identifiers if each.form is Form.CODE}
    return read_sentence(claim, "", frozenset(code for code in codes if code in squeezed))


def _weightiest_condition(claim: Sentence, statement: Statement) -> Condition | None:
    dropped = [*dropped_conditions(claim, statement), *dropped_hedges(claim, statement.sentence)]
    return max(dropped, key=lambda condition: condition.binding, default=None)


def _with_conversions(checks: tuple[ValueCheck, ...], claim: str) -> tuple[ValueCheck, ...]:
    """Count the second value of "350 °F (175 °C)" as derived, if the evidence has only the first."""
    settled = list(checks)
    for at, (first, second) in enumerate(pairwise(checks), 1):
        given, added = first.value, second.value
        is_unstated = second.match < Match.DERIVED and second.found in (None, first.found)
        if first.match < Match.DERIVED or not is_unstated or claim[given.end : added.start] != " (":
            continue
        if isinstance(given, Quantity) and isinstance(added, Quantity) and given.unit != added.unit:
            loosely = replace(added, approximate=True, bound=given.bound, turned=given.turned)
            if given.unit.family == added.unit.family and (agreement(loosely, given) or 0) >= Match.DERIVED:
                settled[at] = replace(first, value=added, match=Match.DERIVED)
    return tuple(settled)


def _closest(mentions: list[Mention], checks: Sequence[ValueCheck]) -> list[Mention]:
    """Return the statements that say the most of the claim, if any says enough."""
    bearing = [c.sentence for c in checks if c.match >= Match.DERIVED and not isinstance(c.value, Identifier)]

    def closeness(mention: Mention) -> tuple[int, int]:
        own = mention.statement.sentence
        return len(mention.shared) + bearing.count(own.text), len(mention.shared & own.terms)

    near = [each for each in mentions if _is_near(each) or each.statement.sentence.text in bearing]
    best = max(map(closeness, near), default=None)
    return [each for each in near if closeness(each) == best][:20]


def _is_near(mention: Mention) -> bool:
    """In a claim of two terms, a near miss or an opposite of one leaves too little to go by coverage."""
    claim, statement = mention.topic.claim, mention.statement
    if len(claim.terms) == 2 and len(mention.shared) == 1:
        return bool(lookalikes(claim, statement)) or has_opposite_word(claim.text, statement.sentence.text)
    return mention.coverage >= SAME_THING


def _renamed(closest: list[Mention], mentions: list[Mention], found: frozenset[str]) -> Word | None:
    """Return a name that the closest statements replace, or that is nowhere while a near miss of it is."""
    if all(each.renamed for each in closest):
        return closest[0].renamed
    near = (each for each in mentions if each.coverage >= SAME_THING)
    missed = (word for each in near for word in lookalikes(each.topic.claim, each.statement))
    return next((word for word in missed if word.is_name and word.term not in found), None)


def _says_as_much(mention: Mention, checks: Sequence[ValueCheck]) -> bool:
    """Whether the statement is about all that the claim is: "not 45" does not deny "52"."""
    if mention.is_other_case or mention.is_other_thing or mention.coverage < SAME_THING:
        return False
    return not any(check.fails for check in checks)


def _has_opposite_word(claim: Sentence, mention: Mention, checks: Sequence[ValueCheck]) -> bool:
    if len(mention.lacking) > 1 or any(check.fails for check in checks):
        return False
    return has_opposite_word(claim.text, mention.statement.sentence.text)


def _ends_otherwise(claim: Sentence, mention: Mention) -> bool:
    terms = [word.term for word in claim.words]
    shared = next((at for at, term in enumerate(terms) if term in mention.lacking), 0)
    return shared >= 2 and len(mention.lacking) <= 2 and 0 < len(mention.extra) <= 3 and len(terms) - shared <= 3
