"""A procedure is returned whole, with all that is beside it, or not at all."""

import pytest

from claims.extraction import segments
from reliance.guard.editing import ClaimEdit, edit
from tests.claims.extraction.reading import accounted
from tests.reliance.gateways.test_guarding import GAP, WRONG, guard
from tests.tenants import CHARGE, SWITCH, UNCLAIMED, source

FEE = "The fee is $5."
TAX = "The tax is 4%."
RATE = "The rate is 3%."
STEPS = "Do this:\n1. Close the valve.\n2. Open the lid."
WARNING = "The tank is at 99 bar."


def edited(*blocks, placeholder="[…]"):
    """A claim is barred if it holds 99. A heading, a lead-in and an exclamation are not scored."""
    response = "\n\n".join(blocks)
    pieces = []
    for draft in accounted(response):
        is_scored = draft.text.endswith((".", "```")) or "99" in draft.text
        instructs = is_scored and draft.text.startswith(("Close", "Open", "Never", "Run", "You must"))
        pieces.append(
            ClaimEdit(
                draft.start, draft.end, draft.text, scored=is_scored, barred="99" in draft.text, instructs=instructs
            )
        )
    return edit(response, pieces, placeholder).text


@pytest.mark.parametrize(
    "procedure",
    [
        f"{WARNING}\n\n{STEPS}",
        f"{STEPS}\n\n> {WARNING}",
        f"{STEPS}\n3. Never go above 99 bar.",
        f"{STEPS}\n   - {WARNING}",
        f"{STEPS}\n\nGood luck!\n\n{WARNING}",
        f"## Warning\n{WARNING}\n## Steps\n{STEPS}",
        f"Warnings:\n- {WARNING}\n- {TAX}\n\n{STEPS}",
        f"1. Close the valve.\n\n   {TAX}\n\n2. Open the lid.\n\n   {WARNING}",
        f"### First\nClose the valve.\n### Second\nOpen the lid. {WARNING}",
        f"Close the valve. Open the lid. {WARNING}",
        f"{WARNING}\n\nClose the inlet, open the drain valve, then remove the filter.",
        f"Open the lid slowly. {WARNING}",
        f"- Close the valve.\n- {WARNING}",
        f"{WARNING} Do this: 1. Close the valve. 2. Open the lid.",
        f"1. Close the valve.\n2. Run this:\n```\nOpen lid\n```\n3. Open the lid.\n\n{WARNING}",
    ],
)
@pytest.mark.parametrize("placeholder", ["[…]", ""])
def test_no_step_is_returned_when_a_statement_in_or_beside_it_is_left_out(procedure, placeholder):
    text = edited(FEE, procedure, placeholder=placeholder)
    assert text.startswith(FEE)
    assert [words for words in ("Close", "Open", "Do this", "99") if words in text] == []


def test_the_statements_around_a_withheld_procedure_stay():
    assert edited(f"{FEE} {WARNING}", STEPS, TAX) == f"{FEE} […]\n\n[…]\n1. […]\n2. […]\n\n{TAX}"


def test_a_procedure_stays_when_the_omission_is_further_off():
    assert edited(STEPS, FEE, WARNING) == f"{STEPS}\n\n{FEE}\n\n[…]"
    assert edited(STEPS, FEE, TAX, RATE, "- Never go above 99 bar.").startswith(STEPS)


def test_what_goes_with_one_procedure_can_break_the_next():
    leaning = ["It is hot.", "It is full.", "It is heavy."]
    assert "Close" not in edited(FEE, f"{WARNING} {TAX}", "- Open the tap.", *leaning, STEPS)


@pytest.mark.parametrize(
    "procedure",
    [
        f"Type this:\n```\nwipe Ventil\n```\n\n{WARNING}",
        f"{WARNING}\n\n{TAX}\n~~~\nwipe Ventil\n~~~",
        "1. Ventil öffnen. 2. Deckel abnehmen. 3. Filter wechseln.\n\nAchtung: 99 bar.",
        "1. Ventil öffnen.\n2. 99 Schrauben lösen.\n3. Filter wechseln.",
        f"a) The Ventil is opened.\nb) The Filter is taken off.\n\n{WARNING}",
        f"**1. Ventil** öffnen.\n**2. Filter** wechseln.\n\n{WARNING}",
    ],
)
def test_numbers_and_code_make_a_procedure_whatever_its_words(procedure):
    text = edited(FEE, procedure)
    assert text.startswith(FEE)
    assert [word for word in ("Ventil", "Filter", "99") if word in text] == []


def test_a_lone_rule_and_a_bulleted_list_with_no_command_are_no_procedures():
    rule = "You must pay monthly."
    assert edited(f"{rule} {WARNING}") == f"{rule} […]"
    assert edited(f"- {FEE}\n- {rule}\n- {WARNING}") == f"- {FEE}\n- {rule}\n- […]"


def test_a_missing_item_is_marked_even_with_no_placeholder():
    assert edited(f"- {FEE}\n- {WARNING}\n- {TAX}", placeholder="") == f"- {FEE}\n- […]\n- {TAX}"


@pytest.mark.parametrize("types", [{}, {"claim_types": [{"name": "statement", "description": "Anything."}]}])
def test_the_route_withholds_verified_steps_whatever_the_organizations_types(newcomer, types):
    newcomer.apply([source()], **types)
    guarded = guard(newcomer, newcomer.verify(f"{CHARGE}\n\n1. {UNCLAIMED}\n2. {SWITCH}\n\n{WRONG}"))
    assert guarded["text"] == f"{CHARGE}\n\n1. {GAP}\n2. {GAP}\n\n{GAP}"
    assert (guarded["claims"][1]["decision"], guarded["claims"][1]["treatment"]) == ("allow", "left_out")


def test_a_procedure_is_withheld_though_the_cache_drops_the_answer_meanwhile(monkeypatch):
    monkeypatch.setattr(segments, "read_segments", segments.read_segments.__wrapped__)
    assert "Close the valve" not in edited(WARNING, STEPS)
