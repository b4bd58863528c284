"""A model that follows a script, so that the code around it can be tested without loading one."""

from claims.extraction.base import Answer
from claims.extraction.context import context_of
from grading.graders.local.calibration import Calibration
from grading.graders.local.entailment import Probabilities
from grading.graders.local.grader import propose
from grading.resolver import resolve
from tests.doubles import HashingEmbedder
from tests.grading.resolver.scripted import case_of

BACKS = Probabilities(supported=0.98, contradicted=0.01)
DENIES = Probabilities(supported=0.01, contradicted=0.98)
DOUBTS = Probabilities(supported=0.05, contradicted=0.6)
SILENT = Probabilities(supported=0.01, contradicted=0.01)
COURTESY = Probabilities(supported=0.01, conversation=0.97)
OPINION = Probabilities(supported=0.01, opinion=0.97)

ANYTHING = ""
"""Every premise has these words."""


class ScriptedModel:
    """Its script maps words to the answer for a premise that has them.

    The first match wins, and with none it is silent. An answer may be a function of the claim. `capacity` is in words.
    """

    def __init__(self, script=None, capacity=512):
        self._script = script or {}
        self._capacity = capacity
        self.premises = []
        self.claims = []

    def fits(self, premise, claim):
        return len(f"{premise} {claim}".split()) <= self._capacity

    def read(self, premise, claim):
        assert self.fits(premise, claim)
        self.premises.append(premise)
        self.claims.append(claim)
        answer = next((answer for words, answer in self._script.items() if words in premise), SILENT)
        return answer(claim) if callable(answer) else answer

    def has_read(self, words):
        return any(words in premise for premise in self.premises)


def within(response, snippet=None, question="", history=()):
    """Return the fields of a case whose claim is taken from a snippet of a response: by default, from all of it."""
    snippet = snippet or response
    answer = Answer(response, question, history)
    span = response.index(snippet), response.index(snippet) + len(snippet)
    return {"answer": answer, "span": span, "context": context_of(answer, span)}


def proposal_on(claim, *sources, model, **fields):
    return propose(case_of(claim, *sources, **fields), model, HashingEmbedder(), Calibration())


def verdict_on(claim, *sources, model, **fields):
    return resolve(proposal_on(claim, *sources, model=model, **fields), case_of(claim, *sources, **fields))


def premise_for(claim, *sources, capacity=512, **fields):
    """Return the first that the model is shown."""
    model = ScriptedModel({ANYTHING: BACKS}, capacity)
    proposal_on(claim, *sources, model=model, **fields)
    return model.premises[0]
