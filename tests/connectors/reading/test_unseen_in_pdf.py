import pytest

from connectors.reading.pdf import scene
from tests.connectors.reading.files import notices, refusal, texts

SHOWN = "The gate shuts at ten."
CODE = "The door code is 4471."
TEXT = f"BT /F 12 Tf 72 640 Td ({CODE}) Tj ET "
BOX = "66 632 300 24 re"
AT_BOX = "300 0 0 24 66 632 cm"
SCAN = "q 595 0 0 842 0 0 cm /Picture Do Q"
RECT = "/Rect[66 632 366 656]"
HIDDEN = "Text that a reader cannot see was left out."


def stream(entries, content):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def picture(entries="", shade="80"):
    grey = "/Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray/Filter/ASCIIHexDecode"
    return stream(grey + entries, f"{shade}>")


def pdf(drawing, entries=""):
    """Return a page with these instructions and entries, and then a sentence in plain sight."""
    resources = """/Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>/Properties<</Off 5 0 R/On 6 0 R>>
        /ExtGState<</Half<</ca 0.5>>/Clear<</ca 0>>/Full<</ca 1>>/Multiply<</BM/Multiply>>/Masked<</SMask<<>>>>>>
        /XObject<</Picture 7 0 R/Veil 8 0 R/Screenshot 9 0 R/Box 12 0 R/Group 13 0 R/Text 14 0 R/Cut 15 0 R>>"""
    form = "/Subtype/Form/BBox[0 0 595 842]"
    objects = [
        "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R 6 0 R]/D<</OFF[5 0 R]>>>>>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<<{resources}>>{entries}>>",
        stream("", f"q {drawing} Q BT /F 16 Tf 72 700 Td ({SHOWN}) Tj ET"),
        "<</Type/OCG>>",
        "<</Type/OCG>>",
        picture(),
        picture("/SMask 10 0 R"),
        picture("/SMask 11 0 R"),
        picture(shade="40"),
        picture(shade="FF"),
        stream(form, f"{BOX} f"),
        stream(f"{form}/Group<</S/Transparency>>", f"/Full gs {BOX} f"),
        stream(form, TEXT),
        stream("/Subtype/Form/BBox[0 0 10 10]", TEXT),
        stream("/Subtype/Form/BBox[0 0 1 1]", "0 0 1 1 re f"),
        stream("/Subtype/Form/BBox[0 0 300 24]", "1 0 0 RG 1 1 298 22 re S"),
    ]
    body = "".join(f"{number} 0 obj\n{source}\nendobj\n" for number, source in enumerate(objects, 1))
    return f"%PDF-1.5\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def annotated(entries):
    return pdf(TEXT, f"/Annots[<<{RECT}{entries}>>]")


