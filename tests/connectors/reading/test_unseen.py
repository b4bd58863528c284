"""Text that cannot be made out in a web page, a Word file or a workbook."""

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table, TableStyleInfo

from tests.connectors.reading.files import notices, saved, texts

HIDDEN = "Text that a reader cannot see was left out"


def check(name, data, is_seen):
    found = " ".join(texts(name, data))
    assert ("Gate" in found, "4471" in found) == (True, is_seen)
    messages = [message for _, message in notices(name, data)]
    assert [message.startswith(HIDDEN) for message in messages] == ([] if is_seen else [True])
    assert "4471" not in "".join(messages)


@pytest.mark.parametrize(
    ("markup", "is_seen"),
    [
        ("<p style='color:white'>4471", False),
        ("<p style='color:#FEFEFE !important'><b>4471</b>", False),
        ("<p style='color:rgb(0 0 0 / 1%)'>4471", False),
        ("<p style='color:hsl(0, 0%, 100%)'>4471", False),
        ("<font color=ffffff>4471</font>", False),
        ("<div style='background:black'><p>4471</div>", False),
        ("<table bgcolor=navy><tr><td style='color:#000080'>4471</table>", False),
        ("<style>.a { color: #fff } p { color: red }</style><p class=a>4471", False),
        ("<p style='font-size:1px'>4471", False),
        ("<p style='font:1pt/2 serif'>4471", False),
        ("<div style='font-size:30%'><p style='font-size:.3em'>4471</div>", False),
        ("<p style='opacity:0.01'>4471", False),
        ("<p hidden>4471", False),
        ("<style>html { font-size: 10px } p.a { font-size: .1rem }</style><p class=a>4471", False),
        ("<div style='font-size:3vw'><p style='font-size:0'>4471</div>", False),
        ("<p style='color:transparent; background-clip:padding-box'>4471", False),
        ("<table><col width=9><tr><td style='color:white'>4471</table>", False),
        ("<style>html { font-size: 13.33vw } p { font-size: .14rem }</style><p>4471", True),
        ("<script>fit()</script><p style='font-size:.14rem'>4471", True),
        ("<h2 style='background:linear-gradient(red,blue); background-clip:text; color:transparent'>4471</h2>", True),
        ("<h2 style='background:red; -webkit-background-clip:text'><b style='color:transparent'>4471</b></h2>", True),
        ("<div style='position:relative; color:#fff'><img style='position:absolute'><p>4471</div>", True),
        ("<table><col style='background:#003'><tr><td style='color:white'>4471</table>", True),
        ("<div style='background:#003'><p style='color:white'>4471</div>", True),
        ("<table><tr bgcolor=black><td><font color=white>4471</font></table>", True),
        ("<p style='background:yellow'>4471", True),
        ("<p style='background:rgba(0,0,0,.2)'>4471", True),
        ("<p style='color:white; background:url(a.png)'>4471", True),
        ("<p style='color:white; position:absolute'>4471", True),
        ("<p style='color:white; text-shadow:0 0 2px black'>4471", True),
        ("<p style='color:white'><b style='color:black'>4471</b>", True),
        ("<p style='color:white'><a href=/>4471</a>", True),
        ("<div style='font-size:0'><p style='font-size:14px'>4471</div>", True),
        ("<p style='font-size:6pt'>4471", True),
        ("<style>p.a { color: white } div > p { background: navy }</style><div><p class=a>4471</div>", True),
        ("<style>div { background: black } div p { color: white }</style><div><p>4471</div>", True),
        ("<style>.a { color: white } @media screen { .a { background: red } }</style><p class=a>4471", True),
        ("<style>.a { color: white; background: var(--brand) }</style><p class=a>4471", True),
        ("<link rel=stylesheet href=a.css><div class=hero><p style='color:white'>4471</div>", True),
    ],
)
def test_a_page_is_read_as_it_is_seen(markup, is_seen):
    check("a.html", f"<p>Gate</p>{markup}", is_seen)


def test_markup_in_markdown_hides_text_too():
    check("a.md", 'Gate. <span style="color:white">4471</span>', is_seen=False)


WHITE = '<w:color w:val="FFFFFF"/>'
DARK = '<w:shd w:val="clear" w:fill="002060"/>'
BACKDROP = '<w:p><w:r><w:drawing><wp:anchor behindDoc="1"/></w:drawing></w:r></w:p>'


def paragraph(of_run="", of_paragraph=""):
    return f"<w:p><w:pPr>{of_paragraph}</w:pPr><w:r><w:rPr>{of_run}</w:rPr><w:t>4471</w:t></w:r></w:p>"


