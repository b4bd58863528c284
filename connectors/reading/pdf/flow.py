"""Columns of lines and grids into headings, paragraphs, lists, code and tables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from connectors.reading.blocks import Block, Code, Heading, ListItem, Paragraph, Placed
from connectors.reading.contents import LEADER
from connectors.reading.grid import GridRow, is_amount, is_figure
from connectors.reading.notices import Doubt, NoticeKind
from connectors.reading.pdf.cells import Cell, has_cells
from connectors.reading.pdf.columns import Column, Part
from connectors.reading.pdf.hyphens import Joiner
from connectors.reading.pdf.lines import Line
from connectors.reading.pdf.ruled import Grid
from connectors.reading.pdf.unruled import table_at
from connectors.reading.tables import table_blocks
from connectors.reading.wrapping import (
    BULLET,
    NUMBER,
    could_be_heading,
    could_wrap,
    ends_sentence,
    runs_on,
    section_depth,
)

_LARGER = 1.12


class Flow:
    def __init__(self, columns: list[Column]) -> None:
        self._parts = [part for column in columns for part in column]
        lines = [part for part in self._parts if isinstance(part, Line)]
        in_cells = [line for part in self._parts if isinstance(part, Grid) for line in part.lines]
        all_lines = lines + in_cells
        self._edges: dict[int, tuple[float, float]] = {}
        """The left and right edge of each line's column, by the line's id."""
        for column in columns:
            own = [part for part in column if isinstance(part, Line)]
            edges = min((line.left for line in own), default=0), max((line.right for line in own), default=0)
            self._edges.update((id(line), edges) for line in own)
        body = [line for line in lines if len(line.spans) == 1 and not line.is_bold]
        self._size = _usual_size(body or all_lines)
        self._leading = _usual_leading(lines)
        # Bold or monospaced type marks nothing out in a document that is mostly set in it.
        total = sum(len(line.text) for line in all_lines)
        self._marks_code = sum(len(line.text) for line in all_lines if line.is_code) < 0.8 * total
        self._marks_bold = sum(len(line.text) for line in all_lines if line.is_bold) < 0.8 * total
        self._joiner = Joiner(all_lines, marks_code=self._marks_code)

    def blocks(self) -> Iterator[Block]:
        for is_grid, parts in groupby(self._parts, key=lambda part: isinstance(part, Grid)):
            group = list(parts)
            if is_grid:
                yield from self._ruled(group)
            else:
                yield from self._unruled([part for part in group if isinstance(part, Line)])

    def _ruled(self, parts: list[Part]) -> Iterator[Block]:
        tables: list[list[GridRow]] = []
        last = None
        for grid in (part for part in parts if isinstance(part, Grid)):
            rows = [self._row(cells, grid.page) for cells in grid.rows]
            rows = [row for row in rows if any(row.cells)]
            goes_on = (
                last
                and (grid.page > last.page or grid.box.top < last.box.top)
                and len(rows[0].cells) == len(tables[-1][-1].cells)
                and not _has_other_header(rows, tables[-1])
            )
            if not goes_on or not last or abs(grid.box.width - last.box.width) > 6:
                tables.append([])
            tables[-1] += _mended(tables[-1], rows)
            last = grid
        for table in tables:
            yield from table_blocks(table)

    def _row(self, cells: list[Cell], page: int) -> GridRow:
        texts = [f"{self._joiner.join(cell.lines, _stacked(cell.lines))} {cell.turned}".strip() for cell in cells]
        is_header = self._marks_bold and all(line.is_bold for cell in cells for line in cell.lines)
        merged = frozenset(at for at, cell in enumerate(cells) if cell.is_merged)
        return GridRow(texts, is_header, merged, page, _doubt([line for cell in cells for line in cell.lines]))

    def _unruled(self, lines: list[Line]) -> Iterator[Block]:
        at = 0
        start = 0
        while at < len(lines):
            if table := table_at(lines, at):
                rows, line_count = table
                yield from self._prose(lines[start:at])
                yield from self._aligned(rows)
                at += line_count
                start = at
            else:
                at += 1
        yield from self._prose(lines[start:])

    def _aligned(self, rows: list[list[Cell]]) -> Iterator[Block]:
        columns = [[line for cell in column for line in cell.lines] for column in zip(*rows, strict=True)]
        if all(map(_is_one_text, columns)):
            return (Paragraph(self._joiner.join(lines), lines[0].page, _doubt(lines)) for lines in columns)
        return table_blocks([self._row(row, next(cell.lines[0].page for cell in row if cell.lines)) for row in rows])

    def _prose(self, lines: list[Line]) -> Iterator[Block]:
        groups: list[list[Line]] = []
        for line in lines:
            if not groups or self._starts_block(line, groups[-1]):
                groups.append([])
            groups[-1].append(line)
        return (replace(self._block(group), doubt=_doubt(group)) for group in groups)

    def _starts_block(self, line: Line, group: list[Line]) -> bool:
        above = group[-1]
        is_open = not ends_sentence(above.text) and not above.text.endswith(":")
        is_wrapped = is_open and self._is_full(above, line)
        if line.page != above.page:  # `mend_page_breaks` joins the sentence, but cannot judge a hyphen.
            return not self._joiner.is_split_word(above.text, line.text)
        changes_size = max(line.size, above.size) > _LARGER * min(line.size, above.size)
        changes_code = line.is_code != above.is_code
        if changes_size and not (is_wrapped and changes_code):
            return True
        changes_font = changes_code or line.is_bold != above.is_bold
        if changes_font and not (is_wrapped and len(above.text) > 30):
            continues_sentence = is_open and line.text[:1].islower() and not line.is_code and not above.is_code
            return not continues_sentence
        pitch = _pitch(above, line)
        if pitch < 0:  # The next column.
            return not is_wrapped
        if line.is_code and above.is_code and self._marks_code:
            return pitch > 2.2 * self._leading
        slack = 0.45 if above.has_scripts or line.has_scripts else 0.17
        if pitch > (1.6 * self._leading if runs_on(above.text, line.text) else self._leading + slack):
            return True
        is_at_list_margin = _starts_item(group[0]) and line.left <= group[0].left + 1
        if _starts_item(line):
            return not is_wrapped or line.has_marker or line.text[0] == "•" or is_at_list_margin
        if line.size > _LARGER * self._size or line.is_bold:
            return not is_wrapped or bool(section_depth(line.text))
        is_indented = line.left > above.left + 0.8 * line.size and not _starts_item(above)
        return not is_open and (is_indented or is_at_list_margin or not self._is_full(above, line))

    def _is_full(self, line: Line, following: Line) -> bool:
        """Say whether the next line's first word would not have fitted on this one."""
        letter = (following.right - following.left) / len(following.text)
        return line.right + letter * (len(following.text.partition(" ")[0]) + 4) > self._edges[id(line)][1]

    def _block(self, lines: list[Line]) -> Placed:
        first = lines[0]
        if self._marks_code and all(line.is_code for line in lines):
            return Code(_with_indents(lines), first.page)
        breaks = frozenset(
            at
            for at, (above, line) in enumerate(pairwise(lines), 1)
            if LEADER.search(above.text)
            or not (self._is_full(above, line) or runs_on(above.text, line.text) or ends_sentence(above.text))
        )
        text = self._joiner.join(lines, breaks)
        if bullet := BULLET.match(text):
            return ListItem(text[bullet.end() :], self._depth(first), first.page)
        is_bold = self._marks_bold and all(line.is_bold for line in lines)
        is_larger = first.size > _LARGER * self._size
        is_section = len(lines) == 1 and section_depth(text) > 1 and len(text.split()) <= 8
        stands_out = is_larger or (is_bold and first.size > 0.8 * self._size) or is_section
        if stands_out and could_be_heading(text) and not LEADER.search(text):
            return Heading(text, _heading_level(first.size, is_bold, section_depth(text)), first.page)
        return ListItem(text, self._depth(first), first.page) if NUMBER.match(text) else Paragraph(text, first.page)

    def _depth(self, line: Line) -> int:
        """Go by where an item's text starts, since numbers are often set flush right."""
        start = line.spans[1].left if line.has_marker else line.left + 1.5 * line.size
        return round((start - self._edges[id(line)][0]) / (1.2 * self._size))


