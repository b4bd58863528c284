"""Blocks into passages, the same way for every format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from textwrap import dedent

from connectors.passages import CELL_SEPARATOR, Passage
from connectors.reading.allowance import Allowance
from connectors.reading.blocks import Block, Code, Heading, ListItem, Paragraph, Placed, Row, SectionEnd
from connectors.reading.characters import clean_lines, one_line, visible
from connectors.reading.gaps import MARK, has_gap, is_all_masked, marked, whole_sentences, with_gaps
from connectors.reading.notices import Notices
from connectors.reading.placing import placed
from connectors.reading.rows import row_parts
from connectors.reading.splitting import last_sentence, pack_code, pack_prose
from connectors.reading.table_notes import with_notes
from connectors.reading.wrapping import ends_sentence

LONGEST_HEADING = 250
"""A longer one is taken to be a paragraph that is only styled as a heading."""

_EXCERPT = 50
_BARE_REPLY = re.compile(r"\s*(?:A[:.] ?)?(?:yes|no|never|always|sometimes)\s*(?:[.,!;:–—-]|$)", re.I)
_STATEMENT_WORDS = 8
_STATED_VALUE = re.compile(r"[a-z]:? (?:[$€£]\d|[-−]?\d[\d.,]{0,20} ?[a-zµ%°])")
_STATED_RULE = re.compile(r"\b(?:do not|don['’]t|never|always|must|shall)\b", re.I)
_POINTS_AHEAD = re.compile(
    r"\b(?:following|follows|these|tables?|below(?! [-−\d])|steps|listed)\b|^(?:figure|example|listing) \d", re.I
)


def cut(blocks: Iterable[Block], allowance: Allowance, notices: Notices) -> list[Passage]:
    chunker = _Chunker(allowance, notices)
    for block, notes in with_notes(list(placed(blocks))):
        chunker.add(block, notes)
    chunker.close_sections(level=None)
    return chunker.passages


@dataclass(slots=True)
class _Section:
    heading: Heading
    start: int
    """How many passages came before it."""


class _Chunker:
    def __init__(self, allowance: Allowance, notices: Notices) -> None:
        self.passages: list[Passage] = []
        self._allowance = allowance
        self._notices = notices
        self._names = lru_cache(1)(_names)
        """The rows of a table share one header."""
        self._sections: list[_Section] = []
        self._paragraph = ""
        """The end of the last paragraph, which may introduce what comes next."""
        self._items: list[tuple[int, str]] = []
        """The depth and the end of each list item that is still open."""
        self._follower: type[Block] | None = None
        """The kind of block that came right after that paragraph."""

    def add(self, block: Block, notes: str = "") -> None:
        match block:
            case Heading():
                self._add_heading(block)
            case SectionEnd():
                self.close_sections(block.level)
                self._introduce("")
            case Paragraph():
                if pieces := _prose(self._with_question(block.text)):
                    self._emit(pieces, block, _joined(notes, self._label()))
                    self._introduce(pieces[-1])
            case ListItem():
                self._add_item(block, notes)
            case Code():
                lines = [line.rstrip() for line in with_gaps(visible(block.text)).expandtabs(4).split("\n")]
                self._emit(pack_code(dedent("\n".join(lines))), block, self._lead_in(block))
            case Row():
                lead_in = self._lead_in(block)
                caption = with_gaps(one_line(block.caption))
                lead_in = _joined(with_gaps(notes), lead_in, caption)
                for text, header in row_parts(list(map(with_gaps, block.cells)), self._names(block.header)):
                    self._emit([text], block, lead_in, header)

    def close_sections(self, level: int | None) -> None:
        """End the sections at this level or deeper. A heading with nothing under it becomes a passage."""
        while self._sections and (level is None or self._sections[-1].heading.level >= level):
            section = self._sections.pop()
            if section.start == len(self.passages):
                self._emit([section.heading.text], section.heading)

    def _add_heading(self, heading: Heading) -> None:
        text = with_gaps(one_line(heading.text))
        if not text:
            return
        self.close_sections(heading.level)
        if len(text) > LONGEST_HEADING:
            self.add(Paragraph(heading.text, heading.page, heading.doubt))
            return
        section = _Section(replace(heading, text=text), start=len(self.passages))
        # Only a passage's text can be quoted, so a heading that states something is a passage as well.
        if _is_statement(text):
            self._emit([text], heading)
        self._sections.append(section)
        self._introduce("")

    def _add_item(self, item: ListItem, notes: str) -> None:
        if pieces := _prose(item.text):
            self._items = [parent for parent in self._items if parent[0] < item.depth]
            self._emit(pieces, item, _joined(notes, self._lead_in(item)))
            end = pieces[-1]
            self._items.append((item.depth, end if len(end) <= LONGEST_HEADING else last_sentence(end)))

    def _introduce(self, paragraph: str) -> None:
        self._paragraph = paragraph
        self._items = []
        self._follower = None

    def _with_question(self, text: str) -> str:
        """A bare "No." says nothing without the question that it answers, so it takes that passage's place."""
        question = self.passages[-1] if self.passages and _BARE_REPLY.match(text) else None
        if not question or question.table_header or not question.text.endswith("?"):
            return text
        asked = last_sentence(question.text)
        if asked == question.text and self._sections and self._sections[-1].start == question.position:
            self.passages.pop()
        return f"{asked} {text}"

    def _label(self) -> str:
        """Return what the paragraph just before says of this one, as "For children:" does."""
        return last_sentence(self._paragraph) if self._follower is None and self._paragraph.endswith(":") else ""

    def _lead_in(self, block: ListItem | Row | Code) -> str:
        if self._follower is None:
            self._follower = type(block)
            self._paragraph = _introduction(self._paragraph)
        parents = [text for _, text in self._items]
        if not isinstance(block, ListItem) and not (parents and _introduction(parents[-1])):
            parents = []
        if isinstance(block, Row) and parents and not (parents[-1].endswith(":") or _POINTS_AHEAD.search(parents[-1])):
            parents = []  # A list's last item has no full stop either, and says nothing of the table under the list.
        opening = self._paragraph if parents or isinstance(block, self._follower) else ""
        return " ".join(filter(None, [opening, *parents]))

    def _emit(self, texts: Iterable[str], block: Placed, lead_in: str = "", header: tuple[str, ...] = ()) -> None:
        if has_gap(lead_in) and any(map(str.isalnum, marked(lead_in))):
            return  # These texts finish a sentence that has a gap.
        # A heading cannot be quoted, and without its words what is under it would seem to hold for everything.
        headings = tuple(marked(section.heading.text) for section in self._sections)
        lead_in = marked(lead_in)
        context = sum(map(len, (*headings, lead_in, *header)))
        for text in texts:
            self._allowance.spend(context + len(text))
            if shown := _shown(text, is_row=bool(header)):
                position = len(self.passages)
                in_doubt = bool(block.doubt)
                self.passages.append(Passage(shown, headings, header, lead_in, block.page, position, in_doubt=in_doubt))
                if block.doubt:  # Without a page, its first words help to find it.
                    self._notices.add(block.doubt, block.page, "" if block.page else f"“{shown[:_EXCERPT]}”")


