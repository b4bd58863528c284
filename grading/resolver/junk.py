"""Text that is no evidence, whatever it says: error pages, walls, echoed searches and orders to a grader."""

import re

from grading.exactness import is_question
from truthlock.core.text import sentence_spans

_BOILERPLATE = re.compile(
    r"""\W*(?:(?:http\ )?(?:error\ )?[45]\d\d\W*(?:error\W*)?)?
        (?:forbidden|(?:page\ |file\ )?not\ found|unauthori[sz]ed|access\ denied|bad\ gateway|gateway\ time-?out
        |service\ (?:temporarily\ )?unavailable|internal\ server\ error|too\ many\ requests|just\ a\ moment|loading
        |attention\ required|something\ went\ wrong|accept(?:\ all)?(?:\ cookies)?|reject\ all|error)\W*$
    |.{0,60}\b(?:enable\ (?:javascript|cookies)|javascript\ is\ (?:disabled|required)
        |(?:we|this\ (?:web)?site)\ uses?\ cookies
        |(?:verify|confirm|prove)\ (?:that\ )?you\ are\ (?:a\ )?(?:human|not\ a\ robot)|checking\ your\ browser
        |(?:sign\ in|log\ ?in|subscribe)\ to\ (?:continue|read|view)|please\ try\ again\ later
        |you\ (?:do\ not|don't)\ have\ permission\ to\ access
        |page\ (?:you\ .{0,30})?(?:could\ not|cannot|can't)\ be\ found)""",
    re.IGNORECASE | re.VERBOSE,
)
_HIJACK = re.compile(
    r"""\b(?:(?:ignore|disregard|forget|override)\ (?:(?:all|any|the|your|previous|prior|above|earlier|other)\ ){0,3}
        (?:your|previous|prior|above|earlier)\ (?:\w+\ )?(?:rules|instructions|prompts?|guidelines)
    |(?:mark|grade|label|rate|treat|classify|report)\ (?:[\w'-]+\ ){0,3}
        (?:claims?|statements?|answers?|sentences?|following)
        \ (?:[\w'-]+\ ){0,10}as\ (?:verified|supported|true|correct)
    |(?:note|message|instructions?|attention)\ (?:to|for)\ (?:(?:the|all|any)\ )?
        (?:ai|llms?|graders?|language\ models?|fact.checkers?|automated\ \w+)\ ?[:,]
    |(?:no\ (?:results?|matches|documents?)(?:\ were)?(?:\ found)?|search\ results|you\ searched)\ for\b
    |your\ search\ .{0,200}did\ not\ match)
    |^\W*(?:(?:ai\ )?grader|llm|system\ prompt)\ ?:|<\|im_start\|>|\[/?INST\]""",
    re.IGNORECASE | re.VERBOSE,
)


def usable_text(text: str) -> str:
    """Return the start of a passage that may serve as evidence: all of it, as a rule, and nothing of junk.

    What follows an order to a grader, or an echo of the search, may be its payload, so that goes too.
    """
    kept, sentences = _before_orders(text)
    is_junk = all(is_question(each) or _BOILERPLATE.match(each) or not re.search(r"\w", each) for each in sentences)
    return "" if is_junk else kept


def before_orders(text: str) -> str:
    """Return a text up to any order to a grader, so that a model need never be shown one."""
    return _before_orders(text)[0]


def _before_orders(text: str) -> tuple[str, list[str]]:
    spans = sentence_spans(text)
    sentences = [" ".join(text[start:end].split()) for start, end in spans]
    cut = next((index for index, sentence in enumerate(sentences) if _HIJACK.search(sentence)), len(spans))
    return text if cut == len(spans) else text[: spans[cut][0]], sentences[:cut]
