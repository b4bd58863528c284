"""Puts one claim to the model, against one group of passages at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from connectors.embedder import Embedder
from grading.case import Case, Evidence
from grading.exactness import Match, ValueCheck, check_values
from grading.local.arithmetic import possible_calculations
from grading.local.calibration import Calibration
from grading.local.entailment import Entailment, Probabilities
from grading.local.premises import excerpts, hypothesis, premise
from grading.local.selection import BUDGET, Selector
from grading.local.statements import Statement, statements
from grading.retrieval import Query
from truthlock.core.errors import AgentError
from truthlock.core.reasons import Reason
from truthlock.core.text import words

_SECOND_BUDGET = 2 * BUDGET
_LEAST_GAIN = 0.15
"""The share of a claim's terms that a further sentence must add to be quoted."""
_RIVAL_COVERAGE = 0.6
"""The share of a claim's terms from which another document is taken to speak of the same thing."""


@dataclass(frozen=True)
class Reading:
    """What the model made of one premise."""

    probabilities: Probabilities
    support: float
    closest: Statement | None
    relied_on: list[Statement]
    """The fewest statements that have the claim's values and most of its terms."""
    calculations: tuple[str, ...]
    has_values: bool


class Reader:
    def __init__(self, case: Case, model: Entailment, embedder: Embedder, calibration: Calibration) -> None:
        self._case, self._model, self._embedder, self._calibration = case, model, embedder, calibration

    def read(self, evidence: Sequence[Evidence]) -> list[Reading]:
        """A second document that speaks of the same thing is read apart, since the two may disagree."""
        selector = Selector(Query(self._case.claim, self._case.context), statements(evidence), self._embedder)
        rival = _rival(selector)
        own = [statement for statement in selector.candidates if statement.evidence.origin != rival]
        theirs = [statement for statement in selector.candidates if statement.evidence.origin == rival]
        readings = [self._settled(selector, own)]
        if theirs:
            readings.append(self._reading(selector, selector.choose(theirs, BUDGET // 2)))
        return readings

    def _settled(self, selector: Selector, candidates: list[Statement]) -> Reading:
        """Most claims are settled by a few sentences. Where those leave it open, the model is shown more."""
        chosen = selector.choose(candidates)
        first = self._reading(selector, chosen)
        probabilities = first.probabilities
        is_backed = first.support >= self._case.thresholds.supported
        is_open = not first.has_values if is_backed else probabilities.neither > probabilities.contradicted
        if not is_open or probabilities.no_fact >= self._calibration.no_fact:
            return first
        more = selector.choose(candidates, _SECOND_BUDGET)
        return self._reading(selector, more) if len(more) > len(chosen) else first

    def _reading(self, selector: Selector, chosen: list[Statement]) -> Reading:
        probabilities, chosen = self._ask(chosen)
        relied_on = self._relied_on(selector, chosen)
        calculations = possible_calculations(self._case.claim, excerpts(relied_on), self._case.answer.user_words)
        has_values = not any(check.fails for check in self._values(relied_on, calculations))
        support = self._calibration.support(probabilities)
        return Reading(probabilities, support, next(iter(chosen), None), relied_on, calculations, has_values)

    def _ask(self, chosen: list[Statement]) -> tuple[Probabilities, list[Statement]]:
        """Return the model's answer, and the statements that there was room for."""
        case, context = self._case, self._case.context
        claims = [hypothesis(case.claim, chosen)]
        # A claim that an extractor reworded holds only if the answer's own words do.
        if context.wording and words(case.claim) != words(context.wording) and not _is_verbatim(case):
            claims.append(hypothesis(context.wording, chosen))
        while not all(self._model.fits(premise(chosen, context), claim) for claim in claims):
            if len(chosen) > 1:
                chosen = chosen[:-1]
            elif len(context.turns) > 1:
                context = replace(context, turns=context.turns[1:])
            else:
                message = "This claim leaves the local model too little room for its evidence. Split it."
                raise AgentError(message, Reason.CLAIM_TOO_LONG)
        answers = [self._model.read(premise(chosen, context), claim) for claim in claims]
        return min(answers, key=lambda answer: answer.supported + answer.no_fact), chosen

    def _relied_on(self, selector: Selector, chosen: list[Statement]) -> list[Statement]:
        def worth(taken: list[Statement]) -> float:
            values = self._values(taken, ())
            return selector.coverage(taken) + sum(
                check.match >= Match.DERIVED and check.value.essential for check in values
            )

        taken: list[Statement] = []
        left = [statement for statement in chosen if not statement.text.endswith("?")]
        while left:
            # The selector's order breaks near ties, since it has read the context too.
            best = max(
                left, key=lambda statement: worth([*taken, statement]) - _LEAST_GAIN * (statement is not left[0])
            )
            if taken and worth([*taken, best]) - worth(taken) < _LEAST_GAIN:
                break
            taken.append(best)
            left.remove(best)
        return taken

    def _values(self, quoted: list[Statement], calculations: Sequence[str]) -> list[ValueCheck]:
        user_words = self._case.answer.user_words
        return check_values(self._case.claim, excerpts(quoted), user_words=user_words, calculations=calculations)


def _rival(selector: Selector) -> tuple[str, str] | None:
    """Return another document that has a sentence in nearly the words of the best one, yet not the same."""
    if not selector.candidates:
        return None
    best, *others = selector.candidates
    for other in others:
        if other.evidence.origin == best.evidence.origin or other.text == best.text:
            continue
        is_alike = len(other.terms & best.terms) >= _RIVAL_COVERAGE * min(len(other.terms), len(best.terms))
        if is_alike and selector.coverage([other]) >= _RIVAL_COVERAGE and selector.fits_context_as_well(other, best):
            return other.evidence.origin
    return None


def _is_verbatim(case: Case) -> bool:
    """Whether the claim is just its snippet. What that leaves of a sentence is a claim of its own."""
    return case.span is None or case.claim == case.answer.response[case.span[0] : case.span[1]]
