"""Plain text into blocks. Its structure is all in its layout: blank lines, indents, underlines and form feeds."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from connectors.reading.blocks import Block, Code, Heading, ListItem, Options, Paragraph
from connectors.reading.contents import LEADER, LEADING, lists_pages
from connectors.reading.paging import MarginLine, check_page_count, mend_page_breaks, running_lines
from connectors.reading.plain_tables import is_rule, text_grid
from connectors.reading.tables import table_blocks
from connectors.reading.wrapping import (
    BULLET,
    NUMBER,
    could_be_heading,
    ends_sentence,
    runs_on,
    section_depth,
    states_measure,
    unwrap,
)

_MARKED_HEADING = re.compile(r"(#{1,6}) (?!of )(.+)")
_CODE_SIGN = re.compile(r"[={}<>]|^\s*\$ |^\s*[\w-]+: |\w/\w", re.M)
_UNNUMBERED = re.compile(r"abstract|foreword|preface|acknowledge?ments|glossary|index|authors?'s? address(?:es)?", re.I)
_LONGEST_HEADING = 120
# Heading levels. Numbered sections start below those underlined with = and -.
_NUMBERED = 2
_UNMARKED = 20


_Page = list[list[str]]
"""Its chunks, which are the runs of lines between blank lines."""


@dataclass(frozen=True, slots=True)
class _Layout:
    body_indent: int
    has_subsections: bool
    """Somewhere there is a heading numbered like 2.1."""


def read_blocks(data: bytes, options: Options) -> list[Block]:
    pages = [_chunks(page) for page in data.decode().rstrip().split("\f")]
    check_page_count(len(pages), options.max_pages)
    if len(pages) > 1:
        pages = _without_running_lines(pages, options)
    layout = _layout(_all_lines(pages))
    blocks: list[Block] = []
    for number, chunks in enumerate(pages, 1):
        for chunk in chunks:
            blocks += _blocks(chunk, layout, number if len(pages) > 1 else None)
    return mend_page_breaks(_rank_unmarked(blocks))


def _all_lines(pages: list[_Page]) -> list[str]:
    return [line for chunks in pages for chunk in chunks for line in chunk]


def _without_running_lines(pages: list[_Page], options: Options) -> list[_Page]:
    running = running_lines([_margins(chunks) for chunks in pages], _all_lines(pages), options.notices)
    kept_pages = []
    for page, chunks in enumerate(pages):
        kept_chunks = []
        for at, chunk in enumerate(chunks):
            kept_chunks.append([line for row, line in enumerate(chunk) if (page, (at, row)) not in running])
        kept_pages.append(kept_chunks)
    return kept_pages


def _chunks(page: str) -> _Page:
    return [list(lines) for is_filled, lines in groupby(map(str.rstrip, page.split("\n")), key=bool) if is_filled]


def _margins(chunks: _Page) -> list[MarginLine[tuple[int, int]]]:
    edges = [at for at in (0, len(chunks) - 1) if len(chunks) > 1 and len(chunks[at]) <= 3]
    return [MarginLine((at, row), line.strip(), at == 0) for at in edges for row, line in enumerate(chunks[at])]


def _indent(line: str) -> int:
    line = line[:200].expandtabs()
    return len(line) - len(line.lstrip())


def _layout(lines: list[str]) -> _Layout:
    indents = Counter[int]()
    for line in lines:
        indents[_indent(line)] += len(line)
    return _Layout(max(indents, key=indents.__getitem__, default=0), any(section_depth(line) > 1 for line in lines))


def _blocks(lines: list[str], layout: _Layout, page: int | None) -> Iterator[Block]:
    if len(lines) > 2 and is_rule(lines[0]) and is_rule(lines[2]) and "|" not in lines[1]:
        lines = lines[1:]  # A title with a line above it as well as below.
    if len(lines) == 2 and section_depth(lines[0]) > 1 and _is_rest_of_heading(lines[1], layout):
        lines = [f"{lines[0]} {lines[1].strip()}"]
    if lines and (heading := _heading(lines, layout)):
        yield replace(heading, page=page)
        lines = lines[2:] if len(lines) > 1 and is_rule(lines[1]) else lines[1:]
    if not lines:
        return
    if not lists_pages(lines) and len(lines) > 1:
        spaced = [LEADING.sub(lambda dots: " " * len(dots[0]), line) for line in lines]
        lines = spaced if spaced != lines and text_grid(spaced[int(lines[0].endswith(":")) :]) else lines
    if any(LEADER.search(line) for line in lines) or all(section_depth(line.strip()) > 1 for line in lines):
        yield Paragraph("\n".join(lines), page)
        return
    opening = int(lines[0].endswith(":"))
    if grid := text_grid(lines[opening:]):
        yield from _prose(lines[:opening], page)
        yield from table_blocks([replace(row, page=page) for row in grid])
    elif _is_code(lines, layout):
        yield Code("\n".join(lines), page)
    else:
        yield from _prose([line for line in lines if not is_rule(line)], page)


def _heading(lines: list[str], layout: _Layout) -> Heading | None:
    line = lines[0]
    text = line.strip()
    if len(text) > _LONGEST_HEADING or LEADER.search(text) or not any(map(str.isalpha, text)):
        return None
    if marked := _MARKED_HEADING.fullmatch(line):
        return Heading(marked[2], len(marked[1]))
    depth = section_depth(text)
    is_one_phrase = depth or not re.search(r"\s\s|[|\t]", text)
    if len(lines) > 1 and is_rule(lines[1]) and len(set(lines[1].strip())) == 1 and is_one_phrase:
        if depth:
            return Heading(text, _NUMBERED + depth)
        return Heading(text, 1 if "=" in lines[1] else 2)
    is_outdented = _indent(line) < layout.body_indent
    stands_alone = len(lines) == 1 or (is_outdented and _indent(lines[1]) == layout.body_indent)
    if not is_one_phrase or ends_sentence(text) or text.endswith((":", ",", ";")) or BULLET.match(text):
        return None
    if len(lines) > 1:
        below = lines[1].strip()
        if runs_on(text, below) or section_depth(below) or not (stands_alone or depth > 1):
            return None
    if depth and (is_outdented or not _indent(line)):
        is_section = layout.has_subsections or NUMBER.match(text) or is_outdented
        return Heading(text, _NUMBERED + depth) if is_section else None
    if len(text.split()) > 7 or not text[0].isupper() or ": " in text or not could_be_heading(text):
        return None
    if states_measure(text):
        return None
    if is_outdented or (layout.has_subsections and not _indent(line) and _UNNUMBERED.fullmatch(text)):
        return Heading(text, _NUMBERED + 1)
    # Where sections are numbered, a short line without a number is seldom a heading.
    if layout.has_subsections or (_indent(line) and layout.body_indent) or _CODE_SIGN.search(text):
        return None
    return Heading(text, _UNMARKED - 2 if text.isupper() else _UNMARKED)


def _is_rest_of_heading(line: str, layout: _Layout) -> bool:
    return _indent(line) > layout.body_indent > 0 and could_be_heading(line.strip()) and not LEADER.search(line)


def _rank_unmarked(blocks: list[Block]) -> Iterator[Block]:
    """Of two bare headings in a row, the first is the outer one."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        is_outer = isinstance(following, Heading) and following.level == _UNMARKED
        if isinstance(block, Heading) and block.level == _UNMARKED and is_outer:
            block = replace(block, level=_UNMARKED - 1)
        yield block


