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
from hierarchies.spec import GradingRules
from truthlock.core.errors import ModelUnavailableError, UnavailableError
from truthlock.core.grades import weakest


@dataclass(frozen=True)
class Gathering:
    case: Case
    down: tuple[tuple[int, str], ...]
    """The rank and the dependency of each target that could not be searched."""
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


def gather(query: Query, targets: Sequence[SearchTarget], grading_rules: GradingRules, on: date) -> Gathering:
    if len(query.alone) > LONGEST_CLAIM:
        targets = ()
    answers, failures = _ask(query, targets)
    found, unlisted = _by_tier(answers, on)
    numbered = tuple(replace(evidence, id=f"e{number}") for number, evidence in enumerate(found, 1))
    outages = tuple(Outage(target.name, target.rank, error.message) for target, error in failures)
    down = tuple(
        (target.rank, LOCAL_INDEX if isinstance(error, ModelUnavailableError) else target.dependency)
        for target, error in failures
    )
    missing_model = next((error.message for _, error in failures if isinstance(error, ModelUnavailableError)), "")
    case = Case(query.alone, numbered, on, outages, grading_rules.rules, grading_rules.thresholds)
    case = replace(case, span=query.span, answer=query.answer, context=query.context)
    outside_rank = min((target.rank for target in targets if target.dependency != LOCAL_INDEX), default=None)
    return Gathering(case, down, outside_rank, _next_change(unlisted, on), missing_model)


def _by_tier(answers: Sequence[tuple[SearchTarget, list[Hit]]], on: date) -> tuple[list[Evidence], list[Validity]]:
    """Return the evidence to show, and the validity of every document found that the hierarchy does not list."""
    retracted = {name for _, hits in answers for hit in hits if hit.retracted for name in hit.names}
    found = list[Evidence]()
    unlisted = list[Validity]()
    named_above = set[str]()
    consensus = Consensus()
    for _, group in groupby(answers, lambda answer: answer[0].rank):
        tier = list(group)
        consensus = consensus.among(hit for target, hits in tier for hit in hits if _has_a_say(hit, target, on))
        rankings = []
        for target, hits in tier:
            # A document that several stores hold is one source, and belongs to the first of them.
            own = [hit for hit in hits if not hit.names & named_above]
            pairs = [(hit, evidence) for hit in own for evidence in _evidence(hit, target, consensus)]
            if not target.is_managed:
                unlisted += [evidence.stamp for _, evidence in pairs]
            shown = [(hit, evidence) for hit, evidence in pairs if _is_shown(hit, evidence, on, retracted)]
            named_above |= {name for hit, _ in shown for name in hit.names}
            rankings.append([evidence for _, evidence in shown])
        for equally_placed in zip_longest(*rankings):  # Each target's best comes first.
            found += filter(None, equally_placed)
    return found, unlisted


def _ask(
    query: Query, targets: Sequence[SearchTarget]
) -> tuple[list[tuple[SearchTarget, list[Hit]]], list[tuple[SearchTarget, UnavailableError]]]:
    """Every outside store is asked at once, so a claim waits for the slowest of them and not for their sum."""
    answers = []
    failures = []
    searches = [(target, target.begin(query)) for target in targets]
    for target, finish in searches:
        try:
            answers.append((target, finish()))
        except UnavailableError as error:
            failures.append((target, error))
    return answers, failures


def _is_shown(hit: Hit, evidence: Evidence, on: date, retracted: set[str]) -> bool:
    """What any store knows to be retracted is shown only as expired, which no rule lets support a claim."""
    currency = evidence.stamp.currency(on)
    if hit.retracted or hit.names & retracted:
        return currency == Currency.EXPIRED
    return currency != Currency.NOT_YET_EFFECTIVE


def _has_a_say(hit: Hit, target: SearchTarget, on: date) -> bool:
    """A peer whose source has left force adds no weight, though its dissent is still shown."""
    currencies = {validity.currency(on) for _, validity in target.sources_of(hit.document)}
    return hit.vote is not None and (hit.vote.refutes or currencies <= {Currency.IN_FORCE, Currency.UNDATED})


def _evidence(hit: Hit, target: SearchTarget, consensus: Consensus) -> Iterator[Evidence]:
    for source, validity in target.sources_of(hit.document):
        yield Evidence(
            id="",
            passage=hit.passage,
            source=source.id,
            document="" if target.is_managed else hit.document,
            title=consensus.title(hit, hit.title or source.title),
            tier=target.tier,
            rank=target.rank,
            stamp=_narrower(hit.stamp, validity),
            max_grade=weakest(target.max_grade, consensus.cap(hit)),
            supplied=target.supplied,
            url=hit.url or source.url,
            may_not_apply=source.id in target.may_not_apply,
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


def _next_change(validities: Sequence[Validity], on: date) -> date | None:
    days = []
    for validity in validities:
        days += [day for day in (validity.effective, validity.superseded_on) if day]
        if validity.expires and validity.expires < date.max:
            days.append(validity.expires + timedelta(days=1))
    return min((day for day in days if day > on), default=None)
