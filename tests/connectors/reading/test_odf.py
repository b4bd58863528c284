"""The XML here has no namespaces, which the reader drops in any case."""

import pytest

from connectors.reading.notices import NoticeKind
from tests.connectors.reading.files import notices, passages, refusal, rezipped, rows, texts
from tests.connectors.reading.packages import zipped

STYLES = """
<style family="text" name="up"><text-properties text-position="super 58%"/></style>
<style family="text" name="none"><text-properties display="none"/></style>
<style family="text" name="heir" parent-style-name="none"/>
<style family="text" name="struck"><text-properties text-line-through-style="solid"/></style>
<style family="text" name="white"><text-properties color="#ffffff"/></style>
<style family="paragraph" name="dark"><paragraph-properties background-color="#000080"/></style>
<style family="table" name="off"><table-properties display="false"/></style>
<list-style name="steps">
  <list-level-style-number level="1" num-format="1" num-suffix="."/>
  <list-level-style-number level="2" num-format="a" display-levels="2"/>
</list-style>"""
DELETION = '<tracked-changes><changed-region id="c"><deletion>{}</deletion></changed-region></tracked-changes>'


def document(kind, body):
    content = f"<d><automatic-styles>{STYLES}</automatic-styles><body><{kind}>{body}</{kind}></body></d>"
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})


def cell(text, attributes=""):
    return f"<table-cell {attributes}><p>{text}</p></table-cell>"


def row(*cells, attributes=""):
    markup = "".join(content if content[0] == "<" else cell(content) for content in cells)
    return f"<table-row {attributes}>{markup}</table-row>"


def sheet(*parts, more=""):
    return document("spreadsheet", f'<table name="Rates">{"".join(parts)}</table>{more}')


def test_headings_superscripts_and_notes():
    note = "<note><note-citation>1</note-citation><note-body><p>When new.</p></note-body></note>"
    body = f'<h outline-level="1">Tank</h><p>It holds 10<span style-name="up">3</span><s/>litres{note}.</p>'
    found = [(passage.headings, passage.text) for passage in passages("a.odt", document("text", body))]
    assert found == [(("Tank",), "It holds 10³ litres [1]."), (("Tank",), "[1] When new.")]


def test_lists_have_the_numbers_that_are_shown():
    inner = "<list><list-item><p>Wipe</p></list-item></list>"
    body = f'<list style-name="steps"><list-item><p>Open</p>{inner}</list-item></list>'
    body += '<list style-name="steps" continue-numbering="true"><list-item><p>Close</p></list-item></list>'
    assert texts("a.odt", document("text", body)) == ["1. Open", "1.a Wipe", "2. Close"]


@pytest.mark.parametrize(
    "body",
    [
        *(f'<p><span style-name="{name}">Secret.</span></p>' for name in ("heir", "struck", "white")),
        '<section display="none"><p>Secret.</p></section>',
        '<p><hidden-paragraph is-hidden="true"/>Secret.</p>',
        DELETION.format("<p>Secret.</p>"),
        DELETION.format("") + '<p><change-start change-id="c"/>Secret.<change-end change-id="c"/></p>',
    ],
)
def test_hidden_text_is_left_out(body):
    data = document("text", f"{body}<p>Shown.<annotation><p>Remark.</p></annotation></p>")
    assert (texts("a.odt", data), notices("a.odt", data)) == (["Shown."], [(None, f"{NoticeKind.HIDDEN}.")])


def test_white_text_on_a_banner_is_read():
    assert texts("a.odt", document("text", '<p style-name="dark"><span style-name="white">Hot.</span></p>')) == ["Hot."]


def test_an_equation_leaves_a_gap():
    data = document("text", '<p>Be calm. Add <frame anchor-type="as-char"><object/></frame> 5 g.</p>')
    assert texts("a.odt", data) == ["Be calm. […]"]


@pytest.mark.parametrize("kind", ["text", "spreadsheet"])
def test_a_merged_cell_stands_in_each_row(kind):
    covered = "<covered-table-cell><p>Secret</p></covered-table-cell>"
    table = row("Loaf", "Time") + row(cell("Rye", 'number-rows-spanned="2"'), "40") + row(covered, "55")
    data = document(kind, f"<table>{table}</table>")
    assert rows("a", data) == [(("Loaf", "Time"), "Rye | 40"), (("Loaf", "Time"), "Rye | 55")]


@pytest.mark.parametrize(
    ("shown", "attributes", "expected"),
    [
        ("7.5%", 'value-type="percentage" value="0.075"', "7.5%"),
        ("03/04/25", 'value-type="date" date-value="2025-04-03"', "2025-04-03"),
        ("(5)", 'value-type="float" value="-5"', "-5"),
        ("1,250", 'value-type="float" value="1.25"', "1.250"),
        ("1,250", 'value-type="float" value="1250"', "1,250"),
        ("1.250 €", 'value-type="currency" value="1250"', "1,250 €"),
    ],
)
def test_values_are_as_displayed(shown, attributes, expected):
    assert texts("a.ods", sheet(row("Item", "Value"), row("Fee", cell(shown, attributes)))) == [f"Fee | {expected}"]


def test_hidden_sheets_rows_and_columns_are_left_out_but_not_filtered_rows():
    data = sheet(
        '<table-column/><table-column visibility="collapse"/><table-column number-columns-repeated="16000"/>',
        row("Loaf", "Secret", "Time"),
        row("Secret", "Secret", "1", attributes='visibility="collapse"'),
        row("Rye", "Secret", "40", attributes='visibility="filter"'),
        more=f'<table style-name="off">{row("Secret")}</table>',
    )
    assert [(passage.table_header, passage.text) for passage in passages("a.ods", data)] == [
        (("Loaf", "Time"), "Rye | 40")
    ]
    assert len(notices("a.ods", data)) == 2


def test_empty_repeats_cost_nothing():
    blank = row('<table-cell number-columns-repeated="999999999"/>', attributes='number-rows-repeated="999999999"')
    assert texts("a.ods", sheet(row("Loaf", "Time"), row("Rye", "40"), blank)) == ["Rye | 40"]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (sheet(row(cell("x", 'number-columns-repeated="2000"'), attributes='number-rows-repeated="2000"')), "large"),
        (sheet(row(cell("x", 'number-rows-spanned="999999999"'))), "large"),
        (sheet(row('<table-cell formula="of:=1+1"/>')), "uncalculated"),
        (rezipped(sheet(), "META-INF/manifest.xml", lambda _: "<m><encryption-data/></m>"), "encrypted"),
        (rezipped(sheet(row("x")), "content.xml", lambda xml: xml[:-20]), "damaged"),
    ],
    ids=["repeats", "span", "formula", "password", "cut"],
)
def test_refusals(data, code):
    assert code in refusal("a.ods", data).code
