"""PowerPoint presentations into blocks: each slide is a page, and its title a heading.

The XML is read directly, because python-pptx passes over a shape that holds an equation, and does not tell what size,
colour or bullet a paragraph inherits.
"""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from connectors.reading.allowance import COMPRESSION_FACTOR, TEXT_PER_BYTE, Allowance
from connectors.reading.blocks import Block, Heading, Options, SectionEnd, text_of
from connectors.reading.errors import parsing
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.office import open_archive
from connectors.reading.paging import check_page_count
from connectors.reading.pptx.deck import Deck, Slide, is_on, placeholder_type, shapes_in
from connectors.reading.pptx.scene import SlideScene
from connectors.reading.pptx.text import PptxTextReader
from connectors.reading.spanning import GridBuilder
from connectors.reading.tables import table_blocks
from connectors.reading.visibility import LARGE_PICTURE, Colour

_TITLES = {"title", "ctrTitle"}
_MARGINS = {"sldNum", "dt", "ftr", "hdr"}
_GRAPHICS = {"chart": "a chart", "chartex": "a chart", "diagram": "a SmartArt diagram"}
# Levels of sections.
_SLIDE = 1
_SHAPE = 2


def read_blocks(data: bytes, options: Options) -> list[Block]:
    allowance = Allowance(COMPRESSION_FACTOR * len(data), TEXT_PER_BYTE)
    blocks: list[Block] = []
    with parsing("PPTX"), open_archive(data, "PPTX") as archive:
        deck = Deck(archive)
        check_page_count(len(deck.slide_names), options.max_pages)
        for page, name in enumerate(deck.slide_names, 1):
            slide = deck.slide(name)
            if is_on(slide.root.get("show", "1")):
                blocks += allowance.spend_on(_Reader(slide, page, options.notices, allowance).blocks())
            else:
                options.notices.add(NoticeKind.HIDDEN, page, "a hidden slide")
            options.progress(page, len(deck.slide_names))
    return blocks


class _Reader:
    def __init__(self, slide: Slide, page: int, notices: Notices, allowance: Allowance) -> None:
        self._slide = slide
        self._page = page
        self._notices = notices
        self._allowance = allowance
        self._scene = SlideScene(slide)
        self._texts = PptxTextReader(slide, self._scene, notices, page)

    def blocks(self) -> list[Block]:
        """Shapes come in the file's order, which is the order in which PowerPoint reads them aloud."""
        if self._slide.has_notes:  # The audience never saw them, and they often hold drafts.
            self._notices.add(NoticeKind.UNREAD, self._page, "the speaker's notes")
        titles: list[str] = []
        body: list[Block] = []
        last: Element | None = None
        for shape in shapes_in(self._slide.root.find("cSld/spTree")):
            if self._scene.is_off_slide(shape):
                self._report_hidden(shape)
                continue
            blocks = list(self._shape(shape, self._scene.behind(shape)))
            self._scene.paint(shape)
            if placeholder_type(shape) in _TITLES:
                titles += map(text_of, blocks)
            elif blocks:
                # A label introduces only what stands under it, and not the column beside it.
                if last is None or not self._scene.is_over(last, shape):
                    body.append(SectionEnd(_SHAPE))
                body += blocks
                last = shape
        return [SectionEnd(_SLIDE), Heading(" ".join(titles), _SLIDE, self._page), *body]

    def _report_hidden(self, shape: Element) -> None:
        if any((text.text or "").strip() for text in shape.iter("t")):
            self._notices.add(NoticeKind.HIDDEN, self._page)

    def _shape(self, shape: Element, behind: Colour | None) -> Iterator[Block]:
        if any(is_on(properties.get("hidden")) for properties in shape.iterfind("*/cNvPr")):
            self._report_hidden(shape)
        elif placeholder_type(shape) in _MARGINS:
            if placeholder_type(shape) == "ftr" and shape.findtext(".//t", "").strip():
                self._notices.add(NoticeKind.RUNNING)
        elif shape.tag == "grpSp":
            for member in shapes_in(shape):
                yield from self._shape(member, None)  # It may lie on another member.
                yield SectionEnd(_SHAPE)
        elif (table := shape.find("graphic/graphicData/tbl")) is not None:
            yield from self._table(table, behind)
        elif (graphic := shape.find("graphic/graphicData")) is not None:
            what = _GRAPHICS.get(graphic.get("uri", "").rpartition("/")[2], "an embedded object")
            self._notices.add(NoticeKind.UNREAD, self._page, what)
        else:
            if shape.find(".//blip") is not None and self._scene.share(shape) >= LARGE_PICTURE:
                self._notices.add(NoticeKind.PICTURE, self._page)
            yield from self._texts.blocks(shape, self._scene.fill(shape, behind))

    def _table(self, table: Element, behind: Colour | None) -> Iterator[Block]:
        builder = GridBuilder(self._allowance, self._page)
        has_header = any(is_on(properties.get("firstRow")) for properties in table.iterfind("tblPr"))
        if table.find("tblPr/*") is not None:
            behind = None  # The table's style may fill any cell.
        for top, row in enumerate(table.iterfind("tr")):
            for left, cell in enumerate(row.iterfind("tc")):
                if is_on(cell.get("hMerge")) or is_on(cell.get("vMerge")):
                    continue
                blocks = self._texts.blocks(cell, self._scene.fill(cell, behind))
                rows = range(top, top + int(cell.get("rowSpan", "1")))
                columns = range(left, left + int(cell.get("gridSpan", "1")))
                builder.put("\n".join(map(text_of, blocks)), rows, columns, is_header=has_header and top == 0)
        for block in table_blocks(builder.grid()):
            yield block if isinstance(block, SectionEnd) else replace(block, page=self._page)
