"""Puts one claim to the model, against one group of passages at a time."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from connectors.inference.embedder import Embedder
from grading.case import Case, Evidence
from grading.evidence.retrieval import Query
from grading.exactness import Date, Match, Quantity, ValueCheck, check_values
from grading.graders.local.arithmetic import possible_calculations
from grading.graders.local.calibration import Calibration
from grading.graders.local.columns import with_other_columns
from grading.graders.local.entailment import Entailment, Probabilities
from grading.graders.local.premises import corrections, excerpts, hypothesis, premise
from grading.graders.local.selection import BUDGET, SentenceSelector
from grading.graders.local.statements import EvidenceSentence, statements
from truthlock.core.errors import AgentError
from truthlock.core.reasons import Reason

_SECOND_BUDGET = 2 * BUDGET
_BETTER = 0.8
"""Another column's figure fits better if it leaves the model at most this share of its doubt."""
_CLEAR_COVERAGE = 0.5
"""The share of a claim's terms from which some sentences are plainly on its subject."""
_CLEAR_LIKENESS = 0.55
"""The closeness in meaning from which a sentence is plainly on a claim's subject, whatever its words."""
_BELIEVED = 0.5
"""The support, with no evidence at all, from which the model is taken to believe a claim anyway."""
_MOST_RIVALS = 3
_LEAST_GAIN = 0.15
"""The share of a claim's terms that a further sentence must add to be quoted."""
_RIVAL_COVERAGE = 0.6
"""The share of a claim's terms from which another document is taken to speak of the same thing."""


@dataclass(frozen=True)
class PremiseResult:
    """What the model made of one premise."""

    probabilities: Probabilities
    support: float
    closest: EvidenceSentence | None
    relied_on: list[EvidenceSentence]
    """The fewest statements that have the claim's values and most of its terms."""
    calculations: tuple[str, ...]
    has_values: bool
    has_other_value: bool
    """Whether they would back the claim if it had their amounts and dates in place of its own."""


