"""The rules. Each looks at one thing and may set a ceiling on the grade. A record names the one that lowered it."""

from collections.abc import Callable
from dataclasses import dataclass

from connectors.passages import Currency
from grading.exactness import Comparison, Identifier, Match
from grading.resolver.fitting import FITTING_REASONS
from grading.resolver.hearing import Hearing
from grading.resolver.witnesses import Witness
from truthlock.core.grades import Grade, Stance, strength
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


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}”"


def _unbacked(hearing: Hearing) -> tuple[Witness, Comparison] | None:
    """Where nothing backs the claim, return the passage in force that came closest."""
    supporters = [each for each in hearing.supporters if each.counts]
    if hearing.basis or not supporters:
        return None
    closest = max(supporters, key=lambda each: each.comparison.coverage)
    return (closest, closest.comparison) if closest.comparison.on_topic else None


def contradiction(hearing: Hearing) -> Ceiling | None:
    if not (objection := hearing.contradiction):
        return None
    says = f"{objection.witness.name} says {_quoted(objection.sentence)}"
    if hearing.backing:
        backer = hearing.backing.witnesses[0].name
        return Ceiling(Grade.CONTRADICTED, Reason.OVERRULED, f"{backer} backs this, but the higher-ranked {says}")
    if objection.value:
        return Ceiling(
            Grade.CONTRADICTED, Reason.VALUE_MISMATCH, f"The claim has {_quoted(objection.value)}, but {says}"
        )
    return Ceiling(Grade.CONTRADICTED, Reason.CONTRADICTED_BY_SOURCE, says)


def disagreement(hearing: Hearing) -> Ceiling | None:
    if not (objection := hearing.disagreement):
        return None
    backer = hearing.basis.witnesses[0].name if hearing.basis else "One source"
    explanation = f"{backer} backs this, but {objection.witness.name} says {_quoted(objection.sentence)}"
    return Ceiling(Grade.UNCONFIRMED, Reason.SOURCES_DISAGREE, explanation)


def currency(hearing: Hearing) -> Ceiling | None:
    backing = hearing.basis or hearing.lapsed_backing
    if backing is None:
        return None
    allowed = {Currency.IN_FORCE, *[Currency.UNDATED] * (hearing.case.rules.on_undated_source == "allow")}
    lapsed = [each for each in backing.witnesses if each.currency not in allowed]
    if not lapsed or (len(lapsed) < len(backing.witnesses) and not backing.combined):
        return None
    reason, why = _LAPSES[lapsed[0].currency]
    explanation = f"This rests on {lapsed[0].name}, {why.format(lapsed[0].evidence.stamp)}."
    return Ceiling(Grade.SUPPORTED if hearing.basis else Grade.UNCONFIRMED, reason, explanation)


def subject(hearing: Hearing) -> Ceiling | None:
    if not (unbacked := _unbacked(hearing)):
        return None
    witness, comparison = unbacked
    if name := hearing.unlisted([witness]):
        explanation = f"The sources say this of a list of names that does not have {_quoted(name)}."
    elif comparison.renamed:
        explanation = f"{witness.name} has another name in place of {_quoted(comparison.renamed)}."
    elif comparison.about_another:
        explanation = f"The passage in {witness.name} is about another model or part."
    else:
        return None
    return Ceiling(Grade.UNCONFIRMED, Reason.OTHER_SUBJECT, explanation)


def values(hearing: Hearing) -> Ceiling | None:
    if not (unbacked := _unbacked(hearing)):
        return None
    witness, comparison = unbacked
    if not (failed := [check for check in comparison.values if check.fails]):
        return None
    check = min(failed, key=lambda each: (isinstance(each.value, Identifier), each.found is None))
    closest = f" The closest is {_quoted(check.sentence)}" if check.found else ""
    explanation = f"{witness.name} does not give {_quoted(check.value.text)} for this.{closest}"
    return Ceiling(Grade.UNCONFIRMED, Reason.VALUE_NOT_FOUND, explanation)


def negation(hearing: Hearing) -> Ceiling | None:
    if not (unbacked := _unbacked(hearing)) or not unbacked[1].opposite:
        return None
    explanation = f"{unbacked[0].name} seems to say the opposite: {_quoted(unbacked[1].opposite)}"
    return Ceiling(Grade.UNCONFIRMED, Reason.INCONSISTENT_VERDICT, explanation)


def condition(hearing: Hearing) -> Ceiling | None:
    found = (hearing.basis.witnesses[0], hearing.basis.comparison) if hearing.basis else _unbacked(hearing)
    if not found or not (dropped := found[1].condition) or not (hearing.basis or dropped.binding):
        return None
    explanation = f"{found[0].name} adds a condition that the claim does not keep: {_quoted(dropped.text)}."
    return Ceiling(Grade.SUPPORTED if hearing.basis else Grade.UNCONFIRMED, Reason.CONDITION_DROPPED, explanation)


