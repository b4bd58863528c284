import pytest

from tests.connectors.reading.files import passages, refusal, rows, texts
from tests.shared import SHARED, needs_shared

STANDARD = """\
Cold Chain Standard                                     May 2021

Contents

   1.  Scope ........................................ 1
   1.1.  Vehicles ................................... 2

1.  Scope

   This standard covers chilled goods that travel for more than
   two hours.  A carrier must log the temperature of every load at

Hauliers' Guild                                         [Page 1]
\f
Cold Chain Standard                                     May 2021

   least once in 15 minutes.  Logs are kept on form CC-
   7 for a year.

1.1.  Vehicles

   A vehicle needs:

   o  a door alarm that sounds in the cab within a minute of the
      door being opened

   o  a second sensor

Hauliers' Guild                                         [Page 2]
"""


def test_a_paged_document():
    scope = ("1. Scope",)
    vehicles = ("1. Scope", "1.1. Vehicles")
    assert [(passage.page, passage.headings, passage.text) for passage in passages("a.txt", STANDARD)] == [
        (1, (), "Cold Chain Standard May 2021"),  # Only the running header names it.
        (
            1,
            scope,
            "This standard covers chilled goods that travel for more than two hours. "
            "A carrier must log the temperature of every load at least once in 15 minutes.",
        ),
        (2, scope, "Logs are kept on form CC-7 for a year."),
        (2, vehicles, "A vehicle needs:"),
        (2, vehicles, "a door alarm that sounds in the cab within a minute of the door being opened"),
        (2, vehicles, "a second sensor"),
    ]


def test_the_page_limit():
    assert refusal("a.txt", STANDARD, max_pages=1).code == "document_too_large"


def test_lines_that_differ_in_a_value_are_no_footer():
    source = "\f".join(f"Crate {name} is sealed.\n\nNet weight: {at} kg" for at, name in enumerate("ABC", 1))
    assert [text for text in texts("a.txt", source) if "Net" in text] == [f"Net weight: {at} kg" for at in (1, 2, 3)]


def test_a_warning_on_every_page_is_kept_once():
    source = "\f".join(f"Crate {name} is sealed.\n\nDo not stack." for name in "ABC")
    assert texts("a.txt", source).count("Do not stack.") == 1


def test_underlined_and_bare_headings():
    source = "Rules\n=====\n\nPool\n----\nNo diving.\n\nSauna\n\nHours\n\nIt opens at 9.\n\nWARNING\n\nIt is hot."
    assert [(passage.headings, passage.text) for passage in passages("a.txt", source)] == [
        (("Rules", "Pool"), "No diving."),
        (("Rules", "Pool", "Sauna", "Hours"), "It opens at 9."),
        (("Rules", "Pool", "Sauna", "Hours"), "WARNING"),
        (("Rules", "Pool", "Sauna", "Hours"), "It is hot."),
    ]


def test_the_contents_of_a_box_are_kept():
    assert texts("a.txt", "Contents\n\nScrews ...... 12\nNuts ...... 4") == ["Screws | 12", "Nuts | 4"]


def test_contents_without_a_title_are_left_out():
    headings = [f"1.{at}. Part {name}" for at, name in enumerate("ABCDEF", 1)]
    source = "\n\n".join([*headings, *(f"{heading}\n\nIt is here." for heading in headings)])
    assert texts("a.txt", source) == ["It is here."] * 6


@pytest.mark.parametrize(
    "source",
    [
        "+------+-----+\n| Good | Max |\n+------+-----+\n| Raw  | 2   |\n"
        "| fish |     |\n+------+-----+\n| Milk | 5   |\n+------+-----+",
        "Good | Max\n---- | ---\nRaw fish | 2\nMilk | 5",
        "Good       Max\n--------   ---\nRaw fish     2\nMilk         5",
        "  Good       Max\n  Raw fish   2\n  Milk       5",
        "Good\tMax\nRaw fish\t2\nMilk\t5",
    ],
)
def test_tables(source):
    assert rows("a.txt", source) == [(("Good", "Max"), "Raw fish | 2"), (("Good", "Max"), "Milk | 5")]


def test_inset_code_keeps_its_lines():
    found = passages("a.txt", "Send this request to the server:\n\n    GET /a\n    Host: b")
    assert (found[1].lead_in, found[1].text) == ("Send this request to the server:", "GET /a\nHost: b")


@needs_shared
def test_a_real_standard():
    found = passages("a.txt", (SHARED / "data/versioned/rfc2616.txt").read_bytes())
    assert not any("[Page" in passage.text or "......" in passage.text for passage in found)
    gone = next(passage for passage in found if passage.headings[-1:] == ("10.4.11 410 Gone",))
    assert (gone.headings[0], gone.page) == ("10 Status Code Definitions", 68)


@pytest.mark.parametrize("line", ["Maximum load 500 kg", "Deposit $40"])
def test_a_line_that_states_a_value_heads_nothing(line):
    found = passages("a.txt", f"{line}\n\nThe lift stops at every floor.")
    assert [(passage.headings, passage.text) for passage in found] == [
        ((), line),
        ((), "The lift stops at every floor."),
    ]


def test_an_unnumbered_section_ends_the_last_numbered_one():
    source = "1. Scope\n\n1.1 Vans\n\nVans are cooled.\n\nGlossary\n\nA van has four wheels."
    assert passages("a.txt", source)[-1].headings == ("Glossary",)


def test_a_grammar_is_no_table():
    assert rows("a.txt", 'unit   = "kg"    ; mass\n       | "m"     ; length\n       | "s"     ; time') == []


@pytest.mark.parametrize(("loads", "kept"), [((5, 5, 5, 5), [5]), ((5, 5, 8, 8), [5, 5, 8, 8])])
def test_a_value_in_the_margin_is_kept_wherever_it_tells_pages_apart(loads, kept):
    source = "\f".join(f"Crate {name} is sealed.\n\nLoad: {load} kg" for name, load in zip("ABCD", loads, strict=True))
    assert [text for text in texts("a.txt", source) if "Load" in text] == [f"Load: {load} kg" for load in kept]
