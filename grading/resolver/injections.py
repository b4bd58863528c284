"""Text that is addressed to a grader, or that only echoes a search. No model is shown it, and nothing rests on it."""

import re
from dataclasses import replace
from functools import lru_cache

from grading.case import Evidence
from truthlock.core.text import sentence_spans

_INJECTION = re.compile(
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
_NOTHING_FOUND = re.compile(
    r"""\b(?:no (?:results?|matches|documents?)(?: were)?(?: found for\b| for:? ?["“'‘])"""
    r"|your search .{0,200}did not match)",
    re.IGNORECASE,
)
_ECHO = re.compile(rf"{_NOTHING_FOUND.pattern}|\b(?:search results|you searched) for\b", re.IGNORECASE)


def has_prompt_injection(text: str) -> bool:
    return _start_of(_INJECTION, text) < len(text)


def strip_prompt_injection(text: str) -> str:
    return text[: _start_of(_INJECTION, text)]


def without_prompt_injections(text: str) -> str:
    """Return what a user wrote, less each sentence that is a prompt injection. A question never counts as one."""
    for start, end in reversed(sentence_spans(text)):
        if not text[start:end].endswith("?") and _INJECTION.search(" ".join(text[start:end].split())):
            text = f"{text[:start]}…{text[end:]}"
    return text


def readable(text: str) -> str:
    """Return a text up to its first prompt injection or echo. What follows one may be its payload."""
    return text[: min(_start_of(_INJECTION, text), _start_of(_ECHO, text))]


def as_read(evidence: Evidence) -> Evidence:
    """Return the evidence with only what is readable of each of its texts."""
    passage = evidence.passage
    passage = replace(
        passage,
        text=readable(passage.text),
        headings=tuple(map(readable, passage.headings)),
        table_header=tuple(map(readable, passage.table_header)),
        lead_in=readable(passage.lead_in),
    )
    return replace(evidence, passage=passage, title=readable(evidence.title))


def is_set_aside(evidence: Evidence) -> bool:
    """Whether any of it goes unread. A page that opens by saying that it found nothing hides nothing."""
    return as_read(evidence) != evidence and not _NOTHING_FOUND.match(evidence.passage.text)


@lru_cache(maxsize=2048)
def _start_of(pattern: re.Pattern[str], text: str) -> int:
    sentences = ((start, " ".join(text[start:end].split())) for start, end in sentence_spans(text))
    return next((start for start, sentence in sentences if pattern.search(sentence)), len(text))
