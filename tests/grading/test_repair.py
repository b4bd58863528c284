"""Which of a source's values is put into a claim, under a grader that passes the versions that a test names."""

from dataclasses import replace

import pytest

from claims.extraction.base import Answer
from grading.repair import changed
from grading.repair.values import corrected
from grading.resolver import resolve
from tests.grading.resolver.scripted import case_of, propose
from truthlock.core.grades import Grade


def repaired(claim, text, supports, grade=Grade.CONTRADICTED):
    def judge(case):
        support = supports.get(case.claim, 0)
        return resolve(propose(case, Grade.VERIFIED if support else Grade.UNCONFIRMED, support=support), case)

    case = case_of(claim, text, answer=Answer(claim), span=(0, len(claim)))
    return changed(claim, corrected(case, replace(judge(case), grade=grade), judge))


@pytest.mark.parametrize(
    ("claim", "text", "right"),
    [
        ("The hose is 40 metres long.", "Hose length: 25 m.", "The hose is 25 metres long."),
        ("The hose is 40 m long.", "The hose is 80 ft long.", "The hose is 80 ft long."),
        ("Soak it for 4–6 hours.", "Soak it for 1 to 2 hours.", "Soak it for 1–2 hours."),
        ("It closes on 3 May 2026.", "It closes on 9 June 2026.", "It closes on 9 June 2026."),
        ("Fit the KX-200 seal.", "Fit the KX-350 seal.", "Fit the KX-350 seal."),
    ],
)
def test_the_least_is_changed(claim, text, right):
    assert repaired(claim, text, {right: 0.95}) == right


WRONG = "The hose is 40 m long."
TEXT = "The hoses are 25 m and 30 m long."


@pytest.mark.parametrize(("first", "second"), [(0.95, 0.92), (0.75, 0)], ids=["no clear lead", "a narrow pass"])
def test_a_doubtful_choice_is_not_made(first, second):
    assert repaired(WRONG, TEXT, {WRONG.replace("40", "25"): first, WRONG.replace("40", "30"): second}) == WRONG


def test_a_name_is_changed_only_in_a_claim_that_is_contradicted():
    claim = "Fit the KX-200 seal."
    text = "Fit the KX-350 seal."
    assert repaired(claim, text, {text: 0.95}, Grade.UNCONFIRMED) == claim


def test_an_amount_with_no_number_is_no_rival():
    claim = "Claim it within 9 months."
    text = "You have 6 months from the first day."
    supports = {"Claim it within 6 months.": 0.95, "Claim it within first day.": 0.95}
    assert repaired(claim, text, supports) == "Claim it within 6 months."
