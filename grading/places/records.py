"""What a layer says of an address, as it is kept in a snapshot. Plain values, with no floats."""

from datetime import datetime
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from connectors.passages import Passage
from grading.places.wording import Wording


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True)


class LayerQuery(_Value):
    purpose: str
    url: str
    """Exactly what was asked, which opens in a browser."""
    sha256: str
    """Of the reply, parsed and written again with sorted keys and no spaces."""
    records: tuple[dict[str, str | None], ...] = ()


class Doubt(StrEnum):
    NOT_FOUND = "address_not_found"
    AMBIGUOUS = "address_ambiguous"
    MISMATCH = "address_mismatch"


class GeocodedAddress(_Value):
    asked: str
    matched: str = ""
    longitude: str = ""
    latitude: str = ""
    doubt: Doubt | None = None
    note: str = ""
    """Why it is in doubt, or the reason of the alias that settled it."""


class SpotAnswer(_Value):
    """The answer at one spot."""

    answer: bool | None
    """None where the layer does not say."""
    found: tuple[tuple[str, str], ...] = ()
    """The layer and the name of each record that counts, sorted."""

    @property
    def names(self) -> list[str]:
        return sorted(name for _, name in self.found)


class Stability(StrEnum):
    UNAVAILABLE = "geometry_unavailable"
    CONTACT = "boundary_contact"
    SENSITIVE = "sensitive"
    STABLE = "stable"


class Displacement(_Value):
    result: Stability
    changed: int = 0
    """How many of the points have another outcome."""
    first_change_m: int | None = None
    outcomes: tuple[SpotAnswer, ...] = ()
    note: str = ""


class Certainty(StrEnum):
    YES = "certain_yes"
    NO = "certain_no"
    MIXED = "mixed"
    BLOCKED = "blocked"


class PropertyReview(_Value):
    result: Certainty
    outcomes: tuple[SpotAnswer, ...] = ()
    percent_yes: str = ""
    outline: str = ""
    """Where the outline is from."""
    note: str = ""


class MapFeature(_Value):
    name: str
    counts: bool
    """Whether being in it makes the answer yes."""
    path: str


class Drawing(_Value):
    """SVG paths in metres from the point, with north up."""

    reach: int
    shapes: tuple[MapFeature, ...]
    outline: str
    same: str
    changed: str
    """With `same`, the displaced points."""


class LayerQuestion(_Value):
    rule: str
    wording: Wording
    layers: tuple[str, ...]
    within_miles: str | None
    caveat: str = Field("", exclude=True)
    """It belongs to the kind of connector and not to the layer's reply, so no snapshot or hash has it."""


class PlaceRecord(_Value):
    question: LayerQuestion
    identity: GeocodedAddress
    outcome: SpotAnswer = SpotAnswer(answer=None)
    note: str = ""
    """Why the layer gives no answer."""
    queries: tuple[LayerQuery, ...] = ()
    displacement: Displacement | None = None
    review: PropertyReview | None = None
    drawing: Drawing | None = None
    subject: str
    """Names this question about this address in the source history."""
    retrieved_at: datetime
    """When these very replies were first had."""
    salt: str
    """Without it, a signed hash would confirm a guess at the address after an erasure."""


def attached_record(passage: Passage) -> PlaceRecord | None:
    return passage.attachment if isinstance(passage.attachment, PlaceRecord) else None
