"""Makes the remarks on each claim of an answer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from connectors.inference.embedder import Embedder
from connectors.passages import Passage
from grading.case import Case, Evidence, Remarked, Verdict
from grading.evidence.search_targets import SearchTarget
from grading.remarks import markers, relevance, warnings
from grading.remarks.markers import Citable
from truthlock.core.grades import Stance
from truthlock.core.reasons import Remark

_MOST_MARKERS = 4


class Remarker:
    def __init__(self, targets: Sequence[SearchTarget], documents: Sequence[Citable], embedder: Embedder) -> None:
        self._targets = targets
        self._documents = documents
        self._embedder = embedder
        self._is_off_topic = lru_cache(1)(partial(relevance.is_off_topic, embedder=embedder))
        self._gives_steps = lru_cache(1)(warnings.gives_steps)

    def remarks(self, case: Case, verdict: Verdict, passes: Callable[[Case], bool]) -> Iterator[Remarked]:
        """`passes` grades the claim again, on a part of its evidence. A claim that fails needs no remark."""
        if not verdict.grade.passes or case.span is None:
            return
        supporting = {finding.evidence for finding in verdict.findings if finding.stance is Stance.SUPPORTS}
        backing = [evidence for evidence in case.evidence if evidence.id in supporting]
        backing = [evidence for evidence in backing if case.counts(evidence)] or backing
        yield from (Remarked(Remark.MISSING_WARNING, text) for text in self.missing_warnings(case, backing))
        yield from (Remarked(Remark.WRONG_CITATION, text) for text in self._wrong_markers(case, backing, passes))
        if self._is_off_topic(case.answer):
            yield Remarked(Remark.OFF_TOPIC)

    def missing_warnings(self, case: Case, backing: list[Evidence]) -> list[str]:
        response = case.answer.response
        if not self._gives_steps(response):
            return []
        found = (warnings.left_out(step.passage, self._near(step, case), response, self._embedder) for step in backing)
        return list(dict.fromkeys(warning for left_out in found for warning in left_out))

    def _near(self, step: Evidence, case: Case) -> list[Passage]:
        """Of an outside store, only what it gave for the claim is at hand."""
        held = (passage for target in self._targets for passage in target.around(step, warnings.REACH))
        gathered = (evidence.passage for evidence in case.evidence if evidence.origin == step.origin)
        return list(held) or sorted(gathered, key=lambda passage: passage.position)

    def _wrong_markers(self, case: Case, backing: list[Evidence], passes: Callable[[Case], bool]) -> list[str]:
        """A grader need not name every document that backs a claim, so it is asked about the cited one alone."""
        snippet = case.answer.response[slice(*case.span or (0, 0))]
        wrong = []
        for marker, origins in list(markers.cited(snippet, self._documents))[:_MOST_MARKERS]:
            if origins.isdisjoint(evidence.origin for evidence in backing):
                own = tuple(evidence for evidence in case.evidence if evidence.origin in origins)
                if not own or not passes(replace(case, evidence=own)):
                    wrong.append(marker)
        return list(dict.fromkeys(wrong))
