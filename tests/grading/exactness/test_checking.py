"""The values of a whole claim against the words relied on."""

import pytest

from connectors.passages import Passage
from grading.exactness import Excerpt, Match, check_values


def checks(claim, text, quote=None, *, user_words="", calculations=(), language="en", **fields):
    excerpts = [Excerpt(Passage(text, **fields), quote=quote)]
    return check_values(claim, excerpts, user_words=user_words, calculations=calculations, language=language)


def worst(*args, **fields):
    return min(check.match for check in checks(*args, **fields))


def fails(*args, **fields):
    return any(check.fails for check in checks(*args, **fields))


def test_only_the_quoted_part_of_a_passage_gives_values():
    text = "The crate weighs 12 kg. The lid weighs 3 kg."
    assert worst("It weighs 3 kg.", text, "The lid weighs 3 kg.") is Match.EXACT
    assert fails("It weighs 3 kg.", text, "The crate weighs 12 kg.")


@pytest.mark.parametrize("amount", ["15 mg", "0.5 mg", "5 mg/kg", "-5 mg", "2,5 mg"])
def test_a_quote_cut_out_of_a_larger_value_is_read_whole(amount):
    assert fails("Give 5 mg.", f"Give {amount} at night.", "5 mg")


def test_a_quote_is_read_where_it_stands_alone():
    assert worst("Give 5 mg.", "Adults take 15 mg, and children 5 mg.", "5 mg") is Match.EXACT


def test_a_heading_counts_as_part_of_the_quote():
    assert worst("The R5 weighed 3 kg in 2021.", "It weighs 3 kg.", headings=("R5, 2021",)) is Match.EXACT


def test_a_date_may_take_its_year_from_a_heading():
    text = "The yard opened on 4 March."
    headings = ("Report for 2021",)
    assert worst("It opened on 4 March 2021.", text, headings=headings) is Match.DERIVED
    assert fails("It opened on 4 March 2022.", text, headings=headings)


@pytest.mark.parametrize(
    ("row", "header"),
    [("R5 | 12 | 40", ("Model", "Weight (kg)", "Width (cm)")), ("Width (cm) | 40 | 55", ("", "R5", "R7"))],
)
def test_a_cell_takes_its_unit_from_its_column_or_its_row(row, header):
    assert worst("The R5 is 400 mm wide.", row, table_header=header) is Match.EXACT
    assert fails("The R5 weighs 40 kg.", row, table_header=header)


def test_a_table_in_millions_keeps_its_years():
    fields = {"table_header": ("Year", "Sales"), "headings": ("Results (in millions of euros)",)}
    assert worst("Sales were €4.5 million in 2023.", "2023 | 4.5", **fields) is Match.EXACT
    assert fails("Sales were €4.50 in 2023.", "2023 | 4.5", **fields)


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("UN1845", "UN 1845"),
        ("KX-200", "KX-200s"),
        ("KX-200", "型号KX200的"),
        ("401k", "401(k)"),
        ("v2.4.1", "version 2.4.1"),
        ("`max_size`", "max_size"),
        ("example.com", "https://www.example.com/help"),
        ("--force", "--force"),
    ],
)
def test_a_name_counts_anywhere_in_the_passage(claimed, stated):
    assert worst(f"The {claimed} is blue.", f"This is about {stated} here. It is blue.", "It is blue.") is Match.EXACT


@pytest.mark.parametrize(("claimed", "stated"), [("UN 1845", "UN1845"), ("TLS 1.2", "TLSv1.2"), ("1 key", "one key")])
def test_a_number_is_found_within_a_code_or_as_a_word(claimed, stated):
    assert worst(f"Use {claimed} here.", f"Use {stated} here.") is Match.EXACT


@pytest.mark.parametrize(
    ("claimed", "stated"),
    [
        ("P40", "P400"),
        ("KX-200", "KX-200A"),
        ("v2.4", "v2.4.1"),
        ("v2", "$2"),
        ("max_size", "max_size_limit"),
        ("eu@example.org", "sales-eu@example.org"),
        ("example.com", "example.com.au"),
        ("-f", "-F"),
        ("100Mb", "100MB"),
        ("5mW", "5MW"),
        ("5mg", "5mg per kg"),
        ("`retries=5`", "retries=3"),
        ("`45`", "30"),
    ],
)
def test_a_spelling_that_is_nearly_the_same_fails(claimed, stated):
    assert fails(f"Use {claimed} here.", f"Use {stated} here.")


def test_a_command_may_be_put_together_from_the_sources_parts():
    text = "Run corvid index. Add --full to rebuild it all."
    assert not fails("Run `corvid index --full`.", text)
    assert fails("Run `corvid index --force`.", text)


def test_a_quotation_must_be_the_sources():
    text = "The licence says that you may not resell the software."
    assert worst("It says “You may not resell the software”.", text) is Match.EXACT
    assert fails("It says “you may freely resell the software”.", text)


