"""Writing an answer again, with caveats added and claims left out. Pure.

A claim was graded in the light of what comes before it, and may say something else alone. "For children the dose is
9 mg, and the limit is 20 mg" must not become "The limit is 20 mg". So of a sentence with a barred claim, only whole
clauses before that claim stay. What would be misread without an omitted sentence goes with it, and a
procedure stays whole or not at all.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from claims.extraction.blocks import TABLE, BlockKind, cells, reasoning_end
from claims.extraction.coverage import holds_words
from claims.extraction.kinds import scored_type
from claims.extraction.segments import Segment, filled_columns, read_segments, segments_at
from claims.taxonomy import Taxonomy
from reliance.guard.procedures import Procedure, find_procedures
from reliance.guard.treatment import Treatment
from truthlock.core.text import words

_SENTENCE_END = re.compile(r"[.!?。！？｡।](?:[\s\"'”’)*_`」』）]|\[\^?\w{1,9}\])*$")
_TRAILING_CONNECTIVE = re.compile(r"(?:[,;]? (?:and|but)|[,;])?\s?\|?\s?$")
_REFERS_BACK = re.compile(r"\W*(?:(?:and|but|so) )?(?:he|she|it|they|his|her|its|their|this|these|those|that)\b", re.I)
_PROCEDURE = "procedure"
_DEFAULT_TAXONOMY = Taxonomy()
_TAIL = 60
"""Enough of a sentence's end to tell how it ends."""
GAP = "[…]"
"""For a caller who wants no placeholder. A list that lacked an item unmarked would seem complete."""


@dataclass(frozen=True)
class ClaimEdit:
    """A claim, and what is to be done with it."""

    start: int
    end: int
    text: str
    scored: bool = True
    barred: bool = False
    caveat: str = ""
    instructs: bool = False
    marks: str = ""
    """The marks of its footnotes, such as `[^1]`."""


@dataclass(frozen=True)
class Edited:
    text: str
    treatments: list[Treatment]
    """One for each piece. A claim that was not barred is still left out if it cannot be parted from one that was."""


@dataclass
class _Sentence:
    """A sentence, a table row or a code block, with the claims in it."""

    start: int
    end: int
    pieces: list[ClaimEdit]


@dataclass(frozen=True)
class _Clause:
    """What stays of a sentence that does not stay whole."""

    text: str
    pieces: list[ClaimEdit]


@dataclass
class _Omissions:
    sentences: dict[int, list[_Clause]] = field(default_factory=dict)
    """For each sentence that does not stay whole, by where it starts, the clauses that do stay."""
    segments: set[Segment] = field(default_factory=set)


def edit(response: str, pieces: Sequence[ClaimEdit], placeholder: str) -> Edited:
    """Return the answer with the edits made. A reasoning block is not checked, so it is always dropped."""
    position = reasoning_end(response)
    pieces = [_starting_from(position, piece, response) for piece in pieces]
    sentences = list(_sentences(response, [piece for piece in pieces if piece.start < piece.end]))
    omissions = _omissions_with_procedures(response, sentences)
    layout = _without_unused_headers(response, omissions.segments)
    parts: list[str] = []
    shown: set[ClaimEdit] = set()
    is_marked = False
    for sentence in sentences:
        gap = layout[position : sentence.start]
        clauses = omissions.sentences.get(sentence.start)
        kept = sentence.pieces if clauses is None else _pieces_of(clauses)
        is_cut = len(kept) < len(sentence.pieces)
        kind = _kind_of(response, sentence)
        mark = placeholder or (GAP if kind in (BlockKind.ITEM, *TABLE) else "")
        if clauses is None:
            text = _with_caveats(response, sentence)
        elif kind in TABLE:
            text = f"| {mark} |"
        elif is_marked and not kept and not gap.strip(" "):
            text = ""  # A run of omissions gets one placeholder.
        else:
            text = " ".join([*(clause.text for clause in clauses), mark if is_cut else ""]).strip()
        parts += [gap if text else gap.rstrip(" "), text]
        shown.update(kept)
        is_marked = is_cut
        position = sentence.end
    if omissions.sentences and not any(piece.scored for piece in shown):  # Courtesies and placeholders are no answer.
        return Edited("", [Treatment.LEFT_OUT] * len(pieces))
    return Edited("".join(parts) + layout[position:], [_treatment(piece, shown) for piece in pieces])


