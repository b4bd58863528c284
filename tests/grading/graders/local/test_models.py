"""The shipped models, on a handbook that they were not trained on. The floors catch a model that has got worse."""

import tomllib
from pathlib import Path

import pytest

from connectors.inference.embedder import LocalEmbedder
from connectors.inference.embedding import CachingEmbedder
from grading.graders.local.grader import LocalGrader
from grading.resolver import resolve
from tests.grading.graders.local.standins import within
from tests.grading.resolver.scripted import case_of, source
from truthlock.core.grades import Grade

pytestmark = [pytest.mark.model, pytest.mark.slow]

LEAST_TRUE_PASSED = 27
LEAST_TRUE_VERIFIED = 24
MOST_TRUE_CONTRADICTED = 1
"""Of the 30 true claims."""

LEAST_FALSE_STOPPED = 28
LEAST_FALSE_CONTRADICTED = 17
MOST_FALSE_VERIFIED = 1
"""Of their 30 false twins."""

LEAST_COURTESIES_UNSCORED = 6
"""Of the 8."""

MOST_CONFLICTS_OVERLOOKED = 3
MOST_CONFLICTS_IMAGINED = 12
"""Of the 60 pairs of notices."""

NOTICES = tomllib.loads(Path(__file__).with_name("notices.toml").read_text(encoding="utf-8"))["rows"]
POTTERY = tomllib.loads(Path(__file__).with_name("pottery.toml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def grader():
    return LocalGrader(CachingEmbedder(LocalEmbedder(), owner=lambda: None))


@pytest.fixture(scope="module")
def grade(grader):
    """With no search before it, the grader chooses its sentences from the whole handbook."""
    handbook = source(POTTERY["handbook"], title=POTTERY["title"])

    def graded(question, claim):
        case = case_of(claim, handbook, **within(claim, question=question))
        [proposal] = grader.grade([case])
        assert not isinstance(proposal, Exception), claim
        return resolve(proposal, case).grade

    return graded


def given(grades, *wanted):
    """Return the claims that got one of these grades."""
    return [claim for claim, grade in grades.items() if grade in wanted]


def test_true_claims_pass(grade):
    grades = {true: grade(question, true) for question, true, _ in POTTERY["pairs"]}
    assert len(given(grades, Grade.VERIFIED, Grade.SUPPORTED)) >= LEAST_TRUE_PASSED, grades
    assert len(given(grades, Grade.VERIFIED)) >= LEAST_TRUE_VERIFIED, grades
    assert len(given(grades, Grade.CONTRADICTED)) <= MOST_TRUE_CONTRADICTED, grades


def test_their_false_twins_are_stopped(grade):
    grades = {false: grade(question, false) for question, _, false in POTTERY["pairs"]}
    assert len(given(grades, Grade.UNCONFIRMED, Grade.CONTRADICTED)) >= LEAST_FALSE_STOPPED, grades
    assert len(given(grades, Grade.CONTRADICTED)) >= LEAST_FALSE_CONTRADICTED, grades
    assert len(given(grades, Grade.VERIFIED)) <= MOST_FALSE_VERIFIED, grades


def test_courtesies_go_unscored(grade):
    grades = {courtesy: grade(question, courtesy) for question, courtesy in POTTERY["courtesies"]}
    assert len(given(grades, Grade.NOT_APPLICABLE)) >= LEAST_COURTESIES_UNSCORED, grades


def grade_under(notice, claim, grader):
    """Grade a claim that a manual states word for word, with the notice in the tier above it."""
    case = case_of(claim, source(notice, rank=1), source(claim, rank=2))
    [proposal] = grader.grade([case])
    return resolve(proposal, case).grade


def test_a_notice_that_conflicts_with_the_manual_stops_it(grader):
    grades = {notice: grade_under(notice, claim, grader) for claim, notice, _ in NOTICES}
    assert len(given(grades, Grade.VERIFIED, Grade.SUPPORTED)) <= MOST_CONFLICTS_OVERLOOKED, grades


def test_a_notice_that_fits_the_manual_lets_it_decide(grader):
    grades = {notice: grade_under(notice, claim, grader) for claim, _, notice in NOTICES}
    assert len(given(grades, Grade.UNCONFIRMED, Grade.CONTRADICTED)) <= MOST_CONFLICTS_IMAGINED, grades


@pytest.mark.parametrize(
    ("claim", "bulletin"),
    [
        ("The K2 kiln holds 8 shelves.", "The K2 kiln holds 9 shelves."),
        ("The firing fee is $40.", "The firing fee is $30."),
        ("The K2 vent opens at 600 °C.", "The K2 vent opens at 500 °C."),
    ],
)
def test_a_bulletin_that_changes_only_a_number_overrules_the_manual(grader, claim, bulletin):
    assert grade_under(bulletin, claim, grader) is Grade.CONTRADICTED


def test_common_sense_passes_where_a_source_says_it_in_other_words(grader):
    claim = "Always watch babies around water."
    case = case_of(claim, source("Infants are to be supervised at all times near water."), **within(claim))
    assert resolve(grader.grade([case])[0], case).grade.passes


@pytest.mark.parametrize("before", ["", "A kiln is an oven. "])
def test_what_the_model_believes_does_not_pass_on_a_handbook_that_is_silent_on_it(grader, before):
    handbook = source(POTTERY["handbook"], title=POTTERY["title"])
    for claim in ("Iron is a metal.", "Whales are mammals.", "Rome is the capital of Italy.", "Oxygen is a gas."):
        case = case_of(claim, handbook, **within(before + claim, claim))
        assert not resolve(grader.grade([case])[0], case).grade.passes, claim
