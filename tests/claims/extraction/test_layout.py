import pytest

from tests.claims.extraction.reading import scored, snippets

LAYOUTS = [
    ("X200 facts:\n- Tank size: 2 L\n- It floats.", ["For the X200, the tank size is 2 L.", "The X200 floats."]),
    (
        "## Codeine\n### Children\n- **Dose:** 1 mg/kg\n### Adults\nThe dose is 30 mg.",
        ["For codeine, for children, the dose is 1 mg/kg.", "For codeine, for adults, the dose is 30 mg."],
    ),
    (
        "1. **X200**\n   - Weight: 5 kg\n2. **X300**\n   - Weight: 7 kg",
        ["For the X200, the weight is 5 kg.", "For the X300, the weight is 7 kg."],
    ),
    ("Side effects:\n• Nausea\n• Rash", ["Side effects include nausea.", "Side effects include rash."]),
    ("The policy does not cover:\n- Floods", ["The policy does not cover floods."]),
    ("You are not covered if:\n- the car is unlocked", ["You are not covered if the car is unlocked."]),
    ("Never do the following:\n1. Drive at night", ["Do not drive at night."]),
    ("You must do one of the following:\n- Pay $50", ["You must do one of the following: Pay $50."]),
    (
        "Avoid:\n- Rye\n\n| Loaf | Time |\n|---|---|\n| Spelt | 40 minutes |",
        ["Avoid rye.", "The time for spelt is 40 minutes."],
    ),
    ("The tray is 2 mm thick. 12 * 3 = 38.", ["The tray is 2 mm thick.", "12 * 3 = 38."]),
    ("If it is on:\n- The fan turns.", ["If it is on: The fan turns."]),
    ("\x1b[32mThe cap is red.\x1b[0m", ["The cap is red."]),
    ("Clean the cafe\u0301 oven. It is hot.", ["Clean the café oven.", "The café oven is hot."]),
    ("Avoid:\n* Grapefruit", ["Avoid grapefruit."]),
    ("**Don'ts**\n- Freeze the vial\n\nShake the vial.", ["Do not freeze the vial.", "Shake the vial."]),
    ("✅ Chill the vial\n❌ Shake the vial", ["Chill the vial.", "Do not shake the vial."]),
    ("## Myths\n- Sugar causes colds.", ["It is a myth that sugar causes colds."]),
    ("If it stalls:\n1. Pick a field.\n\nThe wing is red.", ["If it stalls, pick a field.", "The wing is red."]),
    ("Here are the steps to reset it:\n1. Hold the button.", ["To reset it, hold the button."]),
    ("1. Shut the tap. 2. Wait 5 minutes. 3. Lift the lid.", ["Shut the tap.", "Wait 5 minutes.", "Lift the lid."]),
    ("Steps: 1) whisk the eggs, and 2) add the flour.", ["Whisk the eggs.", "Add the flour."]),
    ("# The drug is safe for infants\nAsk a doctor.", ["The drug is safe for infants.", "Ask a doctor."]),
    (
        "Banned foods:\n- Wheat\n  - Spelt is a wheat.",
        ["Banned foods include wheat.", "For banned foods, spelt is a wheat."],
    ),
    ("> The fee is due\n> each month.\n\nThe card is free", ["The fee is due each month.", "The card is free."]),
    (
        "| Feature | Basic | Pro |\n|---|---|---|\n| Price | $5 | $40 |\n| SSO | ❌ | |",
        ["The price for Basic is $5.", "The price for Pro is $40.", "SSO for Basic: no."],
    ),
    ("Drug | Dose (mg)\n--|--\nAspirin | 300", ["The dose for aspirin is 300 mg."]),
    ("| Age | 2024 fee |\n|-|-|\n| 12 | $5 |", ["The 2024 fee for age 12 is $5."]),
    ("| Depth | 3 m |\n| Width | 2 m |", ["The depth is 3 m.", "The width is 2 m."]),
    ("List the pods with:\n```sh\nkubectl get pods\n```", ["List the pods with: `kubectl get pods`."]),
    ("Passage 2 (Ubuntu):\n- Restart the service.", ["For Ubuntu, restart the service."]),
    ("Here is a summary in 80 words. The mill has shut.", ["The mill has shut."]),
    ("Here is a summary in 80 words: The mill has shut.", ["The mill has shut."]),
    ("## Leases\nA lease runs for 3 years.", ["A lease runs for 3 years."]),
    ("## Annual Percentage Rate (APR)\nThe APR is fixed.", ["The APR is fixed."]),
    ("The main differences between tea and coffee are:\n- Tea is brewed from leaves.", ["Tea is brewed from leaves."]),
    ("Adults: 2 tablets. Repeat every 4 hours.", ["Adults: 2 tablets.", "For adults, repeat every 4 hours."]),
    ("Run this:\n~~~\n# Tidy up\nrm -r out", ["Run this:\n```\n# Tidy up\nrm -r out\n```"]),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("response", "expected"), LAYOUTS)
