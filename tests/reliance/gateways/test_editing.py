import pytest
from hypothesis import given
from hypothesis import strategies as st

from reliance.guard.editing import ClaimEdit, edit
from tests.claims.extraction.reading import accounted, listed


def edited(response, *claims, placeholder="[…]"):
    """A claim is barred if it holds 99 and doubted if it holds 77. Any other that ends in "!" or ":" is not scored."""
    pieces = [
        ClaimEdit(
            draft.start,
            draft.end,
            draft.text,
            scored="99" in draft.text or not draft.text.endswith(("!", ":")),
            barred="99" in draft.text,
            caveat="[?]" if "77" in draft.text else "",
        )
        for draft in accounted(response, *listed(response, *claims))
    ]
    return edit(response, pieces, placeholder).text


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("The fee is $5. The tax is 99%. The rate is 3%.", "The fee is $5. […] The rate is 3%."),
        ("The fee is $5. The tax is 99%. The rate is 99%.", "The fee is $5. […]"),
        ("The fee is $5, and the tax is 99%.", "The fee is $5. […]"),
        ("The fee is $5. The rate is 3%, and\nthe tax is 99%.", "The fee is $5. […]"),
        ("The fee is $5. For children the dose is 99 mg, and the limit is 20 mg.", "The fee is $5. […]"),
        ("The fee is $5. If you cancel late, the deposit is $99 and the fine is $20.", "The fee is $5. […]"),
        ("The fee is $5. Use a | b on port 99.", "The fee is $5. […]"),
        ("The X100 is red. The X200 costs $99. Nice! It weighs 5 kg.", "The X100 is red. […] Nice! […]"),
        ("The X200 costs $99. The X100 is red. It weighs 5 kg.", "[…] The X100 is red. It weighs 5 kg."),
        ("The X100 is red. The X200 replaces the X99. It weighs 5 kg.", "The X100 is red. […]"),
        (
            "- The valve is red.\n- The wait is 99 minutes.\n- The lid is blue.\n",
            "- The valve is red.\n- […]\n- The lid is blue.\n",
        ),
        ("The policy does not cover:\n\n- Floods\n- 99 fires\n", "The policy does not cover:\n\n- Floods\n- […]\n"),
        (
            "| Drug | Dose | Max |\n|---|---|---|\n| Alpha | 99 mg | 4 g |\n| Beta | 20 mg | 1 g |\n",
            "| Drug | Dose | Max |\n|---|---|---|\n| […] |\n| Beta | 20 mg | 1 g |\n",
        ),
        (
            "Drug | Dose | Max\n---|---|---\nAlpha | 99 mg | 4 g\nBeta | 20 mg | 1 g\n",
            "Drug | Dose | Max\n---|---|---\n| […] |\nBeta | 20 mg | 1 g\n",
        ),
        ("The fee is $5.\n\nRun this:\n\n```sh\nreset 99\n```\n", "The fee is $5.\n\n[…]\n"),
        ("😀 The fee is $5. **The tax is 99%.** Hope that helps!", "😀 The fee is $5. […] Hope that helps!"),
        ("Sure! The tax is 99%. Hope that helps!", ""),
    ],
)
def test_leaving_out_changes_the_sense_of_nothing_else(response, expected):
    assert edited(response) == expected


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("The fee is $77. The tax is 4%.", "The fee is $77. [?] The tax is 4%."),
        ("The fee is $77, and the tax is 4%.", "The fee is $77 [?], and the tax is 4%."),
        ("The fee is $77, and the tax is 99%.", "The fee is $77. [?] […]"),
        ("| Drug | Dose |\n|---|---|\n| Alpha | 77 mg |", "| Drug | Dose |\n|---|---|\n| Alpha | 77 mg [?] |"),
        ("Run this:\n\n```sh\nreset 77\n```\n", "Run this:\n\n```sh\nreset 77\n```\n\n[?]\n"),
    ],
)
def test_a_caveat_follows_its_claim(response, expected):
    assert edited(response) == expected


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("Never do these above 99 °C:\n- Open the lid\n- Shake it", "[…]\n- […]\n- […]"),
        ("Avoid all of these above 99 °C.\n- Open the lid", "[…]\n- […]"),
        ("- Children under 99 kg\n  - Give 5 mg\n- Adults\n  - Give 9 mg", "- […]\n  - […]\n- Adults\n  - Give 9 mg"),
        ("# Over 99 kg\n## Dose\nGive 5 mg.\n# Others\nGive 2 mg.", "# […]\n## […]\n[…]\n# Others\nGive 2 mg."),
        ("Never do this above 99 °C:\n\nOpen the lid. Shake the jar.\n\nWear gloves.", "[…]\n\n[…]\n\nWear gloves."),
        ("The oven reaches 99 °C, and you must never do these:\n- Open the lid", "[…]\n- […]"),
        ("The X99 is red. It must never be used for boiling.\n- Milk", "[…]\n- […]"),
        ("Never run this on the X99.\n```\nwipe\n```", "[…]\n[…]"),
        ("|Never|Over 99|\n|-|-|\n|Shake it||\n|Open it||", "| […] |\n|-|-|\n| […] |\n| […] |"),
        ("Never run these:\n```\nwipe 99\n```\n```\nhalt\n```", "[…]\n[…]"),
        ("Doses over 99 kg:\n\n|Drug|Dose|\n|-|-|\n|Alpha|5 mg|", "[…]\n\n|    |    |\n|-|-|\n| […] |"),
    ],
)
def test_nothing_is_shown_without_its_lead_in(rest, expected):
    assert edited(f"The fee is $5.\n\n{rest}") == f"The fee is $5.\n\n{expected}"


