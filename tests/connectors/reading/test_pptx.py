"""The XML here has no namespaces, which the reader drops in any case."""

import pytest

from connectors.reading.notices import NoticeKind
from tests.connectors.reading.files import notices, passages, refusal, rezipped, rows, texts
from tests.connectors.reading.packages import zipped

WHITE, NAVY = (f'<solidFill><srgbClr val="{digits}"/></solidFill>' for digits in ("FFFFFF", "000080"))


def links(*targets):
    entries = (f'<R Id="r{at}" Type="x/{kind}" Target="{name}"/>' for at, (kind, name) in enumerate(targets))
    return f"<Rs>{''.join(entries)}</Rs>"


def deck(*slides, more=None):
    """The parts are named backwards, so that only the presentation's own list gives their order."""
    names = [f"slides/slide{len(slides) - at}.xml" for at in range(len(slides))]
    listed = "".join(f'<sldId r:id="r{at}" id="{at}"/>' for at in range(len(slides)))
    parts = {
        "ppt/presentation.xml": f'<p xmlns:r="r"><sldIdLst>{listed}</sldIdLst><sldSz cx="1000" cy="1000"/></p>',
        "ppt/_rels/presentation.xml.rels": links(*(("slide", name) for name in names)),
    }
    return zipped(parts | {f"ppt/{name}": xml for name, xml in zip(names, slides, strict=True)} | (more or {}))


def slide(*shapes, attributes=""):
    return f"<sld {attributes}><cSld><spTree>{''.join(shapes)}</spTree></cSld></sld>"


def run(text, attributes="", fill=""):
    return f"<r><rPr {attributes}>{fill}</rPr><t>{text}</t></r>"


def place(x=0, y=0):
    return f'<xfrm><off x="{x}" y="{y}"/><ext cx="400" cy="400"/></xfrm>'


def shape(*paragraphs, names="", fill="", **corner):
    text = "".join(f"<p>{content if content[0] == '<' else run(content)}</p>" for content in paragraphs)
    return f"<sp><nvSpPr>{names}</nvSpPr><spPr>{place(**corner)}{fill}</spPr><txBody>{text}</txBody></sp>"


def title(text):
    return shape(text, names='<nvPr><ph type="title"/></nvPr>')


def test_a_slide_is_a_page_under_its_title():
    data = deck(
        slide(shape("Hot."), title("Oven")), slide(shape("Secret."), attributes='show="0"'), slide(shape("End."))
    )
    found = [(passage.page, passage.headings, passage.text) for passage in passages("a.pptx", data)]
    assert found == [(1, ("Oven",), "Hot."), (3, (), "End.")]
    assert notices("a.pptx", data) == [(2, f"{NoticeKind.HIDDEN}: a hidden slide.")]


def test_numbers_and_superscripts():
    number = '<pPr><buAutoNum type="alphaLcParenR"/></pPr>'
    data = deck(slide(shape(number + run("Fill 10") + run("3", 'baseline="30000"'), number + run("Close"))))
    assert texts("a.pptx", data) == ["a) Fill 10³", "b) Close"]


def test_a_label_introduces_only_the_list_under_it():
    item = "<pPr><buChar/></pPr>" + run("Free parking")
    under, beside = (deck(slide(shape("Pro plan"), shape(item, x=x, y=500))) for x in (0, 500))
    assert [passages("a.pptx", data)[-1].lead_in for data in (under, beside)] == ["Pro plan", ""]


@pytest.mark.parametrize(
    "hidden",
    [
        shape("Secret.", names='<cNvPr hidden="1"/>'),
        shape("Secret.", x=2000),
        shape(run("Secret.", 'strike="sngStrike"')),
        shape(run("Secret.", 'sz="100"')),
        shape(run("Secret.", fill=WHITE)),
        shape(run("Secret.", fill=NAVY), fill=NAVY),
    ],
    ids=["hidden", "off the slide", "struck", "tiny", "white", "navy"],
)
def test_hidden_text_is_left_out(hidden):
    data = deck(slide(hidden, shape("Shown.")))
    assert (texts("a.pptx", data), notices("a.pptx", data)) == (["Shown."], [(1, f"{NoticeKind.HIDDEN}.")])


def test_white_text_over_a_dark_shape_is_read():
    assert texts("a.pptx", deck(slide(shape(fill=NAVY), shape(run("Hot.", fill=WHITE))))) == ["Hot."]


def test_a_table_with_a_merged_cell():
    cells = [[("Loaf", ""), ("Time", "")], [("Rye", 'rowSpan="2"'), ("40", "")], [("Secret", 'vMerge="1"'), ("55", "")]]
    lines = ("".join(f"<tc {more}><txBody><p>{run(text)}</p></txBody></tc>" for text, more in row) for row in cells)
    table = f"<tbl><tr>{'</tr><tr>'.join(lines)}</tr></tbl>"
    data = deck(slide(f"<graphicFrame><graphic><graphicData>{table}</graphicData></graphic></graphicFrame>"))
    assert rows("a.pptx", data) == [(("Loaf", "Time"), "Rye | 40"), (("Loaf", "Time"), "Rye | 55")]


def test_notes_charts_pictures_and_equations_are_reported():
    chart = '<graphicFrame><graphic><graphicData uri="x/chart"/></graphic></graphicFrame>'
    picture = f"<pic><blip/><spPr>{place()}</spPr></pic>"
    equation = f"<AlternateContent><Choice>{shape(run('Hot. Add ') + '<m/>')}</Choice></AlternateContent>"
    notes = {
        "ppt/slides/_rels/slide1.xml.rels": links(("notesSlide", "../notes.xml")),
        "ppt/notes.xml": slide(shape("Secret.", names='<nvPr><ph type="body"/></nvPr>')),
    }
    data = deck(slide(chart, picture, equation), more=notes)
    assert texts("a.pptx", data) == ["Hot. […]"]
    unread = [f"{NoticeKind.UNREAD}: {what}." for what in ("the speaker's notes", "a chart", "an equation")]
    assert [message for _, message in notices("a.pptx", data)] == [f"{NoticeKind.PICTURE}.", *unread]


def test_refusals():
    data = deck(slide(shape("One.")), slide(shape("Two.")))
    assert refusal("a.pptx", data, max_pages=1).code == "document_too_large"
    assert refusal("a.pptx", rezipped(data, "ppt/slides/slide1.xml", lambda _: None)).code == "damaged_document"
