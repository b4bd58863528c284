"""Finds an answer's procedures, and what stands near enough to each to be its warning. Pure.

Nothing in a claim says whether it is a warning: "The tank is hot" may be one. So all that is beside a procedure counts.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from claims.extraction.blocks import TABLE, BlockKind
from claims.extraction.kinds import only_obliges
from claims.extraction.segments import Segment, read_segments

_LISTED = (BlockKind.ITEM, *TABLE)
_ITEM_NUMBER = re.compile(r"\w[.)](?:\*\*)?\s+(?:\[.\] )?$")
_BOLD_NUMBER = re.compile(r"\*\*\(?\w{1,3}[.)]\s")
_LONGEST_MARKER = 20
_WIDEST_BREAK = 2
"""The most parts with no instruction that may lie between two steps of one procedure."""

_Part = list[Segment]
"""A paragraph, a list or a table, with what introduces it and any code that follows it."""


@dataclass(frozen=True)
class Procedure:
    steps: frozenset[Segment]
    """Its instructions, and all of each list that holds one, with its lead-in."""
    reach: frozenset[Segment]
    """The parts that it spans, and the one before and the one after."""


def find_procedures(response: str, instructions: set[Segment], scored: set[Segment]) -> Iterator[Procedure]:
    """Numbering and code mark a procedure in any language. A lone rule, as in "You must file by April", does not."""
    segments = read_segments(response)
    rules = {segment for segment in instructions if only_obliges(segment.text)}
    laid_out = {segment for segment in segments if is_laid_out_as_step(response, segment)}
    sure = laid_out | (instructions - rules)
    possible = sure | {rule for rule in rules if rule.block.kind is not BlockKind.ITEM}
    parts = _parts(segments, scored)
    places = [place for place, part in enumerate(parts) if not possible.isdisjoint(part)]
    for run in _runs(places):
        steps = frozenset(step for place in run for step in _steps(parts[place], possible))
        if len(steps) > 1 or any(step in sure or step.block.kind in TABLE for step in steps):
            reach = parts[max(0, run[0] - 1) : run[-1] + 2]
            yield Procedure(steps, frozenset(segment for part in reach for segment in part))


def is_laid_out_as_step(response: str, segment: Segment) -> bool:
    return _is_numbered(response, segment) or "```" in segment.text


def _is_numbered(response: str, segment: Segment) -> bool:
    start = segment.block.start
    marker = response[max(0, start - _LONGEST_MARKER) : start].rpartition("\n")[2]
    return segment.block.kind is BlockKind.ITEM and bool(
        _ITEM_NUMBER.search(marker) or _BOLD_NUMBER.match(response, start)
    )


def _parts(segments: Sequence[Segment], scored: set[Segment]) -> list[_Part]:
    parts: list[_Part] = []
    is_open = False
    for block, own in groupby(segments, key=lambda segment: segment.block):
        continues_list = (
            bool(parts) and block.kind in _LISTED and parts[-1][-1].block.kind in (*_LISTED, BlockKind.CODE)
        )
        if not parts or not (is_open or continues_list or block.kind is BlockKind.CODE):
            parts.append([])
        added = list(own)
        parts[-1] += added
        # A heading or a courtesy must not put a warning out of reach.
        is_open = block.kind not in _LISTED and (added[-1].introduces or scored.isdisjoint(added))
    return parts


def _runs(places: list[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for place in places:
        if not runs or place - runs[-1][-1] > _WIDEST_BREAK + 1:
            runs.append([])
        runs[-1].append(place)
    return runs


def _steps(part: _Part, instructions: set[Segment]) -> Iterator[Segment]:
    """A heading that states no step stays, since it also governs what follows the procedure."""
    for segment in part:
        is_lead_in = segment.introduces and segment.block.kind is not BlockKind.HEADING
        if segment in instructions or is_lead_in or segment.block.kind in (*_LISTED, BlockKind.CODE):
            yield segment
