"""Pages into blocks, in reading order and without their running headers and footers."""

from connectors.reading.blocks import Block, Paragraph, SectionEnd
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.paging import MarginLine, mend_page_breaks, running_lines
from connectors.reading.pdf.columns import columns_of
from connectors.reading.pdf.flow import Flow
from connectors.reading.pdf.lines import Line
from connectors.reading.pdf.pages import PdfPage

_MARGIN = 0.13
"""The share of a page's height, at the top and at the bottom, where running lines may lie."""
_LARGEST_RUNNING_TYPE = 12.5


def blocks_of(pages: list[PdfPage]) -> list[Block]:
    columns = []
    for page in pages:
        spans = [span for line in page.lines for span in line.spans]
        columns += columns_of(spans, page.grids, page.number)
    turned = {page.turned: Paragraph(page.turned, page.number) for page in reversed(pages)}  # Each text only once.
    charts = [Paragraph(words, page.number, NoticeKind.UNPLACED) for page in pages for words in page.charts]
    # These come first, so that they do not fall under a heading that is not theirs.
    blocks: list[Block] = []
    for paragraph in [*reversed(turned.values()), *charts]:
        blocks += [paragraph, SectionEnd(0)]
    return blocks + mend_page_breaks(Flow(columns).blocks())


def remove_running_lines(pages: list[PdfPage], notices: Notices) -> None:
    margins = [[_as_margin_line(line, page) for line in _margin_lines(page)] for page in pages]
    running = running_lines(margins, (page.text for page in pages), notices)
    for index, page in enumerate(pages):
        page.lines = [line for line in page.lines if (index, id(line)) not in running]


def _as_margin_line(line: Line, page: PdfPage) -> MarginLine[int]:
    text = "  ".join(span.text for span in line.spans)
    return MarginLine(id(line), text, is_top=line.baseline < page.height / 2)


def _margin_lines(page: PdfPage) -> list[Line]:
    """Return the small lines near the top and the bottom that white space sets apart from the body."""
    found = []
    for lines, edge in ((page.lines, 0.0), (page.lines[::-1], page.height)):
        outer = [line for line in lines[:3] if abs(line.baseline - edge) < _MARGIN * page.height]
        if edge and lines and lines[0].text == str(page.number):  # LaTeX sets it well above the page's foot.
            outer = outer or lines[:1]
        for count in range(1, len(outer) + 1):
            line = outer[count - 1]
            inner = [other.baseline for other in lines[count : count + 2]]
            gap = abs(inner[0] - line.baseline) if inner else page.height
            heads_table = (
                len(inner) == 2
                and len(line.spans) == len(lines[count].spans) > 1
                and gap < min(3.6 * line.size, 1.3 * abs(inner[1] - inner[0]))
            )
            if line.size > _LARGEST_RUNNING_TYPE or heads_table:
                break
            if gap > 1.75 * line.size:
                found += outer[:count]
                break
    return found
