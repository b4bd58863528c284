"""Finds the values in a text, and looks for a claim's among those of its quotes. Pure code, with no model.

>>> from connectors.passages import Passage
>>> evidence = [Excerpt(Passage("The tank holds 1.8 litres."))]
>>> [(check.value.text, check.match.name) for check in check_values("The tank holds 1800 ml.", evidence)]
[('1800 ml', 'EXACT')]

It says whether a value is there. Whose value it is, is for a grader to judge.
"""

from grading.exactness.agreement import agreement
from grading.exactness.checking import Excerpt, ValueCheck, check_values
from grading.exactness.scan import find_values
from grading.exactness.values import Bound, Date, Identifier, Match, Quantity, Value

__all__ = [
    "Bound",
    "Date",
    "Excerpt",
    "Identifier",
    "Match",
    "Quantity",
    "Value",
    "ValueCheck",
    "agreement",
    "check_values",
    "find_values",
]