def test_claims_carry_what_their_layout_says(response, expected, newline):
    assert scored(response.replace("\n", newline)) == expected


def test_a_heading_that_no_claim_takes_up_is_scored_itself():
    assert scored("# Safe for infants\nHope this helps!") == ["Safe for infants"]


def test_code_alone_is_joined_with_the_question():
    assert scored("```\nls -a\n```", "How do I list files?") == ["To list files: `ls -a`."]


@pytest.mark.parametrize(
    "response",
    [
        "The **fee** is *$5*.",
        "The [fee](https://bank.example/a_(b)) is $5 [1][2].",
        "The fee (Lund et al., 2020) is $5.[^1]",
        "According to passage 2, the fee is $5.",
        "The fee is $5 (step 2).",
        "The fee is $5, as stated in the provided documents.",
        "Therefore, according to the context, the fee is $5.",
        "The passages suggest that the fee is $5 ( passage 1).",
        "The third passage specifically states that the fee is $5.",
        "In passage 2, it says that the fee is $5.",
        "From the passages, the fee is $5.",
        "The answer to your question is: The fee is $5.",
        "Passage 1 states that the fee is $5 (Passage 1).",
        "💳 The fee\x00 is&nbsp;$5 🎉",
        "\ufeffHowever, I think the fee is $5.",
    ],
)
def test_markup_citations_and_framing_are_left_out_of_the_text_but_not_the_span(response):
    assert scored(response) == ["The fee is $5."]
    assert snippets(response) == [response.lstrip("\ufeff")]


@pytest.mark.parametrize(
    "response",
    [
        "Type `a*b*c [1]` or __init__ there.",
        "The value lies in [1, 5].",
        "The sum is 2*3*4.",
        "According to the FDA, the drug is safe.",
        "According to Article 5, the drug is safe.",
        "In the search results, the drug is first.",
        "After the vote, Hope resigned.",
        "I don't think the drug is safe.",
        "The rule changed (March, 2020).",
    ],
)
def test_what_only_looks_like_markup_or_framing_is_kept(response):
    assert scored(response) == [response]


def test_spans_count_code_points():
    assert snippets("🔧 水箱是红色的。它的容量很大！") == ["🔧 水箱是红色的。", "它的容量很大！"]


STEP = "loosen the old soil around the roots with a fork"


@pytest.mark.parametrize(
    ("lead", "marker"), [("To repot a fern:", "1."), ("To repot a fern, follow these steps:", "-")]
)
def test_a_plain_goal_goes_with_the_first_step_with_figures_and_with_brief_steps(lead, marker):
    steps = [
        "Ease the whole plant gently out of its old pot",
        STEP,
        "Trim 2 cm off the longest brown roots",
        "Add soil",
    ]
    assert scored(lead + "".join(f"\n{marker} {step}." for step in steps)) == [
        "To repot a fern, ease the whole plant gently out of its old pot.",
        "Loosen the old soil around the roots with a fork.",
        "To repot a fern, trim 2 cm off the longest brown roots.",
        "To repot a fern, add soil.",
    ]


@pytest.mark.parametrize(
    "scope",
    [
        "For the P40",
        "If the pump is hot",
        "To reset the P40",
        "To repot a Boston fern",
        "To repot a fern in winter",
        "To repot 3 ferns",
        "To avoid rot",
    ],
)
def test_a_condition_or_a_scope_goes_with_every_step(scope):
    assert scored(f"{scope}:\n1. Lift the lid.\n2. {STEP}.")[-1] == f"{scope}, {STEP}."


@pytest.mark.parametrize(
    "response",
    [
        f"To save a fern:\n- Add soil.\n- {STEP}.",
        f"Here are two ways to save a fern:\n1. Add soil.\n2. {STEP}.",
        f"To save a fern:\n1. Add soil.\n2. {STEP}.\n\nTo kill a fern:\n1. Add salt.",
    ],
)
def test_a_purpose_goes_with_each_of_several_ways_and_where_there_is_another_list(response):
    assert scored(response)[1] == f"To save a fern, {STEP}."


@pytest.mark.parametrize("lead", ["To do this:", "To get started, follow these steps:", "Here is how to do it:"])
def test_a_purpose_that_says_nothing_is_not_carried(lead):
    assert scored(f"{lead}\n1. Lift the lid.") == ["Lift the lid."]


def test_a_purpose_given_twice_is_carried_once():
    response = "Here is how you can boil rice:\n\nTo boil rice, follow these steps:\n\n* Rinse the grains."
    assert scored(response) == ["To boil rice, rinse the grains."]
