"""Records told in plain words, for the graders of text to read the claims that code cannot. Pure.

A model can overlook a denial, as in "neither Superfund nor Brownfields sites". So a claim that it passes is put to it
again with the opposite answer as evidence, and stands only if it fits that less well.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from connectors.passages import Passage
from grading.case import Case, Verdict
from grading.places.records import PlaceRecord, SpotAnswer
from grading.places.render import in_plain_words
from grading.places.verdicts.grader import opinions, records_in
from grading.places.verdicts.replies import place_claim
from grading.places.wording import any_of, plain
from truthlock.core.grades import Grade
from truthlock.core.reasons import Reason


def retell(case: Case) -> Case | None:
    """Return the case with only its records, in plain words. None if code has settled what can be settled."""
    if not _answered(case) or any(opinion.is_read for opinion in opinions(case)):
        return None
    if place_claim(case.claim, case.answer, case.span).is_ambiguous:
        return None
    return _told(case, lambda record: record)


def retell_opposite(case: Case, retold: Verdict) -> Case | None:
    """Return the case as it would be told if each record gave the other answer, where that is a test of the claim."""
    if not retold.grade.passes or any(_is_of_empty_layers(case.claim, record) for record in _answered(case)):
        return None
    return _told(case, _opposite)


def cross_checked(retold: Verdict, opposite: Verdict) -> Verdict:
    if opposite.grade == Grade.REFUSED:
        return opposite
    if opposite.grade.passes and (opposite.support or 0) >= (retold.support or 0):
        return Verdict(Grade.UNCONFIRMED, Reason.BEYOND_RECORD)
    return retold


def _answered(case: Case) -> list[PlaceRecord]:
    return [record for _, record in records_in(case) if record.outcome.answer is not None]


def _told(case: Case, as_told: Callable[[PlaceRecord], PlaceRecord]) -> Case:
    address = place_claim(case.claim, case.answer, case.span).address
    told = [
        replace(evidence, passage=Passage(in_plain_words(as_told(record), address)))
        for evidence, record in records_in(case)
        if record.outcome.answer is not None
    ]
    return replace(case, evidence=tuple(told), outages=())


def _opposite(record: PlaceRecord) -> PlaceRecord:
    unnamed = () if record.outcome.answer else tuple((layer, "") for layer in record.question.layers)
    return record.model_copy(update={"outcome": SpotAnswer(answer=not record.outcome.answer, found=unnamed)})


def _is_of_empty_layers(claim: str, record: PlaceRecord) -> bool:
    """Beside a Brownfields site, "There is no Superfund site" is true, and would be just as true without it."""
    named = {layer for layer in record.question.layers if re.search(any_of([layer], plural=True), plain(claim))}
    return bool(named and record.outcome.found) and named.isdisjoint(layer for layer, _ in record.outcome.found)
