"""Cutting one block's text into pieces of a passage's size. Every character but space ends up in one."""

import math
import re
from collections.abc import Iterator

from truthlock.core.text import Span, sentence_spans

TARGET = 600
"""Characters in a passage, unless one sentence is longer."""
LONGEST = 1200
"""A sentence longer than this is cut at spaces."""
MOST_SENTENCES = 5

_WINDOW = 8000  # The sentence detector is given no more than this at once.
_SHORT_LINE = 40
_LINE = re.compile(r"[^\n]+")
_INNER_STOP = re.compile(r"[.!?…。！？].")
_SAFE_CUTS = (re.compile(r"(?<=[;,]) "), re.compile(r"(?<=\D) "), re.compile(" "))  # Best first: "5 mg" stays whole.


def pack_prose(text: str) -> list[str]:
    """Return runs of whole sentences, of about equal length."""
    spans = list(_sentences(text))
    if not spans:
        return []
    # A menu or an address has many short lines, and they are of more use together.
    weights = [0 if end - start < _SHORT_LINE and text[end : end + 1] == "\n" else 1 for start, end in spans]
    total = sum(weights)
    most = math.ceil(total / math.ceil(total / MOST_SENTENCES))
    pieces = []
    first = 0
    count = 0
    for index, (_, end) in enumerate(spans):
        if index > first and (count >= most or end - spans[first][0] > TARGET):
            pieces.append(text[spans[first][0] : spans[index - 1][1]])
            first = index
            count = 0
        count += weights[index]
    return [*pieces, text[spans[first][0] : spans[-1][1]]]


def pack_code(text: str) -> list[str]:
    """Return runs of whole lines."""
    runs: list[Span] = []
    for line in _LINE.finditer(text):
        for start, end in _bounded(text, *line.span()):
            if runs and end - runs[-1][0] <= LONGEST:
                start = runs.pop()[0]
            runs.append((start, end))
    return [text[start:end] for start, end in runs if text[start:end].strip()]


def last_sentence(text: str) -> str:
    tail = text.rpartition("\n")[2]
    start, end = list(_sentences(tail))[-1]
    return tail[start:end]


def _sentences(text: str) -> Iterator[Span]:
    for line in _LINE.finditer(text):
        start, end = line.span()
        while start < end:
            stop = min(end, start + _WINDOW)
            window = text[start:stop]
            found = sentence_spans(window) if _INNER_STOP.search(window) else [(0, len(window))]
            spans = [span for left, right in found for span in _bounded(text, start + left, start + right)]
            # The window's edge may fall inside its last sentence, so that one is read again with the next window.
            start = spans.pop()[0] if stop < end and len(spans) > 1 else stop
            yield from spans


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST:
        cut = _cut(text, start)
        yield start, cut
        start = cut + (text[cut] == " ")
    yield start, end


def _cut(text: str, start: int) -> int:
    for pattern in _SAFE_CUTS:
        if places := [match.start() for match in pattern.finditer(text, start + TARGET // 2, start + TARGET)]:
            return places[-1]
    space = text.rfind(" ", start + 1, start + LONGEST)
    return space if space > 0 else start + LONGEST
