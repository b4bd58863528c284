import pytest

from connectors.reading.notices import NoticeKind
from tests.connectors.reading.files import notices, passages, refusal, texts
from tests.connectors.reading.packages import zipped

PACKAGE = """<package><manifest>
<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
<item id="b" href="b%201.xhtml" media-type="application/xhtml+xml"/>
</manifest><spine><itemref idref="b"/><itemref idref="a"/></spine></package>"""


def book(last="<p>Last.</p>", more=None):
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="text/book.opf"/></container>',
        "text/book.opf": PACKAGE,
        "text/a.xhtml": last,
        "text/b 1.xhtml": "<html><head><title/><script/></head><body><h1>Oven</h1><p>First.</p></body></html>",
    }
    return zipped({name: content for name, content in (parts | (more or {})).items() if content is not None})


def sealed(algorithm):
    return book(
        more={"META-INF/encryption.xml": f'<encryption><EncryptionMethod Algorithm="{algorithm}"/></encryption>'}
    )


def test_chapters_come_in_the_order_of_the_spine():
    found = [(passage.headings, passage.text) for passage in passages("a.epub", book())]
    assert found == [(("Oven",), "First."), (("Oven",), "Last.")]


def test_a_linked_style_sheet_hides_text():
    chapter = '<link rel="stylesheet" href="../a.css"/><p class="draft">Secret.</p>'
    data = book(chapter, {"a.css": ".draft {display: none}"})
    assert (texts("a.epub", data), notices("a.epub", data)) == (["First."], [(None, f"{NoticeKind.HIDDEN}.")])


def test_a_printed_page_number_is_no_value():
    data = book('<p>Wait <span epub:type="pagebreak">12</span>days.</p>')
    assert texts("a.epub", data)[-1] == "Wait days."


def test_a_mangled_font_is_not_drm():
    assert texts("a.epub", sealed("http://www.idpf.org/2008/embedding")) == ["First.", "Last."]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (sealed("http://www.w3.org/2001/04/xmlenc#aes128-cbc"), "encrypted_document"),
        (book(last=None), "damaged_document"),
        (book(" " * 2**24), "document_too_large"),
    ],
    ids=["drm", "missing chapter", "bomb"],
)
def test_refusals(data, code):
    assert refusal("a.epub", data).code == code
