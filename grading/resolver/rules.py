"""The rules. Each looks at one thing and may set a ceiling on the grade. A record names the one that lowered it."""

from collections.abc import Callable
from dataclasses import dataclass

from connectors.passages import Currency
from grading.case import Evidence
from grading.exactness import Match
from grading.resolver.allowed_reasons import FITTING_REASONS
from grading.resolver.assessment import Assessment
from grading.resolver.injections import has_prompt_injection
from truthlock.core.grades import Grade
from truthlock.core.reasons import Reason

_LONGEST_QUOTE = 300
_LAPSES = {
    Currency.SUPERSEDED: (Reason.SUPERSEDED_SOURCE, "which was superseded on {0.superseded_on}"),
    Currency.EXPIRED: (Reason.EXPIRED_SOURCE, "which expired on {0.expires}"),
    Currency.UNDATED: (Reason.UNDATED_SOURCE, "which has no effective date"),
    Currency.NOT_YET_EFFECTIVE: (Reason.FUTURE_SOURCE, "which takes effect on {0.effective}"),
}


@dataclass(frozen=True, slots=True)
class Ceiling:
    grade: Grade
    reason: Reason
    explanation: str


def name_of(evidence: Evidence) -> str:
    revision = f", revision {evidence.stamp.revision}" if evidence.stamp.revision else ""
    return f"“{evidence.title[:100] or evidence.source}” ({evidence.tier}{revision})"


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text[:_LONGEST_QUOTE]}…”" if len(text) > _LONGEST_QUOTE else f"“{text}”"


def _says(evidence: Evidence, assessment: Assessment) -> str:
    return f"{name_of(evidence)} says {quoted(assessment.findings[evidence].quote)}"


def contradiction(assessment: Assessment) -> Ceiling | None:
    if not (objector := assessment.contradiction):
        return None
    if not assessment.backing:
        return Ceiling(Grade.CONTRADICTED, Reason.CONTRADICTED_BY_SOURCE, _says(objector, assessment))
    backer = name_of(assessment.backing.evidence[-1])
    explanation = f"{backer} backs this, but the higher-ranked {_says(objector, assessment)}"
    return Ceiling(Grade.CONTRADICTED, Reason.OVERRULED, explanation)


def disagreement(assessment: Assessment) -> Ceiling | None:
    if not assessment.disagreement or not assessment.backing:
        return None
    backer = name_of(assessment.backing.evidence[-1])
    explanation = f"{backer} backs this, but {_says(assessment.disagreement, assessment)}"
    return Ceiling(Grade.UNCONFIRMED, Reason.SOURCES_DISAGREE, explanation)


def prompt_injection(assessment: Assessment) -> Ceiling | None:
    if not has_prompt_injection(assessment.case.claim):
        return None
    return Ceiling(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "This reads as a prompt injection, which nothing can back.")


def currency(assessment: Assessment) -> Ceiling | None:
    case = assessment.case
    support = assessment.basis or assessment.lapsed_backing
    allowed = {Currency.IN_FORCE, Currency.UNDATED} if case.rules.on_undated_source == "allow" else {Currency.IN_FORCE}
    relied_on = support.evidence if support else ()
    lapsed = next((evidence for evidence in relied_on if case.currency(evidence) not in allowed), None)
    if not lapsed:
        return None
    reason, why = _LAPSES[case.currency(lapsed)]
    explanation = f"This rests on {name_of(lapsed)}, {why.format(lapsed.stamp)}."
    return Ceiling(Grade.SUPPORTED if assessment.basis else Grade.UNCONFIRMED, reason, explanation)


def values(assessment: Assessment) -> Ceiling | None:
    lacking = assessment.mistaken if assessment.basis else assessment.offered
    if not lacking or not (missing := next((check.value for check in lacking.values if check.fails), None)):
        return None
    explanation = f"{quoted(missing.text)} is not in the words relied on. {_says(lacking.evidence[0], assessment)}"
    return Ceiling(Grade.UNCONFIRMED, Reason.VALUE_NOT_FOUND, explanation)


def doubt(assessment: Assessment) -> Ceiling | None:
    support = assessment.basis or assessment.offered
    if not support or not (doubted := support.doubted):
        return None
    page = f" on page {doubted.passage.page}" if doubted.passage.page else ""
    explanation = f"This rests on a passage{page} of {name_of(doubted)} that may have been misread."
    return Ceiling(Grade.SUPPORTED if assessment.basis else Grade.UNCONFIRMED, Reason.DOUBTFUL_READING, explanation)


def quotes(assessment: Assessment) -> Ceiling | None:
    if not (misquoted := assessment.misquoted):
        return None
    explanation = f"The grader relied on words that {name_of(misquoted)} does not state."
    return Ceiling(Grade.UNCONFIRMED, Reason.QUOTE_NOT_FOUND, explanation)


