"""The dots that lead the eye along a table's row. Without them, its cells stand apart like any others."""

from itertools import groupby

from connectors.reading.contents import LEADER_DOTS, lists_pages
from connectors.reading.pdf.lines import lines_of, spans_of
from connectors.reading.pdf.marks import Glyph

_FEWEST = 4


def without_leaders(glyphs: list[Glyph], *, has_spaces: bool) -> list[Glyph]:
    """A table of contents keeps its dots, since it is known by them."""
    kept: list[Glyph] = []
    for is_dotted, group in groupby(glyphs, key=lambda glyph: glyph.text in LEADER_DOTS or not glyph.text.strip()):
        run = list(group)
        dots = sum(3 if glyph.text == "…" else glyph.text in LEADER_DOTS for glyph in run) if is_dotted else 0
        is_leader = dots >= _FEWEST and abs(run[-1].right - run[0].left) > 1.2 * run[0].size
        if not is_leader:
            kept += run
    if len(kept) == len(glyphs):
        return glyphs
    lines = lines_of(spans_of(glyphs, has_spaces=has_spaces), page=0)
    return glyphs if lists_pages([line.text for line in lines]) else kept
