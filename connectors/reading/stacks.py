"""Rows that were typed into one, with each cell holding a line of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from connectors.reading.characters import clean_lines
from connectors.reading.grid import GridRow, is_amount, is_figure, shape_of
from connectors.reading.notices import NoticeKind
from connectors.reading.wrapping import runs_on


def unstacked(row: GridRow) -> Iterator[GridRow]:
    """Yield a row for each line. If the lines of its cells do not pair up, yield the row itself, in doubt."""
    if not any("\n" in cell for cell in row.cells):
        yield row
        return
    cells = [clean_lines(cell) for cell in row.cells]
    name_counts = {len(lines) for lines in cells if _are_names(lines)}
    stacks = [lines for lines in cells if is_stack(lines) or (len(lines) in name_counts and _is_price_list(lines))]
    if not stacks:
        yield row
        return
    height = len(stacks[0])
    if any(len(lines) != height for lines in stacks) or not _pair_up(cells, height):
        yield replace(row, doubt=row.doubt or NoticeKind.UNPLACED)
        return
    for line in range(height):
        yield replace(row, cells=[lines[line] if _is_parted(lines, height) else " ".join(lines) for lines in cells])


def _are_names(lines: Sequence[str]) -> bool:
    return len(lines) > 1 and not any(map(is_figure, lines)) and not is_wrapped(lines)


def is_stack(lines: Sequence[str]) -> bool:
    """Tell figures of one kind, one under another, from a list that wraps and from one figure in two units."""
    if len(lines) < 2 or not all(map(is_figure, lines)) or any(line.endswith((",", "/")) for line in lines):
        return False
    if any(line.endswith(("-", "–")) and is_amount(line) for line in lines):
        return False
    is_bracketed = lines[-1].startswith("(") and not lines[0].startswith("(") and len(lines) == 2
    return not is_bracketed and len({shape_of(line) for line in lines if is_amount(line)}) == 1


def _is_price_list(lines: Sequence[str]) -> bool:
    """A word such as "Free" may stand for a figure. It is no unit, as "kg" under a number is."""
    return any(map(is_amount, lines)) and all(is_figure(line) or (line.istitle() and " " not in line) for line in lines)


def is_wrapped(lines: Sequence[str]) -> bool:
    """A cell that starts with a capital and goes on in lower case is one name, and not one for each line."""
    return any(lines[0][0].isupper() and runs_on(above, line) for above, line in pairwise(lines))


def _is_parted(lines: Sequence[str], height: int) -> bool:
    return len(lines) == height and not is_wrapped(lines)


def _pair_up(cells: list[list[str]], height: int) -> bool:
    """Each line needs a name of its own. Cells before the names hold for all lines, but a figure after them may not."""
    parted = [at for at, lines in enumerate(cells) if _is_parted(lines, height)]
    others = [lines for lines in cells[parted[0] :] if not _is_parted(lines, height)]
    has_other_names = any(len(lines) > 1 and not is_wrapped(lines) for lines in cells if len(lines) != height)
    return len(parted) > 1 and not has_other_names and not any(is_amount(line) for lines in others for line in lines)
