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

from claims.extraction.base import Answer, ExtractedClaim
from claims.extraction.service import Extraction, extract, extractor_chain
from claims.submission import SuppliedDocument
from connectors.index.ingest import ProgressReporter
from connectors.llm.agent_spec import AgentSpec
from connectors.llm.usage import Usage
from grading.case import Verdict
from grading.evidence.gather import Gathering
from grading.outages import graders_work
from grading.service import GradingService
from hierarchies.applicability import Scope
from hierarchies.spec import RequestDocuments
from interfaces.evaluation.configurations import LIVE, Configuration, choose
from interfaces.evaluation.examples import ErrorSpan, Example, Label, LabelledAnswer, LabelledClaim, SplitAnswer
from interfaces.evaluation.results import OUTAGES, AnswerResult, ClaimLocation, Result, Run
from interfaces.evaluation.scratch import in_scratch_installation
from interfaces.evaluation.thresholds import shown_up_to
from interfaces.orgfile import applying, loading
from orgs.organizations import find_org
from orgs.roles import COMMAND_LINE
from orgs.scope import org_scope
from reliance.policy import Decision, Subject
from truthlock.core.errors import InvalidInputError
from truthlock.core.grades import Grade
from truthlock.core.operations import Operation
from truthlock.core.reasons import AGENT_FAILURES, Reason
from truthlock.core.text import terms
from truthlock.proofs.canonical import Json

Display = Callable[[], AbstractContextManager[ProgressReporter]]

_SHARE_TO_BE_FOUND = 0.7
"""A listed claim counts as found if one extracted claim has this share of its terms."""
_NOT_TO_BE_SCORED = ("opinion", "not_a_claim")


@dataclass(frozen=True)
class Dataset:
    """The labelled examples on which every configuration is measured."""

    examples: Sequence[Example]
    on: date
    corpus: list[Json] | None = None
    """Sources that take the place of the organization's."""
    trusts_documents: bool = False

    def check(self, configuration: Configuration) -> None:
        is_admitted = self.trusts_documents or configuration.hierarchy.spec.request_documents
        if not is_admitted and any(example.documents for example in self.examples):
            raise InvalidInputError(
                f"The rows bring documents, and {configuration.name} admits none with a request. "
                "Pass --trust-documents to grade against them as sources in force."
            )


def measure(configuration: Configuration, dataset: Dataset, display: Display) -> Run:
    if configuration.file or dataset.corpus is not None:
        return in_scratch_installation(partial(_apply_and_measure, configuration, dataset, display))
    with org_scope(find_org(configuration.slug).id), display() as progress:
        evaluation = _Evaluation(configuration, dataset)
        evaluation.load_local_models()
        progress.begin("Grading rows", len(dataset.examples))
        return evaluation.run(on_row=lambda: progress.advance(1))


def measure_answer(configuration: Configuration, answer: LabelledAnswer, on: date) -> Run:
    """Call it in the scope of the configuration's organization."""
    return _Evaluation(configuration, Dataset([answer], on)).run()


def _apply_and_measure(configuration: Configuration, dataset: Dataset, display: Display) -> Run:
    path = configuration.file
    if path is None or dataset.corpus is not None:
        defaults = {"effective": dataset.on.isoformat(), "revision": "1"}
        sources = [defaults | source for source in dataset.corpus or ()]
        path = Path(settings.HOME, "corpus.json")
        path.write_text(json.dumps(configuration.with_sources(sources)))
    environ = {**configuration.secrets, **{name: value for name, value in os.environ.items() if value}}
    with display() as progress:
        applying.apply(loading.load(path), environ=environ, progress=progress, actor=COMMAND_LINE)
    run = measure(choose(LIVE, configuration.slug), replace(dataset, corpus=None), display)
    return replace(run, name=configuration.name, versions=configuration.versions)


@dataclass(frozen=True)
class _GatheredClaim:
    row: int
    draft: ExtractedClaim
    gathering: Gathering


