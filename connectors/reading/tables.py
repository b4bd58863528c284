"""A grid of cells into rows that can each be read alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import dropwhile, groupby, pairwise

from connectors.reading.banners import with_merges
from connectors.reading.blocks import Block, ListItem, Paragraph, Row
from connectors.reading.characters import cell_line
from connectors.reading.chunking import LONGEST_HEADING
from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.fragments import with_whole_figures
from connectors.reading.grid import GridRow, check_size, is_amount, is_title, is_year
from connectors.reading.headers import column_names, count_titles, header_depth, is_new_header, with_bracketed_units
from connectors.reading.row_names import with_names
from connectors.reading.stacks import unstacked
from connectors.reading.wrapping import ends_sentence

_MOST_CHARACTERS = 200_000_000
_MOST_TITLES = 3


def table_blocks(grid: Sequence[GridRow], caption: str = "", *, has_header: bool = True) -> Iterator[Block]:
    rows = with_whole_figures(_tidy([part for row in grid for part in unstacked(row)]))
    if not rows or len(rows[0].cells) == 1:
        yield from _single_column(rows, caption)
        return
    start = count_titles(rows)
    titles = [" ".join(row.texts) for row in rows[:start]]
    yield from (Paragraph(text, rows[0].page) for text in [*titles, caption])
    if rows[start:]:
        yield from _body(_tidy(rows[start:]), titles, caption, has_header)


def sheet_blocks(grid: Sequence[GridRow]) -> Iterator[Block]:
    """Read a sheet, which may hold several tables with blank rows or columns between them."""
    tables: list[list[GridRow]] = []
    filled = 0  # Rows of the last table that have more than a title.
    for is_filled, group in groupby(grid, key=lambda row: any(cell.strip() for cell in row.cells)):
        if is_filled:
            rows = list(group)
            if not tables or (filled > 1 and _opens_table(rows, tables[-1])):
                tables.append([])
                filled = 0
            tables[-1].extend(rows)
            filled += sum(len(row.texts) > 1 for row in rows)
    for table in tables:
        for side in _side_by_side(table):
            yield from table_blocks(side)


def _side_by_side(rows: list[GridRow]) -> list[list[GridRow]]:
    """Part tables that a blank column divides. It may be only a spacer, so they must show that they are two."""
    start = next((at for at, row in enumerate(rows) if len(row.texts) > 1), len(rows))
    used = sorted({at for row in rows[start:] for at, cell in enumerate(row.cells) if cell.strip()})
    for gap in (at + 1 for at, following in pairwise(used) if following > at + 1):
        left = _filled_part(rows[start:], 0, gap)
        right = _filled_part(rows[start:], gap, used[-1] + 1)
        if _is_table(left) and _is_table(right):
            is_keyed = not any(is_amount(row.texts[0]) for row in right)
            repeats_key = left[0].texts[0] == right[0].texts[0] and bool(rows[start].cells[used[0]])
            if repeats_key or (is_keyed and len(left) != len(right)):
                return [rows[:start] + left, *_side_by_side(rows[:start] + right)]
    return [rows]


def _is_table(rows: list[GridRow]) -> bool:
    """Whether there are rows under the first, and each has more than one cell."""
    return len(rows) > 1 and all(len(row.texts) > 1 for row in rows[1:])


def _filled_part(rows: list[GridRow], start: int, end: int) -> list[GridRow]:
    """Cut rows down to some of their columns, and drop those that are then empty."""
    parts = (_columns(row, start, end) for row in rows)
    return [part for part in parts if part.texts]


def _columns(row: GridRow, start: int, end: int) -> GridRow:
    merged = frozenset(at - start for at in row.merged if start < at < end)
    return replace(row, cells=row.cells[start:end], merged=merged)


def _opens_table(rows: list[GridRow], above: list[GridRow]) -> bool:
    """Tell a new table from more rows after a gap: by a header's type, a title, or names over amounts."""
    filled = [row for row in rows if len(row.texts) > 1][:2]
    if len(filled) < 2:
        return False
    first, second = filled
    if first.is_header and not second.is_header:
        return True
    if any(is_amount(text) and not is_year(text) for text in first.texts):
        return False
    body = list(dropwhile(is_title, above))
    has_own_title = is_title(rows[0]) and not any(map(is_title, body))  # Groups of one table have a label each.
    is_wider = _width(first) > max(map(_width, body), default=0)
    return has_own_title or is_wider or any(map(is_amount, [*second.texts, *above[-1].texts]))


def _width(row: GridRow) -> int:
    return max((at + 1 for at, cell in enumerate(row.cells) if cell), default=0)


def _tidy(grid: Sequence[GridRow]) -> list[GridRow]:
    """Return a rectangle with no empty row or column."""
    if sum(len(cell) for row in grid for cell in row.cells) > _MOST_CHARACTERS:  # Merged cells multiply their text.
        raise UnreadableFileError(
            Fault.TOO_LARGE, f"A table has more than {_MOST_CHARACTERS:,} characters; split it up."
        )
    tidied = cache(cell_line)  # A merged cell is tidied once.
    texts = [[tidied(cell) for cell in row.cells] for row in grid]
    filled_columns = set[int]()
    for row, cells in zip(grid, texts, strict=True):
        filled_columns.update(at for at, cell in enumerate(cells) if cell and at not in row.merged)
    used = sorted(filled_columns)
    check_size(len(used) * len(grid))
    rows = []
    for row, cells in zip(grid, texts, strict=True):
        if any(cells):
            kept = [cells[at] if at < len(cells) else "" for at in used]
            merged = frozenset(column for column, at in enumerate(used) if at in row.merged)
            rows.append(replace(row, cells=kept, merged=merged))
    return rows


