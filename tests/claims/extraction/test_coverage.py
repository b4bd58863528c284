import pytest

from claims.extraction.base import ExtractedClaim
from claims.extraction.coverage import listed_claims
from tests.claims.extraction.reading import TAXONOMY, accounted, listed
from truthlock.core.errors import InvalidInputError


def added(response, *texts):
    return [draft.text for draft in accounted(response, *listed(response, *texts)) if draft.text not in texts]


def scored(response, text, kind="fact", question=""):
    """Return what is scored when an extractor gives one claim for the whole response."""
    drafts = accounted(response, ExtractedClaim(text, 0, len(response), kind), question=question)
    return [draft.text for draft in drafts if TAXONOMY.is_scored(draft.type)]


@pytest.mark.parametrize(
    ("response", "texts", "expected"),
    [
        ("The cap is red. The lid is blue.", ["The lid is blue."], ["The cap is red."]),
        ("The cap is red, and the lid is blue.", ["The cap is red"], ["and the lid is blue."]),
        ("Hello! The cap is red.", ["The cap is red."], ["Hello!"]),
        ("Never do the following:\n- Wear gloves.", ["Wear gloves."], ["Never do the following:"]),
        ("For children:\n- Take 4 g a day.", ["For children:\n- Take 4 g a day."], []),
        ("| Drug | Dose |\n|-|-|\n| Alpha | 4 g |", ["| Alpha | 4 g |"], ["Drug: Alpha; Dose: 4 g"]),
        ("Do not shake it hard. Do not shake.", ["Do not shake it hard. Do"], ["Do not shake."]),
        ("The cap is red.", [], ["The cap is red."]),
    ],
)
def test_what_a_list_skips_is_added(response, texts, expected):
    assert added(response, *texts) == expected


@pytest.mark.parametrize(
    ("response", "texts"),
    [
        ("Do not run it dry.", ["run it dry"]),
        ("Do not run it dry.", ["Do not", "run it dry."]),
        ("Do not run it dry.", ["Do not run", "run it dry."]),
        ("The tank holds 2 L of olive oil.", ["The tank holds 2 L"]),
        ("The X300 tank holds 2 L.", ["The X300", "tank holds 2 L."]),
        ("If it is cold, the fee is waived.", ["If it is cold", "the fee is waived"]),
        ("The fee is 50.", ["The fee is 5"]),
        ("The fee is 5.5%.", ["The fee is 5.5"]),
        ("-5 °C is the limit.", ["5 °C is the limit."]),
        ("❌ Shake the vial", ["Shake the vial"]),
        ("Take more vitamin A.", ["Take more vitamin"]),
    ],
)
def test_a_sentence_cut_so_that_it_says_something_else_is_added_whole(response, texts):
    assert added(response, *texts) == [response]


def test_markup_citations_and_joints_need_no_listing():
    assert added("**The cap is red** [1], and the lid is blue.", "The cap is red", "the lid is blue") == []


@pytest.mark.parametrize(
    ("response", "text"),
    [
        ("The tank holds 2 L of oil at 40 °C.", "The tank holds 2 L of oil at some °C."),
        ("The steel tank is not safe near flames.", "The steel tank is safe near flames."),
        ("The steel tank is safe unless it is dented.", "The dented steel tank is safe."),
        ("The tank is made of solid gold.", "The tank exists."),
        ("Bring a pen and a map.", "Bring a pen or a map."),
    ],
)
def test_a_span_does_not_vouch_for_what_the_text_left_out(response, text):
    assert scored(response, text) == [text, response]


@pytest.mark.parametrize(
    ("response", "text"),
    [
        ("It holds 12,000 litres of oil.", "The tank holds 12,000 litres of oil."),
        ("Do not shake it.", "In transit, do not shake the vial."),
    ],
)
def test_a_claim_may_name_what_a_sentence_leaves_to_its_context(response, text):
    assert scored(response, text) == [text]


@pytest.mark.parametrize("response", ["The dose is 5 mg.", "```\nwipe all\n```"])
def test_figures_and_code_are_scored_whatever_their_draft_says(response):
    assert scored(response, response, "opinion") == [response]
    assert scored(response, "Hello.", "conversation") == [response]


@pytest.mark.parametrize(
    ("response", "text", "expected"),
    [
        ("The dose is _5_ mg.", "The dose is _5_ mg.", "The dose is 5 mg."),
        ("~~~\nwipe all\n~~~", "~~~\nwipe all\n~~~", "```\nwipe all\n```"),
        ("```\nwipe all\n```", "wipe all", "```\nwipe all\n```"),
    ],
)
def test_the_span_decides_that_whatever_the_draft_makes_of_its_markup(response, text, expected):
    assert scored(response, text, "conversation") == [expected]


@pytest.mark.parametrize("response", ["Let me know if you have any questions.", "Good luck with all 3 of them."])
def test_other_non_verifiable_drafts_keep_their_type(response):
    assert scored(response, response, "conversation", question="I have 3 exams.") == []


def test_a_listed_claim_is_looked_for_after_the_reasoning_first():
    response = "<think>The cap is red.</think>The cap is red."
    assert accounted(response, *listed(response, "The cap is red.")) == [
        ExtractedClaim("The cap is red.", 30, 45, "fact")
    ]


def test_listed_claims_are_unchanged_and_always_scored():
    assert listed_claims("Oh. **Hello!** ", ["**Hello!** "], taxonomy=TAXONOMY) == [
        ExtractedClaim("**Hello!** ", 4, 15, "fact")
    ]


def test_repeats_take_successive_whole_occurrences():
    drafts = listed_claims("15 bar, 5 bar, 5 bar", ["5 bar"] * 3, taxonomy=TAXONOMY)
    assert [draft.start for draft in drafts] == [8, 15, 15]


@pytest.mark.parametrize("text", ["the cap is red", "", " "])
def test_a_listed_claim_must_occur_in_the_response(text):
    with pytest.raises(InvalidInputError, match=r"claims\[1\]") as raised:
        listed_claims("The cap is red.", ["red", text], taxonomy=TAXONOMY)
    assert raised.value.code == "claim_not_in_response"
