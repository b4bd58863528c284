"""Tables whose lines are missing, or mislead."""

from tests.connectors.reading.files import drawn, passages, rows, table, texts, typed, typeset


def at(*lines, xs=(72, 250, 330), y=700):
    def page(canvas):
        for number, cells in enumerate(lines):
            for x, cell in zip(xs, cells, strict=False):
                canvas.drawString(x, y - 14 * number, cell)

    return page


def together(*parts):
    return lambda canvas: [part(canvas) for part in parts]


CROPS = [("Crop", "Sown", "Sold"), ("Oats", "4.5", "3.0"), ("Rye", "9.5", "8.0")]
READ = [(CROPS[0], "Oats | 4.5 | 3.0"), (CROPS[0], "Rye | 9.5 | 8.0")]


def test_rows_with_no_line_between_them_share_the_cell_that_spans_them():
    for alignment in ("TOP", "MIDDLE", "BOTTOM"):
        cells = [["Oven", "Loaf", "Minutes"], ["D2", "Rye\nSpelt\nOat", "55\n40\n30"], ["D4", "Rye\nSpelt", "50\n35"]]
        pdf = typeset([table(cells, ("VALIGN", (0, 0), (-1, -1), alignment))])
        assert texts("a.pdf", pdf) == [
            "D2 | Rye | 55",
            "D2 | Spelt | 40",
            "D2 | Oat | 30",
            "D4 | Rye | 50",
            "D4 | Spelt | 35",
        ]


def test_a_name_that_wraps_stays_with_its_figure():
    cells = [["Loaf", "Minutes"], ["Rye with a\nthick crust\nSpelt\nOat", "55\n \n40\n30"]]
    assert texts("a.pdf", typeset([table(cells)])) == ["Rye with a thick crust | 55", "Spelt | 40", "Oat | 30"]


def test_figures_with_no_name_each_are_in_doubt():
    cells = [["Loaf", "Minutes"], ["Rye and spelt", "55\n40"], ["Oat", "30"]]
    assert [passage.in_doubt for passage in passages("a.pdf", typeset([table(cells)]))] == [True, False]


def test_a_box_with_a_line_after_its_first_column_is_divided_by_white_space():
    def box(canvas):
        canvas.grid([66, 200, 400], [712, 696, 664])

    assert rows("a.pdf", drawn(together(at(*CROPS), box))) == READ


def test_dot_leaders_divide_cells():
    led = [CROPS[0], *((f"{name} {'.' * 54}", *figures) for name, *figures in CROPS[1:])]
    assert rows("a.pdf", drawn(at(*led))) == READ


def test_a_long_label_does_not_end_its_table():
    label = "Winter crops that were sown after the first hard frost"
    pdf = drawn(at(CROPS[0], ("Summer",), CROPS[1], (label,), CROPS[2]))
    assert [(passage.lead_in, passage.table_header, passage.text) for passage in passages("a.pdf", pdf)] == [
        ("Summer", *READ[0]),
        (label, *READ[1]),
    ]


def test_the_scale_of_a_chart_is_no_column_of_the_table_beside_it():
    def chart(canvas):
        canvas.rect(400, 630, 170, 100)
        canvas.drawString(460, 716, "Yield")
        for step in range(5):
            canvas.drawRightString(425, 700 - 14 * step, str(50 - 10 * step))
            canvas.line(430, 703 - 14 * step, 560, 703 - 14 * step)

    read = passages("a.pdf", drawn(together(at(*CROPS), chart)))
    assert [(passage.text, passage.in_doubt) for passage in read] == [
        ("Yield", True),
        *((text, False) for _, text in READ),
    ]


def test_a_column_that_counts_down_is_no_chart():
    cells = [["Place", "Points"], *([name, str(50 - 10 * step)] for step, name in enumerate("ABCDE"))]
    assert texts("a.pdf", typeset([table(cells)]))[-1] == "E | 10"


def test_two_short_columns_of_prose_are_no_table():
    left = typed("The ferry will sail from", "the north pier until the", "end of May.")
    right = typed("The cafe on the quay is", "closed to the public until", "the autumn.", x=300)
    assert texts("a.pdf", drawn(together(left, right))) == [
        "The ferry will sail from the north pier until the end of May.",
        "The cafe on the quay is closed to the public until the autumn.",
    ]


def test_a_lone_line_of_figures_is_in_doubt():
    assert [passage.in_doubt for passage in passages("a.pdf", drawn(at(CROPS[1])))] == [True]


def test_a_label_with_a_colon_does_not_part_the_years_from_their_figures():
    pdf = drawn(at(("", "2031", "2030"), ("Current assets:",), ("Cash", "400", "870"), ("Stock", "210", "990")))
    assert rows("a.pdf", pdf)[0] == (("", "2031", "2030"), "Cash | 400 | 870")


def test_names_that_may_be_centred_on_their_rows_are_not_filled_down():
    plans = [("Lite", "Monthly", "8"), ("", "Monthly", "15"), ("Plus", "Yearly", "13"), ("", "Two years", "11")]
    read = passages("a.pdf", drawn(at(("Plan", "Term", "Price"), *plans)))
    assert [passage.in_doubt for passage in read] == [False, True, False, True]


def test_a_word_that_overflows_its_cell_stays_whole():
    cells = [["Part", "Stock"], ["countersunk-screw-m6", "40"]]
    assert texts("a.pdf", typeset([table(cells, colWidths=[70, 90])])) == ["countersunk-screw-m6 | 40"]
