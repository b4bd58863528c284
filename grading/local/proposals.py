"""Words each outcome of the weighing as a proposal, with a finding for every piece of evidence."""

from collections.abc import Iterable

from connectors.passages import Currency
from grading.case import Case, Finding, Proposal
from grading.local.appraisal import Backing, Objection
from grading.local.premises import Premise
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason

_LONGEST_QUOTE = 300
_WORTH_SHOWING = 0.3
"""The support from which a passage that fell short is still named."""
_LAPSES = {
    Currency.SUPERSEDED: (Reason.SUPERSEDED_SOURCE, "is superseded"),
    Currency.EXPIRED: (Reason.EXPIRED_SOURCE, "has expired"),
    Currency.UNDATED: (Reason.UNDATED_SOURCE, "has no effective date"),
    Currency.NOT_YET_EFFECTIVE: (Reason.FUTURE_SOURCE, "is not yet in force"),
}


def backed(case: Case, backing: Backing, overruled: Iterable[Objection | None], *, doubt: str = "") -> Proposal:
    if backing.support >= case.thresholds.verified and not doubt:
        grade, reason = Grade.VERIFIED, Reason.STATED_IN_SOURCE
    else:
        grade, reason = Grade.SUPPORTED, Reason.WEAK_SUPPORT
    explanation = f"{_says(backing.premise)} {doubt}".strip()
    return Proposal(grade, reason, explanation, backing.support, _findings(case, [backing], overruled))


def disputed(case: Case, backing: Backing, objection: Objection) -> Proposal:
    explanation = f"{_says(backing.premise)} But {_says(objection.premise)}"
    findings = _findings(case, [backing], [objection])
    return Proposal(Grade.UNCONFIRMED, Reason.SOURCES_DISAGREE, explanation, backing.support, findings)


def contradicted(case: Case, objection: Objection, overruled: Iterable[Backing | None]) -> Proposal:
    findings = _findings(case, overruled, [objection])
    return Proposal(Grade.CONTRADICTED, objection.reason, _says(objection.premise), 0.0, findings)


def lapsed(case: Case, backing: Backing, currency: Currency) -> Proposal:
    reason, why = _LAPSES[currency]
    allowed = currency is Currency.SUPERSEDED and case.rules.on_superseded_source == "supported"
    grade = Grade.SUPPORTED if allowed else Grade.UNCONFIRMED
    explanation = f"{_says(backing.premise)} But that source {why}."
    return Proposal(grade, reason, explanation, backing.support, _findings(case, [backing], []))


def unbacked(case: Case, closest: Backing | None) -> Proposal:
    support, findings = closest.support if closest else 0.0, _findings(case, [], [])
    if closest and support >= _WORTH_SHOWING:
        explanation = f"No source in force quite states this. {_says(closest.premise)}"
        return Proposal(Grade.UNCONFIRMED, Reason.INSUFFICIENT_SUPPORT, explanation, support, findings)
    return Proposal(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "No source in force states this.", support, findings)


def _findings(
    case: Case, backings: Iterable[Backing | None], objections: Iterable[Objection | None]
) -> tuple[Finding, ...]:
    findings = {each.id: Finding(each.id, Stance.NEUTRAL) for each in case.evidence}
    premises = [(Stance.SUPPORTS, each.premise) for each in backings if each]
    premises += [(Stance.CONTRADICTS, each.premise) for each in objections if each]
    for stance, premise in premises:
        findings |= {each.id: Finding(each.id, stance, quote) for each, quote in premise.quotes.items()}
    return tuple(findings.values())


def _says(premise: Premise) -> str:
    evidence = premise.lead.evidence
    quote = " ".join(premise.quotes[evidence].split())
    quote = quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE]}…"
    more = " Other passages add to it." if len(premise.quotes) > 1 else ""
    return f"“{evidence.title[:100] or evidence.source}” says “{quote}”{more}"
