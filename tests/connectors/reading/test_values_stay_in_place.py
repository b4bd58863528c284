"""A value must never come out under another row, column, group or model."""

import pytest
from openpyxl.styles import Font

from tests.connectors.reading.files import drawn, passages, rows, saved, table, texts, typeset
from tests.connectors.reading.test_xlsx import workbook


def placed(name, data):
    return [(passage.lead_in, passage.text) for passage in passages(name, data) if passage.table_header]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", "Adults,\nDose,500 mg\n,\nChildren,\nDose,250 mg\n"),
        ("a.csv", "Item,Value\nAdults,\nDose,500 mg\nChildren,\nDose,250 mg\n"),
        ("a.csv", "Item,Value\nAdults:,\nDose,500 mg\nChildren,\nDose,250 mg\n"),
        ("a.csv", "Adults,\nItem,Value\nDose,500 mg\nChildren,\nItem,Value\nDose,250 mg\n"),
        (
            "a.html",
            "<table><tr><th colspan=2>Adults<tr><td>Dose<td>500 mg<tr><th colspan=2>Children<tr><td>Dose<td>250 mg",
        ),
    ],
)
def test_a_group_never_keeps_the_label_of_the_one_before(name, data):
    found = [(label.rstrip(":"), text) for label, text in placed(name, data)]
    assert found == [("Adults", "Dose | 500 mg"), ("Children", "Dose | 250 mg")]


def test_the_title_of_the_whole_table_stays_with_every_group():
    data = "Aspirin,\nItem,Value\nAdults,\nDose,500 mg\nChildren,\nDose,250 mg\n"
    assert [label for label, _ in placed("a.csv", data)] == ["Aspirin Adults", "Aspirin Children"]


def test_columns_take_the_names_of_the_nearest_header():
    first = ("Loaf", "Time", "Heat")
    second = ("Loaf", "Heat", "Time")
    data = "Loaf,Time,Heat\nRye,55,200\nLoaf,Heat,Time\nSpelt,220,40\nLoaf,Time,Heat\nOat,30,190\n"
    assert [header for header, _ in rows("a.csv", data)] == [first, second, first]


@pytest.mark.parametrize(
    "cells",
    [
        [["Oven", "2 litres"], ["Hob", "9 litres"], ["Grill", "4 litres"]],
        [["R5", "Indoors"], ["R7", "Outdoors"], ["R9", "At sea"]],
        [["Oven", "Yes"], ["Hob", "No"], ["Grill", "No"]],
    ],
)
def test_a_row_in_bold_is_no_header_for_the_rest(cells):
    book = workbook(["Model", "Value"], *cells)
    for cell in (*book.active[1], *book.active[3]):
        cell.font = Font(b=True)
    assert rows("a.xlsx", saved(book)) == [(("Model", "Value"), " | ".join(row)) for row in cells]


@pytest.mark.parametrize(
    "data",
    [
        "Drug\tChild\tAdult\nAspirin\t\t500 mg\nCodeine\t5 mg\nZinc\t1 mg\t2 mg\n",
        "Drug\t\tChild\tAdult\nAspirin\t\t\t500 mg\nCodeine\t\t5 mg\nZinc\t\t1 mg\t2 mg\n",
    ],
)
def test_an_empty_cell_between_tabs_keeps_its_place(data):
    assert texts("a.txt", data) == ["Aspirin |  | 500 mg", "Codeine | 5 mg | ", "Zinc | 1 mg | 2 mg"]


def test_close_rows_in_lower_case_are_not_run_together():
    cells = [("Drug", "Dose"), ("aspirin", "5 mg/kg"), ("codeine", "1 mg/kg"), ("zinc", "2 mg/kg")]

    def page(canvas):
        for y, (name, dose) in zip((700, 682, 670, 658), cells, strict=True):
            canvas.drawString(72, y, name)
            canvas.drawString(200, y, dose)

    assert texts("a.pdf", drawn(page)) == [" | ".join(row) for row in cells[1:]]


def test_a_wrapped_name_is_not_two_rows():
    cells = [["Model", "Supply"], ["Oven without\nsteam", "230 V\n16 A"], ["Hob", "400 V"]]
    assert [text.partition(" | ")[0] for text in texts("a.pdf", typeset([table(cells)]))] == [
        "Oven without steam",
        "Hob",
    ]


def test_a_model_named_over_each_of_its_pages_keeps_them():
    models = ["Model R5"] * 2 + ["Model R7"] * 3

    def sheet(at):
        def page(canvas):
            canvas.drawString(72, 700, f"Valve {at} opens at {at + 3} bar.")
            canvas.setFont("Helvetica-Bold", 12)
            canvas.drawString(72, 790, models[at])

        return page

    assert [passage.headings for passage in passages("a.pdf", drawn(*map(sheet, range(5))))] == [
        (model,) for model in models
    ]


def test_a_wrapped_value_stays_in_its_row():
    cells = [["Drug", "Dose"], ["Aspirin", "5 mg daily for\n3 days"], ["Zinc", "2 mg"]]
    data = typeset([table(cells, ("VALIGN", (0, 0), (-1, -1), "TOP"), is_ruled=False)])
    assert texts("a.pdf", data) == ["Aspirin | 5 mg daily for 3 days", "Zinc | 2 mg"]