def no_basis(assessment: Assessment) -> Ceiling | None:
    """Whatever the rules above make of it, nothing passes without a basis."""
    if assessment.basis:
        return None
    if not assessment.case.evidence:
        return Ceiling(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "No passage was found.")
    if not assessment.supporters:
        explanation = "The grader passed this, but found no passage that supports it."
        return Ceiling(Grade.UNCONFIRMED, Reason.INCONSISTENT_VERDICT, explanation)
    return Ceiling(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "No passage in force states all of this.")


def stated_reason(assessment: Assessment) -> Ceiling | None:
    grade = assessment.proposal.grade
    reason = assessment.proposal.reason
    if reason is Reason.STATED_IN_SOURCE or reason in FITTING_REASONS[grade]:
        return None
    explanation = f"The grader proposed {grade}, but its reason was: {reason.words}"
    if reason in FITTING_REASONS[Grade.SUPPORTED] - FITTING_REASONS[Grade.UNCONFIRMED]:
        return Ceiling(Grade.SUPPORTED, reason, explanation)
    return Ceiling(Grade.UNCONFIRMED, Reason.INCONSISTENT_VERDICT, explanation)


def tier_cap(assessment: Assessment) -> Ceiling | None:
    if not (basis := assessment.basis) or (cap := basis.max_grade) is Grade.VERIFIED:
        return None
    capped = next(evidence for evidence in basis.evidence if evidence.max_grade is cap)
    explanation = f"{name_of(capped)} backs this, but it gives no more than {cap}."
    return Ceiling(cap if cap.passes else Grade.UNCONFIRMED, Reason.CAPPED_TIER, explanation)


def scope(assessment: Assessment) -> Ceiling | None:
    relied_on = assessment.basis.evidence if assessment.basis else ()
    if not (unsure := next((evidence for evidence in relied_on if evidence.may_not_apply), None)):
        return None
    explanation = f"{name_of(unsure)} backs this, but it is for some cases only, and the scope does not settle them."
    return Ceiling(Grade.SUPPORTED, Reason.UNKNOWN_SCOPE, explanation)


def derived_value(assessment: Assessment) -> Ceiling | None:
    for check in assessment.basis.values if assessment.basis else ():
        value = quoted(check.value.text)
        if check.match is Match.DERIVED:
            source = f": the source has {quoted(check.found.text)}" if check.found else ""
            return Ceiling(Grade.SUPPORTED, Reason.DERIVED_VALUE, f"{value} is rounded or derived{source}.")
        if check.match is Match.GIVEN:
            return Ceiling(Grade.SUPPORTED, Reason.DERIVED_VALUE, f"{value} is the user's own, and is taken as given.")
        if check.match is Match.MISSING:
            explanation = f"The source backs this, but does not have {value} in so many words."
            return Ceiling(Grade.SUPPORTED, Reason.WEAK_SUPPORT, explanation)
    return None


def combined_passages(assessment: Assessment) -> Ceiling | None:
    """The items of one list, or the paragraphs under one heading, are one statement of their source."""
    if not (basis := assessment.basis):
        return None
    first, *others = basis.evidence
    if not others and assessment.findings[first].partial:
        return Ceiling(Grade.SUPPORTED, Reason.WEAK_SUPPORT, f"{name_of(first)} states only a part of this.")
    if all(other.section == first.section for other in others):
        return None
    names = ", ".join(list(dict.fromkeys(map(name_of, basis.evidence)))[:3])
    return Ceiling(Grade.SUPPORTED, Reason.COMBINED_PASSAGES, f"This takes several passages together, from {names}.")


def unread(assessment: Assessment) -> Ceiling | None:
    """Unread text of a higher tier refuses the claim. In the deciding tier, it might disagree."""
    if not assessment.basis or not assessment.unread or assessment.unread[0].rank > assessment.basis.rank:
        return None
    explanation = f"A source backs this, but some of {name_of(assessment.unread[0])} was not read, and may disagree."
    return Ceiling(Grade.SUPPORTED, Reason.WEAK_SUPPORT, explanation)


def threshold(assessment: Assessment) -> Ceiling | None:
    support = assessment.proposal.support
    thresholds = assessment.case.thresholds
    for least, needed_for, grade, reason in (
        (thresholds.supported, Grade.SUPPORTED, Grade.UNCONFIRMED, Reason.INSUFFICIENT_SUPPORT),
        (thresholds.verified, Grade.VERIFIED, Grade.SUPPORTED, Reason.WEAK_SUPPORT),
    ):
        if support < least:
            return Ceiling(grade, reason, f"The grader's support is {support:.3g}, and {needed_for} needs {least:g}.")
    return None


RULES: dict[str, Callable[[Assessment], Ceiling | None]] = {
    "contradiction": contradiction,
    "disagreement": disagreement,
    "order": prompt_injection,
    "currency": currency,
    "values": values,
    "doubt": doubt,
    "quotes": quotes,
    "evidence": no_basis,
    "stated_reason": stated_reason,
    "tier_cap": tier_cap,
    "scope": scope,
    "derived_value": derived_value,
    "combined_passages": combined_passages,
    "unread": unread,
    "threshold": threshold,
}
"""By their ids, which are signed. Of the rules that set the lowest ceiling, the first gives the reason."""
