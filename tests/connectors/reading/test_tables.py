"""Tables as accountants, spreadsheets and typesetters make them. Each figure keeps its names, or is in doubt."""

import pytest

from tests.connectors.reading.files import notices, passages, rows, texts


def html(*table_rows):
    cells = ("".join(cell if cell.startswith("<") else f"<td>{cell}</td>" for cell in row) for row in table_rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def doubted(name, data):
    return [passage.text for passage in passages(name, data) if passage.in_doubt]


def test_signs_in_cells_of_their_own_join_their_figure():
    table = html(
        ["", "<td colspan=2>2031</td>", "", "<td colspan=2>2030</td>", ""],
        ["Grants", "$", "1,200", "", "$", "(300", ")"],
        ["Fees", "<td colspan=2>75</td>", "", "", "—", ""],
        ["Margin", "", "4.2", "%", "", "(1.1", ")%"],
    )
    header = ("", "2031", "2030")
    assert rows("a.html", table) == [
        (header, "Grants | $1,200 | $(300)"),
        (header, "Fees | 75 | —"),
        (header, "Margin | 4.2% | (1.1)%"),
    ]


def test_a_column_of_units_stays_a_column():
    assert texts("a.csv", "Test,Min,Max,Unit\nMoisture,10,14,%\nAsh,1,2,%") == [
        "Moisture | 10 | 14 | %",
        "Ash | 1 | 2 | %",
    ]


@pytest.mark.parametrize("banners", [",North,,South,", ",,North,,South"])
def test_a_banner_that_is_not_merged_covers_its_round_of_names(banners):
    [(header, _)] = rows("a.csv", f"{banners}\nCrop,Sown,Sold,Sown,Sold\nOats,4,3,9,8")
    assert header == ("Crop", "North Sown", "North Sold", "South Sown", "South Sold")


def test_a_banner_in_the_middle_of_its_columns_covers_them():
    [(header, _)] = rows("a.csv", ",,Home,,,Away,\nTeam,Won,Lost,Tied,Goals,Cards,Fouls\nReds,4,3,1,9,2,8")
    assert header[1:5] == ("Home Won", "Home Lost", "Home Tied", "Away Goals")


def test_a_row_with_a_name_of_its_own_takes_no_other():
    assert texts("a.csv", "Code,Item,Price\nA1,Kettle,25\n,Gift wrap,3\nA2,Toaster,32")[1] == " | Gift wrap | 3"


def test_a_table_under_a_heading_of_its_own_takes_no_header():
    page = html(["Plan", "Price"], ["Basic", "10"]) + "<h2>Storage</h2>" + html(["Basic", "50"], ["Pro", "500"])
    assert rows("a.html", page)[1] == (("", ""), "Basic | 50")


def test_three_rows_of_names_and_one_of_units():
    table = ",2031,,,\n,Spring,,Autumn,\nCrop,Sown,Sold,Sown,Sold\nOats,4,3,9,8"
    assert rows("a.csv", table)[0][0][1:3] == ("2031 Spring Sown", "2031 Spring Sold")
    assert rows("a.csv", "Part,Mass,Length\nUnit,kg,mm\nAxle,4,900")[0][0] == ("Part", "Mass (kg)", "Length (mm)")


def test_rows_that_were_typed_into_one_are_parted():
    table = html(["Oven", "Loaf", "Minutes"], ["D2", "Rye<br>Spelt", "55<br>40"])
    assert (texts("a.html", table), doubted("a.html", table)) == (["D2 | Rye | 55", "D2 | Spelt | 40"], [])


@pytest.mark.parametrize("names", ["Rye, spelt", "Rye<br>Spelt<br>Oat", "Loaves of<br>any kind"])
def test_stacked_figures_that_do_not_pair_up_with_names_are_in_doubt(names):
    table = html(["Loaf", "Minutes"], [names, "55<br>40"], ["Bun", "12"])
    assert [text[-6:] for text in doubted("a.html", table)] == ["55; 40"]
    assert "backs no value" in notices("a.html", table)[0][1]


@pytest.mark.parametrize("cell", ["10 mm<br>0.4 in", "12.5<br>(3.1)", "1, 2,<br>3"])
def test_one_figure_on_two_lines_is_not_in_doubt(cell):
    assert doubted("a.html", html(["Part", "Size"], ["Bolt", cell], ["Nut", "4"])) == []


def test_figures_that_no_name_tells_apart_are_in_doubt():
    assert doubted("a.csv", "Oats,4,3\nRye,9,8") == ["Oats | 4 | 3", "Rye | 9 | 8"]
    assert doubted("a.csv", "Crop,Sown,Sold,Sown,Left\nOats,4,3,9,1") == ["Oats | 4 | 3 | 9 | 1"]
    assert doubted("a.csv", "Small,5 kg,$10\nLarge,9 kg,$16") == []


def test_the_rest_of_a_table_takes_its_header():
    page = (
        html(["Crop", "Sown", "Sold"], ["Oats", "4", "3"]) + "<p>12</p>" + html(["Rye", "9", "8"], ["Peas", "2", "1"])
    )
    assert {header for header, _ in rows("a.html", page)} == {("Crop", "Sown", "Sold")}


def test_a_table_after_other_prose_takes_no_header():
    prose = f"<p>{'The harvest of the next valley was another matter. ' * 3}</p>"
    page = html(["Crop", "Sown", "Sold"], ["Oats", "4", "3"]) + prose + html(["Rye", "9", "8"], ["Peas", "2", "1"])
    assert doubted("a.html", page) == ["Rye | 9 | 8", "Peas | 2 | 1"]


def test_a_name_that_is_written_once_stands_for_the_rows_under_it():
    table = "Oven,Loaf,Minutes\nD2,Rye,55\n,Spelt,40\nD4,Rye,50\n,,145"
    assert texts("a.csv", table)[:3] == ["D2 | Rye | 55", "D2 | Spelt | 40", "D4 | Rye | 50"]
    assert doubted("a.csv", table) == [" |  | 145"]


def test_names_in_the_middle_of_their_rows_are_not_filled_down():
    table = "Oven,Loaf,Minutes\n,Rye,55\nD2,Spelt,40\n,Oat,30\n,Rye,50\nD4,Spelt,35"
    assert doubted("a.csv", table) == [" | Rye | 55", " | Oat | 30", " | Rye | 50"]


def test_a_table_in_two_halves_is_one():
    assert texts("a.csv", "Pin,Use,Pin,Use\n1,Reset,3,Clock\n2,Ground,4,Data") == [
        "1 | Reset",
        "3 | Clock",
        "2 | Ground",
        "4 | Data",
    ]


TABLE = "| Item | 2031 |\n|---|---|\n| Sales | $75 |\n\n"


def lead_ins(markdown):
    return [passage.lead_in for passage in passages("a.md", markdown) if passage.table_header]


def test_a_scale_for_all_amounts_holds_to_the_end_of_its_section():
    note = "All amounts are in millions of euros."
    assert lead_ins(
        f"# A\n\n{note}\n\nIt rained.\n\n## B\n\n{TABLE}Fine.\n\n{TABLE}# C\n\n" + "So.\n\n" * 5 + TABLE
    ) == [
        note,
        note,
        "",
    ]


def test_a_scale_in_a_caption_holds_for_its_own_table():
    note = "(In thousands, except per share data)"
    assert lead_ins(f"{note}\n\nSales rose.\n\n{TABLE}Staff too.\n\n{TABLE}") == [note, ""]
    assert lead_ins(f"{TABLE}Figures in thousands.") == ["Figures in thousands."]


def test_a_scale_under_a_table_does_not_reach_the_next_section():
    assert lead_ins(f"# Sales\n\n{TABLE}Amounts in millions.\n\n# Staff\n\n{TABLE}") == ["Amounts in millions.", ""]


@pytest.mark.parametrize(("corner", "note"), [("£m", "(£m)"), ("($ in millions)", "($ in millions)"), ("Item", "")])
def test_a_scale_may_stand_in_the_corner(corner, note):
    assert lead_ins(TABLE.replace("Item", corner)) == [note]


def test_ten_with_a_mark_that_may_be_a_power_is_in_doubt():
    page = html(["Tank", "Litres"], ["Small", "10<sup>2</sup>"]) + "<p><sup>1</sup> Dry. <sup>2</sup> When level.</p>"
    assert doubted("a.html", page) == ["Small | 10²"]


def test_a_row_brings_its_footnote():
    page = html(["Tank", "Litres"], ["Small", "90<sup>2</sup>"], ["Large", "350"]) + "<p><sup>2</sup> When level.</p>"
    assert [(passage.lead_in, passage.text) for passage in passages("a.html", page)[:2]] == [
        ("[2] When level.", "Small | 90 [2]"),
        ("", "Large | 350"),
    ]


def test_a_power_with_no_footnote_stays_one():
    assert texts("a.html", html(["Tank", "Litres"], ["Small", "10<sup>2</sup>"])) == ["Small | 10²"]


def test_dot_leaders_in_plain_text_divide_cells():
    text = "Crop            Sown   Sold\nOats ........    4.5    3.0\nRye .........    9.5    8.0"
    assert rows("a.txt", text)[0] == (("Crop", "Sown", "Sold"), "Oats | 4.5 | 3.0")


@pytest.mark.parametrize("question", ["## Can I bring a dog?", "**Can I bring a dog?**", "Q: Can I bring a dog?"])
def test_a_bare_reply_is_read_with_its_question(question):
    assert texts("a.md", f"{question}\n\nNo.")[-1].endswith("Can I bring a dog? No.")


@pytest.mark.parametrize(
    ("rules", "shown"),
    [
        (".sale .old{text-decoration:line-through}", ["Now $5.", "Once $7."]),
        ("div.sale > p.old{text-decoration-line:line-through}", ["Now $5.", "Once $7."]),
        (".sale .old{text-decoration:line-through} .old{display:block}", ["Now $5.", "Once $7."]),
        (".old{display:none} .sale .old{display:block}", ["Was $9.", "Now $5."]),
        (
            ".sale { color: red; .old { text-decoration: line-through; &:hover { color: blue } } }",
            ["Now $5.", "Once $7."],
        ),
        ("@media screen { .sale p:first-child { text-decoration: line-through } }", ["Now $5.", "Once $7."]),
        ("body > .old { display: none }", ["Was $9.", "Now $5."]),
        ("@media (max-width: 9em) { .old { display: none } }", ["Was $9.", "Now $5.", "Once $7."]),
        (".other .old, .old:hover{display:none}", ["Was $9.", "Now $5.", "Once $7."]),
    ],
)
def test_a_nested_rule_strikes_out_only_what_it_selects(rules, shown):
    page = f"<style>{rules}</style><div class=sale><p class=old>Was $9.</p><p>Now $5.</p></div><p class=old>Once $7."
    assert texts("a.html", page) == shown


def test_latex_in_markdown_reads_as_it_is_shown():
    assert texts("a.md", r"It takes $2\frac{1}{2}\,\text{k}\Omega$, and costs $5 or $6.") == [
        "It takes 2 1/2 kΩ, and costs $5 or $6."
    ]
