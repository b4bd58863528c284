"""Where a store keeps each part of a document, and how those parts are read."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from difflib import SequenceMatcher
from typing import Annotated, Any, Literal, NamedTuple

import jmespath
from jmespath.exceptions import JMESPathError
from pydantic import AfterValidator

from connectors.base import ConnectorUnavailableError
from connectors.outside import config_warnings
from connectors.outside.documents import Document, UnreadResultError, printable_line, read_text
from connectors.passages import Validity
from truthlock.core.schema import Spec
from truthlock.proofs.canonical import sha256

__all__ = ["Fields"]

MOST_RESULTS = 1_000

_ENDINGS = ("expires", "superseded_by", "superseded_on")
"""The fields that take a document out of force."""
_LEAST_LIKENESS = 0.75
"""How alike two names must be for one to pass for a misspelling. `expiry` and `expires` are, but `entry_date` and
`expiry_date` are not."""
_NO_DATE = (ValueError, TypeError, OverflowError, OSError)
_DAY = re.compile(r"(\d{4}-\d\d-\d\d)(?:$|[TtZ +-])")
_ZERO_DAYS = (date.min, date(1970, 1, 1))
"""What stores that have no null write for no date."""


def _expression(text: str) -> str:
    try:
        jmespath.compile(text)
    except (JMESPathError, RecursionError):
        raise ValueError(f"{text[:200]!r} is not a JMESPath expression") from None
    return text


Expression = Annotated[str, AfterValidator(_expression)]


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


class Facts(Spec):
    """Each is a JMESPath expression within one result. One that is not given is looked for under its own name."""

    id: Expression | None = None
    title: Expression | None = None
    url: Expression | None = None
    revision: Expression | None = None
    effective: Expression | None = None
    expires: Expression | None = None
    superseded_by: Expression | None = None
    superseded_on: Expression | None = None
    dates: Literal["iso", "unix_seconds", "unix_milliseconds"] = "iso"

    def line(self, name: str, result: Any) -> str:
        value = self.find(name, result)
        return "" if value is None else printable_line(str(value))

    def find(self, name: str, result: Any) -> Any:
        expression = getattr(self, name) or name
        if (key := _plain_key(expression)) and isinstance(result, dict):
            return next((result[spelling] for spelling in _spellings(key, result)), None)
        try:
            return jmespath.search(expression, result)
        except JMESPathError:
            raise ConnectorUnavailableError(f"`fields.{name}` cannot be applied to a result.") from None

    def stamp(self, result: Any) -> Validity:
        # With no day given, the successor may have been effective for any length of time.
        superseded_on = self._day("superseded_on", result) or (date.min if self.find("superseded_by", result) else None)
        effective = self._day("effective", result)
        return Validity(
            effective=None if effective in _ZERO_DAYS else effective,
            expires=self._day("expires", result),
            revision=self.line("revision", result) or None,
            superseded_on=superseded_on,
        )

    @property
    def names_an_ending(self) -> bool:
        """If not, `check_endings` has nothing to check."""
        return any(getattr(self, name) for name in _ENDINGS)

    def check_endings(self, results: Sequence[Any]) -> None:
        """A misspelt name would let an expired document pass. But many stores leave out what is not set."""
        for name in _ENDINGS:
            if not results or not (expression := getattr(self, name)):
                continue
            if any(self.find(name, _without_nulls(result)) is not None for result in results):
                config_warnings.dismiss(name)
            elif any(self._seems_meant(name, *filled) for result in results for filled in _filled(result)):
                raise ConnectorUnavailableError(
                    f"No result has `{expression}`, which `fields.{name}` names, but one has nearly that name. "
                    "Check its spelling."
                )
            else:
                config_warnings.note(
                    name, f"No result has `{expression}`. To check the name, search for an old document."
                )

    def _seems_meant(self, name: str, path: str, value: Any) -> bool:
        """Whether a result's path is what a field was meant to name. A date under a like name is taken to be."""
        expression = getattr(self, name)
        if _is_a_letter_off(expression, path):
            return True
        likeness = SequenceMatcher(None, _bare(expression), _bare(path)).ratio()
        if name == "superseded_by" or likeness < _LEAST_LIKENESS or path in dict(self).values():
            return False
        with suppress(*_NO_DATE):
            return bool(_as_day(value, self.dates))
        return False

    def link(self, result: Any) -> str:
        """Pages show it as a link, so it is kept only if it is a web address."""
        url = self.line("url", result)
        return url if url.lower().startswith(("http://", "https://")) else ""

    def _day(self, name: str, result: Any) -> date | None:
        """An unreadable date is never taken for no date, since it might be an expiry that has passed."""
        value = self.find(name, result)
        try:
            return None if value in (None, "") else _as_day(value, self.dates)
        except _NO_DATE:
            form = "YYYY-MM-DD" if self.dates == "iso" else self.dates
            raise ConnectorUnavailableError(f"A result's `{name}` date is not written as {form}.") from None


