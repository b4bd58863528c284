"""HTML into blocks. Markdown is rendered and then read here too."""

import re
from collections.abc import Iterator
from itertools import count

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from connectors.reading.allowance import Allowance
from connectors.reading.blocks import Block, Code, Heading, ListItem, Options, Paragraph, SectionEnd, text_of
from connectors.reading.characters import code_span, note_mark, subscript, superscript
from connectors.reading.errors import Fault, UnreadableFileError
from connectors.reading.html.styles import HtmlStyles
from connectors.reading.html.tables import HtmlTable, integer
from connectors.reading.html.unseen import blank_unseen
from connectors.reading.html.widgets import WIDGETS, widget_text
from connectors.reading.notices import Notices
from connectors.reading.numerals import numeral
from connectors.reading.tables import table_blocks
from connectors.reading.wrapping import could_be_heading

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(_HEADINGS) | frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    header hr legend li main ol p pre section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_CODE = frozenset({"code", "kbd", "samp", "tt"})
_SPACE = re.compile(r"[ \t\n\r\f]+")
_IMAGE = re.compile(r"<img\s[^<>]*>", re.I)
_PAGE_END = re.compile(r"</(?:body|html)\s{0,9}>", re.I)
_BOXES = frozenset({"aside", "blockquote", "details", "fieldset", "figure"})
"""A heading inside one of these does not head what comes after it."""
_BOX_TITLES = frozenset({"summary", "legend"})
_BOLD_LINE = 7  # The level of a heading that is only set in bold.
_BOX_STEP = 10  # How much deeper than the page's headings a box's are.
_REREAD_PER_BYTE = 20  # A cell is read again for each table that it is in, and its merges multiply each time.
_REREADING = 20  # What reading an element costs beyond its text, in characters.


def read_blocks(data: bytes, options: Options) -> list[Block]:
    markup = data.decode()
    blocks = html_blocks(markup, options.notices)
    if markup.strip() and not blocks:
        raise UnreadableFileError(Fault.NO_TEXT, "The page shows no text; if a script writes it, print it to PDF.")
    if 0 < len(blocks) <= len(_IMAGE.findall(markup)) and not html_blocks(_IMAGE.sub("", markup), Notices()):
        raise UnreadableFileError(Fault.SCANNED, "The page shows only pictures; load those, or print it to PDF.")
    return blocks


