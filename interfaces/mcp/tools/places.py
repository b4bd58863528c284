"""What official records say of a street address, and whether a record of that still stands."""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, Field

from attestations.api import schemas
from attestations.api.services import read_verification
from attestations.records.standing import signed_standing
from attestations.staleness.places import mark_stale_if_outdated
from claims.models import Verification
from claims.submission import Submission
from grading.places import live_records
from grading.places.addresses import read_address
from grading.places.history import store
from grading.places.history.changes import Change
from grading.places.maps.reviewed import WholeAddress
from grading.places.records import Certainty, LayerQuery, PlaceRecord, Stability
from grading.places.render import account, statement
from grading.places.verdicts.grader import records_in
from interfaces.mcp.retries import submit_once
from interfaces.mcp.tool import Caller, Seconds
from interfaces.mcp.tools.facts import Unreached
from truthlock.core.schema import Spec

_WAIT = 25
"""A host often waits only a minute, and the map services may have taken half of that."""


class WhichAddress(Spec):
    address: WholeAddress = Field(description="A US street address, such as: 12 Main St, Springfield, MA")
    wait: Seconds = _WAIT


class WhichRecord(Spec):
    record_id: UUID = Field(description="From lookup_property_truth, or the id of any verification.")
    wait: Seconds = _WAIT


class PlaceHistoryEntry(BaseModel):
    at: datetime
    change: Change
    sha256: str
    previous: str | None


class PlaceAnswer(BaseModel):
    source: str
    answer: bool | None = Field(description="For the geocoded point. Null means unknown, and never no.")
    names: list[str] = Field(description="The zone, districts or sites found.")
    account: str
    rule: str
    matched_address: str
    longitude: str
    latitude: str
    displacement: Stability | None
    whole_property: Certainty | None
    retrieved_at: datetime = Field(description="When these very replies were first had.")
    queries: list[LayerQuery]
    history: list[PlaceHistoryEntry] = Field(description="The latest 20 entries, oldest first.")
    history_intact: bool


class PropertyRecord(BaseModel):
    record_id: UUID | None = Field(description="Null if no source had an answer to sign.")
    answers: list[PlaceAnswer]
    unreached: list[Unreached]
    verification: schemas.Verification | None = Field(description="Each answer as a graded claim. Rely on its grades.")


def lookup_property_truth(asked: WhichAddress, caller: Caller) -> PropertyRecord:
    """Look up a US street address in the organization's official maps, such as flood zones, and sign the answers.

    An answer is for the geocoded point. Only one whose claim is `verified` also holds for the land around it.
    """
    found, unreached = _look_up(str(read_address(asked.address)), live_records.all_terms())
    record_id = None
    shown = None
    if claims := tuple(dict.fromkeys(filter(None, (statement(record) for _, record in found)))):
        record_id = submit_once(Submission(response="\n\n".join(claims), claims=claims), caller.actor)
        shown = read_verification(record_id, caller.site, asked.wait)
    answers = [_answer(source, fetched) for source, fetched in found]
    return PropertyRecord(record_id=record_id, answers=answers, unreached=unreached, verification=shown)


def verify_property_record(asked: WhichRecord, caller: Caller) -> PropertyRecord:
    """Ask the official maps again about the addresses in a record, and give the record as it then stands.

    If an answer has changed, the record is graded again. Each answer's history says what kind of change it was.
    """
    standing = signed_standing(Verification.objects.find(asked.record_id).id)
    if standing.invalidated:
        shown = read_verification(asked.record_id, caller.site)
        return PropertyRecord(record_id=asked.record_id, answers=[], unreached=[], verification=shown)
    cited = {evidence["sha256"] for claim in standing.claims for evidence in claim.leaf["evidence"]}
    terms_by_address = live_records.terms_by_address(store.snapshots_of(asked.record_id) & cited)
    answers = []
    unreached = []
    for address, terms in sorted(terms_by_address.items()):
        found, down = _look_up(address, terms)
        answers += [_answer(source, fetched) for source, fetched in found]
        unreached += down
    mark_stale_if_outdated(asked.record_id)
    shown = read_verification(asked.record_id, caller.site, asked.wait)
    return PropertyRecord(record_id=asked.record_id, answers=answers, unreached=unreached, verification=shown)


def _look_up(address: str, terms: list[str]) -> tuple[list[tuple[str, PlaceRecord]], list[Unreached]]:
    case = live_records.look_up(address, terms)
    found = [(evidence.source, record) for evidence, record in records_in(case)]
    return found, [Unreached(source=outage.source, rank=outage.rank, message=outage.message) for outage in case.outages]


def _answer(source: str, record: PlaceRecord) -> PlaceAnswer:
    chain = store.entries(record.subject)
    identity = record.identity
    return PlaceAnswer(
        source=source,
        answer=record.outcome.answer,
        names=record.outcome.names,
        account=account(record),
        rule=record.question.rule,
        matched_address=identity.matched,
        longitude=identity.longitude,
        latitude=identity.latitude,
        displacement=record.displacement and record.displacement.result,
        whole_property=record.review and record.review.result,
        retrieved_at=record.retrieved_at,
        queries=list(record.queries),
        history=[PlaceHistoryEntry.model_validate(entry.content | {"sha256": entry.sha256}) for entry in chain[-20:]],
        history_intact=store.is_intact(chain),
    )
