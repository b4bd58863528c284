"""Numbers as people write them: 12,000, 0,35, 1.2 million, twenty-five, 1 1/2, −15, 3 × 10⁶."""

import math
import re
import unicodedata
from dataclasses import dataclass

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""

CARDINALS = {word: number for number, word in enumerate(_SMALL.split())}
CARDINALS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
ORDINALS = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9}
SCALES |= {"trillion": 1e12, "mn": 1e6, "mln": 1e6, "bn": 1e9, "tn": 1e12}
MONEY_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "eighth": 8, "tenth": 10}

_VULGAR = "¼½¾⅓⅔⅕⅛⅜⅝⅞"
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_POWER = r"(?:\^[-−]?\d{1,2}|⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})"
_FRACTION = re.compile(
    r"(?:(?P<whole>\d{1,3})[ -](?=\d\d?[/⁄]\d))?(?P<over>\d{1,3})[/⁄](?P<under>[1-9]\d{0,2})(?![\d/]|[.,]\d)"
    r"(?:(?:th|rd|nd)s?\b)?"
)
_DIGITS = re.compile(
    rf"""(?:(?P<units>\d{{1,3}})\ ?)?(?P<vulgar>[{_VULGAR}])
    | 10(?P<bare_power>{_POWER})
    | (?: (?P<grouped>[1-9]\d{{0,2}}(?:(?:,\d\d){{0,3}}(?:,\d{{3}}){{1,4}}|(?:['’\u202f\u2009]\d{{3}}){{1,4}}
                      |(?:\ \d{{3}}){{0,3}}\ (?:\d00|\d{{3}}(?=,\d\d?(?!\d))))(?!\d))
          (?:[.,](?P<grouped_decimals>\d{{1,9}}))?
        | (?P<dotted>[1-9]\d{{0,2}}(?:(?:\.\d{{3}}){{2,4}}|\.\d{{3}}(?=,\d)))(?:,(?P<dotted_decimals>\d{{1,9}}))?
        | (?P<plain>\d{{1,12}}|(?=\.\d))(?:(?:[.·]|,(?!\d+,\d))(?P<decimals>\d{{1,12}}))?
      )(?!\d)(?:[eE](?P<exponent>[-+−]?\d\d?)(?!\w)|\ ?[x×*]\ ?10(?P<power>{_POWER}))?""",
    re.VERBOSE,
)
_SIGN = re.compile(r"[-−–](?=[\d.$€£])|−\s|(?:minus|negative)\s|\+", re.IGNORECASE)
_SCALE = re.compile(rf"[ \u00a0-]?({'|'.join(SCALES)})\b", re.IGNORECASE)
_PART = re.compile(rf"(?:(an?|one|two|three|four)[ -])?({'|'.join(_PARTS)})s?\b(?:[ -]an?\b)?", re.IGNORECASE)
_RANKED = re.compile(r"[ -](?!(?:of|more|less|to|in|and|or|cup)\b)[a-z]")
"""What follows "a third" where it is no fraction."""
_AND_A_HALF = re.compile(r"[ -]and[ -]a[ -]half\b", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[ -]?(and )?([a-z]{1,12})\b", re.IGNORECASE)
_LONGEST_IN_WORDS = 200
"""Characters."""


@dataclass(frozen=True, slots=True)
class Number:
    amount: float
    step: float
    """The place of the last written digit."""
    end: int
    scale: float = 1
    """The "million" that is already part of the amount."""
    spelled: bool = False

    def scaled(self, scale: float, end: int) -> "Number":
        return Number(self.amount * scale, self.step * scale, end, scale, self.spelled)


def read_number(text: str, at: int) -> Number | None:
    """Return the number that starts exactly at `at`, if one does."""
    sign = _SIGN.match(text, at)
    at = sign.end() if sign else at
    number = _read_fraction(text, at) or _read_digits(text, at) or _read_part(text, at) or _read_words(text, at)
    if number is None:
        return None
    if half := _AND_A_HALF.match(text, number.end):
        number = Number(number.amount + 0.5, 0.1, half.end(), spelled=number.spelled)
    if scale := _SCALE.match(text, number.end):
        number = number.scaled(SCALES.get(scale[1].lower(), 1), scale.end())
    if sign and sign[0] != "+":
        return Number(-number.amount, number.step, number.end, number.scale, number.spelled)
    return number


def _read_fraction(text: str, at: int) -> Number | None:
    """A fraction is written in its lowest terms, so 120/240 and 130/80 are each two numbers."""
    if not (found := _FRACTION.match(text, at)):
        return None
    over = int(found["over"])
    under = int(found["under"])
    if over >= under or math.gcd(over, under) > 1:
        return None
    return Number(int(found["whole"] or 0) + over / under, 0.001, found.end())


def _read_digits(text: str, at: int) -> Number | None:
    found = _DIGITS.match(text, at)
    if not found or not found[0]:
        return None
    if found["vulgar"]:
        return Number(int(found["units"] or 0) + unicodedata.numeric(found["vulgar"]), 0.001, found.end())
    whole = "1" if found["bare_power"] else re.sub(r"\D", "", found["grouped"] or found["dotted"] or found["plain"])
    decimals = found["grouped_decimals"] or found["dotted_decimals"] or found["decimals"] or ""
    power = int((found["exponent"] or found["power"] or found["bare_power"] or "0").lstrip("^").translate(_RAISED))
    return Number(float(f"{whole or 0}.{decimals}0e{power}"), 10.0 ** (power - len(decimals)), found.end())


def _read_part(text: str, at: int) -> Number | None:
    found = _PART.match(text, at)
    if not found:
        return None
    part = _PARTS.get(found[2].lower())
    if part is None or not (found[1] or part == 2):  # Only "half" stands with no count before it.
        return None
    if (found[1] or "").lower() in ("a", "an") and part in (3, 5, 8, 10) and _RANKED.match(text, found.end()):
        return None
    return Number(CARDINALS.get((found[1] or "").lower(), 1) / part, 0.01, found.end(), spelled=True)


def _read_words(text: str, at: int) -> Number | None:
    total = group = 0.0
    end = at
    scale = 1.0
    room = 100  # This keeps "two three" from adding up to five.
    while end - at < _LONGEST_IN_WORDS and (found := _NEXT_WORD.match(text, end)):
        word = found[2].lower()
        if found[1] and (scale < 100 or room < 100):
            break
        if word == "a" and end == at and _SCALE.match(text, found.end()):
            group = 1
        elif word in CARDINALS and CARDINALS[word] < room:
            group += CARDINALS[word]
            room = 10 if CARDINALS[word] >= 20 else 0
        elif word in SCALES and group and group < 1000 and not found[1]:
            scale = SCALES[word]
            room = 100
            group *= scale
            if scale >= 1000:
                total += group
                group = 0
        else:
            break
        end = found.end()
    if end == at:
        return None
    scale = 1 if group else scale
    return Number(total + group, scale, end, scale, spelled=True)
