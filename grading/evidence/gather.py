"""The second stage: a claim's evidence, tier by tier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby, zip_longest

from connectors.passages import Currency, Hit, Validity
from grading.case import Case, Evidence, Outage
from grading.evidence.consensus import Consensus
from grading.evidence.retrieval import Query
from grading.evidence.search_targets import LOCAL_INDEX, SearchTarget
from grading.resolver.verdicts import LONGEST_CLAIM
from hierarchies.spec import Weighing
from truthlock.core.errors import ModelUnavailableError, UnavailableError
from truthlock.core.grades import weakest


@dataclass(frozen=True)
class Gathering:
    case: Case
    down: tuple[tuple[int, str], ...]
    """The rank and the dependency of each shelf that could not be searched."""
    outside_rank: int | None
    """The highest rank at which an outside store was asked."""
    turns_on: date | None
    """The next day on which a document that the hierarchy does not list enters or leaves force."""
    missing_model: str = ""
    """How to get the embedding model, if that is what was down."""

    @property
    def is_too_long(self) -> bool:
        """Such a claim is refused whatever the sources say, so none was searched and no grader need be asked."""
        return len(self.case.claim) > LONGEST_CLAIM


def gather(query: Query, shelves: Sequence[SearchTarget], weighing: Weighing, on: date) -> Gathering:
    if len(query.alone) > LONGEST_CLAIM:
        shelves = ()
    answers, failures = _ask(query, shelves)
    retracted = {name for _, hits in answers for hit in hits if hit.retracted for name in hit.names}
    found = list[Evidence]()
    unlisted = list[Validity]()
    named_above = set[str]()
    consensus = Consensus()
    for tier in [list(group) for _, group in groupby(answers, lambda answer: answer[0].rank)]:
        consensus = consensus.among(hit for shelf, hits in tier for hit in hits if _has_a_say(hit, shelf, on))
        rows = []
        for shelf, hits in tier:
            # A document that several stores hold is one source, and belongs to the first of them.
            own = [hit for hit in hits if not hit.names & named_above]
            row = [(hit, evidence) for hit in own for evidence in _evidence(hit, shelf, consensus)]
            if not shelf.is_managed:
                unlisted += [evidence.stamp for _, evidence in row]
            row = [(hit, evidence) for hit, evidence in row if _is_shown(hit, evidence.stamp.currency(on), retracted)]
            named_above |= {name for hit, _ in row for name in hit.names}
            rows.append([evidence for _, evidence in row])
        found += [evidence for turn in zip_longest(*rows) for evidence in turn if evidence]  # Each shelf's best first.
    numbered = tuple(replace(evidence, id=f"e{number}") for number, evidence in enumerate(found, 1))
    outages = tuple(Outage(shelf.name, shelf.rank, error.message) for shelf, error in failures)
    down = tuple(
        (shelf.rank, LOCAL_INDEX if isinstance(error, ModelUnavailableError) else shelf.dependency)
        for shelf, error in failures
    )
    missing_model = next((error.message for _, error in failures if isinstance(error, ModelUnavailableError)), "")
    case = Case(query.alone, numbered, on, outages, weighing.rules, weighing.thresholds)
    case = replace(case, span=query.span, answer=query.answer, context=query.context)
    outside_rank = min((shelf.rank for shelf in shelves if shelf.dependency != LOCAL_INDEX), default=None)
    return Gathering(case, down, outside_rank, _next_turn(unlisted, on), missing_model)


def _ask(
    query: Query, shelves: Sequence[SearchTarget]
) -> tuple[list[tuple[SearchTarget, list[Hit]]], list[tuple[SearchTarget, UnavailableError]]]:
    """Every outside store is asked at once, so a claim waits for the slowest of them and not for their sum."""
    answers = []
    failures = []
    for shelf, finish in [(shelf, shelf.begin(query)) for shelf in shelves]:
        try:
            answers.append((shelf, finish()))
        except UnavailableError as error:
            failures.append((shelf, error))
    return answers, failures


def _is_shown(hit: Hit, currency: Currency, retracted: set[str]) -> bool:
    """What any store knows to be retracted is shown only as expired, which no rule lets support a claim."""
    if hit.retracted or hit.names & retracted:
        return currency == Currency.EXPIRED
    return currency != Currency.NOT_YET_EFFECTIVE


def _has_a_say(hit: Hit, shelf: SearchTarget, on: date) -> bool:
    """A peer whose source has left force adds no weight, though its dissent is still shown."""
    currencies = {stamp.currency(on) for _, stamp in shelf.sources_of(hit.document)}
    return hit.testimony is not None and (hit.testimony.refutes or currencies <= {Currency.IN_FORCE, Currency.UNDATED})


def _evidence(hit: Hit, shelf: SearchTarget, consensus: Consensus) -> Iterator[Evidence]:
    for source, stamp in shelf.sources_of(hit.document):
        yield Evidence(
            id="",
            passage=hit.passage,
            source=source.id,
            document="" if shelf.is_managed else hit.document,
            title=consensus.title(hit, hit.title or source.title),
            tier=shelf.tier,
            rank=shelf.rank,
            stamp=_narrower(hit.stamp, stamp),
            max_grade=weakest(shelf.max_grade, consensus.cap(hit)),
            supplied=shelf.supplied,
            url=hit.url or source.url,
            may_not_apply=source.id in shelf.may_not_apply,
        )


def _narrower(own: Validity, source: Validity) -> Validity:
    """A document of an outside store is in force only while both it and its source are."""
    return Validity(
        effective=max(filter(None, (own.effective, source.effective)), default=None),
        expires=min(filter(None, (own.expires, source.expires)), default=None),
        revision=own.revision or source.revision,
        superseded_on=min(filter(None, (own.superseded_on, source.superseded_on)), default=None),
        is_vouched_for=source.is_vouched_for,
    )


def _next_turn(stamps: Sequence[Validity], on: date) -> date | None:
    days = [day for stamp in stamps for day in (stamp.effective, stamp.superseded_on) if day]
    days += [stamp.expires + timedelta(days=1) for stamp in stamps if stamp.expires and stamp.expires < date.max]
    return min((day for day in days if day > on), default=None)
