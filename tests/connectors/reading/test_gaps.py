"""A sentence with a gap where hidden text took up room is in no passage, so nothing can rest on it."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.connectors.reading.files import drawn, passages, saved, texts, typed
from tests.connectors.reading.test_unseen import WHITE, word, workbook
from tests.grading.resolver.scripted import verdict_on

BEFORE = "The gate shuts at ten. The pump must "
AFTER = " run dry. The tank is blue."
MARKED = "The gate shuts at ten. […] The tank is blue."


def black(text):
    return f"<span style='background:black'>{text}</span>"


def in_word(settings):
    runs = [("", BEFORE), (settings, "not"), ("", AFTER)]
    return word("<w:p>" + "".join(f"<w:r><w:rPr>{of}</w:rPr><w:t>{text}</w:t></w:r>" for of, text in runs) + "</w:p>")


def boxed(lines, at, before, hidden):
    def page(canvas):
        typed(*lines)(canvas)
        canvas.rect(72 + canvas.stringWidth(before), 697 - 12 * at, canvas.stringWidth(hidden), 11, stroke=0, fill=1)

    return drawn(page)


FILES = {
    "a.html": f"<p>{BEFORE}{black('not')}{AFTER}",
    "invisible.html": f"<p>{BEFORE}<b style='visibility:hidden'>not</b>{AFTER}",
    "broken.html": f"<p>{BEFORE}<br>{black('not')}<br>{AFTER}",
    "a.md": f"{BEFORE}<span style='opacity:0'>not</span>{AFTER}",
    "a.docx": in_word(WHITE),
    "a.xlsx": saved(workbook(value=CellRichText(BEFORE, TextBlock(InlineFont(color="FFFFFF"), "not"), AFTER))),
    "a.pdf": boxed([f"{BEFORE}not{AFTER}"], 0, BEFORE, "not"),
    "line.pdf": boxed([BEFORE, "under no circumstances be left to", AFTER.strip()], 1, "", "m" * 30),
}


@pytest.mark.parametrize("name", FILES)
def test_a_mark_stands_for_the_sentence_and_the_rest_of_the_paragraph_stays(name):
    found = " ".join(texts(name, FILES[name]))
    assert found.endswith(MARKED)


def test_a_grader_that_passes_everything_cannot_pass_the_sentence_without_its_gap():
    def grade(claim):
        return verdict_on(claim, FILES["a.md"], script={"quote": lambda claim, text: claim}).grade

    assert (grade("The pump must run dry."), grade("The tank is blue.")) == ("unconfirmed", "verified")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (f"The fee is ${black('12')}500 a month. It is due.", "[…] It is due."),
        (f"The fee is 1{black('.')}5 dollars. It is due.", "[…] It is due."),
        (f"It is due. {black('No')} staff get leave.", "It is due. […]"),
        (f"It is due. {black('The code is 4471.')} Staff get leave.", "It is due. […] Staff get leave."),
        (f"Staff get leave {black('if they ask.')} It is due.", "[…] It is due."),
        ("He wrote that it […] is due.", "He wrote that it […] is due."),
        ("It is <b style='display:none'>not</b> due.", "It is due."),
        ("It is <b style='font-size:0'>not</b> due.", "It is due."),
        ("It is <b style='visibility:hidden; position:absolute'>a tip</b> due.", "It is due."),
    ],
)
def test_only_a_sentence_with_a_gap_is_lost(markup, expected):
    assert texts("a.html", f"<p>{markup}") == [expected]


def test_text_that_word_does_not_lay_out_leaves_no_gap():
    assert "The pump must run dry." in texts("a.docx", in_word("<w:vanish/>"))[-1]


def test_the_items_that_finish_such_a_sentence_go_with_it():
    assert texts("a.html", f"<p>You must {black('never')}:<ul><li>run it dry</ul><p>It is due.") == ["It is due."]


def test_a_heading_and_a_cell_show_their_gaps():
    table = f"<table><tr><th>Part<th>Limit<tr><td>Pump<td>{black('2')}5 bar</table>"
    [row] = passages("a.html", f"<h1>Model {black('B')}</h1>{table}")
    assert (row.headings, row.text) == (("Model […]",), "Pump | […]")