def with_instructions(piece: ClaimEdit, claim_type: str) -> ClaimEdit:
    """An organization's own types may have none for instructions, so the type that the defaults give counts too."""
    instructs = piece.scored and _PROCEDURE in (claim_type, scored_type(piece.text, _DEFAULT_TAXONOMY))
    return replace(piece, instructs=instructs)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-_TAIL:]))


def _starting_from(start: int, piece: ClaimEdit, response: str) -> ClaimEdit:
    """A caller can list a claim in the reasoning. Return what lies after that, which may be nothing."""
    return piece if piece.start >= start else replace(piece, start=start, text=response[start : piece.end])


def _pieces_of(clauses: list[_Clause]) -> list[ClaimEdit]:
    return [piece for clause in clauses for piece in clause.pieces]


def _treatment(piece: ClaimEdit, shown: set[ClaimEdit]) -> Treatment:
    if piece not in shown:
        return Treatment.LEFT_OUT
    return Treatment.CAVEATED if piece.caveat else Treatment.KEPT


def _sentences(response: str, pieces: Sequence[ClaimEdit]) -> Iterator[_Sentence]:
    current = None
    for piece in sorted(pieces, key=lambda piece: (piece.start, piece.end)):
        if current and _continues_sentence(response, current, piece):
            current.end = max(current.end, piece.end)
            current.pieces.append(piece)
            continue
        if current:
            yield current
        current = _Sentence(piece.start, piece.end, [piece])
    if current:
        yield current


def _continues_sentence(response: str, sentence: _Sentence, piece: ClaimEdit) -> bool:
    if piece.start < sentence.end:
        return True
    gap = response[sentence.end : piece.start]
    tail = response[max(sentence.start, sentence.end - _TAIL) : sentence.end]
    if "\n" in gap:  # Only a line that was wrapped between two clauses.
        return gap.count("\n") == 1 and not gap.strip() and tail.endswith((",", ";", " and", " but"))
    return not _SENTENCE_END.search(tail + gap[:_TAIL])


def _omissions_with_procedures(response: str, sentences: list[_Sentence]) -> _Omissions:
    """A procedure is withheld if a statement in it or beside it is left out, since that may be its warning."""
    pieces = [piece for sentence in sentences for piece in sentence.pieces]
    if not any(piece.barred for piece in pieces):
        return _Omissions()
    scored = _segments_of(response, [piece for piece in pieces if piece.scored])
    instructions = _segments_of(response, [piece for piece in pieces if piece.instructs])
    procedures = list(find_procedures(response, instructions, scored))

    def broken_by(omissions: _Omissions) -> list[Procedure]:
        missing = omissions.segments & scored
        return [procedure for procedure in procedures if procedure.reach & missing]

    broken = broken_by(_omissions(response, sentences, []))
    omissions = _omissions(response, sentences, broken)
    # What went with one procedure may break the next. Following that chain would take a pass for each link.
    return omissions if broken_by(omissions) == broken else _omissions(response, sentences, procedures)


def _segments_of(response: str, pieces: list[ClaimEdit]) -> set[Segment]:
    return {segment for piece in pieces for segment in segments_at(response, (piece.start, piece.end))}


def _omissions(response: str, sentences: list[_Sentence], withheld: list[Procedure]) -> _Omissions:
    omissions = _Omissions()
    barred = [piece for sentence in sentences for piece in sentence.pieces if piece.barred]
    withheld_steps = {step for procedure in withheld for step in procedure.steps}
    texts = {piece.text for piece in barred} | {response[piece.start : piece.end] for piece in barred}
    barred_wordings = [wording for text in texts if (wording := set(words(text)))]
    introductions = _introductions(read_segments(response))
    follows_omission = False
    for sentence in sentences:
        segments = segments_at(response, (sentence.start, sentence.end))
        is_scored = any(piece.scored for piece in sentence.pieces)
        # "Wear gloves" is not to lose its "Never do these:".
        is_orphan = any({segment.lead, introductions.get(segment)} & omissions.segments for segment in segments)
        # After an omission, "It weighs 5 kg" would seem to be about whatever now comes before it.
        refers_back = (
            follows_omission and is_scored and bool(_REFERS_BACK.match(response, sentence.start, sentence.end))
        )
        goes_whole = is_orphan or not withheld_steps.isdisjoint(segments)
        if goes_whole or refers_back or any(piece.barred for piece in sentence.pieces):
            clauses = [] if goes_whole else list(_leading_clauses(sentence, segments, barred_wordings))
            omissions.sentences[sentence.start] = clauses
            omissions.segments.update(segments[len(clauses) :])
            follows_omission = len(_pieces_of(clauses)) < len(sentence.pieces)
        elif is_scored or any(segment.introduces for segment in segments):  # A courtesy brings no new subject.
            follows_omission = False
    return omissions


