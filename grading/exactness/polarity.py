"""Whether one sentence denies what another says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grading.exactness.clauses import NEGATION, clause_at
from grading.exactness.conditions import condition_spans
from grading.exactness.sentences import Sentence
from grading.exactness.statements import Statement
from grading.exactness.values import Ordered
from grading.exactness.vocabulary import PLAIN, term

_SCOPE = 3
"""How many terms after a negation are taken as what it denies."""
_NARROW = re.compile(r"\bwithout\b|\bnon-", re.IGNORECASE)
_PASSIVE = re.compile(r"prohibited|forbidden|banned|disallowed|contraindicated|avoided|ineligible", re.IGNORECASE)
_IMPLIED = re.compile(
    r"\b(?:free|lacks?|lacking|lacked|absen\w+|rarely|seldom|hardly|den(?:y|ies|ied)|refus\w+|reject\w+|exclu\w+"
    r"|stop(?:s|ped)|ceased?|discontinu\w+"
    r"|prevent\w*|independent\w*|regardless|exempt|optional|zero|except|instead|rather|yet to|against|non[a-z]{4,}"
    r"|un(?!der|it|ion|iv|til|iq)[a-z]{3,}|i[mnlr](?:possible|valid|legal|effective|active|compatible|sufficient))\b",
    re.IGNORECASE,
)
_NEEDS = re.compile(r"\b(?:requires?|needs?)\b", re.IGNORECASE)
_WITHOUT = re.compile(r"\bwithout\b", re.IGNORECASE)
_PERMISSION = frozenset(map(term, ["allow", "recommend", "apply", "longer"]))


@dataclass(frozen=True, slots=True)
class _Denial:
    terms: frozenset[str]
    clause: frozenset[str]
    counts: bool
    """False where it is part of a bound or a condition, which are compared as such."""
    narrow: bool
    """Whether it denies one word, as "without" does."""


def _denials(sentence: Sentence) -> Iterator[_Denial]:
    text = sentence.text
    for cue in (*NEGATION.finditer(text), *_NARROW.finditer(text)):
        start, end = clause_at(text, cue.start())
        before = [word.term for word in sentence.words if start <= word.start < cue.start()][::-1]
        after = [word.term for word in sentence.words if cue.end() <= word.start < end]
        if _PASSIVE.fullmatch(cue[0]) or set(after) <= _PERMISSION:
            after = before + after
        scope = ([each for each in after if each not in PLAIN] or after)[: 1 if cue.re is _NARROW else _SCOPE]
        limits = [value for value in sentence.values if isinstance(value, Ordered) and cue.start() < value.end <= end]
        absorbed = any(value.turned or value.former or value.start <= cue.start() for value in limits)
        conditional = any(opening <= cue.start() < closing for opening, closing in condition_spans(text))
        counts = not absorbed and not conditional
        yield _Denial(frozenset(scope), sentence.terms_in((start, end)), counts, narrow=cue.re is _NARROW)


def _denies(denier: Sentence, other: Sentence, others_terms: frozenset[str]) -> bool:
    mine, theirs = list(_denials(denier)), list(_denials(other))
    # A "without" that both have does not stand for a "not" that only one has.
    shared = {each.terms for each in mine if each.narrow}
    for denial in mine:
        if denial.counts and denial.terms and denial.terms <= others_terms:
            excuses = [each for each in theirs if denial.narrow or not (each.narrow and each.terms in shared)]
            also_denied = any(excuse.clause & denial.terms or not excuse.clause for excuse in excuses)
            if not also_denied and not _implies_denial(other, denier, denial):
                return True
    return False


def _implies_denial(sentence: Sentence, denier: Sentence, denial: _Denial) -> bool:
    """Whether the sentence may deny the same without a negation, as "lacks wings" does "has no wings"."""
    return any(
        found[0].lower() not in denier.text.lower()
        and term(found[0]) not in denier.terms  # "Excludes" is not what "does not exclude" implies.
        and denial.terms & sentence.terms_in(clause_at(sentence.text, found.start()))
        for found in _IMPLIED.finditer(sentence.text)
    )


def _states_the_need(sentence: Sentence, denier: Sentence) -> bool:
    """Whether the two are like "entry requires a pass" and "do not enter without a pass"."""
    needs, barred = _NEEDS.search(sentence.text), _WITHOUT.search(denier.text)
    if not needs or not barred or not NEGATION.search(denier.text, 0, barred.start()):
        return False
    if NEGATION.search(sentence.text) or _WITHOUT.search(sentence.text):
        return False
    needed = denier.terms_in((barred.end(), len(denier.text)))
    return bool(needed) and needed == sentence.terms_in((needs.end(), len(sentence.text)))


def opposed(claim: Sentence, statement: Statement) -> bool:
    """Whether one of the two denies something that the other plainly asserts."""
    stated = statement.sentence
    if _states_the_need(claim, stated) or _states_the_need(stated, claim):
        return False
    # What the sentence before it denies, this one does not assert by referring back.
    denied = frozenset(term for each in statement.earlier for denial in _denials(each) for term in denial.terms)
    return _denies(claim, stated, stated.terms | (statement.context - denied)) or _denies(stated, claim, claim.terms)
