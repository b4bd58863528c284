"""Word documents into blocks.

The XML is read directly, because python-docx passes over tracked insertions, content controls, notes and text boxes.
"""

import re
import zipfile
from collections import Counter
from xml.etree.ElementTree import Element

from connectors.reading.allowance import COMPRESSION_FACTOR, TEXT_PER_BYTE, Allowance
from connectors.reading.blocks import Block, Code, Heading, ListItem, Options, Paragraph, size_of, text_of
from connectors.reading.characters import cell_line
from connectors.reading.docx.styles import DocxStyles, Numbering, is_on, value
from connectors.reading.docx.text import DocxTextReader, ParagraphText, outermost
from connectors.reading.docx.unseen import HiddenTextMasker, is_behind_text, page_colour
from connectors.reading.errors import Fault, UnreadableFileError, damaged, parsing
from connectors.reading.grid import GridRow, check_size
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.office import open_archive, parse_part
from connectors.reading.styled import as_aside
from connectors.reading.tables import table_blocks
from connectors.reading.visibility import LARGE_PICTURE
from connectors.reading.wrapping import BULLET, could_be_heading, section_depth

_MARGIN_PART = re.compile(r"word/(?:header|footer)\d*\.xml")
_WIDEST_SPAN = 64
_PAGE_AREA = 210 * 297 * 36_000**2  # A4, in the unit that pictures are sized in.
_CAPTION = 80  # Characters.
_UNSTYLED_LEVEL = 10_000  # The level of a heading that is only set in bold or larger type, before its size counts.


def read_blocks(data: bytes, options: Options) -> list[Block]:
    with parsing("DOCX"), open_archive(data, "DOCX") as archive:
        main = next((name for name in archive.namelist() if name.startswith("word/document")), "")
        document = _part(archive, main)
        if (body := document.find("body")) is None:
            raise damaged("DOCX")
        if body.find(".//altChunk") is not None:
            raise UnreadableFileError(
                Fault.UNSUPPORTED, "The file embeds another document; open it in Word and save it again."
            )
        notes = {}
        for kind in ("footnote", "endnote"):
            for note in _part(archive, f"word/{kind}s.xml"):
                notes[kind, note.get("id", "")] = note
        margins = [_part(archive, name) for name in archive.namelist() if _MARGIN_PART.fullmatch(name)]
        styles = DocxStyles(_part(archive, "word/styles.xml"))
        page = None if any(map(_has_backdrop, margins)) else page_colour(document)
        masker = HiddenTextMasker(styles)
        for container in (body, *notes.values()):
            masker.blank(container, page)
        if masker.found:
            options.notices.add(NoticeKind.HIDDEN)
        _report_unread(body, margins, options.notices)
        allowance = Allowance(COMPRESSION_FACTOR * len(data), TEXT_PER_BYTE)
        reader = _Reader(body, styles, Numbering(_part(archive, "word/numbering.xml")), notes, allowance)
        blocks = reader.blocks(body)
        _check_is_not_a_scan(body, blocks)
        return blocks


def _page_share(drawing: Element) -> float:
    extent = drawing.find("extent")
    return 0 if extent is None else int(extent.get("cx", "0")) * int(extent.get("cy", "0")) / _PAGE_AREA


def _has_backdrop(margin: Element) -> bool:
    """A header may hold a drawing that lies behind the text of every page."""
    return any(is_behind_text(drawing) and _page_share(drawing) >= LARGE_PICTURE for drawing in margin.iter("anchor"))


def _report_unread(body: Element, margins: list[Element], notices: Notices) -> None:
    pictures = (drawing for drawing in body.iterfind(".//drawing/*") if drawing.find(".//pic") is not None)
    if any(_page_share(picture) >= LARGE_PICTURE for picture in pictures):
        notices.add(NoticeKind.PICTURE)
    margin_text = "".join(text.text or "" for margin in margins for text in margin.iter("t"))
    if any(map(str.isalpha, margin_text)):
        notices.add(NoticeKind.RUNNING)


def _check_is_not_a_scan(body: Element, blocks: list[Block]) -> None:
    """Refuse pictures of pages that were pasted in under a title or a caption each."""
    pages = sum(_page_share(drawing) > 0.4 for drawing in body.iterfind(".//drawing/*"))
    if sum(map(size_of, blocks)) < _CAPTION * pages:
        raise UnreadableFileError(
            Fault.SCANNED,
            "The file holds pictures of pages and hardly any text; save it as a PDF, so that OCR reads them.",
        )


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    """Parse a part without its namespaces, since the strict and the usual dialect differ only in those."""
    return parse_part(archive, name) if name in archive.namelist() else Element("missing")


