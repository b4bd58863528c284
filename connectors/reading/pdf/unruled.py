"""Tables with no lines between their columns, found by the white space that runs down through them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

from connectors.reading.contents import LEADER
from connectors.reading.grid import is_amount, is_value, is_year
from connectors.reading.pdf.cells import Cell, split_row
from connectors.reading.pdf.lines import Line, TextSpan, lines_of
from connectors.reading.wrapping import could_wrap, ends_sentence

Extent = tuple[float, float]

_LEADING = 1.4
"""Lines closer than this share of their size may be one cell's."""
_OVERLAP = 0.9
"""Lines closer than this are beside each other, in cells that are centred on their row."""
_FURTHEST = 3.6


def table_at(lines: Sequence[Line], start: int) -> tuple[list[list[Cell]], int] | None:
    """Return the rows of the table that starts at this line, and how many lines they take."""
    first = lines[start]
    opens_with_one = not _is_split(first) and start + 1 < len(lines) and _pitch(first, lines[start + 1]) < _OVERLAP
    if not (_is_split(first) or opens_with_one) or _is_title(first, lines[start + 1 : start + 2]):
        return None
    taken = [first]
    extents = _extents([], first)
    shift = 0.0
    for at in range(start + 1, len(lines)):
        if _is_after_break(lines[at - 1], lines[at]):
            shift = _shift(lines[at], extents)
        line, *rest = (following.moved(shift) for following in lines[at : at + 2])
        wider = _extents(extents, line)
        if rest and _bridges(taken, extents, wider) and _is_long_label(line, taken, rest[0], extents):
            line = _cut_to(line, extents[0])
            wider = extents
        if _bridges(taken, extents, wider) or not _fits(line, taken[-1], rest[0] if rest else None, wider):
            break
        taken.append(line)
        extents = wider
    split = [line for line in taken if len({_column(span, extents) for span in line.spans}) > 1]
    rows = _grid(_rows(taken, extents))
    # Justified text has wide gaps too, but they line up by chance only, and its lines go on in lower case.
    is_prose = len(split) == 2 and split[1].text[:1].islower() and not _has_amount(split[1])
    full_rows = [row for row in rows if sum(bool(cell.lines) for cell in row) > 1]
    has_table = split and not is_prose and len(full_rows) > 1
    if has_table or (opens_with_one and len(rows) > 1 and len(extents) > 1):
        return rows, len(taken)
    return None


def _has_amount(line: Line) -> bool:
    return any(is_amount(span.text) for span in line.spans)


def _is_split(line: Line) -> bool:
    is_listed = line.has_marker and len(line.spans) == 2 and not is_amount(line.spans[1].text)
    return (
        len(line.spans) > 1
        and not is_listed
        and line.spans[0].text != "•"
        and not line.is_code
        and not LEADER.search(line.text)
    )


def _is_title(line: Line, following: Sequence[Line]) -> bool:
    """Tell a page's title in several parts from the header under it: a part stands clear of all the columns."""
    header = following[0] if following else line
    is_header = header.is_bold and len(header.spans) > len(line.spans)
    return is_header and line.spans[-1].left > header.right + line.size


def _is_long_label(line: Line, taken: list[Line], below: Line, extents: list[Extent]) -> bool:
    """A group's label may run on over the empty cells beside it."""
    if len(line.spans) > 1 or _column(line.spans[0], _extents(extents, line)) or not _is_label(line, taken[-1], below):
        return False
    wider = _extents(extents, below)
    return len(wider) == len(extents) and not _bridges(taken, extents, wider) and not line.text[0].islower()


def _cut_to(line: Line, column: Extent) -> Line:
    return replace(line, spans=(replace(line.spans[0], left=min(line.left, column[1]), right=column[1]),))


def _is_after_break(above: Line, line: Line) -> bool:
    """Whether a line is the first of a new page or column."""
    return line.page != above.page or line.baseline < above.baseline


def _shift(line: Line, extents: list[Extent]) -> float:
    """Return how far to move a table's rest, in another column or on a page with other margins, to lie under it."""
    distance = extents[0][0] - line.left
    return distance if len(line.spans) == len(extents) and abs(distance) > line.size else 0


def _pitch(above: Line, line: Line) -> float:
    """Return the distance between two lines in type sizes. A new page or column counts as a new row."""
    return 2 if _is_after_break(above, line) else (line.baseline - above.baseline) / line.size


def _extents(extents: list[Extent], line: Line) -> list[Extent]:
    merged: list[Extent] = []
    for left, right in sorted([*extents, *((span.left, span.right) for span in line.spans)]):
        if merged and left <= merged[-1][1]:
            left, end = merged.pop()
            right = max(right, end)
        merged.append((left, right))
    return merged


