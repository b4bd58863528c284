"""Reading the pictures of a PDF: a page that is one, and large ones among a page's own text."""

from collections.abc import Sequence

from PIL.Image import Image

from connectors.reading import ocr
from connectors.reading.blocks import Options
from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.notices import NoticeKind, Notices, pages_in_words
from connectors.reading.pdf.marks import Box, Canvas
from connectors.reading.pdf.rendering import picture_of
from connectors.reading.visibility import LARGE_PICTURE

MOST_PAGES = 500
"""How many pages OCR reads in one file. Each takes some seconds."""

_MOST_ON_A_PAGE = 4
_FEWEST_WORDS = 8
"""With fewer, it is a photograph or a drawing, and its labels say nothing alone."""
_PAGE_SIDE = 800
"""In points: the longer side of a scan, as if it were printed."""


def check_scans(scans: Sequence[int], options: Options) -> None:
    if scans and not options.use_ocr:
        message = f"There is only a picture of text on {pages_in_words(scans)}; upload the file, so that OCR reads it."
        raise UnreadableFileError(Fault.SCANNED, message)
    if len(scans) > MOST_PAGES:
        message = f"The file has {len(scans):,} scanned pages, and OCR reads {MOST_PAGES} in one file; split it up."
        raise UnreadableFileError(Fault.TOO_LARGE, message)


def read_page(data: bytes, number: int, notices: Notices) -> Canvas:
    return read_scan(picture_of(data, number, ocr.LONGEST_SIDE), number, notices)


def read_scan(picture: Image, number: int, notices: Notices) -> Canvas:
    from connectors.reading.pdf.scans import add_scan  # It loads OpenCV.

    picture, phrases = ocr.recognize_page(picture)
    scale = _PAGE_SIDE / max(picture.size)
    canvas = Canvas(picture.width * scale, picture.height * scale)
    add_scan(canvas, Box(0, 0, canvas.width, canvas.height), picture, phrases)
    notices.add(NoticeKind.RECOGNIZED if phrases else NoticeKind.PICTURE, number)
    return canvas


def large_pictures(canvas: Canvas) -> list[Box]:
    least = LARGE_PICTURE * canvas.width * canvas.height
    covered = sum(box.width * box.height for box in canvas.pictures)
    return [] if canvas.has_ocr_text or covered < least else list(dict.fromkeys(canvas.pictures))


def with_their_text(canvas: Canvas, data: bytes, number: int, notices: Notices) -> Canvas:
    """Add the text of each large picture that has none of the page's own on it, as a backdrop has."""
    from connectors.reading.pdf.scans import add_scan

    page = picture_of(data, number, ocr.LONGEST_SIDE)
    scale = page.width / max(canvas.width, 1)
    is_same_frame = not canvas.is_reframed
    areas = sorted(large_pictures(canvas), key=lambda box: -box.width * box.height)
    is_all_read = is_same_frame and len(areas) <= _MOST_ON_A_PAGE
    for box in areas[:_MOST_ON_A_PAGE] if is_same_frame else ():
        area = Box(max(box.left, 0), max(box.top, 0), min(box.right, canvas.width), min(box.bottom, canvas.height))
        is_large = min(area.width, area.height) > 0 and area.width * area.height > 0.02 * canvas.width * canvas.height
        if not is_large:
            continue
        is_bare = not any(area.holds(*glyph.centre) for glyph in canvas.glyphs)
        picture = page.crop((area.left * scale, area.top * scale, area.right * scale, area.bottom * scale))
        phrases = ocr.recognize(picture) if is_bare else []
        if sum(len(phrase.words) for phrase in phrases) >= _FEWEST_WORDS:
            add_scan(canvas, area, picture, phrases)
            notices.add(NoticeKind.RECOGNIZED, number)
        else:
            is_all_read = False
    if not is_all_read:
        notices.add(NoticeKind.PICTURE, number)
    return canvas
