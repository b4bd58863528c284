"""Tables drawn in plain text: with bars, with tabs, or with columns lined up by spaces."""

import re
from itertools import groupby, pairwise

from connectors.reading.grid import GridRow, is_amount
from connectors.reading.wrapping import BULLET, NUMBER, join_lines, section_depth

_RULE = re.compile(r"[-=_~*+|: ─-╿]{3,}")
_BAR = re.compile(r"[|│║]")
_GAP = re.compile(r" {2,}")
_WIDEST = 400


def is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line)) and any(char in line for char in "-=_~*─═")


def text_grid(lines: list[str]) -> list[GridRow] | None:
    """Return the table that these lines draw, if they draw one."""
    filled = [line for line in lines if not is_rule(line)]
    is_ruled = len(filled) < len(lines)
    if len(filled) < 2:
        return None
    if len({len(_BAR.findall(line)) for line in filled}) == 1 and _BAR.search(filled[0]) and is_ruled:
        return _barred(lines)
    first = filled[0].strip()
    if BULLET.match(first) or NUMBER.match(first) or section_depth(first) > 1:
        return None
    if all("\t" in line.strip() for line in filled):
        return _tabbed(filled, is_ruled)
    return _aligned(filled, is_ruled)


def _tabbed(lines: list[str], is_ruled: bool) -> list[GridRow] | None:
    """Several tabs in a row stand for empty cells, or were typed to line a column up."""
    exact = [line.split("\t") for line in lines]
    squeezed = [re.split("\t+", line) for line in lines]
    if len(set(map(len, exact))) == 1 or max(map(len, exact)) == max(map(len, squeezed)):
        return [GridRow(cells) for cells in exact]
    if len(set(map(len, squeezed))) == 1:
        return [GridRow(cells) for cells in squeezed]
    # Some of each, so only where a value stands on the screen shows its column.
    return _aligned([_at_tab_stops(line) for line in lines], is_ruled)


def _at_tab_stops(line: str) -> str:
    """Return the line as a screen shows it, but with every cell further apart, so that no gap is a single space."""
    shown = ""
    spread = ""
    for cell in line.split("\t"):
        spread = spread.ljust(2 * len(shown)) + cell
        shown = f"{shown}{cell}\t".expandtabs()
    return spread


def _barred(lines: list[str]) -> list[GridRow]:
    bands = []
    for is_ruled, band in groupby(lines, key=is_rule):
        if not is_ruled:
            bands.append([_BAR.split(line) for line in band])
    if len(bands) > 2:  # A rule under every row, so the lines between two rules are one row.
        return [GridRow(_stack(band)) for band in bands]
    head = [GridRow(_stack(bands[0]), is_header=True)] if len(bands) == 2 else []
    key = 0 if bands[0][0][0].strip() else 1
    return head + _unwrapped(bands[-1], key)


def _aligned(lines: list[str], is_ruled: bool) -> list[GridRow] | None:
    width = max(map(len, lines))
    if width > _WIDEST or not _GAP.search(lines[0].strip()):
        return None
    padded = [line.ljust(width) for line in lines]
    ink = "".join(" " if set(column) == {" "} else "x" for column in zip(*padded, strict=True))
    edges = [0, *(gap.end() for gap in _GAP.finditer(ink) if gap.start()), width]
    rows = [[line[start:end].strip() for start, end in pairwise(edges)] for line in lines]
    full = [row for row in rows if sum(map(bool, row)) > 1]
    is_prose = all(row[0].endswith(".") for row in full)  # Two spaces after a full stop line up by chance.
    is_grammar = any(cell.startswith(("=", "| ", "; ")) for row in full for cell in row)
    has_enough = len(full) > 2 or (len(full) == 2 and (is_ruled or any(map(is_amount, full[1]))))
    return _unwrapped(rows, key=0) if has_enough and not is_prose and not is_grammar else None


def _unwrapped(lines: list[list[str]], key: int) -> list[GridRow]:
    """A line with no key and no amount is the rest of the row above."""
    rows: list[list[list[str]]] = []
    for cells in lines:
        if not rows or cells[key].strip() or any(is_amount(cell.strip()) for cell in cells):
            rows.append([])
        rows[-1].append(cells)
    return [GridRow(_stack(row)) for row in rows]


def _stack(lines: list[list[str]]) -> list[str]:
    return [join_lines([part.strip() for part in column if part.strip()]) for column in zip(*lines, strict=True)]