UNSEEN = {
    "under a black box": pdf(f"{TEXT} {BOX} f"),
    "under a white box": pdf(f"{TEXT} 1 g {BOX} f"),
    "under a rounded shape": pdf(f"{TEXT} 60 630 m 400 630 l 420 640 420 650 400 660 c 60 660 l f"),
    "under a broad line": pdf(f"{TEXT} 20 w 66 644 m 366 644 l S"),
    "under a box in a form": pdf(f"{TEXT} /Box Do"),
    "under a picture": pdf(f"{TEXT} {AT_BOX} /Picture Do"),
    "under a picture with a solid mask": pdf(f"{TEXT} {AT_BOX} /Screenshot Do"),
    "under a black highlighter": pdf(f"{TEXT} /Multiply gs {BOX} f"),
    "under a redaction mark": annotated("/Subtype/Redact"),
    "under a filled square": annotated("/Subtype/Square/IC[0 0 0]"),
    "under a black highlight": annotated("/Subtype/Highlight/C[0 0 0]"),
    "under a stamp": annotated("/Subtype/Stamp/AP<</N 16 0 R>>"),
    "clipped": pdf(f"0 0 10 10 re W n {TEXT}"),
    "clipped by a triangle": pdf(f"0 0 m 595 0 l 595 842 l W n {TEXT}"),
    "outside its form": pdf("/Cut Do"),
    "off the page": pdf(f"1 0 0 1 600 0 cm {TEXT}"),
    "cropped": pdf(TEXT, "/CropBox[0 680 595 842]"),
    "white": pdf(f"1 g {TEXT}"),
    "nearly white": pdf(f"0.97 g {TEXT}"),
    "white by its form's caller": pdf("1 g /Text Do"),
    "white on a box that was painted out": pdf(f"{BOX} f 1 g {BOX} f {TEXT}"),
    "black on black": pdf(f"0 0 0 1 k {BOX} f 0 g {TEXT}"),
    "red on red": pdf(f"1 0 0 rg {BOX} f {TEXT}"),
    "transparent": pdf(f"/Clear gs {TEXT}"),
    "unpainted": pdf(f"3 Tr {TEXT}"),
    "tiny": pdf(TEXT.replace("12 Tf", "2 Tf")),
    "squeezed flat": pdf(f"1 Tz {TEXT}"),
    "on a layer that is off": pdf(f"/OC /Off BDC {TEXT} EMC"),
    "OCR under a box": pdf(f"{SCAN} 3 Tr {TEXT} {BOX} f"),
    "OCR over a box": pdf(f"{SCAN} {BOX} f 3 Tr {TEXT}"),
    "OCR under a second picture": pdf(f"{SCAN} 3 Tr {TEXT} {AT_BOX} /Picture Do"),
}
SEEN = {
    "white on a banner": pdf(f"0 0 0.4 rg {BOX} f 1 g {TEXT}"),
    "white on a broad line": pdf(f"20 w 66 644 m 366 644 l S 1 g {TEXT}"),
    "white on a gradient": pdf(f"q {BOX} W n /Any sh Q 1 g {TEXT}"),
    "white on a picture": pdf(f"q {AT_BOX} /Picture Do Q 1 g {TEXT}"),
    "white with an outline": pdf(f"1 g 2 Tr {TEXT}"),
    "on a shaded row": pdf(f"0.9 g {BOX} f 0 g {TEXT}"),
    "pale grey": pdf(f"0.8 g {TEXT}"),
    "under a translucent box": pdf(f"{TEXT} /Half gs {BOX} f"),
    "under a translucent group": pdf(f"{TEXT} /Half gs /Group Do"),
    "under a masked box": pdf(f"{TEXT} /Masked gs {BOX} f"),
    "under a yellow highlighter": pdf(f"{TEXT} /Multiply gs 1 1 0 rg {BOX} f"),
    "under a translucent picture": pdf(f"{TEXT} {AT_BOX} /Veil Do"),
    "under a yellow highlight": annotated("/Subtype/Highlight/C[1 1 0]"),
    "under a translucent square": annotated("/Subtype/Square/IC[0 0 0]/CA 0.3"),
    "under a hidden square": annotated("/Subtype/Square/IC[0 0 0]/F 2"),
    "in an empty square": annotated("/Subtype/Square/AP<</N 17 0 R>>"),
    "in a frame": pdf(f"{TEXT} 60 626 312 36 re {BOX} f*"),
    "beside a triangle": pdf(f"{TEXT} 0 0 m 595 0 l 595 842 l f"),
    "beside a clipped box": pdf(f"{TEXT} 0 0 10 10 re W n {BOX} f"),
    "crossed by a scaled line": pdf(f"{TEXT} 20 w 0.05 0 0 0.05 0 0 cm 2000 12000 m 2000 13200 l S"),
    "after a clip has ended": pdf(f"q 0 0 10 10 re W n Q {TEXT}"),
    "under a box on a layer that is off": pdf(f"{TEXT} /OC /Off BDC {BOX} f EMC"),
    "on a layer that is on": pdf(f"/OC /On BDC {TEXT} EMC"),
    "a small footnote": pdf(TEXT.replace("12 Tf", "4 Tf")),
    "OCR over its scan": pdf(f"{SCAN} 3 Tr {TEXT}"),
    "OCR under its scan": pdf(f"3 Tr {TEXT} {SCAN}"),
}


@pytest.mark.parametrize("case", UNSEEN)
def test_text_that_cannot_be_seen_is_left_out_and_reported(case):
    assert texts("a.pdf", UNSEEN[case]) == [SHOWN]
    assert (1, HIDDEN) in notices("a.pdf", UNSEEN[case])


@pytest.mark.parametrize("case", SEEN)
def test_text_that_can_be_seen_is_read(case):
    assert CODE in " ".join(texts("a.pdf", SEEN[case]))
    assert notices("a.pdf", SEEN[case]) == []


def test_a_correction_typed_over_a_white_box_replaces_what_is_under_it():
    data = pdf(f"{TEXT} 1 g {BOX} f 0 g {TEXT.replace('4471', '9035')}")
    assert texts("a.pdf", data)[-1] == "The door code is 9035."


def test_a_box_over_one_word_takes_its_sentence():
    assert texts("a.pdf", pdf(f"{TEXT} 163 637 40 14 re f")) == [SHOWN]


@pytest.mark.parametrize("hidden", ["1 g (not ) Tj 0 g", "/OC /Off BDC (not ) Tj EMC", "3 Tr (not ) Tj 0 Tr"])
def test_a_word_that_is_not_painted_leaves_a_gap(hidden):
    line = f"BT /F 12 Tf 72 640 Td (It is red. It must ) Tj {hidden} (run dry. It is big.) Tj ET"
    assert texts("a.pdf", pdf(line))[-1] == "It is red. […] It is big."


def test_ocr_that_is_painted_under_its_scan_is_read():
    lines = " ".join(TEXT.replace("640", str(640 - 14 * at)) for at in range(6))
    assert " ".join(texts("a.pdf", pdf(f"{lines} {SCAN}"))).count(CODE) == 6


def test_a_redaction_mark_hides_a_field():
    field = f"<<{RECT}/Subtype/Widget/FT/Tx/V(4471)>>"
    assert texts("a.pdf", pdf("", f"/Annots[{field}]"))[-1] == "4471"
    assert texts("a.pdf", pdf("", f"/Annots[{field}<<{RECT}/Subtype/Redact>>]")) == [SHOWN]


def test_a_page_that_would_cost_more_than_its_marks_allow_is_refused(monkeypatch):
    monkeypatch.setattr(scene, "COMPARISONS_PER_MARK", 50)
    assert texts("a.pdf", pdf(f"{TEXT * 20} {BOX} f")) == [SHOWN]
    assert refusal("a.pdf", pdf(f"{TEXT * 20} " + f"{BOX} f " * 20)).code == "document_too_large"
