"""Arithmetic on exact fractions, by walking a syntax tree. Nothing is executed, and every step is bounded. Pure."""

import ast
import math
import operator
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from typing import Self

from grading.check_results import CheckResult, Method

ARITHMETIC = Method("arithmetic")

LONGEST_EXPRESSION = 1_000
TOLERANCE = Fraction(1, 10**6)

_LARGEST = Fraction(sys.float_info.max)
_MOST_BITS = 20_000
_RESIDUE = Fraction(1, 10**30)
"""What a root, which is not exact, may leave where the true value is zero."""
_CENT = Fraction(1, 100)
_FLOAT_NOISE = Fraction(1, 10**14)
_TYPESET = str.maketrans({"×": "*", "·": "*", "÷": "/", "−": "-", "^": "**"})
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_ROOT = re.compile(r"\*\* ?\(.*/")
_PERCENTAGE = re.compile(r"\d% [-+]|\d%[-+] |\d%\+")
"""Python would read "200 * 15% - 5" as a remainder of division by -5."""
_ALPHABET = re.compile(r"(?:[0-9.+\-*/%() ]|(?<=[0-9.])[eE](?=[-+]?[0-9]))*")


class NoValueError(Exception):
    """The text has no value that can be worked out. The message says why."""


@dataclass(frozen=True)
class WrittenNumber:
    """A number as somebody wrote it."""

    value: Fraction
    step: Fraction
    """What its last digit counts."""

    @classmethod
    def read(cls, text: str) -> Self:
        text = _plain(text)
        if not _NUMBER.fullmatch(text):
            raise NoValueError("it holds something that is not a decimal number")
        written = Decimal(text)
        return cls(_bounded(Fraction(written)), Fraction(10) ** int(written.as_tuple().exponent))

    def rounds(self, exact: Fraction) -> bool:
        return 2 * abs(self.value - exact) <= self.step


def check_math(expression: str, claimed_result: str) -> CheckResult:
    try:
        value = evaluate(expression)
    except NoValueError as error:
        return ARITHMETIC.unverifiable(f"The expression has no value: {error}.")
    try:
        claimed = WrittenNumber.read(claimed_result)
    except NoValueError as error:
        return ARITHMETIC.unverifiable(f"The claimed result cannot be read: {error}.", spell(value))
    # In whole numbers nothing is rounded, and the last digits are where a long product goes wrong.
    is_whole = value.denominator == 1 and "." not in expression and "e" not in claimed_result.lower()
    off_by = abs(claimed.value - value)
    if not off_by or (not (is_whole and claimed.value.denominator == 1) and _is_near(claimed, value)):
        if off_by >= max(claimed.step, _CENT, _FLOAT_NOISE * abs(value)):  # A millionth of a large sum is still money.
            return ARITHMETIC.unverifiable("The result is near, but its last digits are wrong.", spell(value))
        return ARITHMETIC.checked("The result is right.", spell(value))
    if not claimed.value and abs(value) < _RESIDUE:
        return ARITHMETIC.unverifiable("The result is too near to zero to tell from it.", spell(value))
    if off_by < _RESIDUE * abs(value) and _ROOT.search(_plain(expression)):
        return ARITHMETIC.unverifiable("A root is not worked out to so many digits.", spell(value))
    return ARITHMETIC.refuted(f"The result is {spell(value)}, not {spell(claimed.value)}.", spell(value))


def _is_near(claimed: WrittenNumber, value: Fraction) -> bool:
    error = abs(claimed.value - value)
    is_rounded = claimed.value != 0 and error <= TOLERANCE and claimed.rounds(value)
    return is_rounded or error <= TOLERANCE * abs(value)


def spell(value: Fraction) -> str:
    if value.denominator == 1 and abs(value) < 10**60:
        return str(value.numerator)
    rounded = Context(prec=17).divide(Decimal(value.numerator), Decimal(value.denominator)).normalize()
    return format(rounded, "f" if -7 < rounded.adjusted() < 17 else "e")


def evaluate(expression: str) -> Fraction:
    """Work out `+ - * / // % **` and brackets, with Python's precedence, or raise NoValueError."""
    text = _plain(expression)
    if not _ALPHABET.fullmatch(text):
        raise NoValueError("only numbers, brackets and + - * / // % ** are allowed")
    if _PERCENTAGE.search(text):
        raise NoValueError("% is the remainder here, so write 15% as 0.15")
    try:
        value, _ = _value(ast.parse(text, mode="eval").body, text)
    except SyntaxError:
        raise NoValueError("it is not well formed") from None
    except (RecursionError, MemoryError):
        raise NoValueError("it is nested too deeply") from None
    except ZeroDivisionError:
        raise NoValueError("it divides by zero") from None
    except OverflowError:
        raise NoValueError("a value is out of range") from None
    return value


def _plain(text: str) -> str:
    if len(text) > LONGEST_EXPRESSION:
        raise NoValueError(f"it is longer than {LONGEST_EXPRESSION:,} characters")
    return _GROUPED.sub(lambda number: number[0].replace(",", ""), " ".join(text.split()).translate(_TYPESET))


def _value(node: ast.expr, text: str) -> tuple[Fraction, bool]:
    """Return the value, and whether it is exact."""
    match node:
        case ast.Constant():
            return WrittenNumber.read(text[node.col_offset : node.end_col_offset]).value, True
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            value, is_exact = _value(operand, text)
            return (-value if isinstance(sign, ast.USub) else value), is_exact
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATIONS:
            first, is_exact = _value(left, text)
            second, is_exact_too = _value(right, text)
            is_exact = is_exact and is_exact_too and (not isinstance(op, ast.Pow) or _is_exact_power(first, second))
            if not is_exact and isinstance(op, ast.FloorDiv | ast.Mod):  # Or (2 ** 0.5) ** 2 // 1 could be 1.
                raise NoValueError("// and % need exact values, and a root or a very long power is rounded")
            return _bounded(Fraction(_OPERATIONS[type(op)](first, second))), is_exact
    raise SyntaxError


def _is_exact_power(base: Fraction, exponent: Fraction) -> bool:
    return exponent.denominator == 1 and (_bits(base) - 1) * abs(exponent) <= _MOST_BITS


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if _is_exact_power(base, exponent):
        return base**exponent.numerator
    if base < 0 and exponent.denominator != 1:
        raise NoValueError("it is not a real number")
    if not base:
        return base ** (1 if exponent > 0 else -1)
    # Through the logarithm, since a float cannot hold a base as near to 1 as that of compound interest may be.
    context = Context(prec=60)
    logarithm = context.ln(context.divide(abs(base.numerator), base.denominator))
    power = context.multiply(logarithm, context.divide(exponent.numerator, exponent.denominator))
    if abs(power) > math.log(sys.float_info.max) or (abs(base) != 1 and abs(logarithm) < Decimal("1e-35")):
        raise OverflowError
    sign = -1 if base < 0 and exponent.numerator % 2 else 1
    return sign * Fraction(Context(prec=40).exp(power))


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> Fraction:
    if abs(value) > _LARGEST or _bits(value) > 2 * _MOST_BITS:
        raise NoValueError("a value is out of range")
    return value


_OPERATIONS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction | int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}
