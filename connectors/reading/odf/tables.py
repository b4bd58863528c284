"""The rows and cells of an OpenDocument table. One element may stand for a million of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element


@dataclass(frozen=True, slots=True)
class Track:
    """A row or a column, with its repeats."""

    element: Element
    places: range
    is_header: bool
    is_hidden: bool
    """One that a filter or a folded group hides is only out of view for now, and does not count."""


def tracks(table: Element, kind: str) -> Iterator[Track]:
    """Yield each "row", or each "column"."""
    at = 0
    for element, is_header, is_folded in _members(table, kind, is_header=False, is_folded=False):
        places = range(at, at + _count(element, f"number-{kind}s-repeated"))
        yield Track(element, places, is_header, element.get("visibility") == "collapse" and not is_folded)
        at = places.stop


def cells(row: Element) -> Iterator[tuple[Element, range]]:
    """Yield each cell and its columns. One that a merge covers may hold text, but shows none."""
    at = 0
    for cell in row:
        if cell.tag in {"table-cell", "covered-table-cell"}:
            columns = range(at, at + _count(cell, "number-columns-repeated"))
            if cell.tag == "table-cell":
                yield cell, columns
            at = columns.stop


def area(cell: Element, rows: range, columns: range) -> tuple[range, range, bool]:
    """Return the rows and the columns that a cell fills, and whether it fills those columns as one merged cell."""
    height = _count(cell, "number-rows-spanned")
    width = _count(cell, "number-columns-spanned")
    return range(rows.start, rows.stop + height - 1), range(columns.start, columns.stop + width - 1), width > 1


def _members(parent: Element, kind: str, *, is_header: bool, is_folded: bool) -> Iterator[tuple[Element, bool, bool]]:
    for child in parent:
        if child.tag == f"table-{kind}":
            yield child, is_header, is_folded
        elif child.tag in {f"table-{kind}s", f"table-header-{kind}s", f"table-{kind}-group"}:
            yield from _members(
                child,
                kind,
                is_header=is_header or "header" in child.tag,
                is_folded=is_folded or child.get("display") == "false",
            )


def _count(element: Element, attribute: str) -> int:
    return max(1, int(element.get(attribute, "1")))
