"""What the support score goes by: the model's odds, and how much of the claim's wording the evidence has."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grading.exactness import find_values
from grading.exactness.subjects import unmatched
from grading.exactness.vocabulary import FILLER, term
from grading.local.entailment import Odds
from grading.local.premises import Premise
from grading.local.statements import Statement, title_of
from truthlock.core.text import words

SHORT = 5
"""A claim with no more telling words than this says one thing."""
_SUREST = 1e-4


@dataclass(frozen=True, slots=True)
class Signals:
    odds: Odds
    terms: int
    """How many telling words the claim has."""
    in_premise: float
    """The share of them that the model was shown."""
    in_sentence: float
    """The share that the closest sentence has, with its headings."""
    nowhere: int
    """How many stand nowhere in the evidence."""
    passages: int
    """How many the premise draws on."""
    values: int
    """How many quantities, dates and identifiers the claim has. The resolver checks each of them."""

    @property
    def inputs(self) -> dict[str, float]:
        """The terms of the fitted sum, by the names that the weights have."""
        entailment, length = log_odds(self.odds.entailment), math.log(self.terms)
        contradiction = log_odds(self.odds.contradiction)
        return {
            "constant": 1.0,
            "entailment": entailment,
            "contradiction": self.odds.contradiction,
            "contradiction_log_odds": contradiction,
            "length": length,
            "entailment_by_length": entailment * length,
            "contradiction_by_length": contradiction * length,
            "in_premise": self.in_premise,
            "in_sentence": self.in_sentence,
            "nowhere": math.log1p(self.nowhere),
            "several_passages": float(self.passages > 1),
            "values": min(self.values, 3),
        }


def measure(claim: str, premise: Premise, pool: Sequence[Statement], odds: Odds) -> Signals:
    claimed = _telling([claim])

    def share(texts: Iterable[str]) -> float:
        return 1 - len(unmatched(claimed, _telling(texts))) / max(len(claimed), 1)

    return Signals(
        odds=odds,
        terms=max(len(claimed), 1),
        in_premise=share([premise.text]),
        in_sentence=max(share(_in_setting(each)) for each in premise.statements),
        nowhere=len(unmatched(claimed, _telling({text for each in pool for text in _in_setting(each)}))),
        passages=len(premise.quotes),
        values=len(find_values(claim)),
    )


def is_short(claim: str) -> bool:
    return len(_telling([claim])) <= SHORT


def log_odds(probability: float) -> float:
    bounded = min(max(probability, _SUREST), 1 - _SUREST)
    return math.log(bounded / (1 - bounded))


def _in_setting(statement: Statement) -> tuple[str, ...]:
    return statement.text, title_of(statement.evidence), statement.evidence.passage.context


def _telling(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(term(word) for text in texts for word in words(text) if word not in FILLER)