def _joined(*parts: str) -> str:
    """Join what introduces a passage, leaving out a part that a later one repeats."""
    kept = []
    for at, part in enumerate(parts):
        if part and not any(part in later for later in parts[at + 1 :]):
            kept.append(part)
    return " ".join(kept)


def _shown(text: str, *, is_row: bool) -> str:
    """Return the text without its sentences that have a gap, or nothing if only marks would be left."""
    if not has_gap(text):
        return text
    shown = CELL_SEPARATOR.join(map(whole_sentences, text.split(CELL_SEPARATOR) if is_row else [text]))
    return shown if shown.replace(MARK, "").strip(f"{CELL_SEPARATOR}\n") else ""


def _is_statement(heading: str) -> bool:
    is_sentence = ends_sentence(heading) or len(heading.split()) >= _STATEMENT_WORDS
    return is_sentence or bool(_STATED_VALUE.search(heading) or _STATED_RULE.search(heading))


def _prose(text: str) -> list[str]:
    return [] if is_all_masked(text) else pack_prose(with_gaps("\n".join(clean_lines(text))))


def _introduction(paragraph: str) -> str:
    """Return the paragraph's last sentence if it leads into what follows, and is not merely before it."""
    if not paragraph:
        return ""
    sentence = last_sentence(paragraph)
    leads = not ends_sentence(sentence) or sentence.endswith("?") or _POINTS_AHEAD.search(sentence)
    return sentence if leads else ""


def _names(header: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(whole_sentences(with_gaps(one_line(name))) for name in header)
