"""Cuts a response into headings, paragraphs, list items, tables and code.

A Markdown parser would not do: it keeps no character offsets, and answers are looser than Markdown, with "•" bullets,
lists run into one line and tables that lack their rule.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from truthlock.core.text import Span

PARAGRAPH_DEPTH = 10
"""Headings lie above this depth, and list items below it."""

_REASONING = re.compile(r"\ufeff?\s*<(think|thinking)>.*?</\1>\s*", re.DOTALL)
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_MARGIN = re.compile(r"\ufeff?(?: {0,3}>(?=[ >]|$| ?[^\W\d])){0,9}([ \t]*)")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)([^`]*)")
_LANGUAGE = re.compile(r" ?[\w+#.-]{0,20}")
_HEADING = re.compile(r"(#{1,6})[ \t]+(?:\d{1,2}[.)] )?")
_BOLD_LINE = re.compile(r"\*\*[^*]{0,100}[^*.!]\*\*:?")
_RULE = re.compile(r"[-=*_ ]{3,}")
_TABLE_RULE = re.compile(r"(?=[^-]*-)(?=[^|]*\|)[-|: \t]+")
_MARKER = re.compile(r"(?:([-*+–][ \t]|[•◦▪●‣·])|(?:\*\*)?\(?(?:\d{1,3}|[a-h])[.)](?:\*\*)?[ \t])[ \t]*(?:\[[ xX]\] )?")
_LIST_NUMBER = re.compile(r"(?<![^\s*])(\d{1,3})\.[ \t]")
_RUN_IN_MARKER = re.compile(r"(?<!\S)\(?(\d{1,2})[.)] +(?=\S)|(?<=\s)• *")
_BEFORE_RUN_IN = re.compile(r"(?:[.:;,!?)*]|[,;] and) {1,3}$")
_CELL = re.compile(r"(?:\\.|`[^`]{1,200}`|[^|])+")


class BlockKind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()
    HEADER = auto()
    """The first row of a table."""
    CODE = auto()


TABLE = (BlockKind.HEADER, BlockKind.ROW)


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    start: int
    end: int
    """Bullets, list numbers and heading marks are left out. Fences are not."""
    depth: int = PARAGRAPH_DEPTH
    """A block can govern the deeper ones that follow it."""
    code: str = ""
    header: "Block | None" = None
    """The header of a row's table."""


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    start: int
    indent: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def read_blocks(response: str) -> list[Block]:
    blocks: list[Block] = []
    lines = _lines(response)
    numbers = {int(number) for number in _LIST_NUMBER.findall(response)}
    after_gap = True
    for line in lines:
        last = None if after_gap or not blocks else blocks[-1]
        after_gap = False
        if fence := _FENCE.fullmatch(line.text):
            blocks.append(_code(response, line, fence, lines))
        elif _TABLE_RULE.fullmatch(line.text):
            if last and (last.kind is BlockKind.PARAGRAPH or _ends_with_first_row(blocks)):
                blocks[-1:] = _with_header(response, last)
        elif not line.text or _RULE.fullmatch(line.text):
            after_gap = True
        elif (not last or last.kind is BlockKind.PARAGRAPH) and _opens_with_figure(line, numbers):
            blocks.append(Block(BlockKind.PARAGRAPH, line.start, line.end))
        else:
            block = _block(line, last)
            if block.kind is BlockKind.PARAGRAPH and last and _runs_on(last, line):
                blocks[-1] = replace(last, end=line.end)
            else:
                blocks.append(block)
    return [part for block in blocks for part in _run_in_items(response, block) if part.start < part.end]


def reasoning_end(response: str) -> int:
    """Return where the answer begins, after any block in which a model thought aloud."""
    reasoning = _REASONING.match(response)
    return reasoning.end() if reasoning else 0


def cells(response: str, row: Block) -> list[Span]:
    """Return the cells of a row, empty ones included."""
    spans: list[Span] = []
    at = row.start + response.startswith("|", row.start)
    while at < row.end:
        cell = _CELL.match(response, at, row.end)
        spans.append((at, cell.end() if cell else at))
        at = spans[-1][1] + 1
    return spans


def _lines(response: str) -> Iterator[_Line]:
    for line in _LINE.finditer(response, reasoning_end(response)):
        margin = _MARGIN.match(line[1])
        assert margin  # Every part of the pattern is optional.
        yield _Line(line[1][margin.end() :].rstrip(), line.start() + margin.end(), len(margin[1].expandtabs(4)))


