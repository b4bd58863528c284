import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from connectors.passages import Passage
from connectors.reading import from_text, read
from connectors.reading.splitting import LONGEST, TARGET
from tests.connectors.reading.files import passages, rows, texts
from tests.shared import SHARED, needs_shared


def words(text):
    return re.findall(r"[^\W_]+", text)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Use **only** the *red* [key](https://example.org) with `a  b`.", "Use only the red key with `a b`."),
        ("Pay ~~80~~ 60 euros.<!-- 90 -->", "Pay 60 euros."),
        ("It holds 10<sup>2</sup> m<sup>3</sup> of CO<sub>2</sub>.", "It holds 10² m³ of CO2."),
        ("Give 45[1](#note) units.", "Give 45 [1] units."),
        ("A ﬁne dos\u00adage is 12\u00a0000\u200b IU.", "A fine dosage is 12 000 IU."),
        ("\x1b[32m45\x1b[0m kg", "45 kg"),
        ("-\u00a0Nuts", "Nuts"),
        ("Cafe\u0301 &amp; bar\x0012", "Café & bar 12"),
        ("Order part 5520-\nB for pre-\nand post-flight checks.", "Order part 5520-B for pre- and post-flight checks."),
        ("The limit is not\n45 kg.", "The limit is not 45 kg."),
        ("Home\nPrices\nWe open at nine.", "Home\nPrices\nWe open at nine."),
        ("        The text is indented.\n        It is prose.", "The text is indented. It is prose."),
        ('Shown <span style="display:none">hidden</span> text.', "Shown text."),
    ],
)
def test_text_is_made_plain(source, text):
    assert texts("a.md", source) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "The box is 2*3*4 cm, and a*b is less than c*d.",
        "Use COUNT(*) or MAX(*) in __init__ of my_own_class.",
        "Keep x <y and z> 3, and put <name> in a <table> element.",
        "Open \\\\server\\share and read rates[i](x).",
        "> 50 mg is an overdose.",
        "- 15 °C is the lowest.",
        "# of beds: 40",
        "1992. That was the year.",
        "[1]: Smith",
        "<!-- never closed",
        "News | Sport | Weather",
        "It is 10² or 1½, not 3′.",
    ],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert texts("a.md", text) == [text]


def test_a_passage_keeps_its_place():
    source = "# Leave\n\n## Sick leave\n\nIt is paid. The rates are:\n\n| Day | Pay |\n|-|-|\n| 1 | 80% |\n\n## Other\n"
    assert passages("a.md", source) == [
        Passage("It is paid. The rates are:", ("Leave", "Sick leave")),
        Passage("1 | 80%", ("Leave", "Sick leave"), ("Day", "Pay"), "The rates are:", position=1),
        Passage("Other", ("Leave",), position=2),
    ]


def test_a_heading_that_states_something_can_be_quoted():
    assert texts("a.md", "# Maximum load 500 kg\n\nSee the plate.") == ["Maximum load 500 kg", "See the plate."]


def test_lead_ins():
    source = (
        "Never serve:\n\n- nuts\n  - to children\n- raw eggs\n\nWe open at 9.\n\n1. Unlock.\n\nType:\n\n```sh\nls\n```"
    )
    assert [(passage.lead_in, passage.text) for passage in passages("a.md", source)] == [
        ("", "Never serve:"),
        ("Never serve:", "nuts"),
        ("Never serve: nuts", "to children"),
        ("Never serve:", "raw eggs"),
        ("", "We open at 9."),
        ("", "1. Unlock."),
        ("", "Type:"),
        ("Type:", "ls"),
    ]


def test_cells_stay_in_their_columns():
    found = rows("a.md", "| A | B |\n|-|-|\n| x \\| y | 1 | extra |\n| | 2 |")
    assert found == [(("A", "B", ""), "x ¦ y | 1 | extra"), (("A", "B", ""), " | 2 | ")]


def test_a_long_cell_is_cut_beside_its_key():
    found = texts("a.md", f"| Id | Text |\n|-|-|\n| K-1 | {'It goes on and on. ' * 200}|")
    assert all(text.startswith("K-1 | It") and len(text) < LONGEST for text in found)
    assert " ".join(found).count("on and on") == 200


def test_passages_are_a_few_whole_sentences():
    sentences = [f"Dr. Lee gave {dose}.5 mg on day {dose}." for dose in range(1, 602)]
    found = texts("a.md", " ".join(sentences))
    assert " ".join(found) == " ".join(sentences)
    assert all(text.startswith("Dr.") and text.count("Dr.") <= 5 and len(text) <= TARGET for text in found)


def test_an_endless_run_is_cut_at_spaces_but_not_inside_a_value():
    found = texts("a.md", "take 12 000 mg " * 2000)
    assert " ".join(found) == ("take 12 000 mg " * 2000).strip()
    assert all(len(text) <= LONGEST and not text[-1].isdigit() for text in found)


@pytest.mark.parametrize("opening", [">", "- ", "[", "![", "`", "*", "<"])
def test_deep_nesting_loses_nothing(opening):
    assert texts("a.md", opening * 500 + " end")[-1].endswith("end")


@pytest.mark.parametrize("format", ["markdown", "text"])
@given(st.lists(st.sampled_from([*"*_<>#|`-+.:[]\\=\t", "\n", "\n\n", "    ", " ", None, None, None]), max_size=60))
def test_stray_marks_lose_no_word(format, pieces):
    source = "".join(piece or f" Word{at} " for at, piece in enumerate(pieces))
    found = read(from_text(source, format))
    assert set(words(" ".join(f"{passage.text} {passage.context}" for passage in found))) == set(words(source))
    assert [passage.position for passage in found] == list(range(len(found)))


@needs_shared
@pytest.mark.parametrize("name", ["wice", "ragtruth"])
def test_scraped_text_loses_no_word(name):
    for line in (SHARED / f"data/dev/{name}.jsonl").read_text(encoding="utf-8").split("\n")[:20]:
        for document in json.loads(line)["documents"]:
            kept = " ".join(f"{passage.text} {passage.context}" for passage in read(from_text(document["text"])))
            assert {word for word in words(document["text"]) if word.isascii()} <= set(words(kept))


def test_a_bold_line_heads_what_follows():
    assert passages("a.md", "**Night fares**\n\nPay 4.")[0].headings == ("Night fares",)


def test_a_label_holds_for_the_next_paragraph_only():
    found = passages("a.md", "For children:\n\nPay 2.\n\nKeep the ticket.")
    assert [passage.lead_in for passage in found] == ["", "For children:", ""]


def test_a_heading_that_gives_a_rule_can_be_quoted():
    assert texts("a.md", "# Never lean out\n\nThe windows open.") == ["Never lean out", "The windows open."]


def test_the_last_item_of_a_list_does_not_introduce_a_table():
    assert passages("a.md", "- Bikes\n- Dogs\n\n| Zone | Fare |\n|---|---|\n| A | 4 |")[-1].lead_in == ""


def test_a_box_that_holds_one_thing_named_by_a_heading_is_no_table_of_contents():
    source = "# Contents\n\n- Charger\n- Two cables\n- A strap\n- A case\n\n# Charger\n\nIt takes 5 V."
    assert texts("a.md", source) == ["Charger", "Two cables", "A strap", "A case", "It takes 5 V."]
