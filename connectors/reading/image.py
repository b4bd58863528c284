"""A picture of text, or a TIFF of several, into blocks."""

import io

from PIL import Image, ImageOps

from connectors.reading import ocr
from connectors.reading.blocks import Block, Options
from connectors.reading.errors import Fault, UnreadableFileError, parsing
from connectors.reading.paging import check_page_count
from connectors.reading.pdf.layout import blocks_of, remove_running_lines
from connectors.reading.pdf.pages import PdfPage
from connectors.reading.pdf.pictures import check_scans, read_scan

MOST_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "WEBP")


def read_blocks(data: bytes, options: Options) -> list[Block]:
    count = page_count(data)
    check_page_count(count, options.max_pages)
    check_scans(range(1, count + 1), options)
    pages = []
    for number in range(1, count + 1):
        picture = picture_of(data, number, ocr.LONGEST_SIDE)
        pages.append(PdfPage.of(read_scan(picture, number, options.notices), number))
        options.progress(number, count)
    remove_running_lines(pages, options.notices)
    return blocks_of(pages)


def page_count(data: bytes) -> int:
    """Only a TIFF's frames are pages. Those of the others are an animation."""
    with parsing("image"), _opened(data) as image:
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def picture_of(data: bytes, number: int, longest_side: int) -> Image.Image:
    """Return a page as a viewer shows it: turned as its camera was held, and on white."""
    with parsing("image"), _opened(data) as image:
        image.seek(number - 1)
        if image.width * image.height > MOST_PIXELS:
            raise _too_large()
        shown = ImageOps.exif_transpose(image).convert("RGBA")
        shown.thumbnail((longest_side, longest_side))
        return Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown).convert("RGB")


def _opened(data: bytes) -> Image.Image:
    try:
        return Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError as error:
        raise _too_large() from error


def _too_large() -> UnreadableFileError:
    return UnreadableFileError(Fault.TOO_LARGE, f"The picture has more than {MOST_PIXELS:,} pixels; scale it down.")