def _opens_with_figure(line: _Line, numbers: set[int]) -> bool:
    """In "30. After that you pay.", the number is the answer: it neither begins a list nor goes on with one."""
    opening = _LIST_NUMBER.match(line.text)
    if not opening:
        return False
    number = int(opening[1])
    return number != 1 and numbers.isdisjoint((number - 1, number + 1))


def _ends_with_first_row(blocks: list[Block]) -> bool:
    last = blocks[-1]
    if last.kind is not BlockKind.ROW or last.header:
        return False
    follows_row = len(blocks) > 1 and blocks[-2].kind in TABLE and last.start - blocks[-2].end <= len("\r\n")
    return not follows_row


def _block(line: _Line, last: Block | None) -> Block:
    if heading := _HEADING.match(line.text):
        return Block(BlockKind.HEADING, line.start + heading.end(), line.end, len(heading[1]))
    in_table = last is not None and last.kind in TABLE
    if (in_table and "|" in line.text) or (line.text.startswith("|") and line.text.count("|") > 1):
        # Until a rule says otherwise, a first row with a figure in it is data.
        is_data = in_table or re.search(r"\b\d", line.text)
        header = _header_after(last)
        return Block(BlockKind.ROW if is_data else BlockKind.HEADER, line.start, line.end, header=header)
    marker = _MARKER.match(line.text)
    if _BOLD_LINE.fullmatch(line.text) and not marker:
        return Block(BlockKind.HEADING, line.start, line.end, PARAGRAPH_DEPTH - 1)
    if marker:
        # Bullets under a numbered item belong to it even when they are not indented.
        is_bullet = bool(marker[1])
        even_indent = min(line.indent, 12) // 2 * 2
        depth = PARAGRAPH_DEPTH + 1 + even_indent + is_bullet
        opens_bold = marker[0].count("**") == 1
        return Block(BlockKind.ITEM, line.start + (0 if opens_bold else marker.end()), line.end, depth)
    return Block(BlockKind.PARAGRAPH, line.start, line.end)


def _header_after(last: Block | None) -> Block | None:
    """Return the header of the table that a row would belong to, if it followed this block."""
    if last is None:
        return None
    return last if last.kind is BlockKind.HEADER else last.header


def _runs_on(last: Block, line: _Line) -> bool:
    return last.kind is BlockKind.PARAGRAPH or (
        last.kind is BlockKind.ITEM and (line.indent > 0 or line.text[0].islower())
    )


def _with_header(response: str, paragraph: Block) -> list[Block]:
    """A table's rule shows that the line before it was a header."""
    start = max(paragraph.start, *(response.rfind(mark, paragraph.start, paragraph.end) + 1 for mark in "\r\n"))
    return [replace(paragraph, end=start), Block(BlockKind.HEADER, start, paragraph.end)]


def _code(response: str, opening: _Line, fence: re.Match[str], lines: Iterator[_Line]) -> Block:
    """A fence that is never closed runs to the end."""
    first = opening.end if _LANGUAGE.fullmatch(fence[2]) else opening.start + len(fence[1])
    last = end = opening.end
    for line in lines:
        if line.text.startswith(fence[1]) and not line.text.strip(fence[1][0]):
            end = line.end
            break
        if line.text:
            last = end = line.end
    code = "\n".join(response[first:last].splitlines()).strip()
    return Block(BlockKind.CODE, opening.start, end, code=code)


def _run_in_items(response: str, block: Block) -> list[Block]:
    """Cut "Do this: 1. Open it. 2. Close it." at its numbers, which must count up."""
    if block.kind not in (BlockKind.PARAGRAPH, BlockKind.ITEM):
        return [block]
    own_number = re.search(r"(\d+)[.)]\s+$", response[max(0, block.start - 8) : block.start])
    counted = int(own_number[1]) if own_number and block.kind is BlockKind.ITEM else 0
    markers = []
    for marker in _RUN_IN_MARKER.finditer(response, block.start, block.end):
        before = response[max(block.start, marker.start() - 8) : marker.start()]
        if not marker[1] or (int(marker[1]) == counted + 1 and _BEFORE_RUN_IN.search(before)):
            markers.append(marker)
            counted += bool(marker[1])
    continues = block.kind is BlockKind.ITEM and (own_number or not counted)
    if len(markers) < (1 if continues else 2):
        return [block]
    depth = block.depth if continues else block.depth + 1
    ends = [marker.start() for marker in markers] + [block.end]
    items = [
        Block(BlockKind.ITEM, marker.end(), end, depth)
        for marker, (_, end) in zip(markers, pairwise(ends), strict=True)
    ]
    return [replace(block, end=ends[0]), *items]
