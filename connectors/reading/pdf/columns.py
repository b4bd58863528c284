"""The order in which a page is read: down each column in turn."""

from collections import Counter
from itertools import groupby, pairwise

from connectors.reading.pdf.lines import Line, TextSpan, lines_of
from connectors.reading.pdf.ruled import Grid
from connectors.reading.wrapping import runs_on

Part = Line | Grid
Column = list[Part]

_NARROWEST = 110
"""Points from one column's left edge to the next one's."""


def columns_of(spans: list[TextSpan], grids: list[Grid], page: int) -> list[Column]:
    """Return the page's columns, and the stretches of full width between them, in reading order."""
    parts: Column = sorted([*lines_of(spans, page), *grids], key=top_of)
    starts = Counter(round(span.left) for span in spans)
    starts.update({round(grid.box.left): len(spans) + 1 for grid in grids})
    leftmost = min(starts, default=0)
    for start in sorted(x for x, _ in starts.most_common(10) if x - leftmost >= _NARROWEST):
        if found := _split_at(parts, start - 3, page):
            return found
    return [parts] if parts else []


def top_of(part: Part) -> float:
    return part.box.top if isinstance(part, Grid) else part.baseline - part.size


def _right_of(part: Part) -> float:
    return part.box.right if isinstance(part, Grid) else part.right


def _split_at(parts: Column, gutter: float, page: int) -> list[Column] | None:
    columns: list[Column] = [[]]
    for is_crossed, group in groupby(parts, key=lambda part: _crosses(part, gutter)):
        band = list(group)
        end = 0 if is_crossed else _end_of_columns(band, gutter, is_last=band[-1] is parts[-1])
        (left_spans, left_grids), (right_spans, right_grids) = _sides(band[:end], gutter)
        if (left_grids and right_grids) or _are_columns(left_spans, right_spans, gutter, page):
            columns += [
                *columns_of(left_spans, left_grids, page),
                *columns_of(right_spans, right_grids, page),
                band[end:],
            ]
        else:
            columns[-1] += band
    return [column for column in columns if column] if len(columns) > 1 else None


def _crosses(part: Part, gutter: float) -> bool:
    if isinstance(part, Grid):
        return part.box.left < gutter - 8 and part.box.right > gutter
    return any(_start(span) < gutter < span.right + 0.4 * span.size for span in part.spans)


def _start(span: TextSpan) -> float:
    """An opening quotation mark may hang out into the margin."""
    return span.left + (0 if span.runs[0][0][0].isalnum() else 0.5 * span.size)


def _end_of_columns(band: Column, gutter: float, *, is_last: bool) -> int:
    """A heading under both columns lies on the left too, but belongs to what follows."""
    on_right = [at for at, part in enumerate(band) if _right_of(part) > gutter]
    if not on_right:
        return 0
    for at, (above, part) in list(enumerate(pairwise(band), 1))[on_right[-1] :]:
        is_apart = not isinstance(above, Line) or top_of(part) - above.baseline > 0.8 * above.size
        if is_apart and (not is_last or at <= on_right[-1] + 2):
            return at if _is_balanced(band[:at], gutter) else len(band)
    return len(band)


def _is_balanced(band: Column, gutter: float) -> bool:
    """Columns that end together, with the right one starting where the left one does, may have more text below."""
    (left, _), (right, _) = _sides(band, gutter)
    return bool(left and right) and max(span.baseline for span in left) - max(span.baseline for span in right) < 40


def _sides(band: Column, gutter: float) -> list[tuple[list[TextSpan], list[Grid]]]:
    spans = [span for part in band if isinstance(part, Line) for span in part.spans]
    grids = [part for part in band if isinstance(part, Grid)]
    left_spans = [span for span in spans if _start(span) <= gutter]
    right_spans = [span for span in spans if _start(span) > gutter]
    left_grids = [grid for grid in grids if grid.box.right <= gutter]
    right_grids = [grid for grid in grids if grid.box.right > gutter]
    return [(left_spans, left_grids), (right_spans, right_grids)]


def _are_columns(left: list[TextSpan], right: list[TextSpan], gutter: float, page: int) -> bool:
    """Tell columns from a table without lines: one side is running text, and the other does not keep step with it."""
    if not left or not right or (width := gutter - min(span.left for span in left)) < _NARROWEST:
        return False
    first = lines_of(left, page)
    second = lines_of(right, page)
    has_names = len(first[0].spans) > 1 and len(first) > 1 and len(first[0].spans) == len(first[1].spans)
    if has_names and first[0].text == second[0].text:  # One table, with its header over each column.
        return True
    if _is_running_text(first, width):
        is_wide = max(span.right - span.left for span in right) > 0.5 * width
        return not _has_rows(first, second) if is_wide else _outnumber(second, first)
    is_as_wide = max(span.right for span in right) - gutter < 1.1 * width
    return is_as_wide and _is_running_text(second, width) and _outnumber(first, second)


def _is_running_text(lines: list[Line], width: float) -> bool:
    full = [
        len(line.spans) < 3 and line.right - line.left > 0.65 * width and len(line.text.split()) >= 3 for line in lines
    ]
    wrapped = [at for at, (line, below) in enumerate(pairwise(lines)) if full[at] and runs_on(line.text, below.text)]
    return len(wrapped) >= 2 and sum(full) >= max(3, 0.2 * len(lines))


def _outnumber(lines: list[Line], prose: list[Line]) -> bool:
    """Say whether there are more lines beside some text than the rows that it could be the cells of."""
    beside = [line for line in prose if lines[0].baseline - line.size < line.baseline < lines[-1].baseline + line.size]
    rows = 1 + sum(not runs_on(above.text, line.text) for above, line in pairwise(beside))
    return sum(prose[0].baseline - 1 < line.baseline < prose[-1].baseline + 1 for line in lines) > 1.1 * rows + 1


def _has_rows(left: list[Line], right: list[Line]) -> bool:
    """In a table of sentences, every stretch of text on the left starts level with one on the right."""

    def starts(lines: list[Line]) -> list[int]:
        return [
            round(line.baseline)
            for above, line in pairwise(lines)
            if line.baseline - above.baseline > 1.45 * line.size and not runs_on(above.text, line.text)
        ]

    return len(starts(left)) >= 2 and starts(left) == starts(right)
