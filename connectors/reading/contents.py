"""Leaving out a table of contents: it says nothing that the headings do not, and its page numbers pass for values."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from connectors.reading.blocks import Block, Heading, Row, text_of
from connectors.reading.wrapping import ends_sentence

LEADER = re.compile(r"(?:\. ?){4}\s{0,9}(?:\d{1,4}|[ivx]{1,5})$")
"""The dots and the page number that end an entry."""
LEADER_DOTS = frozenset(".·…")
LEADING = re.compile(r"(?: ?[.·…]){4,300} ?")

_TITLES = frozenset({"contents", "tableofcontents"})
_FEWEST_UNTITLED = 6
_PAGE = re.compile(r"[\s.]\d{1,4}$")
_ENTRY_END = re.compile(r"\n|(?<=\.\.\d)\s|(?<=\.\.\d\d)\s")


def lists_pages(lines: Sequence[str]) -> bool:
    """Tell a table of contents from a table with leaders: all its dots lead to page numbers, which do not fall."""
    ends = [LEADER.search(line) for line in lines if LEADING.search(line)]
    pages = [int(number) for end in ends if end and (number := end[0].strip(". ")).isdecimal()]
    falls = sum(later < earlier for earlier, later in pairwise(pages))
    return sum(map(bool, ends)) > 0.8 * len(ends) and falls <= len(pages) // 10


def without_contents(blocks: list[Block]) -> list[Block]:
    blocks = _without_titled(blocks)
    last_use = {block.text: at for at, block in enumerate(blocks) if isinstance(block, Heading)}

    def comes_again(numbered: tuple[int, Block]) -> bool:
        at, block = numbered
        return isinstance(block, Heading) and last_use[block.text] > at

    kept = []
    # Without a title or page numbers, it shows as a long run of headings that all come again.
    for is_early, group in groupby(enumerate(blocks), comes_again):
        run = [block for _, block in group]
        if not is_early or len(run) < _FEWEST_UNTITLED:
            kept += run
    return kept


def _without_titled(blocks: list[Block]) -> list[Block]:
    last_use = {_key(block.text): at for at, block in enumerate(blocks) if isinstance(block, Heading)}
    kept: list[Block] = []
    at = 0
    while at < len(blocks):
        text = text_of(blocks[at])
        if len(text) < 30 and _key(text) in _TITLES:
            others, at = _contents_at(blocks, at, last_use)
            kept += others
        else:
            kept.append(blocks[at])
            at += 1
    return kept


def _contents_at(blocks: list[Block], start: int, last_use: dict[str, int]) -> tuple[list[Block], int]:
    """Return what to keep from a title such as "Contents" up to the next real heading, and that heading's place."""
    kept: list[Block] = []
    entries = 0
    named = 0
    end = start + 1
    while end < len(blocks):
        block = blocks[end]
        lines = [line.strip() for line in _ENTRY_END.split(text_of(block))]
        others = [line for line in lines if _last_heading_named(line, last_use) <= end]
        if others == lines and isinstance(block, Heading):
            break
        named += len(lines) - len(others)
        entries += sum(not ends_sentence(line) for line in lines)
        others = [line for line in others if not LEADER.search(line)]
        if others:
            kept.append(block if others == lines or isinstance(block, Row) else replace(block, text="\n".join(others)))
        end += 1
    # "Contents" also heads what is in a box or a bottle, and then little under it names a heading.
    is_table_of_contents = named > entries / 3
    return (kept if is_table_of_contents else blocks[start:end]), end


def _last_heading_named(entry: str, last_use: dict[str, int]) -> int:
    """Return the place of the last heading that a line names, with or without a page number, or 0 if there is none."""
    return max(last_use.get(_key(title), 0) for title in (entry, _PAGE.sub("", entry)))


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
