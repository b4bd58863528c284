"""Labelled examples through the pipeline's own stages, short of signing."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

from django.conf import settings

from claims.extracting import extract, extractor_chain
from claims.extraction.base import Draft
from claims.llm.usage import Usage
from claims.submission import SuppliedDocument
from grading.case import Verdict
from grading.gather import Gathering
from grading.outages import graders_work
from grading.service import GradingService
from hierarchies.spec import RequestDocuments
from orgs.organizations import find_org
from orgs.roles import COMMAND_LINE
from orgs.scope import org_scope
from reliance.checks import POLICY
from reliance.policy import Decision, Operation, Subject
from truthlock.core.errors import InvalidInputError
from truthlock.core.grades import Grade
from truthlock.core.text import terms
from truthlock.evaluation.configurations import LIVE, Configuration, choose
from truthlock.evaluation.examples import Example, Label, LabelledAnswer, LabelledClaim, SplitAnswer, Stretch
from truthlock.evaluation.results import Place, Result, Run
from truthlock.evaluation.scratch import in_scratch_installation
from truthlock.orgfile import applying, loading
from truthlock.proofs.canonical import Json

Display = Callable[[], AbstractContextManager[applying.Progress]]

_SHARE_TO_BE_FOUND = 0.7
"""Of a listed claim's terms, in one extracted claim."""
_NOT_TO_BE_SCORED = ("opinion", "not_a_claim")


@dataclass(frozen=True)
class Trial:
    """What every configuration is put through."""

    examples: Sequence[Example]
    on: date
    corpus: list[Json] | None = None
    """Sources that take the place of the organization's."""
    trusts_documents: bool = False

    def check(self, configuration: Configuration) -> None:
        is_admitted = self.trusts_documents or configuration.hierarchy.spec.request_documents
        if not is_admitted and any(each.documents for each in self.examples):
            raise InvalidInputError(
                f"The rows bring documents, and {configuration.name} admits none with a request. "
                "Pass --trust-documents to grade against them as sources in force."
            )


def measure(configuration: Configuration, trial: Trial, display: Display) -> Run:
    if configuration.file or trial.corpus is not None:
        return in_scratch_installation(partial(_apply_and_measure, configuration, trial, display))
    with org_scope(find_org(configuration.slug).id), display() as progress:
        return _Sitting(configuration, trial, progress).run()


def _apply_and_measure(configuration: Configuration, trial: Trial, display: Display) -> Run:
    path = configuration.file
    if path is None or trial.corpus is not None:
        stamp = {"effective": trial.on.isoformat(), "revision": "1"}
        path = Path(settings.HOME, "corpus.json")
        path.write_text(json.dumps(configuration.with_sources([stamp | each for each in trial.corpus or ()])))
    environ = {**configuration.secrets, **{name: value for name, value in os.environ.items() if value}}
    with display() as progress:
        applying.apply(loading.load(path), environ=environ, progress=progress, actor=COMMAND_LINE)
    run = measure(choose(LIVE, configuration.slug), replace(trial, corpus=None), display)
    return replace(run, name=configuration.name, versions=configuration.versions)


def _overlap(first: Draft | Place, second: Stretch) -> bool:
    return first.start < second.end and second.start < first.end


