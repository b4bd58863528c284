"""Claims about a table's row, and about tick boxes."""

import pytest

from grading.graders.local.entailment import Probabilities
from grading.graders.local.ticks import in_words
from tests.grading.graders.local.standins import verdict_on

TABLE = "| Crop | This year | Last year |\n|---|---|---|\n| Oats | 45.5 | 30.5 |"


class Ranking:
    """It would pass either figure of the row, but is surer of the right one."""

    def fits(self, premise, claim):
        return True

    def read(self, premise, claim):
        return Probabilities(supported=0.99 if "30.5" in claim else 0.8)


@pytest.mark.parametrize(("figure", "passes"), [("30.5", True), ("45.5", False)])
def test_a_claim_fails_if_another_columns_figure_fits_it_better(figure, passes):
    assert verdict_on(f"Last year oats fetched {figure}.", TABLE, model=Ranking()).grade.passes is passes


@pytest.mark.parametrize(
    ("signs", "words"),
    [
        ("Pick: ☒ Red wine ☐ Cider", "Pick: Red wine is selected. Cider is not selected."),
        ("Insured? Yes ☒ No ☐", "Insured? Yes is selected. No is not selected."),
        ("Plan: Basic; Backups: ✓; Support: ✗", "Plan: Basic; Backups: yes; Support: no"),
    ],
)
def test_ticks_are_put_in_words(signs, words):
    assert in_words(signs) == words