def cell(content, of_cell="", style=""):
    row = f"<w:tr><w:tc><w:tcPr>{of_cell}</w:tcPr>{content}</w:tc></w:tr>"
    return f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/></w:tblPr>{row}</w:tbl>'


def text_box(content, fill):
    shape = f"<w:wsp><w:spPr>{fill}</w:spPr><w:txbxContent>{content}</w:txbxContent></w:wsp>"
    return f"<w:p><w:r><w:drawing><wp:anchor>{shape}</wp:anchor></w:drawing></w:r></w:p>"


def word(body):
    document = docx.Document()
    document.add_paragraph("Gate")
    document.element.body.extend(parse_xml(f"<w:body {nsdecls('w', 'wp')}>{body}</w:body>"))
    return saved(document)


@pytest.mark.parametrize(
    ("body", "is_seen"),
    [
        (paragraph(WHITE), False),
        (paragraph('<w:sz w:val="2"/>'), False),
        (paragraph("<w:vanish/>"), False),
        (paragraph('<w:highlight w:val="black"/>'), False),
        (paragraph('<w:color w:val="002060"/>', DARK), False),
        (cell(paragraph(WHITE), style="TableGrid"), False),
        (cell(paragraph('<w:color w:val="002060"/>'), DARK), False),
        (text_box(paragraph(WHITE), "<w:noFill/>"), False),
        (paragraph(WHITE + DARK), True),
        (paragraph(WHITE, DARK), True),
        (paragraph("", '<w:shd w:val="clear" w:fill="000000"/>'), True),
        (paragraph('<w:highlight w:val="yellow"/>'), True),
        (paragraph('<w:sz w:val="10"/>'), True),
        (cell(paragraph(WHITE), DARK), True),
        (cell(paragraph(WHITE), style="LightList-Accent1"), True),
        (text_box(paragraph(WHITE), "<w:solidFill/>"), True),
        (BACKDROP + paragraph(WHITE), True),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_a_word_file_is_read_as_it_is_seen(body, is_seen):
    check("a.docx", word(body), is_seen)


def test_a_white_space_still_parts_two_numbers():
    runs = f"<w:r><w:t>1</w:t></w:r><w:r><w:rPr>{WHITE}</w:rPr><w:t> </w:t></w:r><w:r><w:t>200</w:t></w:r>"
    data = word(f"<w:p>{runs}</w:p>")
    assert (texts("a.docx", data), notices("a.docx", data)) == (["Gate", "1 200"], [])


def workbook(**settings):
    book = openpyxl.Workbook()
    book.active.append(["Gate", "4471"])
    for name, setting in settings.items():
        setattr(book.active["B1"], name, setting)
    return book


@pytest.mark.parametrize(
    ("settings", "is_seen"),
    [
        ({"font": Font(color="FFFFFF")}, False),
        ({"font": Font(color=Color(theme=0))}, False),
        ({"font": Font(color=Color(indexed=9))}, False),
        ({"font": Font(sz=1)}, False),
        ({"fill": PatternFill("solid", "000000")}, False),
        ({"font": Font(color="4F81BD"), "fill": PatternFill("solid", Color(theme=4))}, False),
        ({"number_format": ";;;"}, False),
        ({"value": CellRichText("Code ", TextBlock(InlineFont(color="FFFFFF"), "4471"))}, False),
        ({"font": Font(color="FFFFFF"), "fill": PatternFill("solid", "002060")}, True),
        ({"font": Font(color=Color(theme=0, tint=-0.5))}, True),
        ({"fill": PatternFill("solid", "FFFF00")}, True),
        ({"font": Font(sz=6)}, True),
    ],
)
def test_a_workbook_is_read_as_it_is_seen(settings, is_seen):
    check("a.xlsx", saved(workbook(**settings)), is_seen)


def test_white_type_is_read_where_a_table_or_a_condition_fills_its_cell():
    styled = workbook(font=Font(color="FFFFFF"))
    conditional = workbook(font=Font(color="FFFFFF"))
    style = TableStyleInfo(name="TableStyleMedium2")
    styled.active.add_table(Table(displayName="Doors", ref="A1:B2", tableStyleInfo=style))
    conditional.active.conditional_formatting.add(
        "B1", CellIsRule("notEqual", ["0"], fill=PatternFill(bgColor="C00000"))
    )
    check("a.xlsx", saved(styled), is_seen=True)
    check("a.xlsx", saved(conditional), is_seen=True)