def _is_code(lines: list[str], layout: _Layout) -> bool:
    is_inset = min(map(_indent, lines)) > layout.body_indent
    is_prose = _starts_item(lines[0].strip()) or any(ends_sentence(line) for line in lines)
    return is_inset and not is_prose and bool(_CODE_SIGN.search("\n".join(line.strip() for line in lines)))


def _starts_item(text: str) -> bool:
    return bool(BULLET.match(text) or NUMBER.match(text))


def _prose(lines: list[str], page: int | None) -> Iterator[Block]:
    groups: list[list[str]] = []
    for line in lines:
        if not groups or _starts_group(line, groups[-1]):
            groups.append([])
        groups[-1].append(line)
    for group in groups:
        text = unwrap([line.strip() for line in group])
        bullet = BULLET.match(text)
        if bullet or NUMBER.match(text):
            yield ListItem(text[bullet.end() if bullet else 0 :], _indent(group[0]), page)
        else:
            yield Paragraph(text, page)


def _starts_group(line: str, group: list[str]) -> bool:
    last = group[-1]
    is_closed = ends_sentence(last) or last.endswith(":")
    if _starts_item(line.strip()):
        # Wrapping can put a dash or a number at the start of any line: "from 10\n- 20 mg".
        return is_closed or _starts_item(group[0].strip()) or (len(last) < 40 and not last[-1].isdigit())
    return is_closed and _starts_item(group[0].strip()) and _indent(line) <= _indent(group[0])