class Reader:
    def __init__(self, case: Case, model: Entailment, embedder: Embedder, calibration: Calibration) -> None:
        self._case = case
        self._model = model
        self._embedder = embedder
        self._calibration = calibration

    def read(self, evidence: Sequence[Evidence]) -> list[PremiseResult]:
        """Another document that speaks of the same thing is read apart, since the two may disagree."""
        selector = SentenceSelector(Query(self._case.claim, self._case.context), statements(evidence), self._embedder)
        rivals = _rivals(selector)
        unrivalled = [statement for statement in selector.candidates if statement.evidence.origin not in rivals]
        readings = [self._settled(selector, unrivalled)]
        for rival in rivals:
            theirs = [statement for statement in selector.candidates if statement.evidence.origin == rival]
            readings.append(self._reading(selector, selector.choose(theirs, BUDGET // 2)))
        return readings

    def _settled(self, selector: SentenceSelector, candidates: list[EvidenceSentence]) -> PremiseResult:
        """Most claims are settled by a few sentences. Where those leave it open, the model is shown more."""
        chosen = selector.choose(candidates)
        first = self._reading(selector, chosen)
        probabilities = first.probabilities
        is_backed = first.support >= self._case.thresholds.supported
        is_open = not first.has_values if is_backed else probabilities.neither > probabilities.contradicted
        if not is_open or first.has_other_value or probabilities.no_fact >= self._calibration.no_fact:
            return first
        more = selector.choose(candidates, _SECOND_BUDGET)
        return self._reading(selector, more) if len(more) > len(chosen) else first

    def _reading(self, selector: SentenceSelector, chosen: list[EvidenceSentence]) -> PremiseResult:
        probabilities, chosen = self._ask(chosen)
        calculations = possible_calculations(self._case.claim, excerpts(chosen), self._case.answer.user_words)
        relied_on = self._relied_on(selector, chosen, calculations)
        checks = self._values(relied_on, calculations)
        failed = [check for check in checks if check.fails]
        has_other_value = any(self._backs(chosen, claim) for claim in corrections(self._case.claim, failed))
        support = self._calibration.support(probabilities)
        if support >= self._case.thresholds.supported and not failed:
            others = with_other_columns(self._case.claim, checks, relied_on)
            is_misplaced = any(self._fits_better(chosen, claim, probabilities) for claim in others)
            has_matched_value = any(check.value.essential for check in checks)
            if is_misplaced or not (has_matched_value or self._rests_on_evidence(selector, chosen, relied_on)):
                support = 0
        closest = next(iter(chosen), None)
        if closest and probabilities.contradicted > probabilities.supported:
            closest = self._objection(selector, chosen)
        return PremiseResult(probabilities, support, closest, relied_on, calculations, not failed, has_other_value)

    def _objection(self, selector: SentenceSelector, chosen: list[EvidenceSentence]) -> EvidenceSentence:
        """A figure taken from a neighbouring section makes that section's sentence the closest in words.

        What speaks against the claim is the sentence that gives the claim's own subject another figure.
        """
        closest, *others = chosen
        figures = self._figures(closest)
        if not figures or any(check.fails for check in figures):
            return closest
        disputing = [statement for statement in others if any(check.rivals for check in self._figures(statement))]
        figure_words = " ".join(check.value.text for check in figures)
        return max([closest, *disputing], key=lambda statement: selector.fit_without(figure_words, statement))

    def _figures(self, statement: EvidenceSentence) -> list[ValueCheck]:
        """Check the claim's amounts and dates against one statement."""
        return [check for check in self._values([statement], ()) if isinstance(check.value, Quantity | Date)]

    def _rests_on_evidence(
        self, selector: SentenceSelector, chosen: list[EvidenceSentence], relied_on: list[EvidenceSentence]
    ) -> bool:
        """Shown passages on another subject, the model falls back on what it believes, such as that iron is a metal.

        So where they are close to the claim neither in words nor in meaning, it is asked again: with no evidence, and
        with the quotes alone.
        """
        coverage = selector.subject_coverage(chosen)
        is_on_subject = coverage >= _CLEAR_COVERAGE or selector.likeness(chosen) >= _CLEAR_LIKENESS
        if is_on_subject or self._case.context.introduced:
            return True
        if self._support([]) >= _BELIEVED:
            return False
        return coverage > 0 or self._support(relied_on) >= self._case.thresholds.supported

    def _support(self, chosen: list[EvidenceSentence]) -> float:
        return self._calibration.support(self._ask(chosen)[0])

    def _backs(self, chosen: list[EvidenceSentence], claim: str) -> bool:
        """The model often overlooks a changed number, but it can tell whether two sentences are of the same thing."""
        text = premise(chosen, self._case.context)
        return self._model.fits(text, claim) and self._model.read(text, claim).supported >= self._calibration.verified

    def _fits_better(self, chosen: list[EvidenceSentence], claim: str, own: Probabilities) -> bool:
        text = premise(chosen, self._case.context)
        claim = hypothesis(claim, chosen)
        if not self._model.fits(text, claim):
            return False
        return 1 - self._model.read(text, claim).supported < _BETTER * (1 - own.supported)

    def _ask(self, chosen: list[EvidenceSentence]) -> tuple[Probabilities, list[EvidenceSentence]]:
        """Return the model's answer, and the statements that there was room for."""
        case = self._case
        context = self._case.context
        claims = [hypothesis(case.claim, chosen)]
        # A claim that an extractor reworded holds only if the answer's own words do.
        if _is_reworded(case):
            claims.append(hypothesis(context.wording, chosen))
        while not all(self._model.fits(premise(chosen, context), claim) for claim in claims):
            spare = [statement for statement in chosen[1:] if not any(other.needs(statement) for other in chosen)]
            if spare:
                chosen = [statement for statement in chosen if statement is not spare[-1]]
            elif len(context.turns) > 1:
                context = replace(context, turns=context.turns[1:])
            else:
                message = "This claim leaves the local model too little room for its evidence. Split it."
                raise AgentError(message, Reason.CLAIM_TOO_LONG)
        answers = [self._model.read(premise(chosen, context), claim) for claim in claims]
        return min(answers, key=lambda answer: answer.supported + answer.no_fact), chosen

    def _relied_on(
        self, selector: SentenceSelector, chosen: list[EvidenceSentence], calculations: Sequence[str]
    ) -> list[EvidenceSentence]:
        def worth(quoted: list[EvidenceSentence]) -> float:
            checks = self._values(quoted, calculations)
            found = sum(check.match >= Match.DERIVED for check in checks if check.value.essential)
            return found + selector.coverage(quoted)

        taken: list[EvidenceSentence] = []
        assertions = [statement for statement in chosen if not statement.text.endswith("?")]
        left = [statement for statement in assertions if selector.touches(statement) or worth([statement])]
        while left:
            worths = {statement: worth([*taken, statement]) for statement in left}
            # The selector's first choice wins a near tie, since it has read the context too.
            best = max(left, key=lambda statement: worths[statement] + _LEAST_GAIN * (statement is left[0]))
            taken.append(best)
            least = worth(taken) + _LEAST_GAIN
            left = [statement for statement in left if worth([*taken, statement]) >= least]
        return taken

    def _values(self, quoted: list[EvidenceSentence], calculations: Sequence[str]) -> list[ValueCheck]:
        user_words = self._case.answer.user_words
        return check_values(self._case.claim, excerpts(quoted), user_words=user_words, calculations=calculations)


def _rivals(selector: SentenceSelector) -> list[tuple[str, str]]:
    """Return the other documents that have a sentence in nearly the words of the best one, yet not the same."""
    if not selector.candidates:
        return []
    best, *others = selector.candidates
    alike = [
        other.evidence.origin
        for other in others
        if other.evidence.origin != best.evidence.origin
        and other.text != best.text
        and len(other.terms & best.terms) >= _RIVAL_COVERAGE * min(len(other.terms), len(best.terms))
        and selector.coverage([other]) >= _RIVAL_COVERAGE
        and selector.fits_context_as_well(other, best)
    ]
    return list(dict.fromkeys(alike))[:_MOST_RIVALS]


def _is_reworded(case: Case) -> bool:
    """A claim that is just its snippet is not. What that leaves of a sentence is a claim of its own."""
    if case.span is None or not case.context.wording:
        return False
    own_words = (case.context.wording, case.answer.response[case.span[0] : case.span[1]])
    return all(case.claim != unicodedata.normalize("NFC", text) for text in own_words)
