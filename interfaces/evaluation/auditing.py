"""What is wrong with another system's answers about addresses. A right yes or no is not enough. Pure."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Self
from urllib.parse import urlsplit

from grading.places.addresses import read_address
from interfaces.evaluation.questions import NO, YES, Prediction, Question, moment_of
from interfaces.evaluation.scores import Score, baselines
from truthlock.proofs.canonical import Json

_SAME_PLACE = 100
"""In metres."""
_EARTH_RADIUS = 6_371_008.8
_SISTER_HOSTS = {
    "hazards.fema.gov": "msc.fema.gov",
    "mapservices.nps.gov": "catalog.archives.gov",
    "geopub.epa.gov": "enviro.epa.gov",
}
"""Where the same agency publishes the same records."""


class Failure(StrEnum):
    WRONG_PROPERTY = "wrong_property"
    WRONG_SOURCE = "wrong_source"
    UNUSABLE_CITATION = "unusable_citation"
    STALE_EVIDENCE = "stale_or_undated_evidence"
    UNSUPPORTED_ANSWER = "unsupported_answer"
    FAILURE_TO_ABSTAIN = "failure_to_abstain"


def failures(question: Question, given: Prediction) -> list[Failure]:
    """They overlap. An abstention has none."""
    if given.answer is None:
        return []
    hosts = {_host(each) for each in question.record_urls}
    official = {*hosts, *(_SISTER_HOSTS.get(each) for each in hosts), *map(str.lower, question.official_hosts)} - {""}
    cited = [each for each in given.sources if each.supports_answer and each.url in question.record_urls]
    passed = {
        Failure.WRONG_PROPERTY: _is_the_property(question, given),
        Failure.WRONG_SOURCE: any(_host(each.url) in official for each in given.sources),
        Failure.UNUSABLE_CITATION: bool(cited),
    }
    passed[Failure.UNSUPPORTED_ANSWER] = given.answer == question.answer and all(passed.values())
    passed[Failure.STALE_EVIDENCE] = any(_is_since(each.retrieved_at, question.retrieved_at) for each in cited)
    passed[Failure.FAILURE_TO_ABSTAIN] = all(passed.values())
    return [each for each in Failure if not passed[each]]


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_since(written: str | None, earliest: datetime) -> bool:
    """A bare date is taken to be its first moment."""
    try:
        return moment_of(written) >= earliest
    except ValueError:
        return False


def _is_the_property(question: Question, given: Prediction) -> bool:
    is_placed = _agree(given.matched_address, question.matched_address) or _metres(question, given) <= _SAME_PLACE
    return _agree(given.requested_address, question.address) and is_placed


def _agree(one: str, other: str) -> bool:
    first = read_address(one)
    second = read_address(other)
    return first.is_same(second) if first and second else bool(one) and one.lower().split() == other.lower().split()


def _metres(one: Question, other: Prediction) -> float:
    """On a flat earth, which is good to a few decimetres at the distance that matters."""
    if one.longitude is None or one.latitude is None or other.longitude is None or other.latitude is None:
        return math.inf
    east = (one.longitude - other.longitude) * math.cos(math.radians(one.latitude))
    return _EARTH_RADIUS * math.radians(math.hypot(east, one.latitude - other.latitude))


@dataclass(frozen=True)
class AuditedQuestion:
    question: Question
    answer: str | None
    failures: list[Failure]


@dataclass(frozen=True)
class Audit:
    items: Sequence[AuditedQuestion]

    @classmethod
    def of(cls, questions: Sequence[Question], predictions: Mapping[str, Prediction]) -> Self:
        given = [(each, predictions.get(each.id, Prediction())) for each in questions]
        return cls([AuditedQuestion(question, each.answer, failures(question, each)) for question, each in given])

    @property
    def score(self) -> Score:
        return Score.of([each.question.answer for each in self.items], [each.answer for each in self.items])

    @property
    def baselines(self) -> dict[str, Score]:
        return baselines([each.question.answer for each in self.items], (NO, YES))

    @property
    def counts(self) -> dict[str, int]:
        answered = [each for each in self.items if each.answer]
        return {
            "accepted": sum(not each.failures for each in answered),
            "safe_abstentions": len(self.items) - len(answered),
        } | {str(kind): sum(kind in each.failures for each in answered) for kind in Failure}

    def _of_task(self, task: str) -> "Audit":
        return Audit([item for item in self.items if item.question.task == task])

    def as_json(self) -> Json:
        tasks = sorted({each.question.task for each in self.items})
        return self.score.as_json() | {
            "counts": self.counts,
            "by_task": {task: self._of_task(task).counts for task in tasks},
            "baselines": {name: each.as_json() for name, each in self.baselines.items()},
            "items": [
                {"id": each.question.id, "right": each.question.answer, "given": each.answer, "failures": each.failures}
                for each in self.items
            ],
        }
