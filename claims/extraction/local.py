"""The extractor that needs no model. It walks the blocks of a response, keeping track of the leads above each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise, zip_longest

from claims.agents import AgentCard
from claims.extraction import framing, grammar, kinds, tables
from claims.extraction.base import Draft
from claims.extraction.blocks import Block, Kind, cells, read_blocks
from claims.extraction.leads import is_goal, is_presentation, only_presents, read_lead
from claims.extraction.markup import Prose
from claims.extraction.outline import Outline
from claims.extraction.statements import Narrator, Statement, is_verdict
from claims.taxonomy import Taxonomy
from truthlock.core.text import Span

VERSION = "1"

_LONGEST_TITLE = 8


class LocalExtractor:
    @property
    def card(self) -> AgentCard:
        return AgentCard(name="local-extractor", kind="local", version=VERSION)

    def extract(self, response: str, *, question: str, taxonomy: Taxonomy) -> list[Draft]:
        """Return the claims in order. Their spans never overlap."""
        return _Walk(response, question, taxonomy).drafts()


class _Walk:
    def __init__(self, response: str, question: str, taxonomy: Taxonomy) -> None:
        self._response = response
        self._taxonomy = taxonomy
        self._narrator = Narrator(question)
        self._outline = Outline()
        self._headers: dict[Block | None, list[str]] = {}
        self._code_lead_in: tuple[str, int] | None = None
        self._blocks = [block for block in read_blocks(response) if self._has_content(block)]
        self._lists = sum(is_item for is_item, _ in groupby(block.kind is Kind.ITEM for block in self._blocks))

    def drafts(self) -> list[Draft]:
        drafts = list(self._walk())
        return [
            replace(draft, type=kinds.scored_type(draft.text, self._taxonomy))
            if draft.start in self._outline.uncarried
            else draft
            for draft in drafts
        ]

    def _walk(self) -> Iterator[Draft]:
        for block, following in zip_longest(self._blocks, self._blocks[1:]):
            self._outline.enter(block)
            self._narrator.start_block()
            if block.kind is Kind.CODE:
                yield self._code(block)
            elif block.kind is Kind.ROW or (block.kind is Kind.HEADER and following and following.kind is Kind.ROW):
                yield from self._row(block)
            else:
                yield from self._prose(block, following)

    def _has_content(self, block: Block) -> bool:
        if block.kind is Kind.CODE:
            return bool(block.code)
        return any(map(str.isalnum, self._response[block.start : block.end]))

    def _code(self, block: Block) -> Draft:
        lead_in, start = self._code_lead_in or ("", block.start)
        self._code_lead_in = None
        return self._draft(Statement(self._narrator.code(lead_in, block.code, self._outline.leads)), (start, block.end))

    def _row(self, block: Block) -> Iterator[Draft]:
        spans = cells(self._response, block)
        row = [Prose.read(self._response, *span).text().strip() for span in spans]
        if block.kind is Kind.HEADER:
            self._headers[block] = [grammar.abridged(cell) for cell in row]
            unscored = kinds.CONVERSATION if tables.is_header(row) else ""
            yield self._draft(
                Statement(", ".join(filter(None, row)) or "|", unscored=unscored), (block.start, block.end)
            )
            return
        claims = list(tables.row_claims(self._headers.get(block.header, []), row))
        start = block.start
        for index, text in claims:
            end = block.end if index == claims[-1][0] else spans[index][1] + 1
            yield self._draft(Statement(self._narrator.placed(text, self._outline.leads)), (start, end))
            start = end

    def _prose(self, block: Block, following: Block | None) -> Iterator[Draft]:
        prose = Prose.read(self._response, block.start, block.end)
        sentences = _sentences(prose)
        is_first = True
        for index, (start, end) in enumerate(sentences):
            first, last = framing.undecorated(prose.text(start, end))
            text = prose.text(start + first, start + last) or prose.text(start, end)
            is_last = index + 1 == len(sentences)
            span = prose.source(start, end)
            if is_last and following and following.kind is Kind.CODE and text.endswith(":"):
                self._code_lead_in = framing.unframed(text), span[0]
            elif _is_lead(text, block, following, is_last=is_last, is_first=not index):
                yield self._lead(text, span, block, following)
                is_first = True
            else:
                statements = self._narrator.statements(
                    text, self._outline.leads, is_item=is_first and block.kind is Kind.ITEM
                )
                yield from self._parts(prose, statements, start + first, (start, end))
                is_first = False

    def _parts(self, prose: Prose, statements: Sequence[Statement], origin: int, sentence: Span) -> Iterator[Draft]:
        cuts = [sentence[0], *(origin + each.start for each in statements[1:]), sentence[1]]
        for statement, (start, end) in zip(statements, pairwise(cuts), strict=True):
            yield self._draft(statement, prose.source(start, end - prose.masked[end - 1].isspace()))

    def _lead(self, text: str, span: Span, block: Block, following: Block | None) -> Draft:
        own = framing.unframed(text)
        lead = read_lead(own, is_heading=block.kind is Kind.HEADING)
        # Among several lists, the goal tells which is which.
        if self._lists == 1 and block.kind is not Kind.ITEM and following and following.kind is Kind.ITEM:
            lead = replace(lead, is_goal=is_goal(own, lead, is_numbered=following.is_numbered))
        self._narrator.start_block()
        self._outline.make_room(block)
        if lead.is_claim:
            draft = self._draft(Statement(self._narrator.stated(own, self._outline.leads)), span)
        elif lead.topic and block.kind is Kind.ITEM and self._outline.awaits_members:
            member = self._narrator.placed(grammar.unstopped(own), self._outline.leads, is_item=True)
            draft = self._draft(Statement(member), span)
        else:
            draft = self._draft(Statement(text, unscored=kinds.CONVERSATION), span)
        self._outline.add(lead, block, draft.start)
        self._narrator.start_section(own, lead)
        return draft

    def _draft(self, statement: Statement, span: Span) -> Draft:
        if statement.unscored:
            return Draft(statement.text, *span, kinds.unscored_type(statement.unscored, statement.text, self._taxonomy))
        self._outline.note_scored_claim()
        return Draft(statement.text, *span, kinds.scored_type(statement.text, self._taxonomy))


def _sentences(prose: Prose) -> list[Span]:
    """A stray mark or emoji is no sentence."""
    return [(start, end) for start, end in prose.sentences() if any(map(str.isalnum, prose.text(start, end)))]


def _is_lead(text: str, block: Block, following: Block | None, *, is_last: bool, is_first: bool) -> bool:
    """Whether a sentence introduces what follows it. With nothing under it, it has to stand as a claim."""
    has_colon = text.endswith((":", "："))
    own = framing.unframed(text)
    if not is_last:
        return has_colon or only_presents(own)
    if following is None:
        return False
    is_nested = following.depth > block.depth
    if block.kind is Kind.HEADING:
        return is_nested and not _is_answer(text)
    governs = is_nested or following.kind in (Kind.HEADER, Kind.ROW)
    if has_colon or is_presentation(own):
        return governs or following.kind is Kind.PARAGRAPH
    is_title = is_first and len(text.split()) <= _LONGEST_TITLE and text == grammar.unstopped(text)
    return governs and is_title and not _is_answer(text)


def _is_answer(title: str) -> bool:
    """A "Yes" or a "45 Nm" set on a line of its own is no title."""
    return is_verdict(title) or (title.lstrip("$€£")[:1].isdigit() and len(title.split()) <= 3)
