from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from connectors.reading.xlsx.display import display
from tests.connectors.reading.files import passages, refusal, rezipped, rows, saved, texts

SHEET = "xl/worksheets/sheet1.xml"
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'


def workbook(*cells):
    book = openpyxl.Workbook()
    for row in cells:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "General", "0.0000001"),
        (0.075, "0.0%", "7.5%"),
        (5, '0"%"', "5%"),
        (2.675, "0.00", "2.68"),
        (0.5, "#.##", "0.5"),
        (1234567, "#,##0", "1,234,567"),
        (1234567, '0.0,,"M"', "1.2M"),
        (-1200, ACCOUNTING, "-$1,200.00"),
        (0, ACCOUNTING, "$-"),
        (-3, "0;[Red]0", "-3"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (12, 'General" kg"', "12 kg"),
        (42, "00000", "00042"),
        (5551234, "000-0000", "555-1234"),
        (1.75, "# ?/?", "1 3/4"),
        (12500, "0.00E+00", "1.25E+04"),
        (7, ";;;", ""),
        (True, "General", "TRUE"),
        (datetime.combine(date(2025, 4, 3), time()), "mm-dd-yy", "2025-04-03"),
        (date(2025, 4, 3), "d-mmm-yy", "3 April 2025"),
        (date(2025, 4, 1), "mmm-yy", "April 2025"),
        (datetime.combine(date(2025, 4, 3), time(14, 5)), "m/d/yy h:mm", "2025-04-03 14:05"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (timedelta(hours=37, minutes=30), "[h]:mm", "37:30"),
    ],
)
def test_values_as_displayed(value, pattern, text):
    assert display(value, pattern) == text


def test_every_visible_sheet_with_titles_and_merged_cells():
    book = workbook(
        ["Rates for 2025"], [], ["Term", "Rate", None], [None, "Fixed", "Floating"], ["1 year", 0.04, 0.035]
    )
    sheet = book.active
    sheet.title = "Loans"
    for area in ("A1:C1", "A3:A4", "B3:C3"):
        sheet.merge_cells(area)
    sheet["B5"].number_format = sheet["C5"].number_format = "0.0%"
    sheet["XFD1048576"].font = Font(bold=True)
    book.create_sheet("Old").append(["Secret"])
    book["Old"].sheet_state = "hidden"
    book.create_sheet("Notes").append(["Rates may change."])
    assert [(p.headings, p.lead_in, p.table_header, p.text) for p in passages("a.xlsx", saved(book))] == [
        (("Loans",), "", (), "Rates for 2025"),
        (("Loans",), "Rates for 2025", ("Term", "Rate Fixed", "Rate Floating"), "1 year | 4.0% | 3.5%"),
        (("Notes",), "", (), "Rates may change."),
    ]


def test_hidden_and_struck_cells_are_not_evidence():
    area = CellRichText(
        "10", TextBlock(InlineFont(vertAlign="superscript"), "2"), TextBlock(InlineFont(strike=True), "9")
    )
    book = workbook(["Room", "Cost", "Area"], ["A", 1, area], ["B", 2, 20], ["C", 3, 30])
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[3].hidden = True
    book.active["C4"].font = Font(strike=True)
    assert texts("a.xlsx", saved(book)) == ["A | 10²", "C | "]


def test_rows_that_a_filter_hides_are_read():
    book = workbook(["Room", "Area"], ["A", 10], ["B", 20])
    book.active.auto_filter.ref = "A1:B3"
    book.active.auto_filter.add_filter_column(0, ["A"])
    book.active.row_dimensions[3].hidden = True
    assert texts("a.xlsx", saved(book)) == ["A | 10", "B | 20"]


def with_result(result):
    data = saved(workbook(["Room", "Area"], ["A", "=3*4"]))
    return rezipped(
        data, SHEET, lambda xml: xml.replace(b"<v></v>", b"<v/>").replace(b"<v />", b"<v/>").replace(b"<v/>", result)
    )


def test_a_formula_gives_its_saved_result():
    assert rows("a.xlsx", with_result(b"<v>12</v>")) == [(("Room", "Area"), "A | 12")]


@pytest.mark.parametrize("result", [b"<v/>", b"<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_refused_by_cell(result):
    error = refusal("a.xlsx", with_result(result))
    assert error.code == "uncalculated_formulas"
    assert "Sheet!B2" in error.message


@pytest.mark.parametrize("cells", [b"A1:XFD1048576", b"$a$1:$xfd$1048576", b"A:XFD", b"A1&#58;XFD1048576"])
def test_a_merge_of_the_whole_sheet_is_refused(cells):
    merge = b'</sheetData><mergeCells><mergeCell ref="%s"/></mergeCells>' % cells
    data = rezipped(saved(workbook(["A"])), SHEET, lambda xml: xml.replace(b"</sheetData>", merge))
    assert refusal("a.xlsx", data).code == "document_too_large"
