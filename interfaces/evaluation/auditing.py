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
    """Return what is wrong with an answer. Several failures may apply at once, and an abstention has none."""
    if given.answer is None:
        return []
    official = _official_hosts(question)
    cited = [source for source in given.sources if source.supports_answer and source.url in question.record_urls]
    passed = {
        Failure.WRONG_PROPERTY: _is_the_property(question, given),
        Failure.WRONG_SOURCE: any(_host(source.url) in official for source in given.sources),
        Failure.UNUSABLE_CITATION: bool(cited),
    }
    passed[Failure.UNSUPPORTED_ANSWER] = given.answer == question.answer and all(passed.values())
    passed[Failure.STALE_EVIDENCE] = any(_is_since(source.retrieved_at, question.retrieved_at) for source in cited)
    passed[Failure.FAILURE_TO_ABSTAIN] = all(passed.values())
    return [failure for failure in Failure if not passed[failure]]


def _official_hosts(question: Question) -> set[str]:
    hosts = {_host(url) for url in question.record_urls}
    hosts |= {_SISTER_HOSTS[host] for host in hosts if host in _SISTER_HOSTS}
    hosts |= {host.lower() for host in question.official_hosts}
    return hosts - {""}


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
    if first and second:
        return first.is_same(second)
    return bool(one) and one.lower().split() == other.lower().split()


def _metres(one: Question, other: Prediction) -> float:
    """Return the distance as on a plane, which at this range is out by a few decimetres at most."""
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
        audited = []
        for question in questions:
            prediction = predictions.get(question.id, Prediction())
            audited.append(AuditedQuestion(question, prediction.answer, failures(question, prediction)))
        return cls(audited)

    @property
    def score(self) -> Score:
        return Score.of([audited.question.answer for audited in self.items], [audited.answer for audited in self.items])

    @property
    def baselines(self) -> dict[str, Score]:
        return baselines([audited.question.answer for audited in self.items], (NO, YES))

    @property
    def counts(self) -> dict[str, int]:
        answered = [audited for audited in self.items if audited.answer]
        counts = {
            "accepted": sum(not audited.failures for audited in answered),
            "safe_abstentions": len(self.items) - len(answered),
        }
        for failure in Failure:
            counts[str(failure)] = sum(failure in audited.failures for audited in answered)
        return counts

    def _of_task(self, task: str) -> "Audit":
        return Audit([audited for audited in self.items if audited.question.task == task])

    def as_json(self) -> Json:
        tasks = sorted({audited.question.task for audited in self.items})
        return self.score.as_json() | {
            "counts": self.counts,
            "by_task": {task: self._of_task(task).counts for task in tasks},
            "baselines": {name: score.as_json() for name, score in self.baselines.items()},
            "items": [
                {
                    "id": audited.question.id,
                    "right": audited.question.answer,
                    "given": audited.answer,
                    "failures": audited.failures,
                }
                for audited in self.items
            ],
        }