def _single_column(rows: list[GridRow], caption: str) -> Iterator[Block]:
    yield Paragraph(caption, rows[0].page if rows else None)
    # As a list: the first cell introduces the others if it reads like a name for them.
    for at, row in enumerate(rows):
        kind = ListItem if at else Paragraph
        yield kind(row.cells[0], page=row.page, doubt=row.doubt)


def _body(rows: list[GridRow], titles: list[str], caption: str, has_header: bool) -> Iterator[Block]:
    rows = with_merges(rows)
    depth = header_depth(rows) if has_header else 0
    labels = _labels(rows, depth)
    rows[depth:] = with_names(rows[depth:])
    # Where each group is a table of its own, the last title names only the first of them.
    are_peers = bool(titles) and any(not depth or _same_key(rows[at + 1 : at + 2], rows[0]) for at in labels)
    first_header = column_names(with_bracketed_units(rows[:depth]), width=len(rows[0].cells))
    header = first_header
    header_doubt = next((row.doubt for row in rows[:depth] if row.doubt), None)
    title = _caption(titles, caption)
    label = ""
    for index, row in enumerate(rows[depth:], depth):
        below = rows[index + 1] if index + 1 < len(rows) else None
        if any(row.cells == top.cells for top in rows[:depth]):
            header = first_header  # Repeated on a new page, or over another table of the same kind.
        elif index in labels:
            title = _caption(titles[:-1], caption) if are_peers else title
            label = row.texts[0] if len(row.texts[0]) <= LONGEST_HEADING else ""
            if not is_title(row):
                yield Row(tuple(row.cells), header, title, row.page, row.doubt)
            elif are_peers or not label or ends_sentence(label) or below is None or is_title(below):
                yield Paragraph(row.texts[0], row.page, row.doubt)
        elif depth and is_new_header(row, rows[index - 1], below, header):
            header = tuple(row.cells)
        else:
            whole = Row(tuple(row.cells), header, f"{title} {label}".strip(), row.page, row.doubt or header_doubt)
            yield from _panels(whole)


def _panels(row: Row) -> Iterator[Row]:
    """Part a narrow table that is set in two or more halves, each under the same names."""
    header = row.header
    width = next((at for at in range(2, len(header)) if header[at] == header[0]), 0)
    if not width or not all(header) or len(set(header)) < width or header != header[:width] * (len(header) // width):
        yield row
        return
    for start in range(0, len(header), width):
        yield replace(row, cells=row.cells[start : start + width], header=header[:width])


def _caption(titles: list[str], caption: str) -> str:
    return " ".join(text for text in [*titles[:_MOST_TITLES], caption] if 0 < len(text) <= LONGEST_HEADING)


def _labels(rows: list[GridRow], depth: int) -> set[int]:
    """A lone first cell may be a group's label, or a row whose values are missing and that must not label the next."""
    lone = [at for at in range(depth, len(rows)) if is_title(rows[at])]
    opens_with_one = depth in lone[:1]
    if opens_with_one and len(lone) > 1 and len(rows[0].cells) > 2:
        return {*lone, *_without_figures(rows, depth)}
    marked = {at for at in lone if rows[at].merged or rows[at].is_header or rows[at].cells[0].endswith(":")}
    restarts = _restarts(rows, depth, [at for at in lone if at > depth + opens_with_one])
    return marked | restarts | ({depth} if opens_with_one and restarts else set())


def _without_figures(rows: list[GridRow], depth: int) -> Iterator[int]:
    """Yield the rows that would be labels but for a remark beside them: every column of figures is empty there."""
    body = [row for row in rows[depth:] if not is_title(row)]
    columns = [at for at in range(1, len(rows[0].cells)) if _is_mostly_amounts(body, at)]
    for at, row in enumerate(rows[depth:], depth):
        is_blank = not any(row.cells[column] for column in columns)
        if len(columns) > 1 and row.cells[0] and len(row.texts) == 2 and is_blank:
            yield at


def _is_mostly_amounts(rows: list[GridRow], column: int) -> bool:
    return 2 * sum(is_amount(row.cells[column]) for row in rows) > len(rows)


def _restarts(rows: list[GridRow], depth: int, lone: list[int]) -> set[int]:
    """Return those after which the table starts again: with its header, or with the name of its first row."""
    if not lone:
        return set()
    group = [row for row in rows[depth : lone[0]] if not is_title(row)]
    is_keyed = len({row.cells[0] for row in [*group, rows[lone[0]]]}) == len(group) + 1
    tops = [*rows[:depth][:1], *(group[:1] if is_keyed else ())]
    return {at for at in lone if any(_same_key(rows[at + 1 : at + 2], top) for top in tops)}


def _same_key(following: list[GridRow], top: GridRow) -> bool:
    return any(
        row.cells == top.cells or (row.cells[0] and row.cells[0] == top.cells[0] and not is_title(row))
        for row in following
    )
