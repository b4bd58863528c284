"""Numbers with their units. A range is read as its two ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grading.exactness.numbers import CARDINALS, MONEY_SCALES, ORDINALS, Number, read_number
from grading.exactness.units import CURRENCY_SIGN, read_rate, read_unit, unit_named
from grading.exactness.values import COUNT, Quantity, Unit
from truthlock.core.text import STOP_WORDS, stem

_START = re.compile(
    rf"""(?<![A-Za-z0-9_])(?<![A-Za-z0-9]\.)(?<!\d/)(?<!\d[-–,:\u00c0-\u024f\ufffd])
    (?:(?:(?<![^\s(\[=:~≈<>≤≥|*`])[-−–+]|−\ )?(?:(?:{CURRENCY_SIGN.pattern})\ ?-?)?
        (?:(?<![A-Za-z]-)|(?<=top-)|(?<=over-)|(?<=under-))(?=\.?\d|[¼½¾⅓⅔⅕⅛⅜⅝⅞])
    |(?i:(?=(?:minus|negative|half|first|an?|{"|".join(CARDINALS)})\b)))""",
    re.VERBOSE,
)
_MONEY = re.compile(rf"([-−–]?)({CURRENCY_SIGN.pattern}) ?")
_MONEY_SCALE = re.compile(r"(mm|[kmbt])\b", re.IGNORECASE)
_ARTICLE = re.compile(
    r"(?:an?|first)(?= (?:minute|hour|day|week|fortnight|month|year|decade|century)\b)", re.IGNORECASE
)
_LINK = re.compile(r" ?(?P<dash>-{1,2}|[–—‑~…]) ?|[ -](?:to|through)[ -]|[x×/](?=\d)")
_GLUED = re.compile(r"[A-Za-z0-9_]|[-–./:\u00c0-\u024f\ufffd]\d|-[A-Z](?![a-z])|-[A-Z]{2}")
_ORDINAL = re.compile(rf"\b(?:(\d{{1,4}})(?:st|nd|rd|th)|({'|'.join(ORDINALS)}))\b(?!,)", re.IGNORECASE)
_BELOW_ZERO = re.compile(r" below (?:zero|freezing)\b")
_NOUN = re.compile(r" ([^\W\d_]{2,30})\b")
_PARTS = {"foot": "inch", "hour": "minute", "minute": "second", "lb": "oz"}
"""The units that are written one after the other, as in 5 ft 10 in."""
_MOST_COUNTED = 12
"""Up to here, writers count things for themselves: "there are four steps"."""


@dataclass(frozen=True, slots=True)
class _Amount:
    number: Number
    unit: Unit | None
    start: int
    end: int


def find_quantities(text: str) -> Iterator[Quantity]:
    at = 0
    while found := _START.search(text, at):
        amounts = _read(text, found.start())
        yield from (_quantity(text, amount) for amount in amounts)
        at = max(found.start() + 1, amounts[-1].end if amounts else 0)


def find_ordinals(text: str) -> Iterator[Quantity]:
    for found in _ORDINAL.finditer(text):
        place = int(found[1]) if found[1] else ORDINALS.get(found[2].lower(), 0)
        if found[1] or place > 2:  # "First" and "second" are as often no number at all.
            start, end = found.span()
            yield Quantity(text=found[0], start=start, end=end, amount=place, step=0, essential=bool(found[1]))


def _read(text: str, start: int) -> list[_Amount]:
    first = _read_amount(text, start)
    if first is None or re.match(r"0\d", text[start : start + 2]):
        return []
    link = _LINK.match(text, first.end)
    second = link and _read_amount(text, link.end())
    if link and second and not _GLUED.match(text, second.end) and (pair := _joined(first, second, link)):
        return pair
    return [] if _GLUED.match(text, first.end) else [first]


def _joined(first: _Amount, second: _Amount, link: re.Match[str]) -> list[_Amount]:
    """Return two linked amounts, each with the unit and scale that they share. A score or a part number gives none."""
    low = first.number
    high = second.number
    if low.scale == 1 and abs(low.amount) * high.scale <= abs(high.amount) * 10:
        low = low.scaled(high.scale, low.end)  # "2 to 3 million"
    is_bare = not (first.unit or second.unit)
    if is_bare and 1000 <= low.amount < 2100 and low.amount % 100 < high.amount < 100 and link[0].strip() in "-–—‑/":
        high = replace(high, amount=low.amount // 100 * 100 + high.amount)  # "2019–21"
    elif is_bare and link["dash"] and low.amount >= high.amount:
        return []
    return [
        replace(first, number=low, unit=_shared(first.unit, second.unit)),
        replace(second, number=high, unit=second.unit or first.unit),
    ]


def _shared(own: Unit | None, following: Unit | None) -> Unit | None:
    """In "$5 to $10 a month", both are a month."""
    if own and following and not own.per and own.family == following.family:
        return replace(own, per=following.per)
    return own or following


def _read_amount(text: str, at: int) -> _Amount | None:
    money = _MONEY.match(text, at)
    number = read_number(text, money.end() if money else at)
    if not number and (article := _ARTICLE.match(text, at)):
        number = Number(1, 1, article.end(), spelled=True)
    if number is None:
        return None
    number = _with_restatement(text, number)
    suffix = _MONEY_SCALE.match(text, number.end)
    if suffix and (money or suffix[0] == "k"):
        number = number.scaled(MONEY_SCALES.get(suffix[0].lower(), 1), suffix.end())
    unit, end = read_unit(text, number.end) or (None, number.end)
    if money:
        number = replace(number, amount=-number.amount) if money[1] else number
        if unit is None or unit.family != "money":
            unit = unit_named(money[2])
            end = number.end
    if unit is None:
        return _Amount(number, None, at, end)
    if below_zero := _BELOW_ZERO.match(text, end):
        number = replace(number, amount=-number.amount)
        end = below_zero.end()
    number, end = _add_smaller_part(text, number, unit, end)
    unit, end = read_rate(text, end, unit)
    return _Amount(number, unit, at, end)


def _with_restatement(text: str, number: Number) -> Number:
    """Read "thirty (30)" as one number, so that the unit after it is its own."""
    again = read_number(text, number.end + 2) if text.startswith(" (", number.end) else None
    if again and again.amount == number.amount and text.startswith(")", again.end):
        return replace(number, end=again.end + 1, spelled=False)
    return number


def _add_smaller_part(text: str, number: Number, unit: Unit, end: int) -> tuple[Number, int]:
    smaller = next((unit_named(small) for large, small in _PARTS.items() if unit_named(large) == unit), None)
    gap = re.match(r" and | ", text[end : end + 5])
    if smaller and gap and (rest := read_number(text, end + gap.end())):
        rest_unit, rest_end = read_unit(text, rest.end) or (None, end)
        if rest_unit == smaller:
            share = smaller.factor / unit.factor
            return Number(number.amount + rest.amount * share, share, rest_end), rest_end
    return number, end


def _quantity(text: str, amount: _Amount) -> Quantity:
    number = amount.number
    written = text[amount.start : amount.end]
    # "A day" is often no measure.
    is_vague = written.lower().startswith(("a ", "an ", "half", "first")) and number.amount <= 1
    is_tally = not amount.unit and number.amount <= _MOST_COUNTED
    return Quantity(
        text=written,
        start=amount.start,
        end=amount.end,
        amount=number.amount,
        step=number.step,
        unit=amount.unit or COUNT,
        noun="" if amount.unit else _noun_at(text, amount.end),
        essential=not (number.spelled and (is_vague or is_tally)),
    )


def _noun_at(text: str, at: int) -> str:
    found = _NOUN.match(text, at)
    return stem(found[1].lower()) if found and found[1].lower() not in STOP_WORDS else ""