class _Evaluation:
    """One configuration's run over the rows, in the scope of its organization."""

    def __init__(self, configuration: Configuration, dataset: Dataset) -> None:
        self._dataset = dataset
        self._agents = configuration.agents.spec
        self._taxonomy = configuration.taxonomy.spec
        self._hierarchy = configuration.hierarchy
        self._policy = configuration.policy
        if dataset.trusts_documents:
            admitted = {"request_documents": RequestDocuments(max_grade="verified")}
            self._hierarchy = replace(self._hierarchy, spec=self._hierarchy.spec.model_copy(update=admitted))
        self._service = self._service_with((), {})
        self._extractors = extractor_chain(self._agents)
        graders = [_name_of(spec) for spec in self._agents.specs(self._agents.graders)]
        self._run = Run(configuration.name, configuration.versions, graders)
        self._verdicts: dict[int, list[tuple[ExtractedClaim, Verdict]]] = defaultdict(list)
        """By row."""

    def run(self, on_row: Callable[[], None] = lambda: None) -> Run:
        started = time.monotonic()
        for claim, graded in self._service.grade(self._gathered(on_row), lambda claim: claim.gathering):
            judgement = self._service.resolve(graded)
            self._verdicts[claim.row].append((claim.draft, judgement.verdict))
            self._add_usage(judgement.usage)
            if fallback := next((attempt for attempt in graded.attempts if attempt.fell_back), None):
                self._run.fallbacks.append(fallback.failure.message)
        self._run.seconds = time.monotonic() - started
        for row, example in enumerate(self._dataset.examples):
            if not isinstance(example, SplitAnswer):
                self._score(row, example)
        self._run.results.sort(key=lambda result: result.location)
        return self._run

    def _score(self, row: int, example: LabelledClaim | LabelledAnswer) -> None:
        verdicts = self._verdicts[row]
        scored = [(draft, verdict) for draft, verdict in verdicts if verdict.grade is not Grade.NOT_APPLICABLE]
        self._run.results += [_result(row, example, draft, verdict) for draft, verdict in scored]
        if isinstance(example, LabelledAnswer):
            self._run.results += _never_scored(row, example, [draft for draft, _ in scored])
            subjects = [_subject(draft, verdict) for draft, verdict in verdicts]
            is_shown = self._policy.decide_answer(Operation.DISPLAY, subjects) is Decision.ALLOW
            met_outage = any(verdict.reason in OUTAGES for _, verdict in verdicts)
            claims = [(_subject(draft, verdict), verdict) for draft, verdict in verdicts]
            limit = shown_up_to(claims, self._policy)
            is_correct = not example.unsupported_spans
            self._run.answers.append(AnswerResult(example.id, is_correct, is_shown, met_outage, limit))

    def load_local_models(self) -> None:
        """Load them before the clock starts, or only the first configuration's time would include it."""
        if not all(isinstance(example, SplitAnswer) for example in self._dataset.examples):
            self._service.index_works()
            if not self._agents.graders[0].preset:
                graders_work(self._service.chain[:1], self._dataset.on)

    def _gathered(self, on_row: Callable[[], None]) -> Iterator[_GatheredClaim]:
        """Yield each claim that a grader is to be asked about."""
        for row, example in enumerate(self._dataset.examples):
            scope = example.scope if isinstance(example, LabelledAnswer) else {}
            service = self._service_with(example.documents, scope) if example.documents or scope else self._service
            if isinstance(example, LabelledClaim):
                draft = ExtractedClaim(example.claim, 0, len(example.claim), self._taxonomy.fallback)
                yield _GatheredClaim(row, draft, service.gather(example.claim, is_listed=True))
            elif isinstance(example, LabelledAnswer):
                yield from self._claims_of(row, example.answer, service)
            else:
                self._look_for_listed(example)
            on_row()

    def _claims_of(self, row: int, answer: Answer, service: GradingService) -> Iterator[_GatheredClaim]:
        """A claim that needs no grader gets its verdict at once."""
        extraction = self._extract(answer)
        for draft in extraction.drafts:
            if not self._taxonomy.is_scored(draft.type):
                self._verdicts[row].append((draft, Verdict(Grade.NOT_APPLICABLE, Reason.NOT_VERIFIABLE)))
            elif failure := extraction.failure:
                self._verdicts[row].append((draft, Verdict(Grade.REFUSED, failure.reason, failure.message)))
            else:
                yield _GatheredClaim(row, draft, service.gather(draft.text, answer, (draft.start, draft.end)))

    def _look_for_listed(self, example: SplitAnswer) -> None:
        extraction = self._extract(example.answer)
        scored = [draft for draft in extraction.drafts if self._taxonomy.is_scored(draft.type)]
        self._run.listed_found += _listed_found(example, [] if extraction.failure else scored)

    def _extract(self, answer: Answer) -> Extraction:
        extraction = extract(answer, listed=None, taxonomy=self._taxonomy, chain=self._extractors)
        self._add_usage(extraction.usage)
        if extraction.agent is not None:
            failures = extraction.failures.values()
            self._run.fallbacks += [failure.message for failure in failures if failure.reason in AGENT_FAILURES][:1]
        return extraction

    def _service_with(self, documents: Sequence[SuppliedDocument], scope: Scope) -> GradingService:
        if self._dataset.trusts_documents:
            documents = [_in_force(document, self._dataset.on) for document in documents]
        return GradingService(self._hierarchy, self._agents, self._dataset.on, documents, self._taxonomy, scope)

    def _add_usage(self, usage: Usage) -> None:
        self._run.usage = Usage.total([self._run.usage, usage])


