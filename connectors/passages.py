"""What every connector returns: passages, and the validity that says when their source is in force."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

__all__ = ["Hit", "Passage", "Validity"]

CELL_SEPARATOR = " | "


class Currency(StrEnum):
    """Whether a source is current. Signed leaves and the API's schemas use this word, so it keeps its name."""

    IN_FORCE = "in_force"
    UNDATED = "undated"
    SUPERSEDED = "superseded"
    EXPIRED = "expired"
    NOT_YET_EFFECTIVE = "not_yet_effective"


@dataclass(frozen=True, slots=True)
class Validity:
    effective: date | None = None
    expires: date | None = None
    """The last day in force."""
    revision: str | None = None
    superseded_on: date | None = None
    """The first day on which a successor is effective."""
    is_vouched_for: bool = False
    """Whether the organization takes it to be current, so that it needs neither a date nor a revision."""

    @property
    def has_revision(self) -> bool:
        return bool(self.revision) or self.is_vouched_for

    def currency(self, on: date) -> Currency:
        if self.effective and on < self.effective:
            return Currency.NOT_YET_EFFECTIVE
        if self.superseded_on and self.superseded_on <= on:
            return Currency.SUPERSEDED
        if self.expires and self.expires < on:
            return Currency.EXPIRED
        return Currency.IN_FORCE if self.effective or self.is_vouched_for else Currency.UNDATED


@dataclass(frozen=True, slots=True)
class Passage:
    """A few sentences, a list item, a code block or a table row, with what is needed to read it alone."""

    text: str
    """Plain text. A table row is its cells, joined by CELL_SEPARATOR."""
    headings: tuple[str, ...] = ()
    """Outermost first."""
    table_header: tuple[str, ...] = ()
    """One name per cell if this is a table row, else empty."""
    lead_in: str = ""
    """The sentence that introduces its list, table or code block."""
    page: int | None = None
    position: int = 0
    """Its place in its document. Neighbours differ by one."""
    attachment: object = field(default=None, hash=False)
    """Structured data that the text describes, if any. Only its own specialist in `grading` looks inside."""
    in_doubt: bool = False
    """Whether the reader may have misread a word, or put a figure in the wrong row or column. It backs no value."""

    @property
    def context(self) -> str:
        return "\n".join(part for part in (*self.headings, self.lead_in, *self.table_header) if part)


@dataclass(frozen=True, slots=True)
class PeerVote:
    """The side that another verifier takes, in citing a passage."""

    peer: str
    refutes: bool
    weight: float
    quorum: float
    """The weight that must agree before its support counts."""
    ties: frozenset[str]
    """Its key and its host. Peers that share either are not independent."""


@dataclass(frozen=True, slots=True)
class Hit:
    """A passage that a connector found."""

    passage: Passage
    document: str
    """The id of the passage's document, within its store."""
    title: str = ""
    stamp: Validity = Validity()
    """What the store itself knows of the document. The source's own validity fills the gaps."""
    url: str = ""
    names: frozenset[str] = frozenset()
    """What its document is called in every store, such as `doi:10.1000/x`. Hits that share one are of one source."""
    retracted: bool = False
    """Whether its document has been retracted, and so supports nothing on any date."""
    vote: PeerVote | None = None