def _introductions(segments: Sequence[Segment]) -> dict[Segment, Segment]:
    """Return what introduces each row, each code block, and each sentence of a paragraph that follows a colon."""
    introductions = {}
    headers = {segment.block: segment for segment in segments if segment.block.kind is BlockKind.HEADER}
    for previous, segment in pairwise(segments):
        kind = segment.block.kind
        if segment.block.header and segment.block.header in headers:
            introductions[segment] = headers[segment.block.header]
        elif kind is BlockKind.CODE or (previous.introduces and kind is not BlockKind.HEADING):
            introductions[segment] = previous
        elif previous.block is segment.block and previous in introductions:
            introductions[segment] = introductions[previous]
    return introductions


def _leading_clauses(
    sentence: _Sentence, segments: Sequence[Segment], barred_wordings: list[set[str]]
) -> Iterator[_Clause]:
    """Yield the sentence's clauses, in the words in which they were graded, up to the first that cannot stay."""
    waiting = deque(sentence.pieces)
    for segment in segments:
        own = []
        while waiting and waiting[0].start < segment.end:
            own.append(waiting.popleft())
        if any(piece.barred or piece.end > segment.end for piece in own):
            return
        whole = next((piece for piece in own if _can_stand_for(piece, segment, barred_wordings)), None)
        if whole is None:
            return
        caveats = dict.fromkeys(piece.caveat for piece in own if piece.caveat)
        yield _Clause(" ".join([_as_sentence(whole.text) + whole.marks, *caveats]), own)


def _can_stand_for(piece: ClaimEdit, segment: Segment, barred_wordings: list[set[str]]) -> bool:
    """Whether a claim's text can replace its clause. It must cover the clause, and not repeat a barred claim."""
    is_prose = segment.block.kind not in TABLE and "```" not in segment.text
    if not is_prose or not piece.scored or _REFERS_BACK.match(piece.text) or not holds_words(piece.text, segment.text):
        return False
    own_words = set(words(piece.text))
    return not any(wording <= own_words for wording in barred_wordings)


def _as_sentence(clause: str) -> str:
    return re.sub(r"[,;]$", ".", clause)


def _kind_of(response: str, sentence: _Sentence) -> BlockKind | None:
    segments = segments_at(response, (sentence.start, sentence.end))
    return segments[0].block.kind if segments else None


def _without_unused_headers(response: str, omitted: set[Segment]) -> str:
    """Blank the name of each column that no row shows any more: it was checked only as a part of those rows."""
    headers = {segment.block.header for segment in omitted if segment.block.header}
    if not headers:
        return response
    filled = filled_columns(response, [segment.block for segment in read_segments(response) if segment not in omitted])
    characters = list(response)
    for header in headers:
        for column, (start, end) in enumerate(cells(response, header)):
            if column not in filled.get(header, ()):
                characters[start:end] = " " * (end - start)
    return "".join(characters)


def _with_caveats(response: str, sentence: _Sentence) -> str:
    places = set()
    for piece in sentence.pieces:
        added = f"{piece.marks} {piece.caveat}" if piece.caveat else piece.marks
        if added:
            places.add((_caveat_place(response, piece), added))
    parts = []
    position = sentence.start
    for place, added in sorted(places):
        # Words after a closing fence would open the code block again.
        is_after_fence = response.endswith(("```", "~~~"), 0, place)
        parts += [response[position:place], f"\n\n{added.lstrip()}" if is_after_fence else added]
        position = place
    return "".join(parts) + response[position : sentence.end]


def _caveat_place(response: str, piece: ClaimEdit) -> int:
    """The end of the claim, before the comma, "and" or cell border that joins it to the next."""
    connective = _TRAILING_CONNECTIVE.search(response, max(piece.start, piece.end - _TAIL), piece.end)
    return connective.start() if connective else piece.end
