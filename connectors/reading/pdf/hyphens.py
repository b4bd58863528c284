"""Joining a PDF's lines, where a hyphen at the end of one may be the typesetter's or the word's own."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from connectors.reading.characters import visible
from connectors.reading.pdf.lines import Line
from connectors.reading.runs import RunRole, join_runs
from connectors.reading.wrapping import joint

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![\w-])([^\W\d_]{2,40})[-‐]$")
_HYPHENATED_PREFIXES = frozenset(
    {"non", "self", "well", "anti", "semi", "cross", "half", "high", "low", "long", "full"}
)


class Joiner:
    """Decides each hyphen by how the document spells the word elsewhere."""

    def __init__(self, lines: Iterable[Line], *, marks_code: bool) -> None:
        self._marks_code = marks_code
        self._words: set[str] = set()
        is_tail = False
        for line in lines:
            words = _WORD.findall(visible(line.text).lower())
            is_broken = bool(_BROKEN.search(line.text[-45:]))
            start = 1 if is_tail else 0
            end = len(words) - 1 if is_broken else len(words)
            self._words.update(words[start:end])  # The halves of a broken word are not words.
            is_tail = is_broken

    def join(self, lines: Sequence[Line], breaks: frozenset[int] = frozenset()) -> str:
        """Join wrapped lines. `breaks` are the places of those that start a new line on purpose."""
        runs = lines[0].runs if lines else []
        for at, (line, following) in enumerate(pairwise(lines), 1):
            text, role = runs[-1]
            between = "\n" if at in breaks else joint(line.text, following.text)
            if not between and role is RunRole.PLAIN and self.is_split_word(line.text, following.text):
                runs[-1] = (text[:-1], role)
            more = following.runs
            runs += [(between, role if role is more[0][1] is RunRole.CODE else RunRole.PLAIN), *more]
        return join_runs(
            (text, RunRole.PLAIN if role is RunRole.CODE and not self._marks_code else role) for text, role in runs
        )

    def is_split_word(self, line: str, following: str) -> bool:
        broken = _BROKEN.search(line[-45:])
        rest = _WORD.match(following)
        if not broken or not rest or not rest[0].islower():
            return False
        head = visible(broken[1]).lower()
        tail = visible(rest[0])
        if f"{head}-{tail}" in self._words or broken[1].isupper() or "-" in tail:
            return False
        is_compound = head in _HYPHENATED_PREFIXES or (len(head) > 3 and {head, tail} <= self._words)
        return head + tail in self._words or not is_compound
