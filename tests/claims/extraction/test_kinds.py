import pytest

from claims.extraction.base import Answer, Turn
from claims.extraction.kinds import unscored_type
from claims.extraction.local import LocalExtractor
from claims.taxonomy import ClaimType, Taxonomy
from tests.claims.extraction.reading import extract
from tests.tenants import CHARGE, grades, source

OTHER = ClaimType(name="other")
ASIDE = ClaimType(name="aside", verifiable=False, keywords=("by the way", "✨"))
WITH_ASIDES = Taxonomy(types=(OTHER, ASIDE))


def types(response, taxonomy, question="", history=()):
    return [draft.type for draft in LocalExtractor().extract(Answer(response, question, history), taxonomy)]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("The cap is red.", "fact"),
        ("The X200 is red.", "fact"),
        ("The cap weighs 5 g.", "specification"),
        ("Never open the cap.", "procedure"),
        ("Oil the chain.", "procedure"),
        ("Oil is slippery.", "fact"),
        ("You must wait 5 minutes.", "procedure"),
    ],
)
def test_default_types(response, expected):
    assert [draft.type for draft in extract(response)] == [expected]


@pytest.mark.parametrize("response", ["Hello there!", "I think it is a beautiful car.", "Sorry, the drug is harmless."])
def test_it_is_left_to_the_grader_whether_a_sentence_states_a_fact(response):
    assert [draft.type for draft in extract(response)] == ["fact"]


def test_own_types_go_by_keyword_and_then_to_the_first_verifiable_one():
    taxonomy = Taxonomy(types=(ASIDE, OTHER, ClaimType(name="dosage", keywords=("dose",))))
    assert types("The doses are small. The cap is red.", taxonomy) == ["dosage", "other"]


@pytest.mark.parametrize("response", ["By the way, the X200 suits step 3.", "What a day ✨"])
def test_a_keyword_gives_a_non_verifiable_type(response):
    assert types(response, WITH_ASIDES) == ["aside"]


@pytest.mark.parametrize(
    "rest", ["take 5 mg.", "take .5 mg.", "take ½ a tablet.", "it costs Rs.500.", "剂量是5毫克", "run:\n```\nwipe\n```"]
)
def test_a_figure_or_code_is_scored_whatever_its_keyword(rest):
    assert types(f"By the way, {rest}", WITH_ASIDES) == ["other"]


def test_only_the_users_own_figure_may_go_unscored():
    response = "By the way, good luck with all 3."
    assert types(response, WITH_ASIDES, question="I have 3 exams.") == ["aside"]
    assert types(response, WITH_ASIDES, history=(Turn("user", "I have 3 exams."),)) == ["aside"]
    assert types(response, WITH_ASIDES, history=(Turn("assistant", "You have 3 exams."),)) == ["other"]
    assert types(response, WITH_ASIDES, question="I have 30 exams.") == ["other"]


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        (Taxonomy().types, "opinion"),
        ((OTHER, ASIDE), "aside"),
        ((ClaimType(name="opinion"), ASIDE), None),
        ((OTHER,), None),
    ],
)
def test_an_opinion_takes_the_organizations_own_unscored_type_if_it_has_one(listed, expected):
    assert unscored_type("opinion", Taxonomy(types=listed)) == expected


def test_an_aside_is_recorded_and_never_graded(newcomer, grader):
    newcomer.apply([source()], claim_types=[kind.model_dump(mode="json") for kind in WITH_ASIDES.types])
    wrong = "By the way, the R5 holds 9 kg."
    record = newcomer.verify(f"{CHARGE} By the way, blue suits it. {wrong}")
    assert grades(record) == ["verified", "not_applicable", "unconfirmed"]
    assert sorted(grader.graded) == [wrong, CHARGE]
