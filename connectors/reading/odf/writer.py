"""OpenDocument text into blocks."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from connectors.reading.allowance import COMPRESSION_FACTOR, TEXT_PER_BYTE, Allowance
from connectors.reading.blocks import Block, Code, Heading, Options, text_of
from connectors.reading.errors import parsing
from connectors.reading.notices import NoticeKind, Notices
from connectors.reading.odf import open_document
from connectors.reading.odf.lists import DEEPEST, ListCounter
from connectors.reading.odf.styles import OdfStyles
from connectors.reading.odf.tables import area, cells, tracks
from connectors.reading.odf.text import DRAWINGS, OdfTextReader, report_unread
from connectors.reading.spanning import GridBuilder
from connectors.reading.styled import Look, StyledText, as_aside
from connectors.reading.tables import table_blocks

_SKIPPED = frozenset({"tracked-changes", "table-of-content", "annotation", "forms"})
_CODE_STYLE = "Preformatted_20_Text"


def read_blocks(data: bytes, options: Options) -> list[Block]:
    with parsing("ODT"):
        body, styles = open_document(data, "ODT", "text")
        if styles.has_margin_text:
            options.notices.add(NoticeKind.RUNNING)
        reader = _Reader(body, styles, options.notices, Allowance(COMPRESSION_FACTOR * len(data), TEXT_PER_BYTE))
        return reader.blocks(body, reader.page)


class _Reader:
    def __init__(self, body: Element, styles: OdfStyles, notices: Notices, allowance: Allowance) -> None:
        self._styles = styles
        self._notices = notices
        self._allowance = allowance
        self._texts = OdfTextReader(body, styles, notices)
        self._outline = ListCounter(styles.outline)
        self._lists: dict[str, ListCounter] = {}
        """By a list's id, and the last of each style by the style's name."""
        self._asides: list[Block] = []
        """Notes and boxes, until the paragraph or table that they belong to ends."""
        self._open_tables = 0
        has_backdrop = any(self._is_behind_text(drawing) for drawing in body.iter() if drawing.tag in DRAWINGS)
        self.page = Look(ground=None if has_backdrop else styles.page)

    def blocks(self, container: Element, look: Look) -> list[Block]:
        return [block for element in container for block in self._element(element, look)]

    def _is_behind_text(self, drawing: Element) -> bool:
        given = self._styles.settings("graphic", drawing.get("style-name", ""))
        return given.get("run-through") == "background" and given.get("wrap") == "run-through"

    def _element(self, element: Element, look: Look) -> Iterator[Block]:
        match element.tag:
            case "p" | "h":
                yield from self._paragraph(element, look)
            case "list":
                yield from self._list(element, look, self._counter(element), depth=0)
            case "numbered-paragraph":
                for paragraph in (child for child in element if child.tag in {"p", "h"}):
                    yield from self._paragraph(paragraph, look, element.findtext("number", ""))
            case "table":
                yield from self._table(element, look)
            case "section":
                is_hidden = element.get("display") == "none" or element.get("is-hidden") == "true"
                look = self._styles.look("section", element.get("style-name", ""), look)
                yield from self.blocks(element, replace(look, is_removed=look.is_removed or is_hidden))
            case "change-start" | "change-end":
                self._texts.follow(element)
            case tag if tag in DRAWINGS:
                report_unread(element, self._notices)
                # A box with no fill of its own may lie on anything.
                look = self._styles.look("graphic", element.get("style-name", ""), replace(look, ground=None))
                yield from as_aside("", self.blocks(element, look))
            case tag if tag not in _SKIPPED and not tag.startswith("object"):
                yield from self.blocks(element, look)

    def _paragraph(self, element: Element, look: Look, label: str | None = None, depth: int = 0) -> Iterator[Block]:
        line = StyledText(self._notices)
        style = element.get("style-name", "")
        attached = self._texts.read(element, look, line)
        given = self._styles.settings("paragraph", style)
        level = 0 if "is-title" in given else None
        if element.tag == "h":
            level = min(max(int(element.get("outline-level", "1")), 1), DEEPEST)
            if label is None and element.get("is-list-header") != "true" and given.get("list-style-name") != "":
                restart = element.get("start-value", "1") if element.get("restart-numbering") == "true" else None
                label = self._outline.advance(level - 1, restart)
        if block := Code(line.text) if style == _CODE_STYLE else line.block(level, label, depth):
            self._allowance.spend(len(label or ""))
            yield block
        for mark, content in attached:
            blocks = as_aside(mark, list(self._element(content, self.page)))
            if self._open_tables:
                self._asides += blocks
            else:
                yield from blocks

    def _counter(self, element: Element) -> ListCounter:
        style = element.get("style-name", "")
        if not style and (first := element.find(".//*[@style-name]")) is not None:
            style = self._styles.settings("paragraph", first.attrib["style-name"]).get("list-style-name", "")
        continued = f"style {style}" if element.get("continue-numbering") == "true" else ""
        counter = self._lists.get(element.get("continue-list", continued))
        if counter is None:
            is_outline = self._styles.outline is not None and self._styles.outline.get("name") == style
            counter = self._outline if is_outline else ListCounter(self._styles.named(style))
        self._lists[f"style {style}"] = counter
        self._lists[element.get("id", "unnamed")] = counter
        return counter

    def _list(self, element: Element, look: Look, counter: ListCounter, depth: int) -> Iterator[Block]:
        for item in element:
            is_counted = item.tag == "list-item"
            for child in item:
                if child.tag == "list":
                    yield from self._list(child, look, counter, depth + 1)
                elif child.tag in {"p", "h"}:
                    label = counter.advance(depth, item.get("start-value")) if is_counted else ""
                    yield from self._paragraph(child, look, label, depth)
                    is_counted = False
                else:
                    yield from self._element(child, look)

    def _table(self, table: Element, look: Look) -> Iterator[Block]:
        look = self._styles.look("table", table.get("style-name", ""), look)
        builder = GridBuilder(self._allowance)
        contents: list[list[Block]] = []
        self._open_tables += 1
        for row in tracks(table, "row"):
            row_look = self._styles.look("table-row", row.element.get("style-name", ""), look)
            for cell, columns in cells(row.element):
                blocks = self.blocks(cell, self._styles.look("table-cell", cell.get("style-name", ""), row_look))
                contents.append(blocks)
                is_header = row.is_header or all(isinstance(block, Heading) for block in blocks)
                rows, columns, is_merged = area(cell, row.places, columns)
                builder.put("\n".join(map(text_of, blocks)), rows, columns, is_header=is_header, is_merged=is_merged)
        self._open_tables -= 1
        yield from contents[0] if len(contents) == 1 else table_blocks(builder.grid())  # One cell only frames its text.
        if not self._open_tables:
            asides = self._asides
            self._asides = []
            yield from asides
