"""The kinds of value that a text can state."""

from dataclasses import dataclass
from enum import Enum, IntEnum


class Match(IntEnum):
    """How a claim's value stands to the evidence, worst first."""

    MISSING = 0
    GIVEN = 1
    """The user gave it."""
    DERIVED = 2
    """It is rounded, implied or worked out."""
    EXACT = 3


class Bound(Enum):
    BELOW = -2
    AT_MOST = -1
    NONE = 0
    AT_LEAST = 1
    ABOVE = 2

    @property
    def direction(self) -> int:
        """-1 for a ceiling, 1 for a floor, else 0."""
        return (self.value > 0) - (self.value < 0)

    @property
    def strict(self) -> bool:
        return abs(self.value) == 2

    @property
    def negation(self) -> "Bound":
        """What holds where this does not: "not above" is "at most"."""
        return Bound(self.value - 3 * self.direction)


@dataclass(frozen=True, slots=True)
class Unit:
    family: str
    """What it measures. Only units of one family convert."""
    factor: float = 1
    """The size of one, in the family's base unit."""
    offset: float = 0
    variant: str = ""
    """Tells apart units that measure alike and never convert: currencies, working days, percentage points."""
    per: tuple["Unit", ...] = ()
    """The denominators of a rate. They never cancel, since mg/kg is no plain number."""


COUNT = Unit("count")
"""The unit of a bare number, be it a count, a year or a port."""


@dataclass(frozen=True, kw_only=True)
class Value:
    text: str
    start: int
    end: int
    essential: bool = True
    """False where true claims often supply it themselves ("two options"), so that its absence is only a doubt."""
    bound: Bound = Bound.NONE
    alternative: "Quantity | None" = None
    """What else it may mean: "10K" is a temperature, or ten thousand."""


@dataclass(frozen=True, kw_only=True)
class Quantity(Value):
    """A number, or one end of a range."""

    amount: float
    step: float = 1
    """The place of its last written digit."""
    unit: Unit = COUNT
    approximate: bool = False
    times: int = 1
    """For a frequency, how often it happens in the period `amount`."""
    noun: str = ""
    """The stem of the word after a bare number, which may be what it counts."""
    doubtful_figure: str = ""
    """Its figure, where that is like 1.500 and the text is too short to tell whose convention it follows."""


Day = tuple[int | None, int | None, int | None]
"""Year, month and day, as far as they are given."""


@dataclass(frozen=True, kw_only=True)
class Date(Value):
    readings: tuple[Day, ...]
    """Two for 03/04/2025, which is March or April."""
    years: int = 1
    """10 for a decade."""


@dataclass(frozen=True, kw_only=True)
class Identifier(Value):
    """A model, part, version, address or flag; or a quotation or a piece of program text."""

    key: str
    """Without the differences that do not matter."""
    is_literal: bool = False
    """Whether it is a quotation or program text, which may be found anywhere in a longer one."""