def _usual_size(lines: list[Line]) -> float:
    """Return the type size that most characters are set in."""
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _usual_leading(lines: list[Line]) -> float:
    """Return the commonest distance between the lines of one sentence, in type sizes."""
    pitches = Counter[float]()
    for above, line in pairwise(lines):
        if runs_on(above.text, line.text) and 0.9 < (pitch := _pitch(above, line)) < 3:
            pitches[round(pitch, 1)] += 1
    return max(pitches, key=pitches.__getitem__, default=1.25)


def _with_indents(lines: list[Line]) -> str:
    """Join lines of code. A monospaced letter is about 0.6 of its size wide."""
    left = min(line.left for line in lines)
    return "\n".join(" " * round((line.left - left) / (0.6 * line.size)) + line.text for line in lines)


def _heading_level(size: float, is_bold: bool, depth: int) -> int:
    """Larger type is further out. At one size bold is further out, and then a shorter section number."""
    half_points = round(2 * size)
    return -20 * half_points + (0 if is_bold else 10) + depth


def _pitch(above: Line, line: Line) -> float:
    return (line.baseline - above.baseline) / max(line.size, above.size)


def _stacked(lines: list[Line]) -> frozenset[int]:
    """Return the places of a cell's lines that start with a number right under another."""
    pairs = enumerate(pairwise(lines), 1)
    return frozenset(
        at
        for at, (above, line) in pairs
        if (above.text[-1].isdigit() and line.text[0].isdigit()) or (is_figure(above.text) and is_figure(line.text))
    )


