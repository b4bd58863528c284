import pytest

from tests.claims.extraction.reading import snippets, texts


@pytest.mark.parametrize(
    "clauses",
    [
        ["The excess is $500,", "and the premium is $40."],
        ["The warranty covers parts,", "but it does not cover batteries."],
        ["Tenants must pay rent;", "owners must insure it."],
    ],
)
def test_a_sentence_is_parted_between_two_plain_clauses_in_its_own_words(clauses):
    assert texts(" ".join(clauses)) == clauses


@pytest.mark.parametrize(
    "sentence",
    [
        "If you cancel late, the deposit is lost, and the fee is $20.",
        "The deposit is lost and the fee is $20 if you cancel late.",
        "The card is free, and the app is free, unless you live abroad.",
        "It is not true that the fee is $5 and the card is free.",
        "Note: the card is free, and the app is free.",
        "The card is free (for now), and the app is free.",
        'The sign reads "the door is shut, and the alarm is on".',
        "Type `cd the old folder; ls the new one` there.",
        "Keep the pressure between 2 and 4 bar.",
        "Do not mix bleach and ammonia.",
        "The warranty covers parts but does not cover batteries.",
        "The warranty covers parts; not labour.",
    ],
)
def test_a_sentence_stays_whole_where_a_part_could_belong_to_both_halves(sentence):
    assert texts(sentence) == [sentence]


def test_each_clause_has_its_own_span():
    assert snippets("The **cap** is red [1], and the lid is blue.") == [
        "The **cap** is red [1],",
        "and the lid is blue.",
    ]


@pytest.mark.parametrize(
    "claims",
    [
        ["No."],
        ["No. The cap is red.", "It is big."],
        ["Not quite. The cap is red."],
        ["9 litres.", "The cap is red."],
        ["No.", "Bring these:"],
        ["The cap is red.", "Very red.", "The lid is blue."],
    ],
)
def test_only_a_brief_opener_is_joined_to_the_sentence_that_explains_it(claims):
    assert texts(" ".join(claims)) == claims
