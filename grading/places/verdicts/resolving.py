"""The hierarchy's rules for a place: caps, rank and outages. Like the resolver, this only lowers. Pure."""

import math
from dataclasses import replace

from grading.case import Case, Proposal, Verdict
from grading.places.records import attached_record
from grading.places.verdicts.grader import deciding, opinions, propose, records_in
from grading.resolver.verdicts import may_go_unscored, refusal_for_outage
from truthlock.core.grades import Grade, Stance, strength
from truthlock.core.reasons import Flag, Reason


def place_rank(case: Case, retold: Verdict | None) -> int | None:
    """Return the rank of the record that a claim about a place is held against. Another claim has none in force."""
    record_verdicts = opinions(case, retold)
    return deciding(record_verdicts)[0].evidence.rank if record_verdicts else None


def for_text_graders(case: Case, retold: Verdict | None) -> Case | None:
    """Return the documents that the other graders are shown, or None if the record alone decides.

    Text that ranks as high as the record still counts, such as a letter that takes one house off the flood map.
    """
    rank = place_rank(case, retold)
    lowest = math.inf if rank is None else rank
    documents = (evidence for evidence in case.evidence if not attached_record(evidence.passage))
    shown = tuple(evidence for evidence in documents if evidence.rank <= lowest)
    if not shown and (retold or (rank is not None and not _may_state_no_fact(case))):
        return None
    return replace(case, evidence=shown, outages=tuple(outage for outage in case.outages if outage.rank <= lowest))


def _may_state_no_fact(case: Case) -> bool:
    """An offer of help can name an address and a flood zone too. Only a grader of text can tell that it is one."""
    return may_go_unscored(case) and not any(opinion.is_read for opinion in opinions(case))


def verdict_on(case: Case, of_text: Verdict | None, retold: Verdict | None, *, has_grader: bool) -> Verdict:
    """Return the record's verdict, given that of any documents that do not outrank it."""
    if has_grader:
        of_place = settle(propose(case, retold), case, retold)
    else:
        advice = "An official record bears on this, but no grader reads it. Add {type: places} to the graders."
        of_place = Verdict(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, advice)
    return _beside(of_place, of_text) if of_text else of_place


def rests_on_retelling(case: Case, retold: Verdict | None) -> bool:
    record_verdicts = opinions(case, retold)
    return bool(record_verdicts) and deciding(record_verdicts)[0].is_retold


def settle(proposal: Proposal, case: Case, retold: Verdict | None) -> Verdict:
    if not (record_verdicts := opinions(case, retold)):
        unbacked = Verdict(proposal.grade, proposal.reason, "No source in force states this.", proposal.grade, 0)
        return refusal_for_outage(proposal, case, None) or unbacked
    first, *peers = deciding(record_verdicts)
    rank = first.evidence.rank if first.speaks else None
    if refusal := refusal_for_outage(proposal, case, rank):
        return refusal
    verdict = Verdict(
        proposal.grade,
        proposal.reason,
        proposal.explanation,
        proposal.grade,
        proposal.support,
        proposal.findings,
        deciding_rank=rank,
    )
    if first.grade == Grade.CONTRADICTED and any(peer.grade.passes for peer in peers):
        explanation = f"{first.explanation} {peers[-1].explanation}"
        return replace(_disputed(verdict), explanation=explanation)
    sides = {opinion.finding.stance for opinion in record_verdicts}
    if case.rules.on_conflict == "require_review" and sides >= {Stance.SUPPORTS, Stance.CONTRADICTS}:
        verdict = replace(verdict, flags=(Flag.CROSS_TIER_CONFLICT,))
    verdict = _lowered(verdict, first.evidence.max_grade, Reason.CAPPED_TIER, "tier_cap")
    if first.evidence.may_not_apply:
        return _lowered(verdict, Grade.SUPPORTED, Reason.UNKNOWN_SCOPE, "scope")
    return verdict


def is_left_ungraded(retold: Verdict, of_text: Verdict | None, case: Case) -> bool:
    """Whether the records could not be read, and no document above them decides, or the claim states no fact."""
    if retold.grade == Grade.REFUSED:
        rank = min(evidence.rank for evidence, _ in records_in(case))
        return not (of_text and of_text.deciding_rank is not None and of_text.deciding_rank < rank)
    return retold.grade == Grade.NOT_APPLICABLE and of_text is None


def text_prevails(of_text: Verdict, case: Case, retold: Verdict | None) -> bool:
    """Whether there is no record or no fact, or the documents decide from above it, or could not be weighed at all."""
    if (rank := place_rank(case, retold)) is None:
        return True
    if of_text.grade == Grade.NOT_APPLICABLE:
        return _may_state_no_fact(case) and not rests_on_retelling(case, retold)
    is_above = of_text.deciding_rank is not None and of_text.deciding_rank < rank
    return is_above or of_text.grade == Grade.REFUSED


def _beside(of_place: Verdict, of_text: Verdict) -> Verdict:
    objects = of_text.grade == Grade.CONTRADICTED or of_text.reason == Reason.SOURCES_DISAGREE
    if not ((of_place.grade.passes and objects) or (of_place.grade == Grade.CONTRADICTED and of_text.grade.passes)):
        return of_place
    findings = {finding.evidence: finding for finding in (*of_place.findings, *of_text.findings)}
    explanation = f"{of_place.explanation} A document says otherwise. {of_text.explanation}"
    return replace(_disputed(of_place), findings=tuple(findings.values()), explanation=explanation)


def _disputed(verdict: Verdict) -> Verdict:
    """As in the resolver, a proposed `contradicted` stands, and the flag sends it to a person."""
    lowered = _lowered(verdict, Grade.UNCONFIRMED, Reason.SOURCES_DISAGREE, "disagreement")
    return replace(lowered, flags=(Flag.SAME_TIER_CONFLICT,))


def _lowered(verdict: Verdict, ceiling: Grade, reason: Reason, rule: str) -> Verdict:
    if strength(verdict.grade) <= strength(ceiling):
        return verdict
    explanation = f"{reason.words} {verdict.explanation}"
    return replace(verdict, grade=ceiling, reason=reason, explanation=explanation, lowered_by=rule)
