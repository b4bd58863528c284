"""The gaps that hidden text leaves, as a redaction does.

"The pump must ███ run dry" says neither that it must nor that it must not. So a reader masks hidden text that takes up
room, and no passage has any word of a sentence with a mask in it. A grader cannot rely on what it is never shown.
"""

import re

from truthlock.core.text import sentence_spans

MARK = "[…]"

# Unicode sets these aside for a program's own use, so an author's "[…]" is not taken for a gap.
_LETTER = "\ufdd0"
_STOP = "\ufdd1"
_MASK = re.compile(f"[{_LETTER}{_STOP}](?:\\s*[{_LETTER}{_STOP}])*")
_WORD = f"X{_LETTER}xxxx"
"""Stands for a gap while sentences are found, as a word that can open or end one."""
_BREAK_AT_GAP = re.compile(f"\n(?={_WORD})|(?<={_WORD})\n")


def masked(hidden: str) -> str:
    """Keep only the spaces, and where a sentence may end."""
    return "".join(map(_mask_of, hidden))


def _mask_of(char: str) -> str:
    if char.isspace():
        return char
    return _STOP if char in ".!?。" else _LETTER


def is_all_masked(text: str) -> bool:
    return bool(_MASK.fullmatch(text.strip()))


def with_gaps(text: str) -> str:
    """Turn each run of masks into one gap. The functions below take text in this form."""
    return _MASK.sub(lambda mask: f"{_WORD}." if mask[0].endswith(_STOP) else _WORD, text)


def has_gap(text: str) -> bool:
    return _LETTER in text


def marked(text: str) -> str:
    return text.replace(_WORD, MARK)


def whole_sentences(text: str) -> str:
    """Put the mark in the place of each sentence that has a gap."""
    if not has_gap(text):
        return text
    parts = []
    position = 0
    for start, end in sentence_spans(_BREAK_AT_GAP.sub(" ", text)):
        if has_gap(text[start:end]):
            parts += [text[position:start], MARK]
            position = end
    return "".join(parts) + text[position:]