def test_a_columns_name_goes_with_its_last_cell():
    table = "|Drug|Harmless|\n|-|-|\n|Alpha|99 mg|\n|Beta||"
    assert edited(table) == "|Drug|        |\n|-|-|\n| […] |\n|Beta||"


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("Do not ever run the pump dry, and the fee is $99.", "Do not ever run the pump dry. […]"),
        ("The fee is $5. The X99 is red. It must never run the pump dry.", "The fee is $5. […]"),
    ],
)
def test_a_listed_part_of_a_sentence_is_never_shown_alone(response, expected):
    assert edited(response, "run the pump dry") == expected


REASONING = "<think>The fee is $5. Or is it secret?</think>\n\n"


@pytest.mark.parametrize("claims", [[], ["The fee is $5."], ["is it secret"], [f"{REASONING}The fee is $5."]])
@pytest.mark.parametrize("rest", ["", " The tax is 99%."])
def test_reasoning_is_dropped_wherever_the_listed_claims_lie(claims, rest):
    assert edited(f"{REASONING}The fee is $5.{rest}", *claims) == "The fee is $5." + (" […]" if rest else "")


def test_an_empty_placeholder_leaves_no_mark():
    assert edited("The fee is $5. The tax is 99%. The rate is 3%.", placeholder="") == "The fee is $5. The rate is 3%."


def test_a_sentence_that_leans_on_an_omission_stays_if_its_claim_names_the_subject():
    opinion = "I love the X200."
    fact = "It weighs 5 kg."
    pieces = [ClaimEdit(0, 16, opinion, scored=False, barred=True), ClaimEdit(17, 32, "The X200 weighs 5 kg.")]
    assert edit(f"{opinion} {fact}", pieces, "[…]").text == "[…] The X200 weighs 5 kg."


def test_claims_that_share_a_span_go_together():
    shared = "The red pump costs $99."
    other = "The fee is $5."
    pieces = [
        ClaimEdit(0, len(shared), "The pump is red, at ninety-nine dollars."),
        ClaimEdit(0, len(shared), "The pump costs $99.", barred=True),
        ClaimEdit(len(shared) + 1, len(shared) + 1 + len(other), other),
    ]
    result = edit(f"{shared} {other}", pieces, "[…]")
    assert (result.text, result.treatments) == ("[…] The fee is $5.", ["left_out", "left_out", "kept"])


@given(
    st.lists(st.sampled_from([" ", ". ", ", and ", "\n", "\n\n- ", " | ", "\n| "]), min_size=8, max_size=8),
    st.lists(st.tuples(st.integers(0, 7), st.integers(1, 3), st.booleans(), st.booleans()), min_size=1, max_size=8),
)
def test_no_word_of_a_barred_span_survives_however_spans_overlap(joints, spans):
    response = "".join(f"w{number}x{joint}" for number, joint in enumerate(joints))
    pieces = []
    for first, length, barred, doubted in spans:
        start = response.index(f"w{first}x")
        end = response.index(f"w{min(first + length - 1, 7)}x") + 3
        pieces.append(ClaimEdit(start, end, response[start:end], barred=barred, caveat="[?]" * doubted))
    result = edit(response, pieces, "[…]")
    for piece, treatment in zip(pieces, result.treatments, strict=True):
        held = [f"w{number}x" for number in range(8) if f"w{number}x" in piece.text]
        if piece.barred:
            assert treatment == "left_out"
            assert not any(word in result.text for word in held)
        elif treatment != "left_out":
            assert all(word in result.text for word in held)
    if not any(piece.barred or piece.caveat for piece in pieces):
        assert result.text == response
