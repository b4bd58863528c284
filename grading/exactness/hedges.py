"""A claim that is firmer or wider than its evidence: "must" for "may", or a fact for what was only planned."""

import re
from collections.abc import Iterator

from grading.exactness.clauses import NEGATION, clause_at, is_past, prescribes
from grading.exactness.conditions import Condition
from grading.exactness.sentences import Sentence, Word
from grading.exactness.vocabulary import PLAIN, term

_OBLIGES = re.compile(r"\b(?:must|shall|(?:is|are) required to|(?:has|have) to) (?:be )?(\w+)", re.IGNORECASE)
_PERMITS = re.compile(r"\b(?:(?P<free>may|MAY|might|can|SHOULD)|should|ought to) (?:be )?(?P<verb>\w+)")
_RESTRICTS = re.compile(r"\b(?:must|shall|only|required|(?:has|have|needs?) to)\b", re.IGNORECASE)
_LIMITS = re.compile(r"\b(?:up to|at most|within)\b", re.IGNORECASE)
"""Who may return it within 30 days must return it within 30 days, if at all."""
_FORBIDS = re.compile(
    r"(?:\b(?:must|shall|may) not|\bcannot|\bnot (?:allowed|permitted) to|^do not|^never) (?:be )?(\w+)", re.IGNORECASE
)
_EXCUSES = re.compile(r"(?:(?:\bnot|n['’]t) (?:have|need|required|obliged) to|\bneed not) (?:be )?(\w+)", re.I)
_UNREALIZED = re.compile(
    r"""\b(?:(?:plan(?:s|ned|ning)?|inten(?:ds?|ding)|hop(?:es?|ed|ing)|propos(?:es?|ed|ing)|threaten(?:s|ed|ing)?
        |(?<!is\ )(?<!are\ )intended|tried|attempted|wanted|promised)\ to
    |(?:propos(?:es?|ed)|consider(?:s|ed|ing)|suggest(?:s|ed)|discuss(?:ed|ing))
        (?=\ [a-z]{2,20}ing\ (?:the|an?|its|their)\b)
    |(?:examin|investigat|test|ask|explor|assess|evaluat|stud[yi]|unclear|unknown|uncertain)\w{0,3}\ whether)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_DOUBTED = re.compile(
    r"\b(?:(?P<strongly>allegedly|supposedly|purportedly|might)|reportedly|possibly|probably|may|could)(?= [a-z])"
)
_HEDGED = re.compile(
    r"\b(?:(?:alleg|suppos|purport|report|possib|probab|potential|accus|claim|sai?[dy]|likel|seem|appear|some)\w*"
    r"|suspected|according|may|might|can|could|should|must|allowed|permitted|able|risk|if)\b",
    re.IGNORECASE,
)
_STAND_IN = re.compile(
    r"(?<=\bthe )(?:deputy|vice|assistant|acting|fake|counterfeit|imitation)[ -](?=\w)", re.IGNORECASE
)
"""A deputy chair is not the chair."""
_DEFINITE = re.compile(r"\bthe $", re.IGNORECASE)
_SCOPE = re.compile(
    r"(?:(?P<span>During|Until|Outside)|In|For|Among|Under|Within|On|At) (?!(?:addition|general|fact|example|instance"
    r"|particular|contrast|comparison|summary|short|conclusion|total|all|any|most|many|other|order|turn|practice|best"
    r"|average|first|last|least|present|this|these|that|our|its|the (?:same|other|end|time|moment))\b)"
    r"[^,;:()]{2,50}(?=, )"
)
_TENTATIVE = re.compile(
    r"\bto (?:be |have )?$|\b(?:will|would|may|might|could|whether|if|plan\w*|inten[dt]\w*|hop\w+|propos\w+"
    r"|threat\w*|tri(?:ed|es)|try\w*|attempt\w*|want\w*|offer\w*|promis\w+|consider\w*|suggest\w*|discuss\w*|aim\w*"
    r"|goal)\b",
    re.IGNORECASE,
)


def dropped_hedges(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    if not NEGATION.search(claim.text):
        yield from _only_permitted(claim, stated)
        yield from _only_suspected(claim, stated)
    yield from _only_excused(claim, stated)
    yield from _only_entertained(claim, stated)
    yield from _only_a_stand_in(claim, stated)
    yield from _only_in_scope(claim, stated)


def _only_permitted(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    """Yield "may award" where the claim says "must award". An everyday "should" is often meant as "must"."""
    demanded = {term(found[1]) for found in _OBLIGES.finditer(claim.text)}
    if demanded and not _RESTRICTS.search(stated.text) and not NEGATION.search(stated.text):
        for found in _PERMITS.finditer(stated.text):
            if term(found["verb"]) in demanded:
                yield Condition(found[0], binding=bool(found["free"]) and not _LIMITS.search(stated.text))


def _only_excused(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    """Yield "need not sign" where the claim says "must not sign"."""
    forbidden = {term(found[1]) for found in _FORBIDS.finditer(claim.text)}
    return (
        Condition(found[0], binding=True) for found in _EXCUSES.finditer(stated.text) if term(found[1]) in forbidden
    )


def _only_entertained(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    """Yield "proposed raising the fee" where the claim says "raised the fee"."""
    for found in _UNREALIZED.finditer(stated.text):
        end = clause_at(stated.text, found.end())[1]
        if (verb := _governed(found, claim, stated)) and not _TENTATIVE.search(claim.text, 0, verb.start):
            yield Condition(stated.text[found.start() : end].rstrip(" ,.;"), binding=True)


def _only_suspected(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    # A word that the two share, such as the "risk" of "might cut the risk", hedges nothing.
    hedges = {found[0].casefold() for found in _HEDGED.finditer(claim.text)}
    shared = {
        found[0].casefold() for found in _HEDGED.finditer(stated.text) if not _DOUBTED.match(stated.text, found.start())
    }
    if hedges <= shared:
        for found in _DOUBTED.finditer(stated.text):
            if _governed(found, claim, stated) and not NEGATION.match(stated.text, found.end() + 1):
                yield Condition(found[0], binding=bool(found["strongly"]))


def _only_a_stand_in(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    for found in _STAND_IN.finditer(stated.text):
        noun = _governed(found, claim, stated)
        if noun and not _STAND_IN.search(claim.text) and _DEFINITE.search(claim.text, 0, noun.start):
            yield Condition(found[0].strip(" -"), binding=True)


def _only_in_scope(claim: Sentence, stated: Sentence) -> Iterator[Condition]:
    """Yield "In mice" where the claim is of no case in particular. What happened somewhere did happen."""
    if (found := _SCOPE.match(stated.text)) and not is_past(stated.text) and not is_past(claim.text):
        terms = stated.terms_in(found.span()) - PLAIN
        if terms and not terms & claim.terms and claim.terms - PLAIN <= stated.terms:
            yield Condition(found[0], binding=bool(found["span"]) and not prescribes(stated.text))


def _governed(cue: re.Match[str], claim: Sentence, stated: Sentence) -> Word | None:
    """Return the claim's word that follows the cue in the evidence, unless it also stands there without the cue."""
    end = clause_at(stated.text, cue.end())[1]
    first = next((word for word in stated.words if cue.end() <= word.start < end), None)
    if first is None or sum(word.term == first.term for word in stated.words) > 1:
        return None
    return next((word for word in claim.words if word.term == first.term), None)
