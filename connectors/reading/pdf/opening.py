"""Opens a PDF, and refuses one that pdfminer would read only in part without saying so."""

import io
from itertools import islice

from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, resolve1

from connectors.reading.errors import damaged, encrypted
from connectors.reading.paging import check_page_count
from connectors.reading.pdf.streams import CheckingParser


def open_pages(data: bytes, max_pages: int) -> list[PDFPage]:
    if b"%%EOF" not in data[-65536:]:
        raise damaged("PDF")
    try:
        document = PDFDocument(CheckingParser(io.BytesIO(data[data.index(b"%PDF-") :])))
    except PDFEncryptionError as error:
        raise encrypted() from error
    stated = resolve1(resolve1(document.catalog["Pages"])["Count"])
    check_page_count(stated, max_pages)
    pages = list(islice(PDFPage.create_pages(document), stated + 1))
    if len(pages) != stated:
        raise damaged("PDF")
    if not all(_has_contents(page) and _has_resources(page) for page in pages):
        raise damaged("PDF")
    return pages


def _has_contents(page: PDFPage) -> bool:
    if "Contents" in page.attrs and resolve1(page.attrs["Contents"]) is None:
        return False
    return all(isinstance(resolve1(part), PDFStream) for part in page.contents)


def _has_resources(page: PDFPage) -> bool:
    """Whether the file holds every font, picture and form that the page names."""
    resources = page.resources or {}
    fonts = resolve1(resources.get("Font")) or {}
    objects = resolve1(resources.get("XObject")) or {}
    if any(resolve1(reference) is None for reference in [*fonts.values(), *objects.values()]):
        return False
    return all({"BaseFont", "CharProcs"} & set(resolve1(font)) for font in fonts.values())