class Fields(Facts):
    text: Expression = "text"
    format: Literal["markdown", "text", "html"] = "markdown"

    def documents(self, results: Sequence[Any]) -> list[Document]:
        if len(results) > MOST_RESULTS:
            raise ConnectorUnavailableError(f"The store gave more than {MOST_RESULTS:,} results. Limit the query.")
        try:
            self.check_endings(results)
            return [self._document(result) for result in results]
        except ConnectorUnavailableError as error:
            raise UnreadResultError(error.message) from None

    def of_table(self, table: Table) -> list[Document]:
        """A misspelt or doubled column is an error even with no rows, and is never read as a date that is not set."""
        for name, given in self:
            if name in ("dates", "format") or not (column := _plain_key(given or name)):
                continue
            found = _spellings(column, table.columns)
            if given and not found:
                raise ConnectorUnavailableError(f"The query gives no column `{column}`, which `fields.{name}` names.")
            if len(found) > 1:
                raise ConnectorUnavailableError(f"The query gives more than one column `{column}`. Rename the others.")
        return self.documents([dict(zip(table.columns, row, strict=True)) for row in table.rows])

    def _document(self, result: Any) -> Document:
        text = self.find("text", result)
        if not isinstance(text, str):
            raise ConnectorUnavailableError(f"A result has no text at `{self.text}`.")
        passages = read_text(text, self.format)
        name = self.line("id", result) or sha256(text.encode())
        return Document(name, self.line("title", result), passages, self.stamp(result), self.link(result))


def _without_nulls(value: Any) -> Any:
    """JMESPath gives null both for a null and for a key that is missing. With this, it is only for the second."""
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_without_nulls(inner) for inner in value]
    return "" if value is None else value


def _filled(value: Any, within: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    """Yield the dotted path and the value of everything in a result that is not empty."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _filled(inner, (*within, key))
    elif value:
        yield ".".join(within), value


def _is_a_letter_off(one: str, other: str) -> bool:
    """Only a letter more or less counts. With one changed, `superseded` and `supersedes` are two fields."""
    short, long = sorted((_bare(one), _bare(other)), key=len)
    return len(long) == len(short) + 1 and any(long[:at] + long[at + 1 :] == short for at in range(len(long)))


def _plain_key(expression: str) -> str | None:
    """Return the key, if the expression is no more than one."""
    tree = jmespath.compile(expression).parsed
    return str(tree["value"]) if tree["type"] == "field" else None


def _spellings(key: str, keys: Collection[str]) -> list[str]:
    """Stores change the case of a name, and an expiry must not be missed for that. The exact spelling wins."""
    return [name for name in keys if name == key] or [name for name in keys if _bare(name) == _bare(key)]


def _bare(name: str) -> str:
    return re.sub(r"(?<=.)[ _-]", "", name).lower()


def _as_day(value: Any, dates: str) -> date:
    if isinstance(value, datetime):
        return (value.astimezone(UTC) if value.tzinfo else value).date()
    if isinstance(value, date):
        return value
    if isinstance(value, str) and (written := _DAY.match(value.strip())):
        return date.fromisoformat(written[1])
    if dates == "iso" or isinstance(value, bool):
        raise ValueError("not a date")
    return datetime.fromtimestamp(float(value) / (1000 if dates == "unix_milliseconds" else 1), UTC).date()
