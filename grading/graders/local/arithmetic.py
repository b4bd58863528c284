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
    given = _figures(find_values(user_words)[::-1])  # The latest are the likeliest.
    if not given:
        return ()
    wanted = _figures([check.value for check in check_values(claim, excerpts, user_words=user_words) if check.fails])
    if not wanted:
        return ()
    stated = _figures([value for excerpt in excerpts for value in excerpt.values])
    found: dict[float, str] = {}
    for mine, other in product(given, [*stated, *given]):
        for expression, result in _sums(mine, other).items():
            found |= {figure.amount: expression for figure in wanted if same(figure.amount, result)}
    return tuple(found.values())


def _sums(first: Quantity, second: Quantity) -> dict[str, float]:
    small, large = sorted((first.amount, second.amount))
    left = f"{large:.12g}"
    right = f"{small:.12g}"
    sums = {f"{left} * {right}": large * small, f"{left} / {right}": large / small}
    if first.unit.family == second.unit.family:
        sums |= {f"{left} + {right}": large + small, f"{left} - {right}": large - small}
    if "share" in (first.unit.family, second.unit.family):
        sums[f"{left} * {right} / 100"] = large * small / 100
    return sums


def _figures(values: Sequence[Value]) -> list[Quantity]:
    """Leave out ones. "A day" is no figure, and adding it would pass any value that is one off."""
    figures = (value for value in values if isinstance(value, Quantity) and value.amount > 0 and value.amount != 1)
    return list(islice(figures, _MOST_FIGURES))