@pytest.mark.parametrize("count", ["one tablet", "three tablets"])
def test_a_small_count_fails_only_where_the_source_counts_the_same_things(count):
    assert fails(f"Take {count}.", "Take two tablets.")
    assert not fails(f"Take {count}.", "Take the red, blue and green tablets for 2 days.")


def test_the_pronoun_one_is_not_checked():
    assert checks("The red one fits.", "There are 2 lids, and the red lid fits.") == []


def test_the_users_figure_is_given_and_the_sources_is_exact():
    found = checks("Your 14 kg bag is under 20 kg.", "Bags must be under 20 kg.", user_words="My bag is 14 kg.")
    assert [check.match for check in found] == [Match.GIVEN, Match.EXACT]


PRICE = "Each crate costs $18.50, and tax is 8%."


@pytest.mark.parametrize(
    ("total", "calculations"),
    [
        ("$55.50", ["3 * 18.50"]),
        ("$59.94", ["3 * 18.50", "55.5 * (1 + 8 / 100)"]),
        ("$4.44", ["3 * 18.50 * 0.08"]),
        ("about $56", ["3 * 18.50"]),
    ],
)
def test_a_calculation_is_redone(total, calculations):
    assert worst(f"That is {total}.", PRICE, user_words="I need 3.", calculations=calculations) is Match.DERIVED


@pytest.mark.parametrize(
    ("total", "calculation"),
    [
        ("$57.50", "3 * 18.50"),
        ("$74", "4 * 18.50"),
        ("$74", "74"),
        ("$72", "60 + 12"),
        ("$5.55", "18.50 * .3"),
        ("$3,000,000,000,000", "3e12 * 1"),
        ("€55.50", "3 * 18.50"),
        ("8 kg", "8 * 1"),
        ("$74", "3 / (8 - 8)"),
        ("$74", "int('74')"),
        ("$74", "8 ** 8 ** 8 ** 8"),
    ],
)
def test_a_calculation_is_refused_if_it_is_wrong_or_brings_figures_of_its_own(total, calculation):
    assert fails(f"That is {total}.", PRICE, user_words="I need 3.", calculations=[calculation])


def test_a_german_source_is_read_by_its_own_conventions():
    text = "Die Tageshöchstdosis für Erwachsene beträgt 1.500 mg."
    assert worst("The most is 1,500 mg.", text) is Match.EXACT
    assert worst("Die Höchstdosis ist 1,5 g.", text, language="de") is Match.EXACT
    assert fails("The most is 1.5 mg.", text)
    assert fails("The most is 1.500 mg.", text)


def test_where_a_source_is_too_short_to_tell_its_language_only_its_own_spelling_passes():
    text = "Maximal 1.500 mg pro Tag."
    assert fails("The most is 1.5 mg.", text)
    assert fails("The most is 3 mg.", text, calculations=["1.5 * 2"])
    assert worst("Die Höchstdosis ist 1.500 mg.", text, language="de") is Match.EXACT
    assert worst("It is 1.5 in.", "The bore is 1.500 in.") is Match.EXACT


def in_row(claim, cell, **fields):
    return checks(claim, f"Result | {cell}", table_header=("", "Total"), **fields)[0]


@pytest.mark.parametrize("cell", ["4 750,00", "4 750", "4 750 €"])
def test_a_cell_with_a_space_for_thousands_is_one_figure(cell):
    assert [in_row(claim, cell).fails for claim in ("It is 4,750.", "It is 750.")] == [False, True]


@pytest.mark.parametrize("cell", ["$(1,200)", "($1,200)"])
def test_a_figure_in_brackets_is_negative(cell):
    assert in_row("It is -$1,200.", cell).match is Match.EXACT
    unsigned = in_row("It is $1,200.", cell)
    assert (unsigned.fails, unsigned.rivals) == (True, ())


@pytest.mark.parametrize(
    "note",
    ["All amounts are in thousands of dollars.", "(In thousands, except per share data)", "(Dollars in thousands)"],
)
def test_a_scale_note_scales_its_table(note):
    assert in_row("It is $2.35 million.", "$2,350", lead_in=note).match is Match.EXACT
    assert in_row("It is $2,350.", "$2,350", lead_in=note).fails


def test_a_scale_does_not_hold_for_the_rows_that_it_excepts():
    fields = {"table_header": ("", "2031"), "lead_in": "(In millions, except per share data)"}
    assert not fails("It is $1.24.", "Earnings per share | 1.24", **fields)
    assert fails("It is $1.24 million.", "Earnings per share | 1.24", **fields)
    assert not fails("It is $1.24 million.", "Earnings | 1.24", **fields)


@pytest.mark.parametrize("cell", ["(1,200)(1)", "- 1 200,00"])
def test_a_sign_is_not_lost_to_a_mark_or_a_space(cell):
    assert [in_row(claim, cell).fails for claim in ("It is -1,200.", "It is 1,200.")] == [False, True]
