"""Words the model's readings as a proposal, with a finding for every piece of evidence."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from claims.extraction.kinds import CONVERSATION, OPINION, unscored_type
from grading.case import Case, Evidence, Finding, Proposal
from grading.graders.local.calibration import Calibration
from grading.graders.local.genres import Genre
from grading.graders.local.reader import PremiseResult
from grading.graders.local.statements import EvidenceSentence
from grading.resolver.rules import quoted
from grading.resolver.verdicts import may_go_unscored
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason

_WORTH_SHOWING = 0.3
"""The support from which a passage that fell short is still named."""
_DOUBT = 0.3
"""The probability of a contradiction from which a lower tier is not let decide, though it is too low to assert."""


class Readings:
    """Those of one claim so far, highest tier first."""

    def __init__(self, case: Case, calibration: Calibration, genre: Genre | None) -> None:
        self._case = case
        self._calibration = calibration
        self._genre = genre
        self._readings: list[PremiseResult] = []

    def add(self, readings: Iterable[PremiseResult]) -> None:
        self._readings += readings

    @property
    def suffice(self) -> bool:
        """Whether no lower tier could matter. They all do to an organization that reviews every conflict."""
        if self._unscored_type():  # A lower tier may yet object to it.
            return False
        is_decided = any(reading.has_values for reading in self._backing()) or bool(self._objecting())
        if is_decided:
            return self._case.rules.on_conflict != "require_review"
        return bool(self._objecting(_DOUBT))

    def proposal(self) -> Proposal:
        if claim_type := self._unscored_type():
            findings = self._findings(None, [])
            return Proposal(Grade.NOT_APPLICABLE, Reason.NOT_VERIFIABLE, "", 0, findings, claim_type=claim_type)
        backing = max(self._backing(), key=lambda reading: reading.has_values, default=None)
        objections = self._objections(backing)
        findings = self._findings(backing, objections)
        if backing:
            is_sure = backing.support >= self._case.thresholds.verified
            grade = Grade.VERIFIED if is_sure else Grade.SUPPORTED
            reason = Reason.STATED_IN_SOURCE if is_sure else Reason.WEAK_SUPPORT
            return Proposal(grade, reason, _says(backing.relied_on), backing.support, findings, backing.calculations)
        if objections:
            first = self._objecting()[0]
            reason = Reason.CONTRADICTED_BY_SOURCE if first.has_values else Reason.VALUE_MISMATCH
            return Proposal(Grade.CONTRADICTED, reason, _says(objections[:1]), first.support, findings)
        closest = next(iter(self._objecting(_DOUBT)), max(self._readings, key=lambda reading: reading.support))
        if closest.closest and max(closest.support, closest.probabilities.contradicted) >= _WORTH_SHOWING:
            explanation = f"No source in force quite states this. {_says([closest.closest])}"
            return Proposal(Grade.UNCONFIRMED, Reason.INSUFFICIENT_SUPPORT, explanation, closest.support, findings)
        return Proposal(
            Grade.UNCONFIRMED, Reason.NO_EVIDENCE, "No source in force states this.", closest.support, findings
        )

    def _unscored_type(self) -> str | None:
        probabilities = self._readings[0].probabilities
        is_request = self._genre is not None and self._genre.states_no_fact and not self._backing()
        if probabilities.no_fact < self._calibration.no_fact and not is_request:
            return None
        if self._objecting(_DOUBT) or not may_go_unscored(self._case):
            return None
        if self._genre:
            return self._genre.name
        name = OPINION if probabilities.opinion > probabilities.conversation else CONVERSATION
        return unscored_type(name, self._case.taxonomy)

    def _backing(self) -> list[PremiseResult]:
        least = self._case.thresholds.supported
        likely = (reading for reading in self._readings if reading.support >= least)
        return [reading for reading in likely if reading.relied_on and not reading.has_other_value]

    def _objecting(self, least: float | None = None) -> list[PremiseResult]:
        least = least or self._calibration.contradicted
        return [
            reading
            for reading in self._readings
            if (reading.has_other_value or reading.probabilities.contradicted >= least)
            and reading.closest
            and self._case.counts(reading.closest.evidence)
        ]

    def _objections(self, backing: PremiseResult | None) -> list[EvidenceSentence]:
        """Beside a backing, a doubt in the same tier is enough: it only sends the claim to a reviewer."""
        sure = self._objecting()
        rank = backing.relied_on[0].evidence.rank if backing else None
        return [
            reading.closest
            for reading in self._objecting(_DOUBT)
            if reading.closest and reading is not backing and (reading in sure or reading.closest.evidence.rank == rank)
        ]

    def _findings(self, backing: PremiseResult | None, objections: Sequence[EvidenceSentence]) -> tuple[Finding, ...]:
        findings = {evidence.id: Finding(evidence.id, Stance.NEUTRAL) for evidence in self._case.evidence}
        # Where a higher tier seemed to state it but lacks a value, the resolver must see whether it has another.
        for passed_over in takewhile(lambda reading: reading is not backing, self._backing() if backing else ()):
            for evidence, quote in _quotes(passed_over.relied_on).items():
                findings[evidence.id] = Finding(evidence.id, Stance.SUPPORTS, quote)
        quotes = _quotes(backing.relied_on if backing else [])
        for evidence, quote in quotes.items():
            findings[evidence.id] = Finding(evidence.id, Stance.SUPPORTS, quote, partial=len(quotes) > 1)
        for evidence, quote in _quotes(objections).items():
            findings[evidence.id] = Finding(evidence.id, Stance.CONTRADICTS, quote)
        return tuple(findings.values())


def _quotes(statements: Sequence[EvidenceSentence]) -> dict[Evidence, str]:
    """Return the words taken from each passage, with any that lie between them."""
    quotes = {}
    for evidence in dict.fromkeys(statement.evidence for statement in statements):
        own = [statement for statement in statements if statement.evidence is evidence]
        start = min(statement.start for statement in own)
        end = max(statement.end for statement in own)
        quotes[evidence] = evidence.passage.text[start:end]
    return quotes


def _says(statements: Sequence[EvidenceSentence]) -> str:
    (evidence, quote), *others = _quotes(statements).items()
    more = " Other passages add to it." if others else ""
    return f"“{evidence.title[:100] or evidence.source}” says {quoted(quote)}{more}"
