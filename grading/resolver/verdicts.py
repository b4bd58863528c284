"""Turns a proposal into a verdict."""

from collections.abc import Iterator
from dataclasses import replace

from claims.extraction.kinds import must_be_scored, unscored_type
from grading.case import Case, Proposal, Verdict
from grading.exactness import find_values
from grading.resolver.allowed_reasons import FITTING_REASONS, PLAIN_REASON
from grading.resolver.assessment import Assessment
from grading.resolver.injections import has_prompt_injection
from grading.resolver.rules import RULES, name_of
from grading.resolver.validation import fault_in
from truthlock.core.grades import Grade, strength
from truthlock.core.reasons import Flag, Reason

VERSION = "3"
"""Signed in every record. Raise it with any change, here or in `grading.exactness`, that can change a verdict."""

LONGEST_CLAIM = 10_000
MOST_VALUES = 100
"""Each value is set against every other, so a claim with more is refused and not checked in part."""
TOO_LONG = f"One claim can have {LONGEST_CLAIM:,} characters and {MOST_VALUES} values."


def refuse(case: Case, reason: Reason, message: str) -> Verdict:
    """Return the verdict on a claim that could not be checked. It depends on every tier, so none decides it."""
    down = sorted({outage.source for outage in case.outages})
    if down and reason is not Reason.CONNECTOR_UNAVAILABLE:
        message = f"{message} Also out of reach: {', '.join(down)}."
    return Verdict(Grade.REFUSED, reason, message)


def may_go_unscored(case: Case) -> bool:
    """Whether a grader's word that the claim states no fact would be taken."""
    if case.is_listed or has_prompt_injection(case.claim) or _is_bare_reply(case):
        return False
    return not must_be_scored(case.claim, case.answer.user_words)


def _is_bare_reply(case: Case) -> bool:
    """Where "Of course!" is all that a question gets, it is the answer, and no courtesy before one."""
    return case.answer.question.rstrip().endswith("?") and len(case.answer.response.split(maxsplit=3)) in (1, 2, 3)


def resolve(proposal: Proposal, case: Case) -> Verdict:
    """Return a verdict no stronger than the grader's."""
    if fault := fault_in(proposal, case):
        return refuse(case, Reason.GRADER_FAILED, fault)
    if proposal.grade is Grade.NOT_APPLICABLE:
        return _resolve_no_fact(proposal, case)
    if len(case.claim) > LONGEST_CLAIM or len(find_values(case.claim)) > MOST_VALUES:
        return _withheld(proposal, refuse(case, Reason.CLAIM_TOO_LONG, TOO_LONG), "length")

    assessment = Assessment(proposal, case)
    verdict = _lowered(assessment)
    rank = _deciding_rank(assessment, verdict.grade)
    if refusal := refusal_for_outage(proposal, case, rank) or _refusal_for_unread(assessment, verdict.grade, rank):
        return refusal
    flags = tuple(_flags(assessment, verdict.grade))
    return replace(verdict, findings=tuple(assessment.findings.values()), flags=flags, deciding_rank=rank)


def refusal_for_outage(proposal: Proposal, case: Case, rank: int | None) -> Verdict | None:
    outages = [outage for outage in case.outages if rank is None or outage.rank <= rank]
    if not outages:
        return None
    message = " ".join(f"“{outage.source}” could not be searched: {outage.message.rstrip('.')}." for outage in outages)
    return _withheld(proposal, refuse(case, Reason.CONNECTOR_UNAVAILABLE, message), "outage")


def _resolve_no_fact(proposal: Proposal, case: Case) -> Verdict:
    claim_type = unscored_type(proposal.claim_type, case.taxonomy)
    if claim_type and may_go_unscored(case) and not Assessment(proposal, case).objectors:
        return Verdict(
            Grade.NOT_APPLICABLE, Reason.NOT_VERIFIABLE, proposed_grade=proposal.grade, claim_type=claim_type
        )
    explanation = "The grader saw no fact in this, but it must be scored, and no source was found for it."
    scored = replace(proposal, grade=Grade.UNCONFIRMED, reason=Reason.NO_EVIDENCE, explanation=explanation)
    verdict = resolve(scored, case)
    return replace(verdict, proposed_grade=proposal.grade, lowered_by=verdict.lowered_by or "no_fact")


def _refusal_for_unread(assessment: Assessment, grade: Grade, rank: int | None) -> Verdict | None:
    """Like a store that is down, text that was not read might have overruled the tier that decides."""
    if rank is None and grade.passes and assessment.basis:  # A superseded source, which all in force outranks.
        rank = max(evidence.rank for evidence in assessment.case.evidence) + 1
    if rank is None or not assessment.unread or assessment.unread[0].rank >= rank:
        return None
    evidence = assessment.unread[0]
    if evidence.id in assessment.proposal.unread:
        reason = Reason.UNSUPPORTED_LANGUAGE
        why = "is in a language that the grader does not read"
    else:
        reason = Reason.UNREAD_SOURCE
        why = "has a suspected prompt injection or the echo of a search, so the rest was set aside"
    message = f"{name_of(evidence)} ranks higher and may bear on this, but it {why}."
    return _withheld(assessment.proposal, refuse(assessment.case, reason, message), "unread")


def _withheld(proposal: Proposal, refusal: Verdict, rule: str) -> Verdict:
    return replace(refusal, proposed_grade=proposal.grade, support=proposal.support, lowered_by=rule)


def _lowered(assessment: Assessment) -> Verdict:
    proposal = assessment.proposal
    fits = proposal.reason in FITTING_REASONS[proposal.grade]
    reason = proposal.reason if fits else PLAIN_REASON[proposal.grade]
    verdict = Verdict(proposal.grade, reason, proposal.explanation, proposal.grade, proposal.support)
    ceilings = {rule_id: ceiling for rule_id, rule in RULES.items() if (ceiling := rule(assessment))}
    if not ceilings:
        return verdict
    rule_id = min(ceilings, key=lambda rule_id: strength(ceilings[rule_id].grade))
    lowest = ceilings[rule_id]
    reworded = replace(verdict, reason=lowest.reason, explanation=lowest.explanation)
    if strength(lowest.grade) < strength(proposal.grade):
        return replace(reworded, grade=lowest.grade, lowered_by=rule_id)
    # These two say more than the grader, which need not weigh the hierarchy.
    says_more = lowest.grade is proposal.grade and rule_id in ("disagreement", "currency")
    return reworded if says_more else verdict


def _deciding_rank(assessment: Assessment, grade: Grade) -> int | None:
    if objector := assessment.contradiction or assessment.disagreement:
        return objector.rank
    return assessment.backing.rank if assessment.backing and grade.passes else None


def _flags(assessment: Assessment, grade: Grade) -> Iterator[Flag]:
    rules = assessment.case.rules
    contradiction = assessment.contradiction
    if contradiction:
        lacks_revision = not contradiction.stamp.has_revision
    else:
        lacks_revision = grade.passes and assessment.basis is not None and not assessment.basis.has_revisions
    if lacks_revision and rules.on_unspecified_revision == "require_review":
        yield Flag.NO_REVISION
    if assessment.disagreement or (grade, assessment.proposal.reason) == (Grade.UNCONFIRMED, Reason.SOURCES_DISAGREE):
        yield Flag.SAME_TIER_CONFLICT
    elif rules.on_conflict == "require_review" and assessment.backing and assessment.objectors:
        yield Flag.CROSS_TIER_CONFLICT
    if grade is Grade.CONTRADICTED and not contradiction:
        yield Flag.UNPROVEN_CONTRADICTION
