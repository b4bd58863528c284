"""A claim that is firmer than its evidence: "must" for "may", or a fact for what was only planned or asked."""

import re
from collections.abc import Iterator

from grading.exactness.clauses import NEGATION, clause_at
from grading.exactness.conditions import Condition
from grading.exactness.sentences import Sentence
from grading.exactness.vocabulary import term

_OBLIGES = re.compile(r"\b(?:must|shall|(?:is|are) required to|(?:has|have) to) (?:be )?(\w+)", re.IGNORECASE)
_PERMITS = re.compile(r"\b(?:(?P<free>may|MAY|might|can|SHOULD)|should|ought to) (?:be )?(?P<verb>\w+)")
_RESTRICTS = re.compile(r"\b(?:must|shall|only|up to|at most|within|required)\b", re.IGNORECASE)
_UNREALIZED = re.compile(
    r"""\b(?:(?:plan(?:s|ned|ning)?|inten(?:ds?|ded|ding)|hop(?:es?|ed|ing)|propos(?:es?|ed|ing)|threaten(?:s|ed|ing)?
        |tried|attempted|wanted|offered|promised)\ to
    |(?:propos(?:es?|ed)|consider(?:s|ed|ing)|suggest(?:s|ed)|discuss(?:ed|ing))
        (?=\ [a-z]{2,20}ing\ (?:the|an?|its|their)\b)
    |(?:examin|investigat|test|ask|explor|assess|evaluat|stud[yi]|unclear|unknown|uncertain)\w{0,3}\ whether)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_TENTATIVE = re.compile(
    r"\b(?:to|will|would|may|might|could|whether|if|plan\w*|inten[dt]\w*|hop\w+|propos\w+|threat\w*|tri(?:ed|es)|try\w*"
    r"|attempt\w*|want\w*|offer\w*|promis\w+|consider\w*|suggest\w*|discuss\w*|aim\w*|goal)\b",
    re.IGNORECASE,
)


def dropped_hedges(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    if not NEGATION.search(claim.text):
        yield from _only_permitted(claim, stated)
    yield from _only_entertained(claim, stated)


def _only_permitted(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    """Yield "may award" where the claim says "must award". An everyday "should" is often meant as "must"."""
    demanded = {term(found[1]) for found in _OBLIGES.finditer(claim.text)}
    if demanded and not _RESTRICTS.search(stated.text) and not NEGATION.search(stated.text):
        for found in _PERMITS.finditer(stated.text):
            if term(found["verb"]) in demanded:
                yield Condition(found[0], binding=bool(found["free"]))


def _only_entertained(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    """Yield "proposed raising the fee" where the claim says "raised the fee"."""
    for found in _UNREALIZED.finditer(stated.text):
        end = clause_at(stated.text, found.end())[1]
        under = [word for word in stated.words if found.end() <= word.start < end]
        elsewhere = stated.terms_in((0, found.start())) | stated.terms_in((end, len(stated.text)))
        if not under or under[0].term not in claim.terms - elsewhere:
            continue
        verb = next(word for word in claim.words if word.term == under[0].term)
        if not _TENTATIVE.search(claim.text, 0, verb.start):
            yield Condition(stated.text[found.start() : end].rstrip(" ,.;"), binding=True)
