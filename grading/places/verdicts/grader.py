"""The grader of places. It holds what a claim asserts against a record, and against how sure that record is. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass

from connectors.passages import Currency
from grading.case import Case, Evidence, Finding, Proposal, Verdict
from grading.places.records import Certainty, PlaceRecord, Stability, attached_record
from grading.places.render import account, finding
from grading.places.verdicts.reading import Assertion, adds_nothing, read
from grading.places.verdicts.replies import PlaceClaim, place_claim
from grading.places.verdicts.values import has_count, names_in, stray_value
from truthlock.core.grades import Grade, Stance, strength
from truthlock.core.reasons import Reason

VERSION = "5"
"""Raise it with any change that can change a grade."""

_UNREAD = "The claim says more than this record answers, or is worded in a way that could not be read."
_WIDER = "The claim's term also covers what this layer does not map."
_RETOLD = "A grader of text read the claim against this record."


@dataclass(frozen=True)
class RecordVerdict:
    """What one record makes of a claim."""

    evidence: Evidence
    grade: Grade
    reason: Reason
    explanation: str
    quote: str
    is_read: bool
    """Whether code accounted for every word of the claim, or found its yes or no to be wrong."""
    is_retold: bool = False
    """Whether it rests on what a grader of text made of the record."""

    @property
    def speaks(self) -> bool:
        """False where the record has no answer to the claim, so that another layer may give one."""
        return self.grade != Grade.UNCONFIRMED or self.reason in (Reason.UNCERTAIN_LOCATION, Reason.PROPERTY_DIFFERS)

    @property
    def finding(self) -> Finding:
        if self.grade == Grade.UNCONFIRMED:
            return Finding(self.evidence.id, Stance.NEUTRAL)
        return Finding(self.evidence.id, Stance.SUPPORTS if self.grade.passes else Stance.CONTRADICTS, self.quote)


def propose(case: Case, retold: Verdict | None = None) -> Proposal:
    """Only the records of places are read. Text is for the other graders."""
    record_verdicts = opinions(case, retold)
    findings = {evidence.id: Finding(evidence.id, Stance.NEUTRAL) for evidence in case.evidence}
    findings |= {opinion.evidence.id: opinion.finding for opinion in record_verdicts}
    if not record_verdicts:
        return Proposal(Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "No record was found.", 0, tuple(findings.values()))
    first = deciding(record_verdicts)[0]
    confidence = (retold.support or 0) if retold and first.is_retold else 1
    support = float(confidence) if first.grade.passes else 0.0
    return Proposal(first.grade, first.reason, first.explanation, support, tuple(findings.values()))


def records_in(case: Case) -> list[tuple[Evidence, PlaceRecord]]:
    in_force = (evidence for evidence in case.evidence if case.currency(evidence) == Currency.IN_FORCE)
    return [(evidence, record) for evidence in in_force if (record := attached_record(evidence.passage))]


def opinions(case: Case, retold: Verdict | None = None) -> list[RecordVerdict]:
    """Of the records in force. `retold` is the verdict of the graders of text on those records, told in plain words.

    A record that was fetched only for the claim's context counts if it has an answer to the claim. A claim with no
    opinion is not this grader's.
    """
    if not (records := records_in(case)):
        return []
    claim = place_claim(case.claim, case.answer, case.span)
    answered = [record for _, record in records if record.outcome.answer is not None]
    stray = _stray(claim, answered) if retold and retold.grade.passes else ""
    record_verdicts = [(_opinion(claim, evidence, record, retold, stray), record) for evidence, record in records]
    return [opinion for opinion, record in record_verdicts if opinion.speaks or claim.is_about(record.question.wording)]


def deciding(record_verdicts: list[RecordVerdict]) -> list[RecordVerdict]:
    """Return the opinions of the highest tier that has an answer, weakest first."""

    def precedence(opinion: RecordVerdict) -> tuple[bool, int]:
        return not opinion.speaks, opinion.evidence.rank

    best = min(map(precedence, record_verdicts))
    return sorted(
        (opinion for opinion in record_verdicts if precedence(opinion) == best),
        key=lambda opinion: strength(opinion.grade),
    )


def _opinion(
    claim: PlaceClaim, evidence: Evidence, record: PlaceRecord, retold: Verdict | None, stray: str
) -> RecordVerdict:
    assertions = _read_exactly(claim, record)
    is_read = bool(assertions)
    remark = ""
    if retold and not is_read and not stray:
        assertions = _as_retold(claim, evidence, record, retold)
    if record.identity.doubt:
        grade = Grade.UNCONFIRMED
        reason = Reason(record.identity.doubt)
    elif record.outcome.answer is None:
        grade = Grade.UNCONFIRMED
        reason = Reason.RECORD_UNRESOLVED
    elif not assertions or any(assertion.holds(record.outcome) is None for assertion in assertions):
        grade = Grade.UNCONFIRMED
        reason = Reason.BEYOND_RECORD
        remark = f"The record does not have “{stray}”." if stray else _UNREAD
    else:
        weighed = [_weigh(assertion, record, of_point=claim.of_point) for assertion in assertions]
        grade, reason = min(weighed, key=lambda pair: strength(pair[0]))
        if not is_read:
            remark = _RETOLD
        elif reason == Reason.WEAK_SUPPORT:
            remark = _WIDER
    if grade == Grade.VERIFIED and not is_read:  # The words that a model read are ours, and not the source's.
        grade = Grade.SUPPORTED
        reason = Reason.WEAK_SUPPORT
    explanation = f"{remark} “{evidence.title or evidence.source}”: {account(record)}".strip()
    return RecordVerdict(evidence, grade, reason, explanation, finding(record), is_read, is_retold=remark == _RETOLD)


def _read_exactly(claim: PlaceClaim, record: PlaceRecord) -> list[Assertion]:
    """Return one for each statement. If any word is left over, return only what is false whatever that word means."""
    if not all(adds_nothing(lead, record) for lead in claim.leads):
        return []
    assertions = [assertion for statement in claim.statements if (assertion := read(statement, record))]
    if len(assertions) == len(claim.statements):
        return assertions
    return _wrong_replies(claim.replies[:1], record) if claim.opens_with_reply else []


def _wrong_replies(replies: Sequence[str], record: PlaceRecord) -> list[Assertion]:
    assertions = [read(reply, record) for reply in replies]
    return [assertion for assertion in assertions if assertion and assertion.holds(record.outcome) is False]


def _stray(claim: PlaceClaim, records: Sequence[PlaceRecord]) -> str:
    """Return a value of the claim that keeps it from passing, whatever a grader of text makes of it."""
    for record in records:
        if _wrong_replies(claim.replies, record):
            return "no" if record.outcome.answer else "yes"
    return stray_value(claim, records)


def _as_retold(claim: PlaceClaim, evidence: Evidence, record: PlaceRecord, retold: Verdict) -> list[Assertion]:
    """Return what a grader of text took the claim to assert, so that the record's uncertainty is weighed as usual."""
    stance = next((found.stance for found in retold.findings if found.evidence == evidence.id), Stance.NEUTRAL)
    words = " | ".join(claim.texts)
    if retold.grade == Grade.CONTRADICTED and stance == Stance.CONTRADICTS:
        return [Assertion(answer=not record.outcome.answer)]
    if retold.grade.passes and (stance == Stance.SUPPORTS or claim.is_about(record.question.wording)):
        count = len(record.outcome.found) if has_count(words, record) else None
        return [Assertion(answer=record.outcome.answer, names=names_in(words, record), count=count)]
    return []


