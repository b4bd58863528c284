"""The CODATA values of the physical constants, from NIST's table."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from django.core.cache import cache

from connectors.base import ConnectorUnavailableError
from connectors.outside.documents import Document, DocumentSpec, printable_line
from connectors.outside.folders import permitted_file
from connectors.outside.service import Service
from connectors.outside.spec import StoreUrl
from connectors.passages import Passage, Validity
from connectors.reading import UnreadableFileError, load
from orgs.scope import current_org_id
from truthlock.core.outbound import MAX_REPLY_BYTES
from truthlock.core.text import terms
from truthlock.proofs.canonical import sha256

_KEPT_FOR = 86_400
_RELEASES = {"2018": date(2019, 5, 20), "2022": date(2024, 5, 20)}
"""The table does not say when it came out. For another adjustment, the source's own date is used."""
_ABBREVIATIONS = {"gyromag.": "gyromagnetic", "mag.": "magnetic", "mom.": "moment"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?(\.\.\.)?(e-?\d+)?")
_EXACT = "(exact)"
_NEAREST = 3


@dataclass(frozen=True)
class Constant:
    name: str
    value: str
    uncertainty: str
    unit: str

    @property
    def sentences(self) -> str:
        def amount(number: str, unit: str = self.unit) -> str:
            return f"{number.replace('...', '').replace('e', ' × 10^')} {_with_slash(unit)}".strip()

        stated = f"The {self.name} is {amount(self.value)}"
        if self.unit.endswith(" Hz^-1"):  # The table has J Hz^-1 where most people write J s.
            stated += f", or {amount(self.value, self.unit.replace('Hz^-1', 's'))}"
        if self.uncertainty != _EXACT:
            return f"{stated}. Its standard uncertainty is {amount(self.uncertainty)}."
        if "..." in self.value:
            return f"{stated}. This value is exact, and has further digits."
        return f"{stated}. This value is exact."


class NistSpec(DocumentSpec):
    label = "NIST physical constants"

    type: Literal["nist_constants"]
    url: StoreUrl = "https://physics.nist.gov/cuu/Constants/Table/allascii.txt"
    path: str | None = None
    """A copy of the table in one of the operator's folders, to read instead."""

    def fetch(self, claim: str) -> list[Document]:
        year, constants = self._table()
        replaced = min((day for later, day in _RELEASES.items() if later > year), default=None)
        title = f"CODATA {year} recommended values"
        stamp = Validity(_RELEASES.get(year), None, year, replaced)
        url = "" if self.path else self.url
        return [
            Document(constant.name, title, [Passage(constant.sentences)], stamp, url)
            for constant in named(claim, constants)
        ]

    def _table(self) -> tuple[str, list[Constant]]:
        if self.path:
            with permitted_file(self.path).open("rb") as file:
                return parse(file.read(MAX_REPLY_BYTES))
        key = f"nist:{current_org_id()}:{sha256(self.url.encode())}"
        kept = cache.get(key)
        data = kept or Service(self.url, "NIST", {"Accept": "text/plain"}).get().body
        table = parse(data)
        if not kept:
            cache.set(key, data, _KEPT_FOR)
        return table


def parse(data: bytes) -> tuple[str, list[Constant]]:
    """Return the year of the adjustment, and the constants. A row that is not whole fails the table."""
    try:
        lines = load("table.txt", data).data.decode().splitlines()
    except UnreadableFileError as error:
        raise ConnectorUnavailableError(f"The table of constants cannot be read. {error.message}") from None
    start = next((number for number, line in enumerate(lines, 1) if line.startswith("-" * 20)), len(lines))
    year = re.search(r"(\d{4}) CODATA", " ".join(lines[:start]))
    constants = [_row(line, number) for number, line in enumerate(lines[start:], start + 1) if line.strip()]
    if not year or not constants:
        raise ConnectorUnavailableError("This is not NIST's table of constants: it lacks the heading or the rows.")
    return year[1], constants


def _row(line: str, number: int) -> Constant:
    name = " ".join(_ABBREVIATIONS.get(word, word) for word in printable_line(line[:60]).split())
    value = "".join(line[60:85].split())
    uncertainty = "".join(line[85:110].split())
    is_in_columns = line[59:60].isspace() and line[60:61].strip() and line[85:86].strip()
    if not (is_in_columns and _NUMBER.fullmatch(value) and (uncertainty == _EXACT or _NUMBER.fullmatch(uncertainty))):
        raise ConnectorUnavailableError(f"Line {number} of the table of constants is not in NIST's columns.")
    return Constant(name, value, uncertainty, printable_line(line[110:]))


def named(claim: str, constants: list[Constant]) -> list[Constant]:
    """Many names begin others, so a constant is dropped where the claim names a longer one in full."""
    asked = set(terms(claim))
    names = {constant: set(terms(constant.name)) for constant in constants}
    whole = [constant for constant, name in names.items() if name <= asked]
    longest = [constant for constant in whole if not any(names[constant] < names[other] for other in whole)]
    if longest:
        return longest
    close = [constant for constant, name in names.items() if len(name & asked) >= 2]
    close.sort(key=lambda constant: (-len(names[constant] & asked), len(names[constant])))
    return close[:_NEAREST]


def _with_slash(unit: str) -> str:
    """Write `m s^-1` as `m/s`."""
    parts = unit.split()
    over = [part for part in parts if "^-" not in part]
    under = [part.replace("^-1", "").replace("^-", "^") for part in parts if "^-" in part]
    if not over or not under:
        return unit
    denominator = under[0] if len(under) == 1 else f"({' '.join(under)})"
    return f"{' '.join(over)}/{denominator}"
