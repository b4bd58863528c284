from decimal import Decimal

from connectors.llm.usage import Usage
from interfaces.evaluation.comparison import ChangeKind, compare
from interfaces.evaluation.examples import Label
from interfaces.evaluation.report import _cost
from interfaces.evaluation.results import ClaimLocation, Result, Run
from truthlock.core.grades import Grade


def run_of(*claims):
    results = [
        Result(ClaimLocation(0, start, end, text), "row", label, grade, "") for start, end, text, label, grade in claims
    ]
    return Run("any", "", [], results)


def test_a_claim_that_another_extractor_words_and_cuts_differently_is_still_compared():
    before = run_of(
        (0, 20, "The tank is steel.", Label.SUPPORTED, Grade.VERIFIED),
        (21, 40, "It holds 55 litres.", Label.UNSUPPORTED, Grade.CONTRADICTED),
        (41, 50, "Vent it.", Label.SUPPORTED, Grade.VERIFIED),
    )
    after = run_of(
        (0, 19, "The tank is of steel.", Label.SUPPORTED, Grade.VERIFIED),
        (24, 39, "The tank holds 55 litres.", Label.UNSUPPORTED, Grade.VERIFIED),
    )
    comparison = compare(before, after)
    assert [(change.before.claim, change.effect) for change in comparison.changes] == [
        ("It holds 55 litres.", ChangeKind.FALSELY_VERIFIED)
    ]
    assert (comparison.paired, comparison.unpaired) == (2, 1)


def test_a_false_claim_that_only_the_later_run_found_is_not_lost():
    before = run_of((0, 10, "It is red.", Label.UNSUPPORTED, Grade.UNCONFIRMED))
    after = run_of((12, 30, "It is also round.", Label.UNSUPPORTED, Grade.VERIFIED))
    assert [change.effect for change in compare(before, after).changes] == [ChangeKind.FALSELY_VERIFIED]


def test_a_cost_says_what_it_leaves_out():
    usage = Usage.total([Usage(10, 5, cost=Decimal("0.25")), Usage(700, 500, unpriced_tokens=1200)])
    assert _cost(Run("any", "", [], usage=usage)) == "0.2500, and 1,200 tokens with no price"