def _in_force(document: SuppliedDocument, on: date) -> SuppliedDocument:
    return document.model_copy(update={"effective": document.effective or on, "revision": document.revision or "1"})


def _name_of(grader: AgentSpec) -> str:
    if grader.preset:
        return grader.preset.model
    return "the local model" if grader.type == "local" else f"the {grader.type} grader"


def _subject(draft: ExtractedClaim, verdict: Verdict) -> Subject:
    remarks = frozenset(remark.kind for remark in verdict.remarks)
    return Subject(verdict.grade, verdict.claim_type or draft.type, flagged=bool(verdict.flags), remarks=remarks)


def _result(row: int, example: LabelledClaim | LabelledAnswer, draft: ExtractedClaim, verdict: Verdict) -> Result:
    location = ClaimLocation(row, draft.start, draft.end, draft.text)
    label = _label(draft, example)
    holds = (*verdict.flags, *(remark.kind for remark in verdict.remarks))
    reason = str(verdict.reason)
    return Result(location, example.id, label, verdict.grade, reason, verdict.explanation, verdict.support, holds)


def _label(draft: ExtractedClaim, example: LabelledClaim | LabelledAnswer) -> Label:
    if isinstance(example, LabelledClaim):
        return example.label
    return Label.UNSUPPORTED if any(_overlap(draft, span) for span in example.unsupported_spans) else Label.SUPPORTED


def _never_scored(row: int, example: LabelledAnswer, scored: Sequence[ExtractedClaim]) -> Iterator[Result]:
    for span in example.unsupported_spans:
        if not any(_overlap(draft, span) for draft in scored):
            location = ClaimLocation(row, span.start, span.end, example.response[span.start : span.end])
            why = "No scored claim covers these words."
            yield Result(location, example.id, Label.UNSUPPORTED, Grade.NOT_APPLICABLE, str(Reason.NOT_VERIFIABLE), why)


def _overlap(draft: ExtractedClaim, span: ErrorSpan) -> bool:
    return draft.start < span.end and span.start < draft.end


def _listed_found(example: SplitAnswer, scored: Sequence[ExtractedClaim]) -> Iterator[bool]:
    extracted = [set(terms(draft.text)) for draft in scored]
    for listed in example.claims:
        if listed.type not in _NOT_TO_BE_SCORED:
            wanted = set(terms(listed.claim))
            yield any(len(wanted & claim_terms) >= _SHARE_TO_BE_FOUND * len(wanted) for claim_terms in extracted)
