"""Finds the values in a text, and compares a claim's with the evidence's. Pure code, with no model.

>>> from connectors.passages import Passage
>>> evidence = [Excerpt(Passage("The tank holds 1.8 litres."))]
>>> [(check.value.text, check.match.name) for check in compare("The tank holds 1800 ml.", evidence).values]
[('1800 ml', 'EXACT')]
>>> respell("The tank holds 1800 ml.", evidence)
'The tank holds 1.8 litres.'

- `find_values(text)`: the quantities, dates and identifiers of a sentence.
- `compare(claim, excerpts)`: for each value a `Match`, and any negation, condition or name that differs.
- `agreement(claimed, stated)`: the `Match` of two values, whatever they are values of.
- `respell(claim, excerpts)`: the claim with its matched values in the evidence's spelling.
"""

from grading.exactness.agreement import agreement
from grading.exactness.binding import ValueCheck
from grading.exactness.comparison import Comparison, compare, unlisted_name
from grading.exactness.conditions import Condition
from grading.exactness.respell import respell
from grading.exactness.scan import find_values
from grading.exactness.statements import Excerpt, is_question
from grading.exactness.values import Bound, Date, Identifier, Match, Quantity, Value

__all__ = [
    "Bound",
    "Comparison",
    "Condition",
    "Date",
    "Excerpt",
    "Identifier",
    "Match",
    "Quantity",
    "Value",
    "ValueCheck",
    "agreement",
    "compare",
    "find_values",
    "is_question",
    "respell",
    "unlisted_name",
]
