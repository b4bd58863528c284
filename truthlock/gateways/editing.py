"""Writing an answer again, with caveats added and claims left out. Pure.

A claim is never cut from the middle of its sentence, since the rest could then say something else: "If you cancel late,
the deposit is lost and the fee is $20" would become "the fee is $20". The sentence goes whole, and its other claims
come back in the words in which they were graded. What would be misread without an omitted sentence goes with it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from claims.extraction.blocks import reasoning_end
from claims.extraction.segments import read_segments
from truthlock.core.text import Span, words

_SENTENCE_END = re.compile(r"[.!?。！？｡।](?:[\s\"'”’)*_`」』）]|\[\^?\w{1,9}\])*$")
_JOINT = re.compile(r"(?:[,;]? (?:and|but)|[,;])?\s?\|?\s?$")
_CODE_SPAN = re.compile(r"`[^`]*`")
_LEANS_BACK = re.compile(r"\W*(?:(?:and|but|so) )?(?:he|she|it|they|his|her|its|their|this|these|those|that)\b", re.I)
_TAIL = 60
"""Enough of a sentence's end to tell how it ends."""


class Treatment(StrEnum):
    KEPT = auto()
    CAVEATED = auto()
    LEFT_OUT = auto()


@dataclass(frozen=True)
class Piece:
    """A claim, and what is wanted for it."""

    start: int
    end: int
    text: str
    scored: bool = True
    barred: bool = False
    caveat: str = ""


@dataclass(frozen=True)
class Edited:
    text: str
    treatments: list[Treatment]
    """One for each piece. A claim that was not barred is still left out if it cannot be parted from one that was."""


@dataclass
class _Sentence:
    """Or a table row, or a code block."""

    start: int
    end: int
    pieces: list[Piece]


def edit(response: str, pieces: Sequence[Piece], placeholder: str) -> Edited:
    """A block in which the model thought aloud was never checked, so it is always dropped."""
    position = reasoning_end(response) if all(piece.start >= reasoning_end(response) for piece in pieces) else 0
    barred = _Barred(response, [piece for piece in pieces if piece.barred])
    orphans = _orphans(response, barred)
    parts: list[str] = []
    shown: set[Piece] = set()
    is_marked = follows_omission = False
    for sentence in _sentences(response, pieces):
        gap, written = response[position : sentence.start], response[sentence.start : sentence.end]
        is_code = "```" in written or "~~~" in written
        is_row = not is_code and "|" in _CODE_SPAN.sub("", written)
        is_orphan = any(start < sentence.end and sentence.start < end for start, end in orphans)
        # After an omission, "It weighs 5 kg" would seem to be about whatever now comes before it.
        leans = follows_omission and bool(_LEANS_BACK.match(written)) and any(p.scored for p in sentence.pieces)
        if is_orphan or leans or any(piece.barred for piece in sentence.pieces):
            kept = [] if is_row or is_code or is_orphan else list(filter(barred.can_spare, sentence.pieces))
            said = _restated(sentence.pieces, kept, placeholder, marked=is_marked and not gap.strip(" "))
            new = f"| {placeholder} |" if is_row else " ".join(said)
            is_marked = not said or said[-1] == placeholder
        else:
            kept, new, is_marked = sentence.pieces, _with_caveats(response, sentence), False
        follows_omission = sentence.pieces[-1] not in kept
        parts += [gap if new else gap.rstrip(" "), new]
        shown.update(kept)
        position = sentence.end
    if barred.pieces and not any(each.scored for each in shown):  # Courtesies and placeholders are no answer.
        return Edited("", [Treatment.LEFT_OUT] * len(pieces))
    return Edited("".join(parts) + response[position:], [_treatment(each, shown) for each in pieces])


def _treatment(piece: Piece, shown: set[Piece]) -> Treatment:
    if piece not in shown:
        return Treatment.LEFT_OUT
    return Treatment.CAVEATED if piece.caveat else Treatment.KEPT


def _sentences(response: str, pieces: Sequence[Piece]) -> Iterator[_Sentence]:
    current = None
    for piece in sorted(pieces, key=lambda each: (each.start, each.end)):
        if current and _runs_on(response, current, piece):
            current.end = max(current.end, piece.end)
            current.pieces.append(piece)
            continue
        if current:
            yield current
        current = _Sentence(piece.start, piece.end, [piece])
    if current:
        yield current


def _runs_on(response: str, sentence: _Sentence, piece: Piece) -> bool:
    if piece.start < sentence.end:
        return True
    gap, tail = response[sentence.end : piece.start], response[max(sentence.start, sentence.end - _TAIL) : sentence.end]
    if "\n" in gap:  # Only a line that was wrapped between two clauses.
        return gap.count("\n") == 1 and not gap.strip() and tail.endswith((",", ";", " and", " but"))
    return not _SENTENCE_END.search(tail + gap[:_TAIL])


class _Barred:
    def __init__(self, response: str, pieces: list[Piece]) -> None:
        self.pieces = pieces
        wordings = {text for each in pieces for text in (each.text, response[each.start : each.end])}
        self._wordings = [found for text in wordings if (found := set(words(text)))]

    def can_spare(self, piece: Piece) -> bool:
        """Whether a claim's own text may be shown. One that shares a span or a whole wording could bring it back."""
        if not piece.scored or self.overlaps(piece.start, piece.end) or _LEANS_BACK.match(piece.text):
            return False
        own = set(words(piece.text))
        return not any(wording <= own for wording in self._wordings)

    def overlaps(self, start: int, end: int) -> bool:
        return any(piece.start < end and start < piece.end for piece in self.pieces)


def _orphans(response: str, barred: _Barred) -> list[Span]:
    """Return the segments under a barred heading or lead-in: "Wear gloves" is not to lose its "Never do these:"."""
    segments = read_segments(response) if barred.pieces else ()
    gone = {segment for segment in segments if segment.introduces and barred.overlaps(segment.start, segment.end)}
    return [(segment.start, segment.end) for segment in segments if gone.intersection(segment.leads)]


def _as_sentence(text: str) -> str:
    """Return a clause without what joined it to the other one."""
    text = re.sub(r"[,;]$", ".", re.sub(r"^(?:and|but) ", "", text))
    return text[:1].upper() + text[1:] if text.split(" ", 1)[0].isalpha() and text.split(" ", 1)[0].islower() else text


def _restated(pieces: list[Piece], kept: list[Piece], placeholder: str, *, marked: bool) -> list[str]:
    """`marked` says that a placeholder comes just before, so that a run of omissions gets only one."""
    said = []
    for piece in pieces:
        if piece in kept:
            said.append(f"{_as_sentence(piece.text)} {piece.caveat}".rstrip())
            marked = False
        elif (piece.scored or piece.barred) and not marked:
            said += [placeholder] if placeholder else []
            marked = True
    return said


def _with_caveats(response: str, sentence: _Sentence) -> str:
    places = {(_caveat_place(response, each), each.caveat) for each in sentence.pieces if each.caveat}
    parts, position = [], sentence.start
    for place, caveat in sorted(places):
        # Words after a closing fence would open the code block again.
        parts += [response[position:place], "\n\n" if response.endswith(("```", "~~~"), 0, place) else " ", caveat]
        position = place
    return "".join(parts) + response[position : sentence.end]


def _caveat_place(response: str, piece: Piece) -> int:
    """The end of the claim, before the comma, "and" or cell border that joins it to the next."""
    joint = _JOINT.search(response, max(piece.start, piece.end - _TAIL), piece.end)
    return joint.start() if joint else piece.end
