"""Scans and pictures of text, with the real engine. The pictures are small, so that each takes about a second."""

import io

import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from reportlab.lib.utils import ImageReader

from connectors.reading import UnreadableFileError, load, ocr, read_with_notices
from connectors.reading.notices import NoticeKind
from tests.connectors.reading.files import drawn, refusal, typed

pytestmark = [pytest.mark.model, pytest.mark.slow]

SENTENCE = "The hoist lifts 1,250 kg at most, and is tested each June."


@pytest.fixture(autouse=True)
def _small_pages(monkeypatch):
    monkeypatch.setattr(ocr, "LONGEST_SIDE", 900)


def picture(*placed, lines=()):
    image = Image.new("RGB", (800, 740), "white")
    pen = ImageDraw.Draw(image)
    for x, y, text in placed:
        pen.text((x, y), text, "black", ImageFont.load_default(26))
    for line in lines:
        pen.line(line, "black", 2)
    return image


def saved(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def scan(image, *place):
    return lambda canvas: canvas.drawImage(ImageReader(image), *place or (0, 150, 595, 550))


def reading(name, data):
    return read_with_notices(load(name, data))


def test_a_scanned_table_keeps_its_cells():
    cells = [("Hoist", "Load (kg)", "Lift (m)"), ("Small", "250", "3.5"), ("Large", "1,250", "12")]
    words = [(60 + 230 * at, 110 + 60 * row, cell) for row, texts in enumerate(cells) for at, cell in enumerate(texts)]
    level = [(45, y, 735, y) for y in range(95, 276, 60)]
    upright = [(x, 95, x, 275) for x in range(45, 736, 230)]
    found = reading("a.pdf", drawn(scan(picture(*words, lines=level + upright))))
    assert [(passage.table_header, passage.text) for passage in found.passages] == [
        (cells[0], " | ".join(row)) for row in cells[1:]
    ]
    assert (found.notices[0].page, found.notices[0].message) == (1, f"{NoticeKind.RECOGNIZED}.")


@pytest.mark.parametrize("angle", [0, 2, 90])
def test_a_photograph_is_straightened(angle):
    image = picture((40, 200, SENTENCE)).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert [passage.text for passage in reading("a.jpg", saved(image, "JPEG", quality=90)).passages] == [SENTENCE]


def test_only_what_is_blurred_is_in_doubt():
    sharp = picture((40, 200, SENTENCE))
    pages = [sharp, sharp.filter(ImageFilter.GaussianBlur(3.2))]
    found = reading("a.tif", saved(pages[0], "TIFF", save_all=True, append_images=pages[1:]))
    assert {(passage.page, passage.in_doubt) for passage in found.passages} == {(1, False), (2, True)}
    assert (2, f"{NoticeKind.UNSURE}.") in [(notice.page, notice.message) for notice in found.notices]


def test_a_picture_of_text_is_read_among_the_text_of_its_page():
    def page(canvas):
        typed("The plate on the hoist says this.", y=760)(canvas)
        scan(picture((40, 200, SENTENCE)), 60, 400, 320, 296)(canvas)

    found = reading("a.pdf", drawn(page))
    assert [passage.text for passage in found.passages] == ["The plate on the hoist says this.", SENTENCE]


def test_a_picture_with_no_text_is_refused():
    with pytest.raises(UnreadableFileError, match="No text was found"):
        reading("a.png", saved(picture()))


def test_too_many_scanned_pages_are_refused_before_any_is_read(monkeypatch):
    monkeypatch.setattr("connectors.reading.pdf.pictures.MOST_PAGES", 1)
    monkeypatch.setattr(ocr, "recognize", None)
    with pytest.raises(UnreadableFileError, match="has 2 scanned pages"):
        reading("a.pdf", drawn(*[scan(picture())] * 2))


def test_what_is_read_while_a_claim_waits_gets_no_ocr():
    assert refusal("a.png", saved(picture((40, 200, SENTENCE)))).code == "scanned_document"
