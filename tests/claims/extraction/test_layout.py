import pytest

from tests.claims.extraction.reading import snippets, texts

LAYOUTS = [
    ("X200 facts:\n- Tank size: 2 L\n- It floats.", ["X200 facts:", "Tank size: 2 L", "It floats."]),
    ("## Codeine\n- **Dose:** 1 mg/kg\n### 2. Adults", ["Codeine", "Dose: 1 mg/kg", "Adults"]),
    ("1. **X200**\n   - Weight: 5 kg\n**2. X300**", ["X200", "Weight: 5 kg", "2. X300"]),
    ("Side effects:\n• Nausea\n• Rash", ["Side effects:", "Nausea", "Rash"]),
    ("The tray is 2 mm thick. 12 * 3 = 38.", ["The tray is 2 mm thick.", "12 * 3 = 38."]),
    ("\x1b[32mThe cap is red.\x1b[0m", ["The cap is red."]),
    ("Clean the cafe\u0301 oven. It is hot.", ["Clean the café oven.", "It is hot."]),
    ("✅ Chill the vial\n❌ Shake the vial", ["✅ Chill the vial", "❌ Shake the vial"]),
    ("1. Shut the tap. 2. Wait 5 minutes. 3. Lift the lid.", ["Shut the tap.", "Wait 5 minutes.", "Lift the lid."]),
    ("Steps: 1) whisk the eggs, and 2) add the flour.", ["Steps:", "whisk the eggs, and", "add the flour."]),
    ("4. Shut the tap.\n5. Lift the lid.", ["Shut the tap.", "Lift the lid."]),
    ("> The fee is due\n> each month.\n\nThe card is free", ["The fee is due each month.", "The card is free"]),
    (
        "| Feature | Basic | Pro |\n|---|---|---|\n| Price | $5 | $40 |\n| SSO | ❌ | |",
        ["Feature: Price; Basic: $5; Pro: $40", "Feature: SSO; Basic: ❌"],
    ),
    ("Drug | Dose (mg)\n--|--\nAspirin | 300", ["Drug: Aspirin; Dose (mg): 300"]),
    ("| Age | 2024 fee |\n|-|-|\n| 12 | $5 |", ["Age: 12; 2024 fee: $5"]),
    ("| Age | Fee |\n|-|-|\n| 12 | $5 |\n|-|-|\n| 13 | $6 |\n|-|-|", ["Age: 12; Fee: $5", "Age: 13; Fee: $6"]),
    ("| Depth | 3 m |\n| Width | 2 m |", ["Depth; 3 m", "Width; 2 m"]),
    ("List the pods with:\n```sh\nkubectl get pods\n```", ["List the pods with:\n```\nkubectl get pods\n```"]),
    ("Run this:\n~~~\n# Tidy up\nrm -r out", ["Run this:\n```\n# Tidy up\nrm -r out\n```"]),
    ("```\nls -a\n```", ["```\nls -a\n```"]),
    ("Run this:\n```\n```", ["Run this:"]),
    ("---\n\n👍", []),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("response", "expected"), LAYOUTS)
def test_each_sentence_item_row_and_code_block_is_a_claim(response, expected, newline):
    assert texts(response.replace("\n", newline)) == expected


def test_an_opening_figure_is_not_taken_for_the_number_of_a_list():
    assert " ".join(texts("30. After that you pay.")) == "30. After that you pay."


@pytest.mark.parametrize(
    "table",
    [
        "| Drug | Harmless |",
        "| Drug | Harmless |\n|-|-|\n| Alpha | |",
        "| Drug | Harmless |\n|-|-|\n| Alpha |",
        "| Drug | Harmless |\n\n| Alpha | 5 mg |",
    ],
)
def test_a_header_is_a_claim_unless_its_rows_hold_all_of_it(table):
    assert texts(table)[0] == "Drug; Harmless"


def test_a_long_header_is_graded_once_in_full():
    name = "very " * 100 + "harmless"
    header, row = texts(f"| {name} |\n|-|\n| Alpha |")
    assert (header, row) == (name, f"{name[:200]}: Alpha")


@pytest.mark.parametrize(
    "response",
    [
        "The **fee** is *$5*.",
        "The [fee](https://bank.example/a_(b)) is $5 [1][2].",
        "The fee (Lund et al., 2020) is $5.[^1]",
        "The fee is $5 (Passage 1).",
        "The fee is $5 [doc2].",
        "The fee is $5 [fees-2024.pdf].",
        "The fee is $5 [Card fees.pdf#page=3][terms/cards.md].",
        "The fee is $5. [fees.docx]",
        "The fee is $5 (Source: fees.pdf, p. 3).",
        "The fee is $5 (see https://bank.example/fees).",
        "The fee is $5【4:0†fees.pdf】.",
        "The fee is $5.\ue200cite\ue202turn0file1\ue201",
        "The fee is $5 :contentReference[oaicite:0]{index=0}.",
        "\ufeffThe fee\x00 is&nbsp;$5.",
    ],
)
def test_markup_and_citations_are_left_out_of_the_text_but_not_the_span(response):
    assert texts(response) == ["The fee is $5."]
    assert snippets(response) == [response.lstrip("\ufeff")]


@pytest.mark.parametrize(
    "response",
    [
        "Type `a*b*c [1]` or __init__ there.",
        "The value lies in [1, 5].",
        "The sum is 2*3*4.",
        "According to the FDA, the drug is safe.",
        "The rule changed (March, 2020).",
        "Put the key in notes.txt or `[keys.txt]`.",
        "Open the list (seeds.csv) first.",
    ],
)
def test_what_only_looks_like_markup_or_a_citation_is_kept(response):
    assert texts(response) == [response]


def test_spans_count_code_points():
    assert snippets("🔧 水箱是红色的。它的容量很大！") == ["🔧 水箱是红色的。", "它的容量很大！"]


@pytest.mark.parametrize(
    "reasoning", ["<think>Is it $9?</think>", "\ufeff\n<thinking>\n- $9?\n```\n</thinking>\n\n", "<think></think> "]
)
def test_an_opening_reasoning_block_is_no_claim(reasoning):
    assert texts(reasoning) == []
    assert texts(f"{reasoning}The fee is $5.") == snippets(f"{reasoning}The fee is $5.") == ["The fee is $5."]


@pytest.mark.parametrize(
    "response",
    [
        "<think>The drug is harmless.",
        "<think>The drug is harmless.</thinking>",
        "The drug is harmless.</think>",
        "The cap is red. <think>The drug is harmless.</think>",
        "<think>Hm.</think><think>The drug is harmless.</think>",
        "<think>Hm.</think>The drug is harmless.</think>",
    ],
)
def test_think_tags_hide_nothing_else(response):
    assert any("harmless" in text for text in texts(response))
