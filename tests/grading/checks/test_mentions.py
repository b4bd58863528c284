"""What is found in an answer. A wrong find lowers a good claim, so most of this is about what is left alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grading.checks.mentions import mentions_in


def statuses(text):
    return [mention.result.status for mention in mentions_in(text) if mention.check == "math"]


@pytest.mark.parametrize(
    "text",
    [
        "10 / 3 is about 3.33.",
        "10/3 = 3.33",
        "2 / 3 ≈ 0.67, as expected.",
        "The total is 3.7 × 1400 = 5180 mWh.",
        "15% of 200 is 30.",
        "So 3 x $19.99 = **$59.97**.",
        "- 5 + 5 = 10",
        "1. 1,200 + 300 = 1,500",
        "It fits (12 * 4 = 48).",
        "(2 + 3) × 4 = 5 × 4 = 20",
        r"$12 \times 4 = 48$",
        "45 / 60 = 75%",
        "1/2 ÷ 1/4 = 2",
        "8 minus 3 equals 5.",
        "2**10 = 1024",
        "3 - 5 = -2",
    ],
)
def test_right_arithmetic_is_checked(text):
    assert statuses(text) == ["checked"]


def test_a_result_with_leading_zeros_is_left_alone():
    assert statuses("18 - 25 = 007.") == []


@pytest.mark.parametrize(
    "text",
    [
        "The total is 3.7 × 1400 = 8880 mWh.",
        "17 × 23 = 390",
        "0.1 + 0.2 = 0.4.",
        "10 / 3 is about 4.5.",
        "15% of 200 is 35.",
        "Cost: 3 x $19.99 = **$59.87**",
        "- 5 + 5 = 11",
        "(2 + 3) × 4 = 5 × 4 = 25",
        r"\(12 \times 4 = 46\)",
        "6 times 7 is 44.",
        "100 - 38 = 72",
        "That makes 12 + 9 = 22 in total.",
        "One fan is not enough. Two give 40 + 40 = 90.",
    ],
)
def test_wrong_arithmetic_is_refuted(text):
    assert statuses(text) == ["refuted"]


@pytest.mark.parametrize(
    "text",
    [
        # Rounded.
        *("2 / 3 = 0.66", "100 / 30 = 4 buses", "3.7 × 1400 = 5200", "49 × 21 is roughly 1000.", "0.33 × 300 = 100"),
        *("3.14 × 100 = 314.16", "10 / 3 = 3.33...", "22 / 7 = 3 1/7", "7 / 2 = 3 remainder 1", "7 / 2 = 3 r 1"),
        # In another unit.
        *("60 × 60 = 1 hour", "250 × 8 = 2 kW", "4 × 256 = 1 GB", "1/2 = 12.7 mm", "500 × 4 = 2k", "4/5 = 80"),
        *("2 × 600,000 = 1.2 million", "25 / 100 × 100 = 25%", "100 + 10% = 110", "$80 - 25% = $60"),
        *("1,000 + 10% = 1,100", "3 × 500 = 1.5 × 10^3", "1,5 + 1,5 = 3", "1.000 + 500 = 1.500", "1 000 + 500 = 1 500"),
        # No sum at all.
        *(
            "12/25 is 3 days away.",
            "Ages 18-25 = 3 points.",
            "18 - 25 = 3 points",
            "2024-03-01 is 61.",
            "24/7 is 100%.",
        ),
        *(
            "1920x1080 is 2 megapixels.",
            "A 2 x 4 is 3.5.",
            "10:30 + 45 = 11:15",
            "3 + 4 is 2 more than 5.",
            "3/1/24 = 5",
        ),
        *("Step 1 - 5 + 5 = 10", "11 + 2 = 1 pm", "1 + 1 = 10 in binary.", "7 + 8 = 3 (mod 12)", "v1.2 + 1 = 3"),
        # Part of something longer.
        *("x + 2 + 3 = 10", "2x + 3 - 1 = 10", "3 kg × 4 + 2 = 14", "3 kg x 4 + 2 = 14", "3 × 4 = 6x", "√9 + 1 = 4"),
        *("log 100 + 1 = 3", "sqrt(9) + 1 = 4", "sqrt(9 + 7) = 4", "Half of 10 + 2 = 7.", "3 1/2 + 1 = 4.5"),
        *(
            "n - 2 + 3 = 10",
            "2 + 4 = 3!",
            "5 + 4 = 3²",
            "12 × 4 = 48 + 2 = 50",
            "4 + 6 = 2(3 + 2)",
            "y = a * 2 + 1 = 7",
        ),
        *(
            "3 apples + 2 + 1 = 6",
            "2 + 3 = x + 1",
            "2 + 3 = 1 + x",
            "10% of 50% of 200 = 10",
            "2 + 2 + ... + 2 + 2 = 20",
        ),
        # Not asserted.
        *("It is not true that 2 + 2 = 5.", 'He wrote "2 + 2 = 5".', "Is 2 + 2 = 5?", "If 2 + 2 = 5, all follows."),
        *("In C, `7 / 2 = 3 + 9`.", "```\n2 + 2 = 5\n```", "See https://example.org/?q=2+2=5"),
    ],
)
def test_what_may_be_right_is_never_refuted(text):
    assert "refuted" not in statuses(text)


@given(st.integers(1, 10**6), st.integers(1, 10**4), st.integers(0, 4), st.sampled_from(["=", "≈", "is about"]))
def test_a_rounded_quotient_is_never_refuted(top, bottom, places, relation):
    assert statuses(f"So {top:,} / {bottom} {relation} {top / bottom:,.{places}f}.") in (["checked"], ["unverifiable"])


@given(
    st.lists(st.sampled_from([*'12 .,=+-/×%$()"[]\n`', "**", "is ", " of ", "doi:10.1000/", "http://a"]), max_size=25)
)
def test_every_find_lies_within_the_answer(pieces):
    answer = "".join(pieces)
    assert all(0 <= mention.start < mention.end <= len(answer) for mention in mentions_in(answer))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("It is known (doi:10.1145/3448016.3452841).", ["doi:10.1145/3448016.3452841"]),
        ("See [Lee](https://doi.org/10.1016/S0140-6736(97)11096-0), too.", ["doi:10.1016/s0140-6736(97)11096-0"]),
        ("Nature 1, 10.1038/nature14539; arXiv:2101.00001v2.", ["doi:10.1038/nature14539", "arxiv:2101.00001v2"]),
        ("<https://arxiv.org/pdf/hep-th/9901001.pdf>", ["arxiv:hep-th/9901001"]),
        ("**https://doi.org/10.1007/978-3\\_5?via=x**", ["doi:10.1007/978-3_5"]),
        ("[10.1000/a1](https://doi.org/10.1000/a1)", ["doi:10.1000/a1"] * 2),
        ("It costs 2101.00001 or 10.5000/kg, and 10.1234/5678 is small.", []),
        ("https://journal.example/doi/10.1002/abc.123/full", []),
        ("A DOI looks like doi:10.xxxx/yyyy.", []),
    ],
)
def test_identifiers_are_found_whole(text, names):
    assert [mention.subject for mention in mentions_in(text) if mention.check == "citation"] == names


def test_a_note_lends_its_link_to_the_sentence_that_bears_its_mark():
    answer = 'Lee says "cold water is more dense" [1]. It sinks.\n\n[1]: https://doi.org/10.1000/x1'
    citation, quotation, _ = mentions_in(answer)
    assert (answer[citation.start : citation.end], citation.subject) == ("[1]", "doi:10.1000/x1")
    assert quotation.urls == ("https://doi.org/10.1000/x1",)


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('The [guide](https://a.example/g) says "drain it before the frost."', ["drain it before the frost"]),
        ("According to https://a.example/g, “Drain it. Then **dry** it,” always.", ["Drain it. Then dry it"]),
        ('"Drain it before the frost." ([source](https://a.example/g))', ["Drain it before the frost"]),
        ('> "Drain it before the frost" — https://a.example/g', ["Drain it before the frost"]),
        ('It says "drain it before the frost". Parts are at https://a.example/g.', []),
        ('Click "Add a new pump to the list" at https://a.example/g.', []),
        ('Lee wrote "Winter Care of Small Pumps" (https://a.example/g).', []),
        ('https://a.example/g does not say "drain it before the frost".', []),
        ('https://a.example/g says it is "frost safe".', []),
        ('https://a.example/g says to use 2" pipe with a tee and 3" pipe.', []),
    ],
)
def test_a_quotation_is_words_that_a_linked_page_is_said_to_have(text, quoted):
    found = [(mention.subject, mention.urls) for mention in mentions_in(text) if mention.check == "quote"]
    assert found == [(quotation, ("https://a.example/g",)) for quotation in quoted]
