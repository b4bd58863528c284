"""Cuts a response into segments: sentences, clauses that stand alone, list items, table rows and code blocks.

A segment keeps the answer's own words. Only markup and citations are taken out.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, repeat

from claims.extraction.blocks import TABLE, Block, BlockKind, cells, read_blocks
from claims.extraction.markup import Prose
from truthlock.core.text import Span

_CLAUSE_BREAK = re.compile(r"(?:;|,(?= (?:and|but) (?:the|an?|it|its|you|your|they|their|there|we)\b))(?= )")
_SHORTEST_CLAUSE = 4
_LONGEST_OPENER = 3
"""Both in words."""
_LONGEST_NAME = 200
"""Characters of a column's name that are repeated in each row."""


@dataclass(frozen=True)
class Segment:
    """Compared by its place, since the cache may drop an answer between two readings of it."""

    text: str = field(compare=False)
    start: int
    end: int
    block: Block = field(compare=False)
    lead: "Segment | None" = field(default=None, compare=False)
    """The heading, lead-in or outer list item that it stands under."""

    @property
    def leads(self) -> list["Segment"]:
        """All that it stands under, outermost first."""
        return [*self.lead.leads, self.lead] if self.lead else []

    @property
    def introduces(self) -> bool:
        return self.block.kind is BlockKind.HEADING or self.text.endswith((":", "："))


@lru_cache(maxsize=16)
def read_segments(response: str) -> tuple[Segment, ...]:
    """Return the segments in order. Their spans never overlap."""
    return tuple(_segments(response))


def has_more_segments(response: str, most: int) -> bool:
    """Reads no further than the block in which the answer is known."""
    return len(_segments(response, enough=most + 1)) > most


def _segments(response: str, enough: float = math.inf) -> list[Segment]:
    segments: list[Segment] = []
    lead = None
    blocks = read_blocks(response)
    names = {block: cell_texts(response, block) for block in blocks if block.kind is BlockKind.HEADER}
    filled = filled_columns(response, blocks)
    for block in blocks:
        if len(segments) >= enough:
            break
        if block in filled and _is_repeated_in_rows(names[block], filled[block]):
            continue
        if block.code and segments and segments[-1].text.endswith(":"):
            introduction = segments.pop()
            segments.append(replace(introduction, text=f"{introduction.text}\n{_code(block)}", end=block.end))
            lead = segments[-1] if introduction.block.kind is BlockKind.HEADING else introduction.lead
            continue
        while lead and not _governs(lead, block):
            lead = lead.lead
        own = [Segment(text, start, end, block, lead) for text, (start, end) in _read(response, block, names)]
        own = [segment for segment in own if any(map(str.isalnum, segment.text)) or block.code]
        segments += own if segments else _with_opener_joined(own)
        if own and block.kind not in (*TABLE, BlockKind.CODE):
            lead = segments[-1]
    return segments


def segments_at(response: str, span: Span) -> tuple[Segment, ...]:
    """Return the segments that a span overlaps."""
    segments = read_segments(response)
    first = bisect_right(segments, span[0], key=lambda segment: segment.end)
    return segments[first : bisect_left(segments, span[1], key=lambda segment: segment.start)]


def cell_texts(response: str, row: Block) -> list[str]:
    return [Prose.read(response, *cell).text().strip() for cell in cells(response, row)]


def filled_columns(response: str, blocks: Sequence[Block]) -> dict[Block, set[int]]:
    """Return, for the header of each row among the blocks, the columns in which some row has a cell."""
    filled: dict[Block, set[int]] = {}
    for block in blocks:
        if block.header:
            columns = (column for column, cell in enumerate(cell_texts(response, block)) if cell)
            filled.setdefault(block.header, set()).update(columns)
    return filled


def _is_repeated_in_rows(names: list[str], filled: set[int]) -> bool:
    """Whether every word of a header is in the segment of some row, so that it needs none of its own."""
    return all(column in filled and len(name) <= _LONGEST_NAME for column, name in enumerate(names) if name)


def _governs(lead: Segment, block: Block) -> bool:
    return block.depth > lead.block.depth or (block.kind in TABLE and lead.block.kind is BlockKind.PARAGRAPH)


def _read(response: str, block: Block, names: Mapping[Block, list[str]]) -> Iterator[tuple[str, Span]]:
    if block.kind is BlockKind.CODE:
        yield _code(block), (block.start, block.end)
    elif block.kind in TABLE:
        own_names = names[block.header] if block.header else []
        yield _row(cell_texts(response, block), own_names), (block.start, block.end)
    else:
        prose = Prose.read(response, block.start, block.end)
        for sentence in prose.sentences():
            for start, end in _clauses(prose.masked, sentence):
                yield prose.text(start, end).strip(), prose.source(start, end)


def _code(block: Block) -> str:
    return f"```\n{block.code}\n```" if block.code else ""


def _row(texts: list[str], names: list[str]) -> str:
    """Put each cell after the name of its column."""
    named = zip(texts, chain(names, repeat("")), strict=False)
    return "; ".join(f"{name[:_LONGEST_NAME]}: {cell}" if name else cell for cell, name in named if cell)


def _clauses(text: str, sentence: Span) -> list[Span]:
    """Split a sentence in two only where nothing else in it could belong to both halves: a list, a label, an aside."""
    start, end = sentence
    clause_break = _CLAUSE_BREAK.search(text, start, end)
    if not clause_break:
        return [sentence]
    halves = text[start : clause_break.start()], text[clause_break.end() : end]
    if any(len(half.split()) < _SHORTEST_CLAUSE or re.search(r'[,;:] |[()"“”—]', half) for half in halves):
        return [sentence]
    return [(start, clause_break.end()), (clause_break.end() + 1, end)]


def _with_opener_joined(segments: list[Segment]) -> list[Segment]:
    """An answer's opening "No." or "Not quite." says what the next sentence explains, so the two are one claim."""
    if len(segments) < 2:
        return segments
    opener, explanation, *rest = segments
    is_brief = len(opener.text.split()) <= _LONGEST_OPENER and re.fullmatch(r"\D+\.", opener.text)
    if not is_brief or opener.block.kind is not BlockKind.PARAGRAPH or explanation.introduces:
        return segments
    return [replace(opener, text=f"{opener.text} {explanation.text}", end=explanation.end), *rest]