class _Sitting:
    def __init__(self, configuration: Configuration, trial: Trial, progress: applying.Progress) -> None:
        self._trial, self._progress = trial, progress
        self._agents, self._taxonomy = configuration.agents.spec, configuration.taxonomy.spec
        self._hierarchy, self._policy = configuration.hierarchy, POLICY.current().spec
        if trial.trusts_documents:
            admitted = {"request_documents": RequestDocuments(max_grade="verified")}
            self._hierarchy = replace(self._hierarchy, spec=self._hierarchy.spec.model_copy(update=admitted))
        self._service, self._extractors = self._service_with(()), extractor_chain(self._agents)
        graders = [
            each.preset.model if each.preset else "the local model" for each in self._agents.specs(self._agents.graders)
        ]
        self._run = Run(configuration.name, configuration.versions, graders)

    def run(self) -> Run:
        self._load_local_models()
        self._progress.begin("Grading rows", len(self._trial.examples))
        started = time.monotonic()
        for (result, claim_type, _), graded in self._service.grade(self._gathered(), lambda pending: pending[2]):
            judgement = self._service.resolve(graded)
            self._record(result, claim_type, judgement.verdict)
            self._spend(judgement.usage)
        self._add_never_scored()
        self._run.seconds = time.monotonic() - started
        self._run.results.sort(key=lambda each: each.place)
        return self._run

    def _record(self, result: Result, claim_type: str, verdict: Verdict) -> None:
        if verdict.grade is Grade.NOT_APPLICABLE:
            return
        decision = self._policy.decide(
            Operation.DISPLAY, Subject(verdict.grade, claim_type, bool(verdict.flags), False)
        )
        self._run.results.append(
            replace(
                result,
                grade=verdict.grade,
                reason=str(verdict.reason),
                explanation=verdict.explanation,
                support=verdict.support,
                is_shown=decision is Decision.ALLOW,
            )
        )

    def _add_never_scored(self) -> None:
        scored = defaultdict(list)
        for result in self._run.results:
            scored[result.place.row].append(result.place)
        for row, example in enumerate(self._trial.examples):
            if isinstance(example, LabelledAnswer):
                self._run.answers[row] = not example.unsupported_spans
                self._run.results += _never_scored(row, example, scored[row])

    def _load_local_models(self) -> None:
        """Or the first configuration's time would include loading them, and the second's would not."""
        if not all(isinstance(each, SplitAnswer) for each in self._trial.examples):
            self._service.index_works()
            if not self._agents.graders[0].preset:
                graders_work(self._service.chain[:1], self._trial.on)

    def _gathered(self) -> Iterator[tuple[Result, str, Gathering]]:
        """Yield each claim that is to be graded, with its type. The rest go straight to the run."""
        for row, example in enumerate(self._trial.examples):
            service = self._service_with(example.documents) if example.documents else self._service
            if isinstance(example, LabelledClaim):
                place = Place(row, 0, len(example.claim), example.claim)
                result = Result(place, example.id, example.label, Grade.REFUSED, "")
                yield result, self._taxonomy.fallback, service.gather(example.claim, is_listed=True)
            else:
                answer = example.answer
                for result, draft in self._extracted(row, example):
                    yield result, draft.type, service.gather(draft.text, answer, (draft.start, draft.end))
            self._progress.advance(1)

    def _extracted(self, row: int, example: LabelledAnswer | SplitAnswer) -> list[tuple[Result, Draft]]:
        found = extract(example.answer, listed=None, taxonomy=self._taxonomy, chain=self._extractors)
        self._spend(found.usage)
        scored = [each for each in found.drafts if self._taxonomy.is_scored(each.type)]
        if isinstance(example, SplitAnswer):
            self._run.listed_found += _listed_found(example, [] if found.failure else scored)
            return []
        results = [
            Result(Place(row, each.start, each.end, each.text), example.id, _label(each, example), Grade.REFUSED, "")
            for each in scored
        ]
        if failure := found.failure:
            self._run.results += [replace(e, reason=str(failure.reason), explanation=failure.message) for e in results]
            return []
        return list(zip(results, scored, strict=True))

    def _service_with(self, documents: Sequence[SuppliedDocument]) -> GradingService:
        if self._trial.trusts_documents:
            documents = [
                each.model_copy(
                    update={"effective": each.effective or self._trial.on, "revision": each.revision or "1"}
                )
                for each in documents
            ]
        return GradingService(self._hierarchy, self._agents, self._trial.on, documents, self._taxonomy)

    def _spend(self, usage: Usage) -> None:
        self._run.usage = Usage.total([self._run.usage, usage])


def _label(draft: Draft, example: LabelledAnswer) -> Label:
    return Label.UNSUPPORTED if any(_overlap(draft, each) for each in example.unsupported_spans) else Label.SUPPORTED


def _never_scored(row: int, example: LabelledAnswer, scored: Sequence[Place]) -> Iterator[Result]:
    for span in example.unsupported_spans:
        if not any(_overlap(each, span) for each in scored):
            place = Place(row, span.start, span.end, example.response[span.start : span.end])
            why = "No scored claim covers these words."
            yield Result(
                place, example.id, Label.UNSUPPORTED, Grade.NOT_APPLICABLE, "not_verifiable", why, is_shown=True
            )


def _listed_found(example: SplitAnswer, scored: Sequence[Draft]) -> Iterator[bool]:
    extracted = [set(terms(each.text)) for each in scored]
    for listed in example.claims:
        if listed.type not in _NOT_TO_BE_SCORED:
            wanted = set(terms(listed.claim))
            yield any(len(wanted & each) >= _SHARE_TO_BE_FOUND * len(wanted) for each in extracted)