def quotes(hearing: Hearing) -> Ceiling | None:
    claimed = {each.evidence for each in hearing.proposal.findings if each.stance is Stance.SUPPORTS}
    misquoted = [each for each in hearing.witnesses if each.finding is None and each.evidence.id in claimed]
    if hearing.basis or not misquoted:
        return None
    explanation = f"The grader relied on words that are not in the usable text of {misquoted[0].name}."
    return Ceiling(Grade.UNCONFIRMED, Reason.QUOTE_NOT_FOUND, explanation)


def evidence(hearing: Hearing) -> Ceiling | None:
    """Whatever the rules above make of it, nothing passes without a basis."""
    if hearing.basis:
        return None
    if not hearing.witnesses:
        why = "What was found is empty, or no evidence." if hearing.case.evidence else "No passage was found."
        return Ceiling(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, why)
    if not hearing.supporters and hearing.proposal.grade.passes:
        why = "The grader passed this, but found no usable passage that supports it."
        return Ceiling(Grade.UNCONFIRMED, Reason.INCONSISTENT_VERDICT, why)
    return Ceiling(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "No passage in force states this.")


def stated_reason(hearing: Hearing) -> Ceiling | None:
    grade, reason = hearing.proposal.grade, hearing.proposal.reason
    if reason is Reason.STATED_IN_SOURCE or reason in FITTING_REASONS[grade]:
        return None
    explanation = f"The grader proposed {grade}, but its reason was: {reason.words}"
    if reason in FITTING_REASONS[Grade.SUPPORTED] - FITTING_REASONS[Grade.UNCONFIRMED]:
        return Ceiling(Grade.SUPPORTED, reason, explanation)
    return Ceiling(Grade.UNCONFIRMED, Reason.INCONSISTENT_VERDICT, explanation)


def tier_cap(hearing: Hearing) -> Ceiling | None:
    if not (basis := hearing.basis):
        return None
    pick = min if basis.combined else max
    witness = pick(basis.witnesses, key=lambda each: strength(each.evidence.max_grade))
    if (cap := witness.evidence.max_grade) is Grade.VERIFIED:
        return None
    explanation = f"{witness.name} backs this, but it gives no more than {cap}."
    return Ceiling(cap if cap.passes else Grade.UNCONFIRMED, Reason.CAPPED_TIER, explanation)


def derived_value(hearing: Hearing) -> Ceiling | None:
    for check in hearing.basis.comparison.values if hearing.basis else ():
        if check.match is Match.DERIVED and check.found:
            explanation = (
                f"{_quoted(check.value.text)} is rounded or derived: the source has {_quoted(check.found.text)}."
            )
            return Ceiling(Grade.SUPPORTED, Reason.DERIVED_VALUE, explanation)
        if check.match is Match.MISSING:
            explanation = f"The source backs this, but does not have {_quoted(check.value.text)} in so many words."
            return Ceiling(Grade.SUPPORTED, Reason.WEAK_SUPPORT, explanation)
    return None


def wording(hearing: Hearing) -> Ceiling | None:
    for check in hearing.basis.comparison.values if hearing.basis else ():
        if check.reworded and check.match >= Match.DERIVED:
            explanation = f"The source has another word for {_quoted(check.reworded)}: {_quoted(check.sentence)}"
            return Ceiling(Grade.SUPPORTED, Reason.WEAK_SUPPORT, explanation)
    if hearing.basis and (word := hearing.basis.comparison.reworded):
        explanation = f"{hearing.basis.witnesses[0].name} says this with another word in place of {_quoted(word)}."
        return Ceiling(Grade.SUPPORTED, Reason.WEAK_SUPPORT, explanation)
    return None


def combined_passages(hearing: Hearing) -> Ceiling | None:
    if not hearing.basis or not hearing.basis.combined:
        return None
    names = ", ".join(list(dict.fromkeys(each.name for each in hearing.basis.witnesses))[:3])
    return Ceiling(Grade.SUPPORTED, Reason.COMBINED_PASSAGES, f"This takes several passages together, from {names}.")


def threshold(hearing: Hearing) -> Ceiling | None:
    support, thresholds = hearing.proposal.support, hearing.case.thresholds
    for least, needed_for, grade, reason in (
        (thresholds.supported, Grade.SUPPORTED, Grade.UNCONFIRMED, Reason.INSUFFICIENT_SUPPORT),
        (thresholds.verified, Grade.VERIFIED, Grade.SUPPORTED, Reason.WEAK_SUPPORT),
    ):
        if support < least:
            return Ceiling(grade, reason, f"The grader's support is {support:.3g}, and {needed_for} needs {least:g}.")
    return None


RULES: tuple[Callable[[Hearing], Ceiling | None], ...] = (
    contradiction,
    disagreement,
    currency,
    subject,
    values,
    negation,
    condition,
    quotes,
    evidence,
    stated_reason,
    tier_cap,
    derived_value,
    wording,
    combined_passages,
    threshold,
)
"""Of the rules that set the lowest ceiling, the first gives the reason. Their names are signed, so they stay."""
