"""A cell's value as its number format shows it: 0.075 under "0.0%" is 7.5%.

A formatting library would copy Excel exactly. Evidence needs more: a date that reads one way in every country, and a
minus sign where Excel shows only red ink or brackets.
"""

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|[#0?][#0?,.]*(?:E[-+]0+)?|\.[#0?]+|.', re.I | re.S)
_FRACTION = re.compile(r"(?:[#0?]+ +)?[#0?]+/(?:([1-9]\d{0,3})|([#0?]{1,4}))")
_CONDITION = re.compile(r"\[[<>=]")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def display(value: object, pattern: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(Decimal(f"{value:.15g}" if isinstance(value, float) else value), pattern)
        case timedelta():
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            sign = "-" if value < timedelta() else ""
            return f"{sign}{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if "s" in pattern.lower() else "")
        case date() | time():
            return _moment(value, re.sub(r'"[^"]*"|\[[^\]]*\]', "", pattern.partition(";")[0]).lower())
    return str(value)


def _moment(value: date | time, pattern: str) -> str:
    """A date in figures is written year first, since 03/04/25 is another day in another country."""
    parts = []
    if isinstance(value, date) and ("d" in pattern or "y" in pattern or "mmm" in pattern):
        year = [str(value.year)] if "y" in pattern else []
        if "d" not in pattern:
            parts = [calendar.month_name[value.month], *year]
        elif "mmm" in pattern:
            parts = [str(value.day), calendar.month_name[value.month], *year]
        else:
            parts = [f"{value.year:04}-{value.month:02}-{value.day:02}"]
    if isinstance(value, datetime | time) and ("h" in pattern or "s" in pattern):
        parts.append(_time_of_day(value, pattern))
    return " ".join(parts) or value.isoformat()


def _time_of_day(value: datetime | time, pattern: str) -> str:
    rest = value.strftime("%M:%S" if "s" in pattern else "%M")
    if "am/pm" in pattern:
        half = "PM" if value.hour >= 12 else "AM"
        return f"{value.hour % 12 or 12}:{rest} {half}"
    return f"{value.hour:02}:{rest}" if "h" in pattern else rest


def _number(value: Decimal, pattern: str) -> str:
    if _CONDITION.search(pattern) or not value.is_finite():
        return f"{value:f}"
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(pattern):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    # The sections are for positive numbers, negative numbers and zero. The first stands in for any that is missing.
    tokens = sections[0]
    if value < 0 and len(sections) > 1:
        tokens = sections[1]
    elif value == 0 and len(sections) > 2:
        tokens = sections[2]
    text = " ".join(_fill(abs(value), tokens).split())
    # Where only red ink or brackets show that a number is negative, plain text needs the sign.
    if value < 0 and text and not any(sign in text for sign in "-−"):
        return "-" + (re.sub(r"[()]", "", text).strip() if len(sections) > 1 else text)
    return text


def _fill(value: Decimal, tokens: list[str]) -> str:
    value *= 100 ** tokens.count("%")
    places = [at for at, token in enumerate(tokens) if _is_placeholder(token)]
    texts = [_literal(token) for token in tokens]
    if not places:
        return "".join(texts)
    if fraction := _FRACTION.match("".join(tokens[places[0] :])):
        rest = _TOKEN.findall(fraction.string[fraction.end() :])
        return "".join([*texts[: places[0]], _fraction(value, fraction), *map(_literal, rest)])
    if len(places) == 1:
        texts[places[0]] = _digits(value, tokens[places[0]])
        return "".join(texts)
    if any(not set(tokens[at]) <= set("#0?") for at in places):
        return "".join([*texts[: places[0]], f"{value:f}", *texts[places[-1] + 1 :]])
    digits = _digits(value, "0" * sum(tokens[at].count("0") for at in places) or "#")  # A code, such as 000-0000.
    for at in reversed(places):
        width = len(tokens[at]) if at != places[0] else len(digits)
        texts[at] = digits[-width:]
        digits = digits[:-width]
    return "".join(texts)


def _is_placeholder(token: str) -> bool:
    return token[0] in "#0?@" or token[:2] in {".0", ".#"} or token.lower() == "general"


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":  # A colour, or padding.
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _digits(value: Decimal, picture: str) -> str:
    if picture == "@" or picture.lower() == "general":
        return f"{value:f}"
    picture, _, exponent = picture.upper().partition("E")
    unscaled = picture.rstrip(",")
    value /= 1000 ** (len(picture) - len(unscaled))
    whole, _, decimals = unscaled.partition(".")
    if exponent:
        return f"{float(value):.{len(decimals)}E}"
    rounded = _EXACT.quantize(value, Decimal(1).scaleb(-len(decimals)))
    left, _, right = format(rounded, ",f" if "," in whole else "f").partition(".")
    right = right.rstrip("0").ljust(decimals.count("0"), "0")
    if left == "0" and not right and "0" not in whole:
        return ""
    return left.zfill(whole.count("0")) + (f".{right}" if right else "")


def _fraction(value: Decimal, picture: re.Match[str]) -> str:
    fixed, free = picture.groups()
    exact = Fraction(value)
    near = Fraction(round(exact * int(fixed)), int(fixed)) if fixed else exact.limit_denominator(10 ** len(free) - 1)
    whole, part = divmod(near, 1) if " " in picture[0] else (0, near)
    return " ".join(str(piece) for piece in (whole, part) if piece) or "0"
