"""Source history as callers see it: the chains of a verification, or of an address."""

from uuid import UUID

from pydantic import BaseModel, Field

from claims.models import Verification
from grading.evidence import snapshots
from grading.places.addresses import read_address
from grading.places.history import store
from grading.places.history.changes import Change, Marks
from grading.places.maps.lookup import ArcgisSpec
from grading.places.maps.reviewed import WholeAddress
from grading.places.records import PlaceRecord
from hierarchies.spec import HIERARCHY


class HowMany(BaseModel):
    latest: int = Field(100, ge=1, le=10_000, description="How many of each chain's entries to give.")


class WhichPlace(BaseModel):
    address: WholeAddress = Field(description="A US street address, with or without its ZIP code as claims had it.")


class ChainEntry(BaseModel):
    number: int
    at: str = Field(json_schema_extra={"format": "date-time"})
    change: Change
    marks: Marks | None = Field(description="A salted hash of each part of the record.")
    previous: str | None
    sha256: str = Field(description="Of the RFC 8785 form of this entry's other fields.")


class Chain(BaseModel):
    address: str
    question: str = Field(description="What the layer maps.")
    length: int
    intact: bool = Field(description="Whether every entry, given or not, has its own hash and that of the one before.")
    entries: list[ChainEntry] = Field(description="The latest, oldest first.")


class SourceHistory(BaseModel):
    chains: list[Chain]


def asked_questions() -> list[ArcgisSpec]:
    """Return the connectors of places that some source uses."""
    hierarchy = HIERARCHY.current().spec
    used = {source.connector for source in hierarchy.sources.values()}
    return [spec for spec in hierarchy.connectors if isinstance(spec, ArcgisSpec) and spec.id in used]


def of_verification(verification_id: UUID, latest: int) -> SourceHistory:
    """This also has the chains of questions that have since been removed."""
    chains = []
    for subject, snapshot in store.subjects_of(Verification.objects.find(verification_id).id).items():
        record = PlaceRecord.model_validate(snapshots.load(snapshot)["place"])
        chains.append(_chain(subject, record.identity.asked, record.question.wording.terms[0], latest))
    return SourceHistory(chains=chains)


def of_address(place: WhichPlace, latest: int) -> SourceHistory:
    """No service is asked. An address that no record rests on has no chain."""
    address = read_address(place.address)
    assert address is not None
    chains = [_chain(spec.subject(address), str(address), spec.wording.terms[0], latest) for spec in asked_questions()]
    return SourceHistory(chains=[chain for chain in chains if chain.length])


def _chain(subject: str, address: str, question: str, latest: int) -> Chain:
    entries = store.entries(subject)
    return Chain(
        address=address,
        question=question,
        length=len(entries),
        intact=store.is_intact(entries),
        entries=[ChainEntry.model_validate(entry.content | {"sha256": entry.sha256}) for entry in entries[-latest:]],
    )
