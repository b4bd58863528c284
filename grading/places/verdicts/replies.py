"""What a claim says of an address in its place in an answer: as a reply, with a pronoun, or under a heading. Pure."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from claims.extraction.base import Answer
from claims.extraction.blocks import BlockKind
from claims.extraction.segments import Segment, read_segments
from grading.places.addresses import find_address, tidy
from grading.places.verdicts.reading import ZONE, reply_to, subject_of
from grading.places.wording import Wording
from truthlock.core.text import Span

_YES_OR_NO = re.compile(r"\b(yes\b|no(?=$|[.,:;!—–]| [—–(-]| it\b| there\b))[ .,:;!—–-]*", re.IGNORECASE)
_ECHO = re.compile(r"(?:it|there) (?:is|are|does)(?P<denial> not|n['’]t)?(?:[.!]+ ?|$)", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:it|(?:the|this) (?:property|house|home|building|address))(?= )", re.IGNORECASE)
_TERSE = re.compile(r"\S+(?: \S+){0,2}(?:$|(?<=[.!]) )")
"""An opening sentence of up to three words."""
_LONGEST = 400
"""Characters of the question, and of each segment around the claim."""
_REACH = 10
"""How many segments back a pronoun or a reply may point, and how many leads a claim may stand under."""


@dataclass(frozen=True)
class PlaceClaim:
    statements: tuple[str, ...]
    """The claim holds only if all of these do. "No. It is in zone X." has two."""
    leads: tuple[str, ...] = ()
    """The headings and lead-ins above it. Any of them may qualify it."""
    texts: tuple[str, ...] = ()
    """The claim as it is written, and the answer's own words if an extractor reworded it."""
    replies: tuple[str, ...] = ()
    """Each yes or no in it, wherever it stands, alone with its question."""
    opens_with_reply: bool = False
    question: str = ""
    """The user's, or a later one that the answer puts itself."""
    address: str = ""
    """As it is written in the claim, or else in the nearest text that has one."""
    names_its_place: bool = False
    """Whether the claim or its leads have the address, or it has a pronoun for it."""
    is_ambiguous: bool = False
    """Whether the address comes from a text that names another too."""

    @property
    def of_point(self) -> bool:
        """Whether it, or the question that it answers, speaks of the geocoded point and not of the property."""
        return any("geocoded point" in text.lower() for text in (*self.texts, self.question))

    def is_about(self, wording: Wording) -> bool:
        """Whether it puts a layer's question itself, so that no document below the map may pass it."""
        return self.names_its_place and wording.is_mentioned(" | ".join((*self.statements, *self.leads)))

    def may_be_about(self, wording: Wording) -> bool:
        """Whether the layer is asked. "The count is 3" has neither an address nor a topic, but its question has."""
        return wording.is_mentioned(" | ".join((*self.statements, *self.leads, self.question)))


@dataclass(frozen=True)
class _Setting:
    question: str
    earlier: tuple[str, ...] = ()
    """The last few segments before the claim, nearest first."""

    @property
    def last_question(self) -> str:
        """An answer may put a question of its own."""
        return next((text for text in self.earlier if text.endswith("?")), self.question)

    @property
    def awaits_reply(self) -> bool:
        return not self.earlier or self.earlier[0].endswith("?")

    @property
    def subject(self) -> str:
        """The address that a pronoun stands for. There is none once anything else has been spoken of."""
        for text in self.earlier:
            _, rest = _split_reply(_bare(text), may_echo=True)
            keeps_subject = not rest or _PRONOUN.match(rest) or ZONE.fullmatch(rest)
            if find_address(rest) or not keeps_subject:
                return subject_of(rest)
        return subject_of(self.question) if len(self.earlier) < _REACH else ""


def place_claim(claim: str, answer: Answer, span: Span | None) -> PlaceClaim:
    claim = tidy(claim)
    question = _brief(answer.question or (answer.history[-1].content if answer.history else ""))
    segments = read_segments(answer.response)
    first = bisect_right(segments, span[0], key=lambda segment: segment.end) if span else 0
    end = bisect_left(segments, span[1], key=lambda segment: segment.start) if span else 0
    if not span or first >= end:
        return _in_setting([claim], (), _Setting(question))

    start, whole_end = _with_its_details(segments, first, end)
    wording = _text_of(segments[start:whole_end])
    if claim == _text_of(segments[first:end]):
        texts = [wording]
    elif claim == tidy(answer.response[span[0] : span[1]]):  # A caller listed it. The rest is another claim.
        texts = [claim]
    else:  # An extractor reworded it, perhaps wrongly.
        texts = [claim, wording]
    earlier = [_brief(segment.text) for segment in segments[max(0, start - _REACH) : start]]
    return _in_setting(texts, _leads(segments, first), _Setting(question, tuple(reversed(earlier))))


