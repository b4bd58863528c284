"""PDF into blocks.

A PDF holds only marks and their places. `drawing` collects them, or `scans` where OCR must find them. `pages` takes out
the charts and the tables with lines, and `layout` finds the reading order, the headings and the other tables.
"""

import logging

from pdfminer.pdfinterp import PDFResourceManager

from connectors.reading.blocks import Block, Options
from connectors.reading.errors import Fault, UnreadableFileError, parsing
from connectors.reading.notices import NoticeKind
from connectors.reading.pdf import legibility, pictures
from connectors.reading.pdf.drawing import draw
from connectors.reading.pdf.layers import Layers
from connectors.reading.pdf.layout import blocks_of, remove_running_lines
from connectors.reading.pdf.marks import Canvas
from connectors.reading.pdf.opening import open_pages
from connectors.reading.pdf.pages import PdfPage

logging.getLogger("pdfminer").setLevel(logging.ERROR)  # It warns of every harmless quirk in every font.


def read_blocks(data: bytes, options: Options) -> list[Block]:
    with parsing("PDF"):
        sources = open_pages(data, options.max_pages)
        layers = Layers(sources[0].doc if sources else None)
    resources = PDFResourceManager()

    def canvas_of(number: int) -> Canvas:
        with parsing("PDF"):
            return draw(sources[number - 1], resources, layers)

    pages = list[PdfPage]()
    scans = list[int]()
    illustrated = list[int]()
    for number in range(1, len(sources) + 1):
        canvas = canvas_of(number)
        if canvas.has_hidden_text:
            options.notices.add(NoticeKind.HIDDEN, number)
        pages.append(PdfPage.of(canvas, number))
        is_garbled = legibility.is_garbled(pages[-1].text)
        if is_garbled and not options.use_ocr:
            message = f"The text on page {number} does not decode to words; upload the file, so that OCR reads it."
            raise UnreadableFileError(Fault.GARBLED, message)
        if is_garbled or legibility.is_picture(canvas):
            scans.append(number)
        elif pictures.large_pictures(canvas):
            illustrated.append(number)
        options.progress(number - len(scans) - len(illustrated), len(sources))
    pictures.check_scans(scans, options)

    left = [*scans, *illustrated]
    for at, number in enumerate(left):
        if at < len(scans):
            pages[number - 1] = PdfPage.of(pictures.read_page(data, number, options.notices), number)
        elif at < pictures.MOST_PAGES and options.use_ocr:
            canvas = pictures.with_their_text(canvas_of(number), data, number, options.notices)
            pages[number - 1] = PdfPage.of(canvas, number)
        else:
            options.notices.add(NoticeKind.PICTURE, number)
        options.progress(len(sources) - len(left) + at + 1, len(sources))
    remove_running_lines(pages, options.notices)
    return blocks_of(pages)
