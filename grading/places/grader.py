"""The grader of places. It holds what a claim asserts against a record, and against how sure that record is. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass

from claims.agents import AgentCard
from connectors.passages import Currency
from connectors.places.records import Certainty, PlaceRecord, Stability
from connectors.places.telling import account, finding
from grading.case import Case, Evidence, Finding, Proposal
from grading.places.reading import Assertion, adds_nothing, read
from grading.places.replies import PlaceClaim, place_claim
from truthlock.core.grades import Grade, Stance, strength
from truthlock.core.reasons import Reason

VERSION = "3"
"""Raise it with any change that can change a grade."""

_UNREAD = "The claim says more than this record answers, or is worded in a way that cannot be read exactly."


@dataclass(frozen=True)
class Opinion:
    """What one record makes of a claim."""

    evidence: Evidence
    grade: Grade
    reason: Reason
    explanation: str
    quote: str
    is_read: bool
    """Whether every word of the claim was accounted for."""

    @property
    def speaks(self) -> bool:
        """False where the record has no answer to the claim, so that another layer may give one."""
        return self.grade != Grade.UNCONFIRMED or self.reason in (Reason.UNCERTAIN_LOCATION, Reason.PROPERTY_DIFFERS)

    @property
    def finding(self) -> Finding:
        if self.grade == Grade.UNCONFIRMED:
            return Finding(self.evidence.id, Stance.NEUTRAL)
        return Finding(self.evidence.id, Stance.SUPPORTS if self.grade.passes else Stance.CONTRADICTS, self.quote)


class PlaceGrader:
    card = AgentCard("places", "local", VERSION)

    def grade(self, cases: Sequence[Case]) -> list[Proposal]:
        return [self.propose(case) for case in cases]

    def propose(self, case: Case) -> Proposal:
        """Only the records of places are read. Text is for the other graders."""
        heard = opinions(case)
        findings = {evidence.id: Finding(evidence.id, Stance.NEUTRAL) for evidence in case.evidence}
        findings |= {opinion.evidence.id: opinion.finding for opinion in heard}
        if not heard:
            return Proposal(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "No record was found.", 0, tuple(findings.values()))
        first = deciding(heard)[0]
        return Proposal(
            first.grade, first.reason, first.explanation, float(first.grade.passes), tuple(findings.values())
        )


def opinions(case: Case) -> list[Opinion]:
    """Of the records in force. A claim with none is not this grader's."""
    in_force = (evidence for evidence in case.evidence if case.currency(evidence) == Currency.IN_FORCE)
    records = [(evidence, evidence.passage.place) for evidence in in_force if evidence.passage.place]
    if not records:
        return []
    claim = place_claim(case.claim, case.answer, case.span)
    return [_opinion(claim, evidence, record) for evidence, record in records]


def deciding(heard: list[Opinion]) -> list[Opinion]:
    """Return the opinions of the highest tier that has an answer, weakest first."""

    def place(opinion: Opinion) -> tuple[bool, int]:
        return not opinion.speaks, opinion.evidence.rank

    best = min(map(place, heard))
    return sorted((opinion for opinion in heard if place(opinion) == best), key=lambda opinion: strength(opinion.grade))


def _opinion(claim: PlaceClaim, evidence: Evidence, record: PlaceRecord) -> Opinion:
    remark, assertions = "", _assertions(claim, record)
    if record.identity.doubt:
        grade, reason = Grade.UNCONFIRMED, Reason(record.identity.doubt)
    elif record.outcome.answer is None:
        grade, reason = Grade.UNCONFIRMED, Reason.RECORD_UNRESOLVED
    elif not assertions or any(assertion.holds(record.outcome) is None for assertion in assertions):
        grade, reason, remark = Grade.UNCONFIRMED, Reason.BEYOND_RECORD, _UNREAD
    else:
        weighed = [_weigh(assertion, record) for assertion in assertions]
        grade, reason = min(weighed, key=lambda pair: strength(pair[0]))
        remark = "The claim's term also covers what this layer does not map." * (reason == Reason.WEAK_SUPPORT)
    explanation = f"{remark} “{evidence.title or evidence.source}”: {account(record)}".strip()
    return Opinion(evidence, grade, reason, explanation, finding(record), is_read=bool(assertions))


def _assertions(claim: PlaceClaim, record: PlaceRecord) -> list[Assertion]:
    """Return one for each statement, or none at all if any word of the claim or of its leads is left over."""
    assertions = [assertion for statement in claim.statements if (assertion := read(statement, record))]
    is_whole = len(assertions) == len(claim.statements) and all(adds_nothing(lead, record) for lead in claim.leads)
    return assertions if is_whole else []


def _weigh(assertion: Assertion, record: PlaceRecord) -> tuple[Grade, Reason]:
    is_true, test, review = assertion.holds(record.outcome), record.displacement, record.review
    on_property = {assertion.holds(each) for each in review.outcomes} if review else set()
    if (not is_true) in on_property:
        if is_true and assertion.of_point:
            return Grade.SUPPORTED, Reason.UNCERTAIN_LOCATION
        return Grade.UNCONFIRMED, Reason.PROPERTY_DIFFERS
    if review and any(each.answer is not None and assertion.holds(each) is None for each in review.outcomes):
        return Grade.UNCONFIRMED, Reason.PROPERTY_DIFFERS  # Such as "not in zone A", where some of it is in AE.
    if review:
        is_sure = review.result != Certainty.BLOCKED and on_property == {is_true}
    else:
        is_sure = test is not None and test.result == Stability.STABLE
    if not is_true:
        if not is_sure and test and any(assertion.holds(each) for each in test.outcomes):
            return Grade.UNCONFIRMED, Reason.UNCERTAIN_LOCATION
        return Grade.CONTRADICTED, Reason.CONTRADICTED_BY_SOURCE
    if not is_sure:
        return Grade.SUPPORTED, Reason.UNCERTAIN_LOCATION
    if assertion.is_wider and (not assertion.answer or assertion.count is not None):
        return Grade.SUPPORTED, Reason.WEAK_SUPPORT
    return Grade.VERIFIED, Reason.STATED_IN_SOURCE
