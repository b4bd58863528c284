"""Telling a page whose text is not really there, and must be read from its picture."""

import re

from connectors.reading.pdf.marks import Canvas
from connectors.reading.visibility import LARGE_PICTURE

WHOLE_PAGE = 0.7
"""Pictures over more of a page than this may be a scan of it."""

_UNDECODED = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_LETTERS = re.compile(r"(?<!\S)[A-Za-z]{4,}(?!\S)")
_VOWEL = re.compile("[aeiouy]", re.I)
_STAMP = 80  # Characters: a scanner's or a court's stamp on a page that is otherwise a picture.
_TITLE_SIZE = 16
_MARGIN = 0.08


def cover(canvas: Canvas) -> float:
    """Return the share of the page that is pictures. Outlined letters count as a picture of the whole page."""
    if canvas.shapes > 300 and not canvas.glyphs:
        return 1
    return sum(box.width * box.height for box in canvas.pictures) / max(canvas.width * canvas.height, 1)


def is_picture(canvas: Canvas) -> bool:
    """Judge a page by its cover and by its text within the margins. A title over a photograph is a real page."""
    covered = cover(canvas)
    body = [
        glyph
        for glyph in canvas.glyphs
        if glyph.text.strip() and _MARGIN < glyph.baseline / canvas.height < 1 - _MARGIN
    ]
    if not body:
        return covered > (LARGE_PICTURE if canvas.glyphs else 0.05) and not canvas.has_ocr_text
    is_stamp = len(body) < _STAMP and max(glyph.size for glyph in body) < _TITLE_SIZE
    return covered > WHOLE_PAGE and is_stamp and not canvas.has_ocr_text


def is_garbled(text: str) -> bool:
    """Say whether a page's fonts map their glyphs to nothing, or to the wrong letters."""
    undecoded = len(_UNDECODED.findall(text))
    if undecoded > 0.2 * len(text) or (undecoded > 20 and undecoded > 0.05 * len(text)):
        return True
    letters = "".join(_LETTERS.findall(text))
    is_wordy = len(letters) > max(200, 0.3 * len(text)) and len(set(letters.lower())) > 12
    return is_wordy and len(_VOWEL.findall(letters)) < 0.22 * len(letters)
