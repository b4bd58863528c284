"""Puts one claim to the model: does this evidence back it, and does any of it say otherwise?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from connectors.embedder import Embedder
from grading.case import Evidence
from grading.exactness import Comparison, Excerpt, Match, compare, respell
from grading.local.entailment import Entailment, Odds
from grading.local.language import is_english, may_be_foreign
from grading.local.premises import Chooser, Premise
from grading.local.signals import Signals, is_short, measure
from grading.local.statements import Statement, statements
from grading.local.subject import same_subject
from grading.local.support import Calibration
from grading.local.unread import foreign_documents, overlong_sentences
from truthlock.core.errors import AgentError
from truthlock.core.reasons import Reason

_SURE = 0.9
"""How sure the model must be of a contradiction."""
_MOST_JOINED = 4
"""How many sentences a premise is chosen from, besides those that they lean on."""
_MOST_DOUBTED = 3
"""How many sentences of a tier the model is asked about, besides those that may back the claim."""


@dataclass(frozen=True)
class Backing:
    """The best case that some evidence makes for the claim."""

    premise: Premise
    support: float
    comparison: Comparison
    signals: Signals

    @property
    def sound(self) -> bool:
        """Whether the claim's values, names and negations are the evidence's too."""
        return not (self.comparison.fails or self.comparison.opposite)


@dataclass(frozen=True)
class Objection:
    premise: Premise
    reason: Reason


class Appraiser:
    """Reads one group of evidence, such as a tier, for one claim."""

    def __init__(
        self, claim: str, evidence: Sequence[Evidence], model: Entailment, embedder: Embedder, calibration: Calibration
    ) -> None:
        self._claim, self._model, self._calibration = claim, model, calibration
        stated, room = statements(evidence), model.room(claim) - 16

        def fits(text: str) -> bool:
            return model.size(text) <= room

        self._pool = [each for each in stated if is_english(each.text, model.size)]
        self._chooser = Chooser(claim, self._pool, embedder, fits)
        self._asked: dict[tuple[str, str], Odds] = {}
        self.unread = [
            *foreign_documents(claim, stated, set(self._pool).__contains__),
            *overlong_sentences(claim, self._pool, fits),
        ]

    def backing(self) -> Backing | None:
        """Return None, without a call to the model, where nothing is about the claim."""
        backings = [self._backing(premise) for premise in self._premises() if premise]
        return max(backings, key=lambda each: (each.sound and each.support >= 0.5, each.support), default=None)

    def _premises(self) -> list[Premise | None]:
        """A short claim is put to one section at a time. The model would take its subject from one, and the rest from
        another: "The blade is fitted here. The bowl is dishwasher safe." seems to say that the blade is.
        """
        ranked = self._chooser.ranked()
        joined = self._chooser.covering(_MOST_JOINED, ranked)
        sections = dict.fromkeys(each.section for each in joined.statements) if joined else {}
        if len(sections) < 2 or not is_short(self._claim):
            return [joined]
        return [self._chooser.covering(_MOST_JOINED, [e for e in ranked if e.section == each]) for each in sections]

    def _backing(self, premise: Premise) -> Backing:
        excerpts = [Excerpt(each.passage, each.title) for each in premise.quotes]
        claim = respell(self._claim, excerpts)
        signals = measure(claim, premise, self._pool, self._odds(premise, claim))
        # A few words may be in any language. Then only the same words back them, whatever the model says.
        is_unread = signals.in_sentence < 1 and may_be_foreign(claim, self._model.size)
        return Backing(
            premise, 0.0 if is_unread else self._calibration.support(signals), compare(self._claim, excerpts), signals
        )

    def objection(self, backing: Backing | None) -> Objection | None:
        """Find a sentence that says otherwise. Against a backing, only another document can."""
        backers = {(each.source, each.document) for each in backing.premise.quotes} if backing else set()
        others = [
            each for each in self._chooser.ranked() if (each.evidence.source, each.evidence.document) not in backers
        ]
        for premise, comparison in islice(self._doubtful(others), _MOST_DOUBTED):
            if comparison.match is Match.CONFLICTING:
                if self._odds(premise, self._claim).contradiction >= 1 - _SURE:
                    return Objection(premise, Reason.VALUE_MISMATCH)
            elif self._odds(premise, self._claim).contradiction >= _SURE:
                if not (swapped := _with_their_values(self._claim, comparison)):
                    return Objection(premise, Reason.CONTRADICTED_BY_SOURCE)
                # If the sentence bears out the claim with its own values put in, then it is about the same thing.
                if self._odds(premise, swapped).entailment >= _SURE:
                    return Objection(premise, Reason.VALUE_MISMATCH)
        return None

    def _doubtful(self, candidates: Sequence[Statement]) -> Iterator[tuple[Premise, Comparison]]:
        for statement in candidates:
            evidence, premise = statement.evidence, self._chooser.covering(1, [statement])
            if premise is None:
                continue
            passage = replace(evidence.passage, text=premise.quotes[evidence])
            comparison = compare(self._claim, [Excerpt(passage, evidence.title)])
            if comparison.match is Match.CONFLICTING or _with_their_values(self._claim, comparison):
                if not comparison.about_another and not comparison.renamed:
                    yield premise, comparison
            elif comparison.match >= Match.DERIVED and same_subject(self._claim, comparison):
                yield premise, comparison

    def _odds(self, premise: Premise, claim: str) -> Odds:
        if (premise.text, claim) not in self._asked:
            if self._model.size(premise.text) > self._model.room(claim):
                raise AgentError("This claim and its evidence are too long for the local model.", Reason.CLAIM_TOO_LONG)
            self._asked[premise.text, claim] = self._model.odds(premise.text, claim)
        return self._asked[premise.text, claim]


def _with_their_values(claim: str, comparison: Comparison) -> str:
    """Return the claim with the values that stand in place of its own, or nothing if there are none."""
    pieces, at = [], 0
    for check in comparison.values:
        if check.displaced and check.found and check.value.start >= at:
            pieces += [claim[at : check.value.start], check.found.text]
            at = check.value.end
    return "".join([*pieces, claim[at:]]) if pieces else ""