def _statements(text: str, setting: _Setting) -> tuple[str, ...]:
    """Return texts in the forms that `reading` knows. No word of the claim is left out of them."""
    text = _bare(text)
    question = setting.last_question
    yes_or_no, rest = _split_reply(text, may_echo=setting.awaits_reply)
    if not find_address(rest) and (pronoun := _PRONOUN.match(rest)) and (subject := setting.subject):
        rest = subject + rest[pronoun.end() :]
    if not question:
        return (rest,)
    if find_address(rest):
        return (reply_to(question, yes_or_no), rest) if yes_or_no else (rest,)
    if yes_or_no:
        return (reply_to(question, f"{yes_or_no}, {rest}" if rest else yes_or_no),)
    return (reply_to(question, rest),) if setting.awaits_reply and _TERSE.match(rest) else (rest,)


def _split_reply(text: str, *, may_echo: bool) -> tuple[str, str]:
    """Return "yes", "no" or nothing, and the rest of the text. An echo such as "It is not." is a reply too."""
    opening = _YES_OR_NO.match(text)
    said, rest = (opening[1].lower(), text[opening.end() :]) if opening else ("", text)
    if (said or may_echo) and (echo := _ECHO.match(rest)):
        echoed = "no" if echo["denial"] else "yes"
        if said in ("", echoed):
            return echoed, rest[echo.end() :]
    return said, rest


def _bare(text: str) -> str:
    """Return a clause as it would stand alone."""
    text = re.sub(r"^(?:and|but) ", "", text).rstrip(",;")
    return re.sub(r"\b([Ii]t)['’]s\b", r"\1 is", text)


def _with_its_details(segments: Sequence[Segment], first: int, end: int) -> tuple[int, int]:
    """Widen a range to the sentence that a bare zone follows, or to both halves of a list of names after a yes."""
    if first and (ZONE.fullmatch(segments[first].text) or _is_one_list(segments[first - 1], segments[first])):
        first -= 1
    if end < len(segments) and _is_one_list(segments[end - 1], segments[end]):
        end += 1
    return first, end


def _is_one_list(half: Segment, other_half: Segment) -> bool:
    if not half.text.endswith(";") or not _YES_OR_NO.match(half.text):
        return False
    return not _PRONOUN.match(other_half.text) and not find_address(_brief(other_half.text))


def _leads(segments: Sequence[Segment], index: int) -> tuple[str, ...]:
    """Where there are too many to read, an ellipsis stands for the rest."""
    leads = [*segments[index].leads, *islice(_open_lead_ins(segments, index), _REACH + 1)]
    texts = [_brief(lead.text) for lead in leads[:_REACH]]
    return (*texts, "…") if len(leads) > _REACH else tuple(texts)


def _open_lead_ins(segments: Sequence[Segment], index: int) -> Iterator[Segment]:
    """Yield those with no list of their own. Nothing shows where their scope ends, so it runs to the next heading."""
    for at in reversed(range(index)):
        segment = segments[at]
        if segment.block.kind is BlockKind.HEADING:
            return
        if segment.introduces and segments[at + 1].lead is not segment:
            yield segment


def _in_setting(texts: Sequence[str], leads: tuple[str, ...], setting: _Setting) -> PlaceClaim:
    statements = tuple(statement for text in texts for statement in _statements(text, setting))
    question = setting.last_question
    said = [found[1].lower() for text in texts for found in _YES_OR_NO.finditer(text)]
    own = (*texts, *statements, *reversed(leads))
    address, source = _nearest_address((*own, *setting.earlier, setting.question))
    return PlaceClaim(
        statements,
        leads,
        texts=tuple(texts),
        replies=tuple(reply_to(question, word) for word in said if question),
        opens_with_reply=bool(_YES_OR_NO.match(texts[0])),
        question=question,
        address=address,
        names_its_place=any(map(find_address, own)) or any(map(_PRONOUN.match, statements)),
        is_ambiguous=bool(address and source not in texts and find_address(source.replace(address, "|"))),
    )


def _nearest_address(texts: Sequence[str]) -> tuple[str, str]:
    """Return the first address and the text that has it. "12 Main St" is made whole by a later text, if one can."""
    mentions = []
    for text in texts:
        if found := find_address(text):
            address, start, end = found
            mentions.append((address, text[start:end], text))
    if not mentions:
        return "", ""
    nearest, nearest_written, nearest_text = mentions[0]
    for address, written, text in mentions:
        if address.is_whole and not address.difference(nearest):
            return written, text
    return nearest_written, nearest_text


def _text_of(segments: Iterable[Segment]) -> str:
    return tidy(" ".join(segment.text for segment in segments))


def _brief(text: str) -> str:
    """What is cut leaves an ellipsis, so that the text cannot be read as if it were whole."""
    return tidy(text if len(text) <= _LONGEST else f"{text[:_LONGEST]} …")
