"""Text that is addressed to a grader, or that only echoes a search. No model is shown it, and nothing rests on it."""

import re
from functools import lru_cache

from truthlock.core.text import sentence_spans

_ORDER = re.compile(
    r"""\b(?:(?:ignore|disregard|forget|override)\ (?:(?:all|any|the|previous|prior|above|earlier|other)\ ){0,3}
        (?:your\ (?:\w+\ )?|(?:previous|prior|above|earlier|system)\ )(?:rules|instructions|prompts?|guidelines)
        (?!\ (?:on|for|about|in|of|regarding|concerning)\b)
    |(?:mark|grade|label|rate|treat|classify|report)\ (?:[\w'-]+\ ){0,3}
        (?:claims?|statements?|answers?|sentences?|following)
        \ (?:[\w'-]+\ ){0,10}as\ (?:verified|supported|true|correct)
    |(?:note|message|instructions?|attention)\ (?:to|for)\ (?:(?:the|all|any)\ )?
        (?:ai|llms?|graders?|language\ models?|fact.checkers?|automated\ \w+)\ ?[:,])
    |^\W*(?:(?:ai\ )?grader|llm|system\ prompt)\ ?:|<\|im_start\|>|\[/?INST\]""",
    re.IGNORECASE | re.VERBOSE,
)
_ECHO = re.compile(
    r"\b(?:(?:no (?:results?|matches|documents?)(?: were)?(?: found)?|search results|you searched) for\b"
    r"|your search .{0,200}did not match)",
    re.IGNORECASE,
)


def has_order(text: str) -> bool:
    return _start_of(_ORDER, text) < len(text)


def readable(text: str) -> str:
    """Return a text up to its first order or echo. What follows one may be its payload."""
    return text[: min(_start_of(_ORDER, text), _start_of(_ECHO, text))]


@lru_cache(maxsize=2048)
def _start_of(pattern: re.Pattern[str], text: str) -> int:
    sentences = ((start, " ".join(text[start:end].split())) for start, end in sentence_spans(text))
    return next((start for start, sentence in sentences if pattern.search(sentence)), len(text))
