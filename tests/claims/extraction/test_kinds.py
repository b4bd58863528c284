import pytest

from claims.taxonomy import ClaimType, Taxonomy
from tests.claims.extraction.reading import extract, scored


def types(response, *listed):
    return [draft.type for draft in extract(response, taxonomy=Taxonomy(types=listed) if listed else Taxonomy())]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("The cap is red.", "fact"),
        ("The cap weighs 5 g.", "specification"),
        ("Never open the cap.", "procedure"),
        ("I think it is a beautiful car.", "opinion"),
        ("Hello there, thanks for asking!", "conversation"),
        ("Let me know if you have any other questions about the X200.", "conversation"),
        ("I'm sorry, but I couldn't find the price of the X200.", "conversation"),
        ("The passages do not mention the price.", "conversation"),
        ("Hi Sam, thanks for reaching out.", "conversation"),
        ("That isn't covered in the documents I have.", "conversation"),
        ("None of the passages state the price.", "conversation"),
        ("The price of the X200 is not mentioned in the given passages.", "conversation"),
        ("Passage 2 provides general information on oil changes.", "conversation"),
        ("Would you like more details?", "conversation"),
    ],
)
def test_default_types(response, expected):
    assert types(response) == [expected]


@pytest.mark.parametrize(
    "response",
    [
        "Thanks for asking, the drug is harmless.",
        "Sorry, the drug is harmless.",
        "I couldn't find the label, but the drug is harmless.",
        "I couldn't find the label because the drug is harmless.",
        "Let me know if you need help, the drug is harmless.",
        "Did you know the drug is harmless?",
        "The drug is harmless, isn't it?",
        "I could not find any sign that it is not harmless.",
        "I think it is a lovely harmless drug.",
        "The drug is harmless as risks are not mentioned in the passages.",
        "Passage 2 provides information on how the drug is harmless.",
        "Feel free to treat it as harmless.",
        "Here is the drug, which is harmless:\n- Enjoy!",
    ],
)
def test_a_fact_is_scored_whatever_it_is_wrapped_in(response):
    assert any("harmless" in claim for claim in scored(response))


def test_custom_types_go_by_keyword_and_then_to_the_fallback():
    listed = (
        ClaimType(name="chat", verifiable=False),
        ClaimType(name="other"),
        ClaimType(name="dosage", keywords=("dose",)),
    )
    assert types("Hello! Doses are small. The cap is red.", *listed) == ["chat", "dosage", "other"]


def test_a_keyword_cannot_take_a_statement_out_of_grading():
    listed = ClaimType(name="other"), ClaimType(name="forecast", verifiable=False, keywords=("will",))
    assert types("The drug will cure you.", *listed) == ["other"]


def test_with_no_non_verifiable_type_everything_is_scored():
    assert types("Hello! The cap is red.", ClaimType(name="claim")) == ["claim", "claim"]
