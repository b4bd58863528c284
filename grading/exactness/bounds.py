"""The words next to a number or a date that make it a limit or an estimate."""

import re
from dataclasses import replace

from grading.exactness.values import Bound, Quantity, Value

_REACH = 48
"""How far before a value its bound may start."""

_PHRASES = {
    Bound.AT_MOST: r"at (?:the )?most|up ?to|within|(?:less|lower) than or equal to|at or (?:below|under)"
    r"|max(?:imum|\.)?(?: of)?|on or before|≤|<=",
    Bound.AT_LEAST: r"at (?:the )?least|(?:greater|more) than or equal to|at or (?:above|over)"
    r"|min(?:imum|\.)?(?: of)?|on or after|≥|>=",
    Bound.BELOW: r"(?:less|fewer|lower|smaller|shorter|younger|earlier) than|below|under|before|prior to|<",
    Bound.ABOVE: r"(?:more|greater|higher|larger|longer|older|later) than|above|over|after|exceed(?:s|ed|ing)?"
    r"|in excess of|(?<![-=])>",
}
_BEFORE = re.compile(
    r"(?<![a-z])(?P<no>(?:not?|never) (?:be )?)?"
    rf"(?:{'|'.join(f'(?P<{bound.name}>{words})' for bound, words in _PHRASES.items())})\s*$",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r" (?:or|and) (?:(?P<AT_LEAST>more|over|above|older|higher|longer|later)|(?P<AT_MOST>less|fewer|under|below|younger"
    r"|lower|earlier))\b(?! than| \d)",
    re.IGNORECASE,
)
_ESTIMATE = re.compile(
    r"(?:(?<![a-z])(?:about|around|approximately|approx\.?|roughly|nearly|almost|circa|ca?\.|some|close to|near"
    r"|just (?:over|under)|estimated(?: at)?)|[~≈∼])\s*$",
    re.IGNORECASE,
)


def with_bound(value: Value, text: str) -> Value:
    reach = max(0, value.start - _REACH)
    if isinstance(value, Quantity) and _ESTIMATE.search(text, reach, value.start):
        return replace(value, approximate=True)
    found = _BEFORE.search(text, reach, value.start) or _AFTER.match(text, value.end)
    if not found:
        return value
    groups = found.groupdict()
    bound = next(Bound[name] for name, words in groups.items() if words and name != "no")
    return replace(value, bound=bound.negation if groups.get("no") else bound)