def html_blocks(markup: str, notices: Notices) -> list[Block]:
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # Browsers show what follows the closing tags; this parser would drop it.
    root = etree.fromstring(_PAGE_END.sub("", markup).replace("\0", " ").encode(), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise UnreadableFileError(Fault.DAMAGED, "The markup is too broken or too deeply nested to be read in full.")
    if root is None:
        return []
    styles = HtmlStyles(root, len(markup))
    blank_unseen(root, styles, notices)
    return _Walker(styles, Allowance(len(markup), _REREAD_PER_BYTE)).blocks_in(root)


class _Walker:
    """Collects running text until a block element ends it."""

    def __init__(self, styles: HtmlStyles, allowance: Allowance) -> None:
        self._styles = styles
        self._allowance = allowance
        self._blocks: list[Block] = []
        self._text: list[str] = []
        self._depth = -1
        """Of the list item that is open."""
        self._marker = ""
        """That item's number, until its first text takes it."""
        self._floor = 0
        """What is added to the level of a heading in the box that is open."""
        self._panels: dict[str, str] = {}
        """The text of each tab or button that opens a panel, by the panel's id."""

    def blocks_in(self, element: HtmlElement) -> list[Block]:
        self._children(element)
        self._flush()
        return self._blocks

    def _children(self, element: HtmlElement) -> None:
        self._write(element.text)
        numbers = _numbers(element)
        for child in element:
            if self._styles.hides(child):
                self._keep_digits_apart(child.tail)
            elif child.tag == "li" and element.tag == "ol":
                numbers = _numbers(element, integer(child.get("value"), default=next(numbers)))
                self._item(child, f"{numeral(next(numbers), element.get('type', '1'))}. ")
            else:
                self._element(child)
            self._write(child.tail)

    def _element(self, element: HtmlElement) -> None:
        if element.tag in _BOXES or (element.tag in {"div", "section"} and element.get("id") in self._panels):
            self._box(element)
        elif element.tag in _BLOCKS:
            self._block(element)
        else:
            self._inline(element)

    def _box(self, element: HtmlElement) -> None:
        self._flush()
        self._floor += _BOX_STEP
        if title := self._panels.get(element.get("id")):
            self._blocks.append(Heading(title, self._floor))
        self._children(element)
        self._flush()
        self._blocks.append(SectionEnd(self._floor))
        self._floor -= _BOX_STEP

    def _block(self, element: HtmlElement) -> None:
        self._flush()
        if element.tag in _HEADINGS:
            self._blocks.append(Heading(self._text_of(element), self._floor + _HEADINGS[element.tag]))
        elif element.tag in _BOX_TITLES and self._floor:
            self._blocks.append(Heading(self._text_of(element), self._floor))
        elif self._depth < 0 and element.tag == "p" and (line := self._bold_line(element)):
            self._blocks.append(Heading(line, self._floor + _BOLD_LINE))
        elif element.tag == "pre":
            self._blocks.append(Code("".join(self._verbatim(element))))
        elif element.tag in {"li", "dt"}:
            self._item(element, element.get("data-marker", ""))
        elif element.tag == "dd":
            self._depth += 1  # One deeper than its term, so that the term becomes its lead-in.
            self._item(element, "")
            self._depth -= 1
        elif element.tag == "table":
            self._table(element)
        else:
            self._children(element)
            self._flush()

    def _bold_line(self, paragraph: HtmlElement) -> str:
        line = self._text_of(paragraph).strip() if _is_all_bold(paragraph) else ""
        return line if "\n" not in line and could_be_heading(line) else ""

    def _item(self, element: HtmlElement, marker: str) -> None:
        self._flush()
        self._depth += 1
        self._marker += marker
        self._children(element)
        self._flush()
        if self._marker and element.get("data-marker"):  # A number that was typed is text, even with none after it.
            self._blocks.append(ListItem(self._marker, self._depth))
        self._depth -= 1
        self._marker = ""

    def _inline(self, element: HtmlElement) -> None:
        tag = element.tag
        if tag == "br":
            self._text.append("\n")
        elif tag == "img":
            self._write(f" {element.get('alt', '')} ")
        elif tag in WIDGETS:
            self._write(f" {widget_text(element)} ")
        elif element.get("aria-controls") and (tag == "button" or element.get("role") == "tab"):
            self._control(element)
        elif tag == "button" and not self._is_in_line(element):
            pass
        elif self._styles.raises(element):
            text = self._text_of(element)
            self._write(superscript(text) if element.find(".//a") is None else note_mark(text))
        elif tag == "sub":
            self._write(subscript(self._text_of(element), self._last))
        elif tag in _CODE and next(element.iter(*_BLOCKS), None) is None:
            self._write(code_span(self._text_of(element)))
        elif tag == "a" and self._last.strip() and (label := self._text_of(element)).isdecimal():
            self._write(label if self._last in "([" else note_mark(label))
        else:
            self._keep_digits_apart(element.text if element.attrib else None)
            self._children(element)

    def _control(self, element: HtmlElement) -> None:
        """A tab or a button that opens a panel is that panel's heading."""
        if next(element.iterancestors(*_HEADINGS), None) is None:
            self._panels[element.get("aria-controls")] = self._text_of(element)
        else:
            self._children(element)

    def _is_in_line(self, button: HtmlElement) -> bool:
        """Tell a button that is a heading's text or a word of a sentence from one that only offers an action."""
        is_heading = next(button.iterancestors(*_HEADINGS), None) is not None and not self._last.strip()
        return is_heading or (button.getparent().tag in {"p", "li", "td"} and bool("".join(self._text).strip()))

    def _keep_digits_apart(self, following: str | None) -> None:
        """A style sheet may set two numbers apart, as with the cents of a price. Joined, they would be a third."""
        if following and following[0].isdigit() and self._last.isdigit():
            self._write(" ")

    @property
    def _last(self) -> str:
        return self._text[-1][-1] if self._text else ""

    def _write(self, text: str | None) -> None:
        if text:
            self._text.append(_SPACE.sub(" ", text))

    def _flush(self) -> None:
        text = "".join(self._text)
        self._text = []
        if text.strip():
            self._blocks.append(
                Paragraph(text) if self._depth < 0 else ListItem(self._marker + text.strip(), self._depth)
            )
            self._marker = ""

    def _text_of(self, element: HtmlElement, between: str = " ") -> str:
        self._allowance.spend(_REREADING)
        blocks = self._allowance.spend_on(_Walker(self._styles, self._allowance).blocks_in(element))
        return between.join(filter(None, map(text_of, blocks)))

    def _verbatim(self, element: HtmlElement) -> Iterator[str]:
        yield "\n" if element.tag in {"br", "div"} else ""
        yield element.text or ""
        for child in element:
            if not self._styles.hides(child):
                yield from self._verbatim(child)
            yield child.tail or ""

    def _table(self, element: HtmlElement) -> None:
        table = HtmlTable(element, self._styles)
        if table.is_layout:
            self._children(element)
            self._flush()
            return
        for stray in table.strays:
            if isinstance(stray, str):
                self._write(stray)
            else:
                self._element(stray)
        self._flush()
        caption = " ".join(map(self._text_of, table.captions))
        grid = table.grid(lambda cell: self._text_of(cell, between="\n"))
        self._blocks.extend(table_blocks(grid, caption, has_header=not table.is_keyed_by_row))


def _numbers(element: HtmlElement, start: int | None = None) -> Iterator[int]:
    """Count a list's items, from its own start or from an item that sets its number."""
    is_reversed = element.tag == "ol" and element.get("reversed") is not None
    if start is None:
        start = integer(element.get("start"), default=len(element.findall("li")) if is_reversed else 1)
    return count(start, -1 if is_reversed else 1)


def _is_all_bold(paragraph: HtmlElement) -> bool:
    if len(paragraph) != 1 or paragraph[0].tag not in {"b", "strong"}:
        return False
    return not (paragraph.text or "").strip() and not (paragraph[0].tail or "").strip()
