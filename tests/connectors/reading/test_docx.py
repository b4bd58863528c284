import io

import docx
import pytest
from docx.shared import Mm, Pt
from PIL import Image

from tests.connectors.reading.files import passages, refusal, rezipped, rows, saved, texts, word_table

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
EMPTY = saved(docx.Document())


def with_body(xml, data=EMPTY):
    return rezipped(data, "word/document.xml", lambda old: old.replace(b"<w:body>", b"<w:body>" + xml.encode()))


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (f"<w:del><w:r><w:delText>80</w:delText></w:r></w:del><w:ins>{run('60')}</w:ins>", "60"),
        (f"<w:moveFrom>{run('80')}</w:moveFrom><w:moveTo>{run('60')}</w:moveTo>", "60"),
        (run("80", "<w:strike/>") + run("70", "<w:vanish/>") + run("60", '<w:strike w:val="0"/>'), "60"),
        (run("10") + run("3", '<w:vertAlign w:val="superscript"/>'), "10³"),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "5 μg"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0A3"/><w:t>5</w:t><w:noBreakHyphen/><w:t>B</w:t></w:r>', "≤5-B"),
        (f"<w:hyperlink>{run('a')}</w:hyperlink><w:sdt><w:sdtContent>{run('b')}</w:sdtContent></w:sdt>", "ab"),
        (f"<w:r><w:instrText>REF x</w:instrText></w:r>{run('4.2')}", "4.2"),
        (f"<m:oMath><m:f><m:num>{run('1')}</m:num><m:den>{run('2')}</m:den></m:f></m:oMath>", "1/2"),
    ],
)
def test_text_reads_as_it_is_shown(xml, text):
    assert texts("a.docx", with_body(f"<w:p>{run('Give ')}{xml}{run('.')}</w:p>")) == [f"Give {text}."]


def test_a_note_follows_its_paragraph():
    notes = f'<w:footnotes {NAMESPACE}><w:footnote w:id="7"><w:p>{run("Adults only.")}</w:p></w:footnote></w:footnotes>'
    data = rezipped(EMPTY, "word/footnotes.xml", lambda _: notes)
    body = f'<w:p>{run("Give 45")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p><w:p>{run("Wait.")}</w:p>'
    assert texts("a.docx", with_body(body, data)) == ["Give 45 [1]", "[1] Adults only.", "Wait."]


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent><w:p>{run('Keep dry.')}</w:p></w:txbxContent>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    assert texts("a.docx", with_body(f"<w:p>{run('Store it.')}<w:r>{both}</w:r></w:p>")) == ["Store it.", "Keep dry."]


def test_clauses_get_the_numbers_that_word_shows():
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{label}"/></w:lvl>'
        for at, (kind, label) in enumerate([("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")])
    )
    numbering = f"""<w:numbering {NAMESPACE}><w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>"""
    body = "".join(
        f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr></w:pPr>{run("X.")}</w:p>'
        for depth in (0, 1, 2, 2, 0, 1)
    )
    data = with_body(body, rezipped(EMPTY, "word/numbering.xml", lambda _: numbering))
    assert texts("a.docx", data) == ["1. X.", "1.1 X.", "(a) X.", "(b) X.", "2. X.", "2.1 X."]


def test_headings_made_by_hand():
    document = docx.Document()
    document.add_paragraph().add_run("Leave").font.size = Pt(18)
    document.add_paragraph().add_run("Sick leave").bold = True
    document.add_paragraph().add_run("Call first.").bold = True
    document.add_paragraph("It is paid from the second day.")
    assert {passage.headings for passage in passages("a.docx", saved(document))} == {("Leave", "Sick leave")}


def test_merged_cells():
    document = docx.Document()
    grid = word_table(document, [["Zone", "Fare", ""], ["", "Adult", "Child"], ["A", "4", "2"], ["", "5", "3"]])
    for first, last in [((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))]:
        grid.cell(*first).merge(grid.cell(*last))
    header = ("Zone", "Fare Adult", "Fare Child")
    assert rows("a.docx", saved(document)) == [(header, "A | 4 | 2"), (header, "A | 5 | 3")]


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ('<w:position w:val="8"/><w:sz w:val="16"/>', "10³"),
        ('<w:position w:val="4pt"/>', "10³"),
        ('<w:position w:val="-4"/><w:sz w:val="16"/>', "10₃"),
        ('<w:position w:val="1"/>', "103"),
    ],
)
def test_type_that_is_only_moved_off_the_line(settings, text):
    assert texts("a.docx", with_body(f"<w:p>{run('Give 10')}{run('3', settings)}{run('.')}</w:p>")) == [f"Give {text}."]


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ('<w:checkBox><w:default w:val="0"/></w:checkBox>', "☐ deck"),
        ('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>', "☒ deck"),
        ('<w:ddList><w:result w:val="1"/><w:listEntry w:val="Top"/><w:listEntry w:val="Low"/></w:ddList>', "Low deck"),
    ],
)
def test_a_form_shows_what_was_chosen(field, text):
    mark = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{field}</w:ffData></w:fldChar></w:r>'
    assert texts("a.docx", with_body(f"<w:p>{mark}{run(' deck')}</w:p>")) == [text]


def test_numbers_stacked_in_a_cell_stay_two_numbers():
    document = docx.Document()
    word_table(document, [["Zone", "Fare"], ["A", "1"]]).cell(1, 1).add_paragraph("200")
    assert texts("a.docx", saved(document)) == ["A | 1; 200"]


def illustrated(text, width):
    picture = io.BytesIO()
    document = docx.Document()
    Image.new("L", (10, 14)).save(picture, "PNG")
    document.add_paragraph(text)
    document.add_picture(picture, width=Mm(width))
    return saved(document)


def test_a_scan_under_a_title_is_refused():
    assert refusal("a.docx", illustrated("Timetable", 160)).code == "scanned_document"


@pytest.mark.parametrize(("text", "width"), [("Timetable", 40), ("The ferry leaves on the hour. " * 4, 160)])
def test_a_logo_or_a_plate_is_no_scan(text, width):
    assert texts("a.docx", illustrated(text, width)) == [text.strip()]
