"""Redoes the arithmetic that a grader shows for a value that no source states."""

import re
from collections.abc import Sequence

from grading.exactness.agreement import same
from grading.exactness.arithmetic import NoValueError, evaluate
from grading.exactness.values import Date, Quantity, Value

MOST_CALCULATIONS = 20

_OPERAND = re.compile(r"(?:\d+(?:,\d{3})*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_CONSTANTS = (1, 2, 7, 12, 24, 52, 60, 100, 365, 1000)
"""What anyone may count or convert by."""


def results_of(calculations: Sequence[str], known: Sequence[Value]) -> list[float]:
    """Return the result of each expression whose figures are known, or are the results of those before it."""
    figures = [figure for value in known for figure in _figures(value)]
    results: list[float] = []
    for expression in calculations[:MOST_CALCULATIONS]:
        try:
            result = float(evaluate(expression))
        except NoValueError:
            continue
        operands = [float(operand.replace(",", "")) for operand in _OPERAND.findall(expression)]
        constants = [operand for operand in operands if not _is_among(operand, figures + results)]
        is_grounded = len(constants) < len(operands) and all(constant in _CONSTANTS for constant in constants)
        if is_grounded and not _only_repeats(operands, result):
            results.append(result)
    return results


def _is_among(number: float, others: Sequence[float]) -> bool:
    return any(same(number, other) for other in others)


def _only_repeats(operands: Sequence[float], result: float) -> bool:
    """A result has no unit, so "5 * 1" would make 5 g of 5 mg."""
    others = [operand for operand in operands if operand != 1]
    return len(operands) == 1 or (len(others) == 1 and same(others[0], result))


def _figures(value: Value) -> list[float]:
    if isinstance(value, Date):
        return [part for part in value.readings[0] if part]
    if not isinstance(value, Quantity) or value.doubtful_figure:
        return []
    amount = abs(value.amount)
    return [amount, amount * value.unit.factor] if value.unit.family == "share" else [amount, value.times]
