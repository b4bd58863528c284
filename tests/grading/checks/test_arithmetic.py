import csv
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grading.exactness.arithmetic import check_math, evaluate
from tests.shared import SHARED, needs_shared


@needs_shared
def test_groundchecks_cases_give_their_listed_results():
    with (SHARED / "samples/groundcheck/cases_math.tsv").open() as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    assert len(cases) == 27
    for case in cases:
        result = check_math(case["expression"], case["claimed"])
        assert result.status == case["status"], case
        assert float(result.evidence or 0) == pytest.approx(float(case["value"] or 0), rel=1e-15), case


@pytest.mark.parametrize(
    ("expression", "claimed", "status", "value"),
    [
        ("4.2 × 1,500", "6,300", "checked", "6300"),
        ("2^10 − 24 ÷ 3", "1016", "checked", "1016"),
        ("-7 // 2 + -7 % 3", "-2", "checked", "-2"),
        ("(1/3*3) // 1", "1", "checked", "1"),
        ("1/300", "0.003333", "checked", "0.0033333333333333333"),
        ("2**0.5 * 2**0.5 - 2", "0", "unverifiable", None),
        ("(1 + 0.05/365) ** (365*30)", "4.481229", "checked", None),
        ("2**100", "1.2676506002282294e30", "checked", "1267650600228229401496703205376"),
        ("2/3", "0.67", "refuted", "0.66666666666666667"),
        ("1234567 * 7654321", "9449772114008", "refuted", "9449772114007"),
        ("2e-9 * 2", "5e-7", "refuted", "4e-9"),
        ("1e-20", "0", "refuted", "1e-20"),
        ("1e-20", "1e-13", "refuted", "1e-20"),
        ("1000000.50 + 1000000.25", "2000001.75", "unverifiable", "2000000.75"),
        ("1234567.0 * 7654321", "9449772114008", "unverifiable", "9449772114007"),
        ("(3**200) ** (1/2)", str(3**100), "unverifiable", None),
        ("3**100", str(3**100 + 1), "refuted", None),
        ("200 * 15% - 5", "25", "unverifiable", None),
        ("7 % -3", "-2", "checked", "-2"),
        ("2 + 2", "four", "unverifiable", "4"),
        ("2 + 2", "nan", "unverifiable", "4"),
    ],
)
def test_a_result_is_compared_with_the_exact_value(expression, claimed, status, value):
    result = check_math(expression, claimed)
    assert result.status == status
    assert value in (None, result.evidence)


@pytest.mark.parametrize(
    "expression",
    [
        *(
            "9**9**9",
            "(1/9)**9**9",
            "1e999999999",
            "(-8)**0.5",
            "0**-1",
            "0**-0.5",
            "5 % 0",
            "(7**0.5)**2 // 1",
            "2**200.5 % 10",
            "1 << 99",
            "1,5 + 1",
            "()",
        ),
        *(
            "True + 1",
            "1j",
            "0x10",
            "'a' * 3",
            "(2)(3)",
            "abs(1)",
            "...",
            "٣ + 1",
            "-" * 999 + "(",
            "(" * 400,
            "1+" * 600,
        ),
    ],
)
def test_what_has_no_bounded_value_is_unverifiable(expression):
    assert check_math(expression, "1").status == "unverifiable"


def _combined(children):
    signs = st.sampled_from([("+", Fraction.__add__), ("-", Fraction.__sub__), ("*", Fraction.__mul__)])
    return st.builds(
        lambda a, sign, b: (f"({a[0]}) {sign[0]} ({b[0]})", sign[1](a[1], b[1])), children, signs, children
    )


@given(st.recursive(st.integers(-(10**9), 10**9).map(lambda n: (str(n), Fraction(n))), _combined, max_leaves=8))
def test_whole_numbers_are_exact(pair):
    expression, value = pair
    assert evaluate(expression) == value
    assert check_math(expression, str(value + 1)).status == "refuted"


@given(st.text("0129.e+-*/%() ", max_size=14), st.text("019.e-", max_size=6))
def test_any_text_gets_an_answer(expression, claimed):
    assert check_math(expression, claimed).detail
