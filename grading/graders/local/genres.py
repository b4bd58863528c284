"""Tells a request for fiction, or an opinion, from a courtesy. Linear models read the claim's embedding.

The entailment model has no label for the first, and learned the second only within answers. Fiction itself is not
looked for, since it reads just like a false claim.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from claims.extraction.kinds import CREATIVE, OPINION, may_be_bare_command
from connectors.inference.embedder import Embedder
from grading.case import Case

WEIGHTS = Path(__file__).with_name("genres.json")
"""From `python -m training.fit_genres`."""

SURE = "surely_creative"
"""Among bare commands, it scores a request for fiction above every other that was held out from it."""


@dataclass(frozen=True)
class Genre:
    name: str
    """What the claim is, if it states no fact."""
    states_no_fact: bool = False
    """Whether that is sure enough to need no word from the entailment model."""


def genre_of(case: Case, embedder: Embedder) -> Genre | None:
    if not _stands_alone(case):
        return None
    fitted = _fitted()
    if embedder.model != fitted["embedder"]:  # The weights mean nothing to another model's vectors.
        return None
    [vector] = embedder.embed([case.claim])

    def score(model: str) -> float:
        return float(np.dot(vector, fitted[model]["weights"]) + fitted[model]["bias"])

    name = max((CREATIVE, OPINION), key=score)
    if score(name) < 0 or case.taxonomy.is_scored(name):
        return None
    return Genre(name, name == CREATIVE and score(SURE) > 0 and may_be_bare_command(case.claim))


def _stands_alone(case: Case) -> bool:
    """In an answer, "Write a poem" is an instruction to the reader, which a source may have to back."""
    answer = case.answer
    return answer.response.strip() == case.claim and not answer.question and not answer.history


@cache
def _fitted() -> Any:
    return json.loads(WEIGHTS.read_bytes())
