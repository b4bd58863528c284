"""A model that goes by shared words, so that the code around it can be tested without loading one."""

from grading.local.support import Calibration

from grading.local.entailment import Odds
from grading.local.grader import Weighing
from tests.doubles import HashingEmbedder
from tests.grading.resolver.scripted import case_of
from truthlock.core.text import terms


class WordModel:
    """Entails a claim whose words the premise has, and contradicts one that lacks only a figure or a negation."""

    def __init__(self, capacity=512):
        self.capacity, self.asked = capacity, []

    def size(self, text):
        return len(text.split())

    def room(self, claim):
        return self.capacity - self.size(claim)

    def odds(self, premise, claim):
        self.asked.append((premise, claim))
        stated, claimed = set(terms(premise)), set(terms(claim))
        lacking = claimed - stated
        if any(term.isalpha() and term != "not" for term in lacking):
            return Odds(0.01, 0.01)
        return Odds(0.01, 0.98) if lacking or ("not" in stated - claimed) else Odds(0.98, 0.01)


def proposal_on(claim, *sources, model=None, **fields):
    case = case_of(claim, *sources, **fields)
    return Weighing(case, model or WordModel(), HashingEmbedder(), Calibration()).proposal()


def premise_for(claim, *sources, capacity=512):
    model = WordModel(capacity)
    proposal_on(claim, *sources, model=model)
    return model.asked[0][0]