def _doubt(lines: list[Line]) -> Doubt | None:
    """Figures that stand apart within one cell or paragraph are those of a table that was not made out."""
    if any(line.is_unsure for line in lines):
        return NoticeKind.UNSURE
    rows = [line for line in lines if not line.is_code and has_cells(line)]
    return NoticeKind.UNPLACED if any(sum(is_amount(span.text) for span in line.spans) > 1 for line in rows) else None


def _is_one_text(column: list[Line]) -> bool:
    """Tell a short column of prose from one of cells: its lines are phrases, and most go on in the next."""
    pairs = list(pairwise(line.text for line in column))
    if not pairs or not ends_sentence(column[-1].text) or any(len(above.split()) < 3 for above, _ in pairs):
        return False
    return 2 * sum(runs_on(*pair) for pair in pairs) > len(pairs)


def _starts_item(line: Line) -> bool:
    return bool(BULLET.match(line.text) or NUMBER.match(line.text))


def _has_other_header(rows: list[GridRow], table: list[GridRow]) -> bool:
    """Tell another table from the rest of this one: by new names over a column of figures."""
    if len(rows) < 2 or rows[0].cells == table[0].cells or not all(rows[0].cells):
        return False
    return not any(map(is_figure, rows[0].cells)) and any(map(is_amount, rows[1].cells[1:]))


def _mended(table: list[GridRow], rows: list[GridRow]) -> list[GridRow]:
    """Return a table's rows on a new page, having mended the row or the merged cell that the page's end cut."""
    rows = [row for at, row in enumerate(rows) if not (at < len(table) and row.cells == table[at].cells)]
    if table and rows and _is_rest(rows[0], table[-1]):
        rest = rows.pop(0)
        cells = [f"{start} {end}".strip() for start, end in zip(table[-1].cells, rest.cells, strict=True)]
        table[-1] = replace(table[-1], cells=cells)
    if any(above.cells[0] and above.cells[0] == row.cells[0] for above, row in pairwise(table[1:])):
        for at, row in enumerate(list(takewhile(lambda row: not row.cells[0], rows))):
            rows[at] = replace(row, cells=[table[-1].cells[0], *row.cells[1:]])
    return rows


def _is_rest(row: GridRow, last: GridRow) -> bool:
    """Tell the rest of a row from a row of its own under a merged cell: each of its cells goes on from the last's."""
    pairs = [(start, end) for start, end in zip(last.cells, row.cells, strict=True) if end]
    if row.cells[0] or row.is_header or any(is_amount(end) or not could_wrap(start) for start, end in pairs):
        return False
    return any(runs_on(*pair) for pair in pairs) or (len(pairs) == 1 and len(last.texts) > 2)
