"""Reads a claim's evidence tier by tier, and says what it found. The resolver weighs that."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path

from connectors.inference.embedder import Embedder
from connectors.inference.hub import Lazy, ModelRef
from connectors.passages import Currency
from grading.case import Case, Evidence, Proposal
from grading.graders.local.calibration import TRAINED, Calibration
from grading.graders.local.entailment import Entailment, OnnxEntailment
from grading.graders.local.genres import genre_of
from grading.graders.local.labels import BASE_MODEL
from grading.graders.local.proposals import Readings
from grading.graders.local.reader import Reader
from grading.resolver.injections import as_read
from truthlock.core.agents import AgentCard
from truthlock.core.errors import AgentError
from truthlock.core.language import ENGLISH, language_of
from truthlock.core.reasons import Reason

ADAPTER = Path(__file__).with_name("adapter.safetensors")

_VERSION = "8"
"""Raise it with any change to this package that can change a grade, other than to the adapter, which is hashed."""


class LocalGrader:
    """`model` is `owner/name[@revision]` on the Hugging Face hub, or a folder. It is loaded on first use.

    With none, it is the base model with the shipped adapter.
    """

    def __init__(self, embedder: Embedder, model: str = "") -> None:
        self._embedder = embedder
        self._ref = ModelRef(model or BASE_MODEL)
        self._adapter = ADAPTER if self._ref.name == BASE_MODEL else None
        self._calibration = TRAINED if self._adapter else Calibration()
        self._model = Lazy(lambda: OnnxEntailment(self._ref, self._adapter))

    @cached_property
    def card(self) -> AgentCard:
        parameters = {"adapter_sha256": hashlib.sha256(self._adapter.read_bytes()).hexdigest()} if self._adapter else {}
        return AgentCard("local-grader", "local", _VERSION, (self._ref.label, self._embedder.model), parameters)

    def prepare(self) -> None:
        """Download, convert and load the model now, or raise ModelUnavailableError."""
        self._model.get()

    def grade(self, cases: Sequence[Case]) -> list[Proposal | AgentError]:
        model = self._model.get()
        results: list[Proposal | AgentError] = []
        for case in cases:
            try:
                results.append(propose(case, model, self._embedder, self._calibration))
            except AgentError as error:
                results.append(error)
        return results


def propose(case: Case, model: Entailment, embedder: Embedder, calibration: Calibration) -> Proposal:
    if language_of(case.claim) != ENGLISH:
        raise AgentError("The local grader reads only English.", Reason.UNSUPPORTED_LANGUAGE)
    unread = _foreign(case.evidence)
    usable = [as_read(evidence) for evidence in case.evidence if evidence.id not in unread]
    reader = Reader(case, model, embedder, calibration)
    readings = Readings(case, calibration, genre_of(case, embedder))
    for group in _groups(usable, case):
        readings.add(reader.read(group))
        if readings.suffice:
            break
    return replace(readings.proposal(), unread=unread)


def _groups(evidence: Sequence[Evidence], case: Case) -> Iterator[list[Evidence]]:
    """Yield each tier's passages in force, then those that have lapsed. Even with none, the claim may state no fact."""
    current = sorted(filter(case.counts, evidence), key=lambda item: item.rank)
    yield from [list(tier) for _, tier in groupby(current, lambda item: item.rank)] or [[]]
    for currency in Currency:
        if lapsed := [item for item in evidence if case.currency(item) is currency and not case.counts(item)]:
            yield lapsed


def _foreign(evidence: Sequence[Evidence]) -> frozenset[str]:
    """Return the ids of the passages of documents in another language, which the model would misread confidently."""
    documents = defaultdict(list)
    for item in evidence:
        documents[item.origin].append(item)
    foreign = [items for items in documents.values() if all(_may_be_foreign(items, item) for item in items)]
    return frozenset(item.id for items in foreign for item in items)


def _may_be_foreign(document: Sequence[Evidence], evidence: Evidence) -> bool:
    """A document in two languages is taken to say the same in both. A short passage is judged by its company."""
    is_long = len(evidence.passage.text) > 200
    text = evidence.passage.text if is_long else " ".join(item.passage.text for item in document)
    return language_of(text) != ENGLISH
