"""The shipped models, on a handbook that they were not trained on. The floors catch a model that has got worse."""

import tomllib
from pathlib import Path

import pytest

from connectors.embedder import LocalEmbedder
from connectors.managed.embedding import CachingEmbedder
from grading.local.grader import LocalGrader
from grading.resolver import resolve
from tests.grading.local.standins import within
from tests.grading.resolver.scripted import case_of, source
from truthlock.core.grades import Grade

pytestmark = pytest.mark.model

LEAST_TRUE_PASSED = 24
LEAST_TRUE_VERIFIED = 15
MOST_TRUE_CONTRADICTED = 1
"""Of the 30 true claims."""

LEAST_FALSE_STOPPED = 27
LEAST_FALSE_CONTRADICTED = 12
MOST_FALSE_VERIFIED = 1
"""Of their 30 false twins."""

LEAST_COURTESIES_UNSCORED = 7
"""Of the 8."""

POTTERY = tomllib.loads(Path(__file__).with_name("pottery.toml").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def grade():
    """With no search before it, the grader chooses its sentences from the whole handbook."""
    grader = LocalGrader(CachingEmbedder(LocalEmbedder(), owner=lambda: None))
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
