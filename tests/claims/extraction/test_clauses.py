import pytest

from tests.claims.extraction.reading import scored, snippets


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The excess is $500, and the premium is $40.", ["The excess is $500.", "The premium is $40."]),
        ("Children get 5 mg, but adults get 10 mg.", ["Children get 5 mg.", "Adults get 10 mg."]),
        ("The jet seats 180 people and has two aisles.", ["The jet seats 180 people.", "The jet has two aisles."]),
        ("Tenants must pay rent; owners must insure it.", ["Tenants must pay rent.", "Owners must insure it."]),
        ("The X200, which is made in Oslo, weighs 5 kg.", ["The X200 is made in Oslo.", "The X200 weighs 5 kg."]),
        (
            "If you cancel late, the deposit is lost and the fee is $20.",
            ["If you cancel late, the deposit is lost.", "If you cancel late, the fee is $20."],
        ),
        (
            "Ibuprofen is a painkiller, and the usual dose is 400 mg.",
            ["Ibuprofen is a painkiller.", "For ibuprofen, the usual dose is 400 mg."],
        ),
    ],
)
def test_compound_sentences_are_split(sentence, expected):
    assert scored(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "The deposit is lost and the fee is $20 if you cancel late.",
        "The card is free, and the app is free, unless you live abroad.",
        "Entry is free and needs no ticket for residents.",
        "It is not true that the fee is $5 and the card is free.",
        "Critics say the fee is high and the card is slow.",
        "Some cards are free and have no limit.",
        "Salt and pepper are on the table.",
        "Keep the pressure between 2 and 4 bar.",
        'The sign reads "the door is shut and the alarm is on".',
        "The bridge was built in 1990 and sold in 1991.",
        "The machine washes and dries the parts.",
        "Do not mix bleach and ammonia.",
        "The warranty covers parts but not labour.",
        "The warranty covers parts but does not cover batteries.",
        "The warranty covers parts, but it does not cover batteries.",
        "The warranty covers parts; not labour.",
    ],
)
def test_a_sentence_stays_whole_where_a_part_would_say_something_else(sentence):
    assert scored(sentence) == [sentence]


def test_each_clause_has_its_own_span():
    assert snippets("The **cap** is red [1], and the lid is blue.") == [
        "The **cap** is red [1], and",
        "the lid is blue.",
    ]