class _Reader:
    def __init__(
        self,
        body: Element,
        styles: DocxStyles,
        numbering: Numbering,
        notes: dict[tuple[str, str], Element],
        allowance: Allowance,
    ) -> None:
        self._allowance = allowance
        self._styles = styles
        self._numbering = numbering
        sample = DocxTextReader(styles, {}, marks_code=True)
        sizes = Counter[int]()
        typed = 0
        for text in map(sample.read, body.findall("p")[:500]):
            sizes[text.size] += len(text.plain)
            typed += len(text.plain) * text.is_code
        self._body_size = max(sizes, key=sizes.__getitem__, default=0)
        self._texts = DocxTextReader(styles, notes, marks_code=typed <= 0.8 * sizes.total())

    def blocks(self, container: Element, attached: list[Block] | None = None) -> list[Block]:
        """Read a body, cell, note or box. Notes and boxes follow their paragraph, or go to `attached`."""
        blocks: list[Block] = []
        for element in outermost(container, "p", "tbl"):
            if element.tag == "tbl":
                blocks.extend(self._table(element))
                continue
            text = self._texts.read(element)
            if block := self._block(element, text):
                if isinstance(block, Code) and blocks and isinstance(blocks[-1], Code):
                    block = Code(f"{text_of(blocks.pop())}\n{block.text}")
                blocks.append(block)
            for mark, content in text.attached:
                destination = blocks if attached is None else attached
                destination += as_aside(mark, self.blocks(content))
        return blocks

    def _block(self, paragraph: Element, text: ParagraphText) -> Block | None:
        style = self._styles.name(paragraph)
        if style.startswith("toc ") or (not text.plain.strip() and paragraph.find("pPr/rPr/del") is not None):
            return None
        depth = int(value(self._styles.of_paragraph(paragraph, "numPr/ilvl"), ".", "0"))
        label = self._numbering.advance(value(self._styles.of_paragraph(paragraph, "numPr/numId"), "."), depth)
        if not text.plain.strip():
            return None
        line = f"{label or ''} {text}".strip()
        if (level := self._styles.heading_level(paragraph)) is not None:
            return Heading(line, level)
        if text.is_code and label is None:
            return Code(text.plain)
        stands_out = text.is_bold or text.size > 1.15 * self._body_size > 0
        if stands_out and label != "" and style != "caption" and could_be_heading(line):
            return Heading(line, _UNSTYLED_LEVEL - 10 * text.size + section_depth(line))
        if label is not None:
            if style.startswith("list") and style[-1].isdigit():  # Such as "List Bullet 2".
                depth += int(style[-1]) - 1
            return ListItem(line, depth)
        return ListItem(line[bullet.end() :]) if (bullet := BULLET.match(line)) else Paragraph(line)

    def _table(self, table: Element) -> list[Block]:
        rows = [row for row in outermost(table, "tr") if row.find("trPr/del") is None]
        if len(rows) == 1 or (table.find(".//tc/tbl") is not None and len(rows[0].findall("tc")) == 1):
            return self._frame(rows)
        grid: list[GridRow] = []
        attached: list[Block] = []
        for row in rows:
            cells = [""] * min(int(value(row, "trPr/gridBefore", "0")), _WIDEST_SPAN)
            merged: set[int] = set()
            for cell in outermost(row, "tc"):
                text = "\n".join(map(text_of, self._allowance.spend_on(self.blocks(cell, attached))))
                above = grid[-1].cells if grid else []
                if _continues(cell, "vMerge") and len(cells) < len(above):
                    text = above[len(cells)]
                elif _continues(cell, "hMerge") and cells:
                    text = cells[-1]
                    merged.add(len(cells))
                span = min(max(int(value(cell, "tcPr/gridSpan", "1")), 1), _WIDEST_SPAN)
                merged.update(range(len(cells) + 1, len(cells) + span))
                cells.extend([text] * span)
            grid.append(GridRow(cells, is_on(row.find("trPr/tblHeader")), frozenset(merged)))
            check_size(len(grid) * len(cells))
        return [*table_blocks(grid), *attached]

    def _frame(self, rows: list[Element]) -> list[Block]:
        """Read a table that only frames text. The short cells of one row belong together, as a label and its value."""
        cells = [self.blocks(cell) for row in rows for cell in outermost(row, "tc")]
        blocks = [block for cell in cells for block in cell]
        if len(rows) == 1 and all(len(cell) <= 1 for cell in cells):
            return [Paragraph(cell_line("\n".join(map(text_of, blocks))))]
        return blocks


def _continues(cell: Element, merge: str) -> bool:
    return cell.find(f"tcPr/{merge}") is not None and value(cell, f"tcPr/{merge}") != "restart"
