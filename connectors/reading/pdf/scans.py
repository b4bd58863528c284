"""A picture of text into the marks that a PDF would have, so that its layout is read in the same way."""

from collections.abc import Iterator
from statistics import median

import cv2
import numpy as np
from PIL.Image import Image

from connectors.reading.ocr import Phrase
from connectors.reading.pdf.marks import Box, Canvas, Glyph

_LETTER_WIDTH = 0.47
_BOX_HEIGHT = 1.25
"""Of ordinary type, as shares of its size."""
_SAME_SIZE = 1.4
"""OCR's boxes vary by this much from line to line, in type of one size."""
_SPACE = 0.25
_WIDEST_SPACE = 1.5
_SHORTEST_RULE = 2.2


def add_scan(canvas: Canvas, area: Box, picture: Image, phrases: list[Phrase]) -> None:
    """Put a picture's words and lines in this area of the canvas."""
    if not phrases:
        return
    scale = area.width / picture.width
    size = _type_size(phrases)
    usual = median(phrase.height for phrase in phrases)
    for phrase in phrases:
        is_larger = phrase.height > _SAME_SIZE * usual and phrase.letters > 3
        own_size = size * (phrase.height / usual) if is_larger else size
        baseline = area.top + scale * (phrase.middle + 0.3 * own_size)
        for text, start, end, is_sure in _evenly_spaced(phrase, own_size):
            left = area.left + scale * start
            right = area.left + scale * end
            canvas.glyphs.append(Glyph(text, left, right, baseline, scale * own_size, is_unsure=not is_sure))
    for left, top, right, bottom in _rules(picture, round(_SHORTEST_RULE * size)):
        canvas.rules.append(
            Box(area.left + scale * left, area.top + scale * top, area.left + scale * right, area.top + scale * bottom)
        )


def _type_size(phrases: list[Phrase]) -> float:
    widths = [phrase.width / phrase.letters for phrase in phrases if phrase.letters > 10]
    by_height = median(phrase.height for phrase in phrases) / _BOX_HEIGHT
    return min(by_height, median(widths) / _LETTER_WIDTH) if widths else by_height


def _evenly_spaced(phrase: Phrase, size: float) -> Iterator[tuple[str, float, float, bool]]:
    """The places of words are rough, so only a gap that is plainly wide is kept as one."""
    end: float | None = None
    for word in phrase.words:
        left = word.left
        if end is not None and left - end < _WIDEST_SPACE * size:
            left = end + _SPACE * size
            yield " ", end, left, True
        end = max(word.right, left + _SPACE * size)
        yield word.text, left, end, word.is_sure


def _rules(picture: Image, shortest: int) -> Iterator[Box]:
    """Yield the horizontal and vertical lines: runs of ink that are longer than any letter, and thin."""
    grey = np.asarray(picture.convert("L"))
    ink = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, 20)
    shortest = max(shortest, 15)
    for shape in ((1, shortest), (shortest, 1)):
        runs = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        joined = cv2.dilate(runs, np.ones((3, 3), np.uint8))  # A line that is not quite straight comes in steps.
        for left, top, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
            if width > 4 * height:
                yield Box(left, top + height / 2, left + width, top + height / 2)
            elif height > 4 * width:
                yield Box(left + width / 2, top, left + width / 2, top + height)
