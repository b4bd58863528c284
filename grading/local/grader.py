"""Weighs a claim's evidence tier by tier, and stops at the tier that decides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from claims.agents import AgentCard
from connectors.embedder import Embedder
from connectors.passages import Currency
from grading.case import Case, Evidence, Proposal
from grading.local import proposals
from grading.local.appraisal import Appraiser, Backing, Objection
from grading.local.entailment import DEFAULT_MODEL, Entailment, OnnxEntailment
from grading.local.language import is_english
from grading.local.support import Calibration
from grading.local.unread import Unread
from truthlock.core.errors import AgentError
from truthlock.core.hub import Lazy, ModelRef
from truthlock.core.reasons import Reason

_VERSION = "1"
"""Raise it with any change to this package that can change a grade."""

_LAPSES = (Currency.SUPERSEDED, Currency.EXPIRED, Currency.UNDATED, Currency.NOT_YET_EFFECTIVE)


class LocalGrader:
    """`model` is `owner/name[@revision]` on the Hugging Face hub, or a folder. It is loaded on first use."""

    def __init__(self, embedder: Embedder, model: str = DEFAULT_MODEL) -> None:
        self._embedder = embedder
        self._ref = ModelRef(model)
        self._calibration = Calibration.of(self._ref.label)
        self._model = Lazy(lambda: OnnxEntailment(self._ref))

    @property
    def card(self) -> AgentCard:
        models = (self._ref.label, self._embedder.model)
        return AgentCard("local-grader", "local", _VERSION, models, {"calibration": self._calibration.digest})

    def prepare(self) -> None:
        """Download, convert and load the model now, or raise ModelUnavailableError."""
        self._model.get()

    def grade(self, case: Case) -> Proposal:
        return Weighing(case, self._model.get(), self._embedder, self._calibration).proposal()


@dataclass(frozen=True)
class _Tier:
    """What one tier's evidence in force comes to."""

    backing: Backing | None
    backs: bool
    objection: Objection | None
    unread: list[Unread]


class Weighing:
    """The grading of one case."""

    def __init__(self, case: Case, model: Entailment, embedder: Embedder, calibration: Calibration) -> None:
        self._case, self._model, self._embedder, self._calibration = case, model, embedder, calibration

    def proposal(self) -> Proposal:
        self._check_claim()
        case, tiers = self._case, self._tiers()
        near: list[Backing] = []
        unread: list[Unread] = []
        for tier in tiers:
            unread += tier.unread
            if tier.backing and tier.backs:
                if tier.objection:
                    return proposals.disputed(case, tier.backing, tier.objection)
                return self._backed(tier.backing, unread, [each.objection for each in self._dissent(tiers)])
            if tier.objection:
                return proposals.contradicted(
                    case, tier.objection, [e.backing for e in self._dissent(tiers) if e.backs]
                )
            near += [tier.backing] if tier.backing else []
        return self._undecided(max(near, key=lambda each: each.support, default=None), unread)

    def _backed(self, backing: Backing, unread: list[Unread], overruled: list[Objection | None]) -> Proposal:
        """Like a store that is down, an unread source of a higher tier could have decided the claim."""
        rank = backing.premise.lead.evidence.rank
        higher = [each for each in unread if each.evidence.rank < rank]
        if blocking := next((each for each in higher if each.suspect), None):
            raise AgentError(blocking.explanation, blocking.reason)
        doubts = higher or [each for each in unread if each.suspect and each.evidence.rank == rank]
        return proposals.backed(self._case, backing, overruled, doubt=doubts[0].explanation if doubts else "")

    def _check_claim(self) -> None:
        claim = self._case.claim
        if not is_english(claim, self._model.size):
            raise AgentError("The local grader reads only English.", Reason.UNSUPPORTED_LANGUAGE)
        if self._model.size(claim) > self._model.room(claim):
            raise AgentError(
                "This claim leaves the local model too little room for evidence. Split it.", Reason.CLAIM_TOO_LONG
            )

    def _tiers(self) -> Iterator[_Tier]:
        """Read each tier only when it is asked for."""
        counted = sorted(filter(self._counts, self._case.evidence), key=lambda each: each.rank)
        for _, evidence in groupby(counted, lambda each: each.rank):
            appraiser = self._appraiser(list(evidence))
            backing = appraiser.backing()
            backs = self._backs(backing)
            yield _Tier(backing, backs, appraiser.objection(backing if backs else None), appraiser.unread)

    def _dissent(self, lower: Iterator[_Tier]) -> list[_Tier]:
        """Lower tiers matter only to an organization that reviews every conflict."""
        return list(lower) if self._case.rules.on_conflict == "require_review" else []

    def _undecided(self, closest: Backing | None, unread: list[Unread]) -> Proposal:
        for currency in _LAPSES:
            lapsed = [e for e in self._case.evidence if self._case.currency(e) is currency and not self._counts(e)]
            if lapsed and (backing := self._appraiser(lapsed).backing()) and self._backs(backing):
                return proposals.lapsed(self._case, backing, currency)
        if closest and closest.support >= self._case.thresholds.supported:
            # A value or a name is in doubt. The resolver has the last word on those, and can say which.
            return self._backed(closest, unread, [])
        return proposals.unbacked(self._case, closest)

    def _counts(self, evidence: Evidence) -> bool:
        return self._case.rules.counts_as_current(self._case.currency(evidence))

    def _backs(self, backing: Backing | None) -> bool:
        return backing is not None and backing.sound and backing.support >= self._case.thresholds.supported

    def _appraiser(self, evidence: Sequence[Evidence]) -> Appraiser:
        return Appraiser(self._case.claim, evidence, self._model, self._embedder, self._calibration)