def _weigh(assertion: Assertion, record: PlaceRecord, *, of_point: bool) -> tuple[Grade, Reason]:
    is_true = assertion.holds(record.outcome)
    test = record.displacement
    review = record.review
    on_property = {assertion.holds(outcome) for outcome in review.outcomes} if review else set()
    if (not is_true) in on_property:
        if is_true and of_point:
            return Grade.SUPPORTED, Reason.UNCERTAIN_LOCATION
        return Grade.UNCONFIRMED, Reason.PROPERTY_DIFFERS
    if review and any(outcome.answer is not None and assertion.holds(outcome) is None for outcome in review.outcomes):
        return Grade.UNCONFIRMED, Reason.PROPERTY_DIFFERS  # Such as "not in zone A", where some of it is in AE.
    if review:
        is_sure = review.result != Certainty.BLOCKED and on_property == {is_true}
    else:
        is_sure = test is not None and test.result == Stability.STABLE
    if not is_true:
        if not is_sure and test and any(assertion.holds(outcome) for outcome in test.outcomes):
            return Grade.UNCONFIRMED, Reason.UNCERTAIN_LOCATION
        return Grade.CONTRADICTED, Reason.CONTRADICTED_BY_SOURCE
    if not is_sure:
        return Grade.SUPPORTED, Reason.UNCERTAIN_LOCATION
    if assertion.is_wider and (not assertion.answer or assertion.count is not None):
        return Grade.SUPPORTED, Reason.WEAK_SUPPORT
    return Grade.VERIFIED, Reason.STATED_IN_SOURCE