def _bridges(taken: list[Line], extents: list[Extent], wider: list[Extent]) -> bool:
    """Say whether a new line runs across the gap between two cells of an earlier one."""

    def count(line: Line, columns: list[Extent]) -> int:
        return len({_column(span, columns) for span in line.spans})

    starts_within = [sum(left <= start <= right for start, _ in extents) for left, right in wider]
    joins_columns = len(wider) < len(extents) or any(starts > 1 for starts in starts_within)
    return joins_columns and any(count(line, wider) < count(line, extents) for line in taken)


def _fits(line: Line, above: Line, below: Line | None, wider: list[Extent]) -> bool:
    pitch = _pitch(above, line)
    if not 0 < pitch < _FURTHEST or line.size > 1.15 * above.size:
        return False
    if len(line.spans) > 1:
        return line.spans[0].text != "•"
    is_near_below = below is not None and len(wider) > 1 and _pitch(line, below) < _OVERLAP
    if _column(line.spans[0], wider):
        return pitch < _LEADING or is_near_below or (below is not None and _pitch(line, below) < _LEADING)
    return (
        is_near_below
        or pitch < _OVERLAP
        or (pitch < _LEADING and not line.text[:1].isupper())
        or _is_label(line, above, below)
    )


def _is_label(line: Line, above: Line, below: Line | None) -> bool:
    """Say whether a line with one cell stands among the rows as one of them, and not as a heading between tables."""
    if below is None or not _is_split(below) or below.is_bold or ends_sentence(line.text):
        return False
    is_under_years = all(is_year(span.text) for span in above.spans[-2:])
    is_among_rows = is_under_years or _pitch(above, line) < _pitch(line, below) + 0.35
    return is_among_rows and _has_amount(below)


def _column(span: TextSpan, extents: list[Extent]) -> int:
    return next(at for at, (_, right) in enumerate(extents) if span.left <= right)


def _rows(lines: list[Line], extents: list[Extent]) -> list[list[Line]]:
    pitches = [_pitch(*pair) for pair in pairwise(lines)]
    widest = max(pitches, default=0)
    rows = [[lines[0]]]
    for line, before, after in zip(lines[1:], pitches, [*pitches[1:], _FURTHEST], strict=False):
        is_nearer_next = before > after + 0.05
        is_close = before + 0.1 < widest
        if before < _OVERLAP or (before < _LEADING and _goes_on(rows[-1], line, extents, is_nearer_next, is_close)):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _goes_on(row: list[Line], line: Line, extents: list[Extent], is_nearer_next: bool, is_close: bool) -> bool:
    """Say whether a line holds the rest of the cells above it. `is_close`: other lines are further apart."""
    cells = {_column(span, extents): span.text for span in line.spans}
    earlier = [(_column(span, extents), span.text) for above in row for span in above.spans]
    is_datum = is_value if 0 in cells else is_amount  # With no name beside it, "3 days" may go on from "5 mg for".
    if any(is_datum(text) and is_datum(cells.get(column, "")) for column, text in earlier):
        return False
    if all(column for column, _ in earlier) and len(row[-1].spans) == 1:
        return True  # The first cell is centred beside taller ones, and is yet to come.
    if is_nearer_next or 0 not in cells:
        return not is_nearer_next
    above = {column: " ".join(text for at, text in earlier if at == column) for column in cells}
    is_wrapped = is_close or (len(cells) < len(extents) and all(map(could_wrap, above.values())))
    return is_wrapped and not line.text[:1].isupper() and not any(map(is_amount, cells.values()))


def _grid(rows: list[list[Line]]) -> list[list[Cell]]:
    """The rows below the first set the columns, since a name may be centred over its column or stand over several."""
    head = rows[0]
    body = rows[1:] or rows
    extents = reduce(_extents, (line for row in body for line in row), list[Extent]())
    names = reduce(_extents, head, list[Extent]())
    for name in names:
        if not _under(name, extents):
            free = [extent for extent in extents if not _under(extent, names)]
            nearest = min(free, key=lambda extent: abs(sum(extent) - sum(name)), default=name)
            joined = (min(name[0], nearest[0]), max(name[1], nearest[1]))
            is_next = len(_under(joined, extents)) == len(_under(joined, names)) == 1
            if is_next:
                extents = sorted([*(extent for extent in extents if extent != nearest), joined])
            else:
                extents = sorted([*extents, name])
    return [part for row in rows for part in split_row(_cells(row, extents))]


def _under(extent: Extent, others: list[Extent]) -> list[Extent]:
    return [other for other in others if other[0] <= extent[1] and extent[0] <= other[1]]


def _cells(row: list[Line], extents: list[Extent]) -> list[Cell]:
    cells: list[Cell] = []
    before: list[TextSpan] = []
    for left, right in extents:
        spans = [span for line in row for span in line.spans if span.left <= right and left <= span.right]
        cells.append(Cell(lines_of(spans, row[0].page), is_merged=bool(spans) and spans == before))
        before = spans
    return cells
