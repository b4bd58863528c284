"""The notes that a figure cannot be read without: its table's scale, and its footnotes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from connectors.reading.blocks import Block, Heading, ListItem, Paragraph, Row
from connectors.reading.characters import note_mark, one_line
from connectors.reading.grid import is_amount
from connectors.reading.notices import NoticeKind
from truthlock.core.text import sentence_spans

_LONGEST_NOTE = 200
_MOST_NOTES = 12
_REACH = 4
"""How many blocks may stand between a scale's note and its table."""

_SCALE = re.compile(
    r"(?:^|[(\[]|\b(?:amounts|figures|values|numbers|dollars|euros|pounds|data)\b[\w ,]{0,60}|[$€£¥] ?)"
    r"\bin (?:[A-Z]{0,3}[$€£¥]? ?)(?:thousands|millions|billions)\b"
    r"|^[(\[]?(?:(?-i:[A-Z]{3})|[$€£¥]) ?(?:['’]?000s?|thousands?|millions?|billions?|m|bn)[)\]]?$"
    r"|^[(\[]?(?:(?:thousands|millions|billions) of \w{3,9}|000['’]?s omitted)[)\]]?$",
    re.IGNORECASE,
)
_HOLDS_THROUGHOUT = re.compile(r"\b(?:all|unless|throughout|tables|tabular)\b", re.IGNORECASE)
_PRICE = re.compile(r"[$€£¥] ?\d")
_MARK = r"[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}|\*{1,3}|[†‡]|\^[a-z]\b|\(\^\w\)|\[\w{1,2}\]"
_FOOTNOTE = re.compile(rf"({_MARK}|\(\d\)) ?(?=\S)(.{{3,{_LONGEST_NOTE}}})")
_NOTE_START = re.compile(rf"\n|(?<=[.;)]) (?={_MARK})")
_MARKED = re.compile(rf" ?({_MARK})$")
_AS_TYPED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789", "^()[]")


@dataclass(frozen=True, slots=True)
class _Scale:
    note: str
    level: int | None
    """Of the section in which it holds throughout. None where that is the whole document."""


def with_notes(blocks: Sequence[Block]) -> Iterator[tuple[Block, str]]:
    """Yield each block with the notes that it needs."""
    groups = [list(group) for _, group in groupby(blocks, key=lambda block: isinstance(block, Row))]
    scale: _Scale | None = None
    level: int | None = None
    for at, group in enumerate(groups):
        if rows := [block for block in group if isinstance(block, Row)]:
            before = groups[at - 1] if at else []
            after = groups[at + 1] if at + 1 < len(groups) else []
            own = _own_scale(before, rows, after, is_last=at + 2 >= len(groups)) or (scale.note if scale else "")
            footnotes = _footnotes(after)
            yield from (_noted(row, own, footnotes) for row in rows)
            continue
        for block in group:
            if isinstance(block, Heading):
                level = block.level
                if scale and scale.level is not None and level <= scale.level:
                    scale = None
            if (note := _scale_in(block)) and _HOLDS_THROUGHOUT.search(note):
                scale = _Scale(note, level)
            is_scaled = not note and _PRICE.search(getattr(block, "text", ""))
            yield block, scale.note if scale and is_scaled else ""


def _scale_in(block: Block) -> str:
    if not isinstance(block, Heading | Paragraph | ListItem):
        return ""
    text = one_line(block.text)
    if not _SCALE.search(text):
        return ""
    sentences = (text[start:end] for start, end in sentence_spans(text))
    notes = (sentence for sentence in sentences if len(sentence) <= 2 * _LONGEST_NOTE and _SCALE.search(sentence))
    note = next(notes, "")
    is_bare = 0 < len(note.split()) <= 3 and not {"(", "."} & set(note)
    return f"({note})" if is_bare else note  # In brackets, as a table usually declares its units.


def _own_scale(before: list[Block], rows: list[Row], after: list[Block], *, is_last: bool) -> str:
    """A note right under a table is that table's, unless it stands over the next."""
    places: list[Block] = [Paragraph(rows[0].header[0])] if rows[0].header else []
    for block in islice(reversed(before), _REACH):
        places.append(block)
        if isinstance(block, Heading):
            break
    is_apart = is_last or len(after) > _REACH or any(isinstance(block, Heading) for block in after)
    if after and is_apart and not isinstance(after[0], Heading):
        places.append(after[0])
    return next(filter(None, map(_scale_in, places)), "")


def _footnotes(after: list[Block]) -> dict[str, str]:
    lines = (
        line
        for block in after[:_MOST_NOTES]
        if isinstance(block, Paragraph | ListItem)
        for line in _NOTE_START.split(block.text)
    )
    notes = filter(None, (_FOOTNOTE.fullmatch(one_line(line)) for line in lines))
    return {note[1].translate(_AS_TYPED): note[2] for note in reversed(list(notes))}


def _noted(row: Row, scale: str, footnotes: dict[str, str]) -> tuple[Row, str]:
    """A raised digit on a figure that has a footnote is taken for its mark, so it is written as one."""
    cells = list(row.cells)
    notes = {}
    for at, cell in enumerate(row.cells if footnotes else ()):
        marked = _MARKED.search(cell, max(0, len(cell) - 6))
        if marked and (label := marked[1].translate(_AS_TYPED)) in footnotes:
            bare = cell[: marked.start()]
            if bare == "10" and not marked[1].isascii():  # It may be a power all the same.
                row = replace(row, doubt=NoticeKind.UNPLACED)
            elif is_amount(bare) and bare[-1].isdigit():
                cells[at] = bare + note_mark(label)
            notes[label] = f"{note_mark(label).strip()} {footnotes[label]}"
    return replace(row, cells=tuple(cells)), " ".join(filter(None, [scale, *notes.values()]))
