"""A table's cells as a reader found them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.notices import Doubt

MAX_CELLS = 5_000_000

_AMOUNT = re.compile(
    r"[-−+<>≤≥~(]?[$€£¥]? ?[-−(]?\.?\d[\d.,:/ –-]{0,30}(?:[%$€£]|[^\W\d]{1,3}|°[CF])?(?:\)%?)?[*†‡¹²³⁴⁵⁶⁷⁸⁹]{0,3}"
)
_NONE = re.compile(r"[$€£¥]? ?[-–—]{1,3}|n/?a|n\.a\.", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_NO_UNIT = frozenset("0123456789-−–+<>≤≥~.,() $€£¥*†‡¹²³⁴⁵⁶⁷⁸⁹")
_VALUE = re.compile(r"[-−+<>≤≥~±]? ?[$€£¥]? ?\d")


@dataclass(frozen=True, slots=True)
class GridRow:
    cells: Sequence[str]
    """A merged cell's text stands in every place that it covers."""
    is_header: bool = False
    """The document says so."""
    merged: frozenset[int] = frozenset()
    """The columns that continue the cell to their left."""
    page: int | None = None
    doubt: Doubt | None = None

    @property
    def texts(self) -> list[str]:
        return [cell for column, cell in enumerate(self.cells) if cell and column not in self.merged]


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise UnreadableFileError(Fault.TOO_LARGE, f"A table has more than {MAX_CELLS:,} cells; split it up.")


def is_amount(text: str) -> bool:
    return bool(_AMOUNT.fullmatch(text))


def is_figure(text: str) -> bool:
    """An amount, or the dash that stands where there is none."""
    return is_amount(text) or bool(_NONE.fullmatch(text))


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text))


def shape_of(value: str) -> frozenset[str]:
    """Return the letters and signs of its unit. A currency's sign is often only on a column's first figure."""
    return frozenset(value) - _NO_UNIT


def is_value(text: str) -> bool:
    """An amount, or one with more words after it: "5 mg/kg", "2 tablets a day"."""
    return is_amount(text) or bool(_VALUE.match(text))


def is_title(row: GridRow) -> bool:
    """One text at the left, or across the whole table. A lone cell further right is a header over a blank corner."""
    return len(row.texts) == 1 and bool(row.cells[0])
