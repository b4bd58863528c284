import pytest

from claims.extraction.base import Draft
from claims.extraction.coverage import account_for, listed_claims
from tests.claims.extraction.reading import TAXONOMY
from truthlock.core.errors import InvalidInputError


def accounted(response, *drafts, question=""):
    result = account_for(response, drafts, question=question, taxonomy=TAXONOMY)
    return [draft.text for draft in result if TAXONOMY.is_scored(draft.type)]


def added(response, *texts):
    return [
        text for text in accounted(response, *listed_claims(response, texts, taxonomy=TAXONOMY)) if text not in texts
    ]


@pytest.mark.parametrize(
    ("response", "listed", "expected"),
    [
        ("The cap is red. The lid is blue.", ["The lid is blue."], ["The cap is red."]),
        ("The cap is red, and the lid is blue.", ["The cap is red"], ["The lid is blue."]),
        ("The X200 is red. It weighs 5 kg.", ["The X200 is red."], ["The X200 weighs 5 kg."]),
        ("Never do the following:\n- Wear gloves.", ["Wear gloves."], ["Do not wear gloves."]),
        ("For children:\n- Take 4 g a day.", ["Take 4 g a day."], ["For children, take 4 g a day."]),
        ("If it is off:\n- Open the casing.", ["Open the casing."], ["If it is off open the casing."]),
        ("For children:\n- Take 4 g a day.", ["For children:\n- Take 4 g a day."], []),
        ("Here are the steps:\n- Open the casing.", ["Open the casing."], []),
    ],
)
def test_what_a_list_skips_is_added(response, listed, expected):
    assert added(response, *listed) == expected


@pytest.mark.parametrize(
    ("response", "listed"),
    [
        ("Do not shake the vial.", ["shake the vial"]),
        ("Do not shake the vial.", ["Do not", "shake the vial."]),
        ("The tank holds 2 L of olive oil.", ["The tank holds 2 L"]),
        ("The X300 tank holds 2 L.", ["The X300", "tank holds 2 L."]),
        ("If it is cold, the fee is waived.", ["If it is cold", "the fee is waived"]),
        ("The fee is 50.", ["The fee is 5"]),
        ("The fee is 5.5%.", ["The fee is 5.5"]),
    ],
)
def test_a_sentence_cut_so_that_it_says_something_else_is_added_whole(response, listed):
    assert added(response, *listed) == [response]


def test_markup_joints_and_courtesies_need_no_listing():
    response = "Hello! However, the cap is red [1], and the lid is blue."
    assert added(response, "the cap is red", "the lid is blue") == []


@pytest.mark.parametrize(
    ("response", "text"),
    [
        ("The tank holds 2 L of oil at 40 °C.", "The tank holds 2 L of oil at some °C."),
        ("The steel tank is not safe near flames.", "The steel tank is safe near flames."),
        ("The steel tank is safe unless it is dented.", "The dented steel tank is safe."),
        ("The tank is made of solid gold.", "The tank exists."),
    ],
)
def test_a_span_does_not_vouch_for_what_the_text_left_out(response, text):
    assert accounted(response, Draft(text, 0, len(response), "fact")) == [text, response]


def test_a_faithful_rewording_is_enough():
    response, text = "It holds 12,000 litres of oil.", "The tank holds 12000 litres of oil."
    assert accounted(response, Draft(text, 0, len(response), "fact")) == [text]


@pytest.mark.parametrize("response", ["The dose is 5 mg.", "Double the dose.", "You should skip the test."])
def test_quantities_and_instructions_are_scored_whatever_their_draft_says(response):
    assert accounted(response, Draft(response, 0, len(response), "opinion")) == [response]
    assert accounted(response, Draft("Hello.", 0, len(response), "conversation")) == [response]


def test_a_yes_cannot_be_typed_away():
    assert accounted("Yes.", Draft("Yes.", 0, 4, "conversation"), question="Is it safe?") != []


@pytest.mark.parametrize("response", ["Let me know if you have any questions.", "The view is worth the climb."])
def test_other_non_verifiable_drafts_keep_their_type(response):
    assert accounted(response, Draft(response, 0, len(response), "opinion")) == []


def test_bad_spans_are_repaired_or_dropped_and_unknown_types_replaced():
    drafts = [Draft("The cap is red.", -3, 99, "made-up"), Draft("The sky is green.", 7, 2, "fact")]
    assert account_for(" The cap is red.", drafts, question="", taxonomy=TAXONOMY) == [
        Draft("The cap is red.", 1, 16, "fact")
    ]


def test_listed_claims_are_unchanged_and_always_scored():
    assert listed_claims("Oh. **Hello!** ", ["**Hello!** "], taxonomy=TAXONOMY) == [Draft("**Hello!** ", 4, 15, "fact")]


def test_repeats_take_successive_whole_occurrences():
    drafts = listed_claims("15 bar, 5 bar, 5 bar", ["5 bar"] * 3, taxonomy=TAXONOMY)
    assert [draft.start for draft in drafts] == [8, 15, 15]


@pytest.mark.parametrize("text", ["the cap is red", "", " "])
def test_a_listed_claim_must_occur_in_the_response(text):
    with pytest.raises(InvalidInputError, match=r"claims\[1\]") as raised:
        listed_claims("The cap is red.", ["red", text], taxonomy=TAXONOMY)
    assert raised.value.code == "claim_not_in_response"
