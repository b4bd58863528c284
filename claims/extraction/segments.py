"""Cuts a response into segments: sentences, clauses that stand alone, list items, table rows and code blocks.

A segment keeps the answer's own words. Only markup and citations are taken out.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest

from claims.extraction.blocks import Block, Kind, cells, read_blocks
from claims.extraction.markup import Prose
from truthlock.core.text import Span

_CLAUSE_BREAK = re.compile(r"(?:;|,(?= (?:and|but) (?:the|an?|it|its|you|your|they|their|there|we)\b))(?= )")
_SHORTEST_CLAUSE = 4
_LONGEST_OPENER = 3
"""Both in words."""


@dataclass(frozen=True, eq=False)
class Segment:
    text: str
    start: int
    end: int
    block: Block
    lead: "Segment | None" = None
    """The heading, lead-in or outer list item that it stands under."""

    @property
    def leads(self) -> list["Segment"]:
        """All that it stands under, outermost first."""
        return [*self.lead.leads, self.lead] if self.lead else []

    @property
    def introduces(self) -> bool:
        return self.block.kind is Kind.HEADING or self.text.endswith((":", "："))


@lru_cache(maxsize=16)
def read_segments(response: str) -> tuple[Segment, ...]:
    """Return the segments in order. Their spans never overlap."""
    segments: list[Segment] = []
    lead = None
    blocks = read_blocks(response)
    for block, following in zip_longest(blocks, blocks[1:]):
        if block.kind is Kind.HEADER and following and following.kind is Kind.ROW:
            continue  # Its words are in each of its rows.
        if block.kind is Kind.CODE and segments and segments[-1].text.endswith(":"):
            introduction = segments.pop()
            segments.append(replace(introduction, text=f"{introduction.text}\n{_code(block)}", end=block.end))
            lead = introduction.lead
            continue
        while lead and not _governs(lead, block):
            lead = lead.lead
        own = [Segment(text, start, end, block, lead) for text, (start, end) in _read(response, block)]
        own = [segment for segment in own if any(map(str.isalnum, segment.text)) or block.code]
        segments += own if segments else _with_opener_joined(own)
        if own and block.kind not in (Kind.ROW, Kind.CODE):
            lead = segments[-1]
    return tuple(segments)


def _governs(lead: Segment, block: Block) -> bool:
    return block.depth > lead.block.depth or (block.kind is Kind.ROW and lead.block.kind is Kind.PARAGRAPH)


def _read(response: str, block: Block) -> Iterator[tuple[str, Span]]:
    if block.kind is Kind.CODE:
        yield _code(block), (block.start, block.end)
    elif block.kind in (Kind.HEADER, Kind.ROW):
        yield _row(response, block), (block.start, block.end)
    else:
        prose = Prose.read(response, block.start, block.end)
        for sentence in prose.sentences():
            for start, end in _clauses(prose.masked, sentence):
                yield prose.text(start, end).strip(), prose.source(start, end)


def _code(block: Block) -> str:
    return f"```\n{block.code}\n```" if block.code else ""


def _row(response: str, row: Block) -> str:
    """Put each cell after the name of its column."""

    def texts(block: Block) -> list[str]:
        return [Prose.read(response, *span).text().strip() for span in cells(response, block)]

    names = texts(row.header) if row.header else []
    named = zip_longest(names, texts(row), fillvalue="")
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)


def _clauses(text: str, sentence: Span) -> list[Span]:
    """Part a sentence in two only where nothing else in it could belong to both halves: a list, a label, an aside."""
    start, end = sentence
    joint = _CLAUSE_BREAK.search(text, start, end)
    if not joint:
        return [sentence]
    halves = text[start : joint.start()], text[joint.end() : end]
    if any(len(half.split()) < _SHORTEST_CLAUSE or re.search(r'[,;:] |[()"“”—]', half) for half in halves):
        return [sentence]
    return [(start, joint.end()), (joint.end() + 1, end)]


def _with_opener_joined(segments: list[Segment]) -> list[Segment]:
    """An answer's opening "No." or "Not quite." says what the next sentence explains, so the two are one claim."""
    if len(segments) < 2:
        return segments
    opener, explanation, *rest = segments
    is_brief = len(opener.text.split()) <= _LONGEST_OPENER and re.fullmatch(r"\D+\.", opener.text)
    if not is_brief or opener.block.kind is not Kind.PARAGRAPH or explanation.introduces:
        return segments
    return [replace(opener, text=f"{opener.text} {explanation.text}", end=explanation.end), *rest]
