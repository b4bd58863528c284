"""Places as the rest of grading sees them: the implementation of `grading.specialists.Specialist`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from uuid import UUID

from claims.extraction.base import Answer
from connectors.base import ConnectorUnavailableError
from connectors.outside.breaker import Breaker
from connectors.outside.spec import OutsideSpec
from connectors.passages import Hit, Passage
from grading.attempts import Ask, Attempt, PendingVerdict, ask_where_needed
from grading.case import Case, Verdict
from grading.places.history import store
from grading.places.maps.lookup import as_hit
from grading.places.maps.spec import PlaceSpec
from grading.places.records import PlaceRecord, attached_record
from grading.places.verdicts import resolving
from grading.places.verdicts.grader import VERSION
from grading.places.verdicts.replies import place_claim
from grading.places.verdicts.retelling import cross_checked, retell, retell_opposite
from grading.specialists import Lookup, Specialist
from truthlock.core.agents import AgentCard
from truthlock.core.text import Span
from truthlock.proofs.canonical import Json


class PlaceSpecialist(Specialist):
    card = AgentCard("places", "local", VERSION)

    def lookup_for(self, spec: OutsideSpec, connector: Breaker) -> Lookup | None:
        return AddressLookup(spec, connector) if isinstance(spec, PlaceSpec) else None

    def snapshot_fields(self, passage: Passage) -> Json:
        record = attached_record(passage)
        return {"place": record.model_dump(mode="json")} if record else {}

    def on_snapshot_kept(self, verification_id: UUID, sha256: str, content: Json) -> None:
        if record := content.get("place"):
            store.watch(verification_id, sha256, PlaceRecord.model_validate(record))

    def on_snapshots_released(self, verification_id: UUID) -> None:
        store.forget(verification_id)

    def grade(self, cases: Sequence[Case], *, ask: Ask, position: int | None) -> Sequence[PendingVerdict]:
        """Ask the graders of text in up to three rounds. A claim with no record takes only the last."""
        claims = [_PendingPlaceVerdict(case, position) for case in cases]
        # 1. Where code cannot read the claim: do the records, told in plain words, bear it out?
        results = ask_where_needed(ask, [claim.retold_case() for claim in claims])
        for claim, result in zip(claims, results, strict=True):
            claim.of_records = result
        # 2. Where they do: would the opposite records bear it out as well?
        results = ask_where_needed(ask, [claim.opposite_case() for claim in claims])
        for claim, result in zip(claims, results, strict=True):
            claim.of_opposite = result
        # 3. What do the documents say that the records do not outrank?
        results = ask_where_needed(ask, [claim.documents_case() for claim in claims])
        for claim, result in zip(claims, results, strict=True):
            claim.of_documents = result
        return claims


@dataclass(frozen=True)
class AddressLookup:
    """Puts a claim's address to a connector of places, and enters what comes back in the source history."""

    spec: PlaceSpec
    connector: Breaker

    def begin(self, claim: str, answer: Answer, span: Span | None) -> Callable[[], list[Hit]]:
        """A claim about anything else does not meet the breaker, so an outage of the layer cannot refuse it."""
        in_context = place_claim(claim, answer, span)
        if not in_context.may_be_about(self.spec.wording):
            return list
        query = f"{in_context.address} | {self.spec.wording.terms[0]}"
        if not (address := self.spec.address_in(query)):
            return list
        searching = self.connector.begin(query, limit=1)

        def finish() -> list[Hit]:
            try:
                hits = searching()
            except ConnectorUnavailableError:
                store.observe_outage(self.spec.subject(address))
                raise
            records = filter(None, (attached_record(hit.passage) for hit in hits))
            return [as_hit(store.observe(record)) for record in records]

        return finish


@dataclass
class _PendingPlaceVerdict:
    """What the graders of text made of one claim in each round. None where they were not asked."""

    case: Case
    position: int | None
    """Of the grader of places, if the chain has it."""
    of_records: PendingVerdict | None = None
    of_opposite: PendingVerdict | None = None
    of_documents: PendingVerdict | None = None

    @property
    def attempts(self) -> list[Attempt]:
        rounds = filter(None, (self.of_records, self.of_opposite, self.of_documents))
        return [attempt for pending in rounds for attempt in pending.attempts]

    def retold_case(self) -> Case | None:
        return None if self.position is None else retell(self.case)

    def opposite_case(self) -> Case | None:
        retold, _ = _resolved(self.of_records)
        return retell_opposite(self.case, retold) if retold else None

    def documents_case(self) -> Case | None:
        retold, _ = self._retold()
        return resolving.for_text_graders(self.case, retold)

    def resolve(self) -> tuple[Verdict, int | None]:
        case = self.case
        of_text, text_agent = _resolved(self.of_documents)
        retold, retold_agent = self._retold()
        if retold and resolving.is_left_ungraded(retold, of_text, case):
            return retold, retold_agent
        if of_text and resolving.text_prevails(of_text, case, retold):
            return of_text, text_agent
        verdict = resolving.verdict_on(case, of_text, retold, has_grader=self.position is not None)
        if retold and resolving.rests_on_retelling(case, retold):
            return verdict, retold_agent
        return verdict, self.position

    def _retold(self) -> tuple[Verdict | None, int | None]:
        retold, agent = _resolved(self.of_records)
        opposite, _ = _resolved(self.of_opposite)
        if retold and opposite:
            return cross_checked(retold, opposite), agent
        return retold, agent


def _resolved(pending: PendingVerdict | None) -> tuple[Verdict | None, int | None]:
    return pending.resolve() if pending else (None, None)
