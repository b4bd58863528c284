"""What kind of change lies between two records of one place. Pure."""

from enum import StrEnum
from typing import Any, Self

from pydantic import BaseModel

from grading.places.records import PlaceRecord, Stability
from truthlock.proofs.canonical import digest


class Change(StrEnum):
    """The first that fits is the one."""

    ADDED = "case_added"
    REMOVED = "case_removed"
    UNAVAILABLE = "source_unavailable"
    ANSWER = "classification_change"
    IDENTITY = "property_identity_change"
    GEOMETRY = "geometry_change"
    RECORD = "record_change"
    METADATA = "metadata_only_change"
    NONE = "unchanged"


class Marks(BaseModel):
    """A salted hash of each part of a record. They tell what changed, and hold no address."""

    available: bool
    answer: str
    identity: str
    geometry: str
    records: str
    whole: str
    bearing: str
    """Of all that a grade depends on."""

    @classmethod
    def of(cls, record: PlaceRecord) -> Self:
        parts = record.model_dump(mode="json", exclude={"retrieved_at", "salt"})

        def mark(*values: Any) -> str:
            return digest([record.salt, *values])

        sureness = [
            parts[test] and [parts[test]["result"], parts[test]["outcomes"]] for test in ("displacement", "review")
        ]
        return cls(
            available=not record.displacement or record.displacement.result != Stability.UNAVAILABLE,
            answer=mark(parts["outcome"]),
            identity=mark(parts["identity"]),
            geometry=mark(parts["drawing"], parts["displacement"], parts["review"]),
            records=mark(sorted(digest(row) for query in parts["queries"] for row in query["records"])),
            whole=mark(parts),
            bearing=mark(parts["outcome"], parts["identity"]["doubt"], sureness),
        )


def classify(before: Marks | None, now: Marks | None) -> Change:
    """`now` is None where the source could not be asked."""
    if before is None:
        return Change.ADDED
    if now is None:
        return Change.UNAVAILABLE
    kinds = {
        Change.ANSWER: before.answer != now.answer,  # Seen even where the shapes around it could not be had.
        Change.UNAVAILABLE: not now.available,
        Change.IDENTITY: before.identity != now.identity,
        Change.GEOMETRY: before.geometry != now.geometry,
        Change.RECORD: before.records != now.records,
        Change.METADATA: before.whole != now.whole,
    }
    return next((kind for kind, fits in kinds.items() if fits), Change.NONE)
