"""Finds the sum by which a claim's figure may follow from one of the user's and one of the source's.

The model cannot show its arithmetic. It judges whether the claim applies the right rule, and this finds a calculation
for the resolver to redo.
"""

from collections.abc import Sequence
from itertools import islice, product

from grading.exactness import Excerpt, Quantity, Value, check_values, find_values
from grading.exactness.agreement import same

_MOST_FIGURES = 12


def possible_calculations(claim: str, excerpts: Sequence[Excerpt], user_words: str) -> tuple[str, ...]:
    given = _figures(find_values(user_words))
    if not given:
        return ()
    wanted = _figures([check.value for check in check_values(claim, excerpts, user_words=user_words) if check.fails])
    stated = _figures([value for excerpt in excerpts for value in excerpt.values])
    found: dict[float, str] = {}
    for mine, other in product(given, [*stated, *given]) if wanted else ():
        for expression, result in _sums(mine, other).items():
            found |= {figure: expression for figure in wanted if same(figure, result)}
    return tuple(found.values())


def _sums(first: float, second: float) -> dict[str, float]:
    small, large = sorted((first, second))
    a, b = f"{large:.12g}", f"{small:.12g}"
    return {
        f"{a} + {b}": large + small,
        f"{a} - {b}": large - small,
        f"{a} * {b}": large * small,
        f"{a} / {b}": large / small,
        f"{a} * {b} / 100": large * small / 100,
    }


def _figures(values: Sequence[Value]) -> list[float]:
    """Leave out ones. "A day" is no figure, and adding it would pass any value that is one off."""
    amounts = (value.amount for value in values if isinstance(value, Quantity))
    return list(islice((amount for amount in amounts if amount > 0 and amount != 1), _MOST_FIGURES))
