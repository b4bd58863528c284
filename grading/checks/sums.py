"""Arithmetic as prose has it, rounded and among words. Pure.

Much that looks like a sum is a date, a range, a score or algebra. Where there is doubt, nothing is refuted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from grading.check_results import CheckResult, CheckStatus
from grading.exactness.arithmetic import ARITHMETIC, NoValueError, WrittenNumber, evaluate, spell

_FIGURE = r"(?:[1-9]\d{0,2}(?:,\d{3}){1,20}|\d{1,60})(?:\.\d{1,60})?"
_OPERAND = rf"(?:\( ?){{0,5}}[-−]?[$€£]?{_FIGURE}(?:%| percent\b)?(?: ?\)){{0,5}}"
_OPERATOR = r"(?: ?(?:\*\*|[-+*/×÷−^x]) ?| (?:plus|minus|times|(?:multiplied|divided) by) |(?:(?<=%)|(?<=percent)) of )"
_SIDE = rf"{_OPERAND}(?:{_OPERATOR}{_OPERAND}){{0,40}}"
_HEDGE = r"(?:about|approximately|approx\.|roughly|around|nearly|almost|close to|just (?:over|under)) "
_RELATION = rf"(?: ?[=≈] ?|,? (?:which )?(?:equals|is equal to|is|gives|comes to) )(?:{_HEDGE}|exactly |[~≈] ?)?"
_CHAIN = re.compile(rf"(?<![\w.]){_SIDE}(?:{_RELATION}{_SIDE}){{0,10}}")
"""It also takes figures that state no result, so that a long run of them is passed over once."""

_MARKUP = re.compile(r"(?<![\d)])\*\*|\*\*(?![\d(-])|\\[()\[\]]|\$\$|(?<=\d)\$|\\(?=[$%*])|\\(?:left|right)")
_LATEX = {r"\times": "×", r"\cdot": "×", r"\div": "÷", r"\approx": "≈", "{,}": ","}
_WORDS = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/", " of ": "*", "x": "*"}

_NOT_ASSERTED = re.compile(
    r"\?|n['’]t\b|\b(?:not|never|false|wrong\w*|incorrect\w*|mistake\w*|error|erroneous\w*|typo|fallacy|myth|slogan|if"
    r"|whether|suppose|imagine|pretend|claim\w*|believ\w+|insist\w*|instead|should be|synergy|song|album|novel"
    r"|binary|octal|hex\w*|base[- ]\w+|mod|modul\w+|clock|boolean|xor|overflow\w*|concatenat\w+|strings?|remainder)\b",
    re.IGNORECASE,
)
_CONTINUED_FROM = re.compile(
    r"(?:[^\s(\[:;,.=≈—$]|\d[:,]|[\d+*/×÷−^√%)±·<>≤≥≠½¼¾⅓⅔²³!|}] |\S [-–] |\w\(|\b[b-z] "
    r"|\b(?:of|plus|minus|times|by|over|twice|half|double|triple|negative|log|ln|exp|sin|cos|tan|sqrt|root|pi"
    r"|hundred|thousand|million|billion|step|option|example|question|problem|part|item|day|week|version) \(?)$",
    re.IGNORECASE,
)
"""What comes before a sum that is only the end of something longer."""
_GOES_ON = re.compile(
    r"[\w(^!²³⁰¹⁴-⁹⁻½¼¾⅓⅔…°'’\"\u0305]|[.,:]\d|\.\.|\.\(|[-–]\d| ?[+*/×÷−^√±·<>\\]| [-–x] ?[\d(a-z]\b| [\d½¼¾⅓⅔]"
    r"| (?:and|to|or|in|out of|with) (?:a half|\d)| (?:r|rem|[ap]\.?m|pi|π|more|less|fewer|greater|times|plus|minus"
    r"|squared|cubed|dozen|hundred|thousand|[mb]illion|trillion|lakh|crore|halves|thirds|quarters|[a-z]+ths)\b",
    re.IGNORECASE,
)
_NOT_A_SUM = re.compile(r"[\d.,$€£%]+(?:(?:-[\d.,$€£%]+)+|(?:/\d+){2})")
"""A range, a score, a telephone number or a date."""
_LOOSE_NOTATION = re.compile(r"[\d.,]+(?:(?:/| ?x ?| - )[\d.,]+)+")
"""A ratio, a size or a range, unless an equals sign says that it is a sum."""
_POINT_FOR_THOUSANDS = re.compile(r"(?<=\d)(?<!\b0)\.(?=\d{3}\b)")

_UNIT_STEPS = (7, 8, 12, 16, 24, 52, 60, 100, 128, 144, 365, 1440, 3600, 5280, 10**4, 43_560, 86_400, 2.54, 25.4)
_CONVERSIONS = [
    *map(Fraction, _UNIT_STEPS),
    *(Fraction(base**power) for base in (1000, 1024) for power in (1, 2, 3, 4)),
]
_HEDGED_SLACK = Fraction(1, 10)
_OPERAND_SLACK = Fraction(1, 200)


@dataclass(frozen=True)
class Sum:
    start: int
    end: int
    result: CheckResult


def sums_in(sentence: str) -> Iterator[Sum]:
    """Yield each stated equation, judged. Offsets are into the sentence."""
    if _NOT_ASSERTED.search(sentence):
        return
    text, origins = _without_markup(sentence)
    for chain in _CHAIN.finditer(text):
        if not re.search(_RELATION, chain[0]):
            continue
        start, end = _balanced(text, *chain.span())
        after = text[end : end + 40]
        if _CONTINUED_FROM.search(text[max(0, start - 12) : start].lstrip()) or _GOES_ON.match(after):
            continue
        if result := _judge_chain(text[start:end], has_unit=bool(re.match(r" [^\W\d]", after))):
            yield Sum(origins[start], origins[end - 1] + 1, result)


def _without_markup(sentence: str) -> tuple[str, list[int]]:
    """Return the text without its bullet, bold or LaTeX, and where each of its characters came from."""
    text = re.sub(r"^[\s>]*[-*+•] ", lambda bullet: "\0" * len(bullet[0]), sentence)
    for written, sign in _LATEX.items():
        text = text.replace(written, sign.ljust(len(written), "\0"))
    text = _MARKUP.sub(lambda mark: "\0" * len(mark[0]), text)
    text = re.sub(r"\s+", lambda space: " ".ljust(len(space[0]), "\0"), text)
    return text.replace("\0", ""), [at for at, character in enumerate(text) if character != "\0"]


def _balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """Leave out the brackets of the sentence around a sum."""
    first, *_, last = re.split(_RELATION, text[start:end])
    for _ in range(first.count("(") - first.count(")")):
        start += text[start] == "("
    for _ in range(last.count(")") - last.count("(")):
        end -= text[end - 1] == ")"
    return start, end


def _judge_chain(chain: str, *, has_unit: bool) -> CheckResult | None:
    sides = re.split(_RELATION, chain)
    relations = re.findall(_RELATION, chain)
    results = []
    for (left, right), relation in zip(pairwise(sides), relations, strict=True):
        if re.fullmatch(_OPERAND, left) or _NOT_A_SUM.fullmatch(left):
            continue
        is_last = right is sides[-1]
        is_equation = bool(re.search("[=≈]|equal", relation))
        try:
            result = _judge(left, right, hedged=bool(re.search(f"{_HEDGE}|[~≈]", relation)), unit=has_unit and is_last)
            is_range = _is_range(left, right)
        except NoValueError:
            continue
        # "3 + 4 is 2 away from 9" and "120/80 is 10" state no result.
        is_doubtful = not is_equation and ((has_unit and is_last) or _LOOSE_NOTATION.fullmatch(left))
        if result.status == CheckStatus.CHECKED or not (is_doubtful or is_range):
            results.append(result)
    worst_first = [CheckStatus.REFUTED, CheckStatus.UNVERIFIABLE, CheckStatus.CHECKED]
    return min(results, key=lambda judged: worst_first.index(judged.status), default=None)


def _is_range(left: str, right: str) -> bool:
    """As in "18 - 25 = 3 points"."""
    ends = re.fullmatch(rf"({_OPERAND}) - ({_OPERAND})", left)
    return bool(ends and "(" not in left and _value(ends[1]) < _value(ends[2]) and _value(right) >= 0)


def _judge(left: str, right: str, *, hedged: bool, unit: bool) -> CheckResult:
    if re.search(r"[-+−] ?[\d.]+(?:%| percent)(?! of| ?[*×x])", left) and not re.match(r"[\d.]+(?:%| percent)", left):
        raise NoValueError("a percentage that is added may be of what comes before it")
    value = _value(left)
    stated = _stated(right)
    is_percentage = right.endswith(("%", "percent"))
    shown = f"{spell(value * 100)}%" if is_percentage else spell(value)
    if stated.rounds(value):
        return ARITHMETIC.checked("The result is right, to the digits that are given.", shown)
    if _is_loosely(stated, value, left, hedged=hedged):
        return ARITHMETIC.unverifiable("The result is near, and may have been rounded.", shown)
    first = re.match(_OPERAND, right)
    if first and "(" not in first[0] and _stated(first[0]).rounds(value):  # As in "12 × 4 = 48 + 2 = 50".
        return ARITHMETIC.unverifiable("The equals sign seems to carry a running total.", shown)
    factors = list(_CONVERSIONS) if unit else []
    if re.search("%|percent", left + right) or "/" in left:
        factors.append(Fraction(100))
    if any(stated.rounds(value * factor) or (stated.value and stated.rounds(value / factor)) for factor in factors):
        return ARITHMETIC.unverifiable("The result may be in another unit.", shown)
    if _stated(_POINT_FOR_THOUSANDS.sub("", right)).rounds(_value(_POINT_FOR_THOUSANDS.sub("", left))):
        return ARITHMETIC.unverifiable("The result is right if the points mark thousands.", shown)
    return ARITHMETIC.refuted(f"{left} is {shown}, not {right}.", shown)


def _is_loosely(stated: WrittenNumber, value: Fraction, left: str, *, hedged: bool) -> bool:
    error = abs(stated.value - value)
    if error < stated.step or (hedged and error <= _HEDGED_SLACK * abs(value)):  # The first is cut short or rounded up.
        return True
    has_decimals = "." in left
    is_money = bool(re.search("[$€£]", left))
    if has_decimals and not is_money and error <= _OPERAND_SLACK * abs(value):  # The operands may be rounded.
        return True
    digits = str(abs(stated.value))
    round_figure = WrittenNumber(stated.value, Fraction(10 ** (len(digits) - len(digits.rstrip("0")))))
    return stated.step == 1 and (hedged or has_decimals or value.denominator != 1) and round_figure.rounds(value)


def _stated(side: str) -> WrittenNumber:
    """Where a side is itself a sum, it is as exact as the least exact decimal in it."""
    if re.fullmatch(_OPERAND, side):
        number = WrittenNumber.read(re.sub(r"[$€£()% ]|percent", "", side))
        return WrittenNumber(number.value / 100, number.step / 100) if re.search("%|percent", side) else number
    places = [len(decimals) for decimals in re.findall(r"\.(\d+)", side)]
    return WrittenNumber(_value(side), Fraction(1, 10 ** min(places, default=12)))


def _value(side: str) -> Fraction:
    text = re.sub(r"([\d.,]+)(?:%| percent)", r"(\1/100)", re.sub("[$€£]", "", side))
    for word, sign in _WORDS.items():
        text = text.replace(word, sign)
    # "1/2 ÷ 1/4" divides one fraction by another.
    return evaluate(re.sub(r"(?<![\d.,/^*)])([\d.]+/[\d.]+)(?![\d.,/^*])", r"(\1)", text) if " " in text else text)
