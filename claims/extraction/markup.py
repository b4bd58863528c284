"""Takes inline Markdown and citation markers out of a text, remembering where each remaining character came from."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from connectors.reading.characters import COLOUR
from truthlock.core import latex
from truthlock.core.text import Span, sentence_spans

_HIDDEN = "\ue000"  # Stands in for each character of a code span, so that no rule touches it.
_BARE = re.compile(r"(?: ?[A-Za-z0-9.,%-]++)*+ ?")
"""Text that no rule below would change. Most cells of a table are such."""
_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)([^`]{1,500})\1|\\([!-/:-@\[-`{-~])")
_FORMULA_OR_CODE = re.compile(rf"`[^`]{{1,500}}`|{latex.FORMULA.pattern}")
_ESCAPE = re.compile(rf"\\(?={_HIDDEN})")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff\ufe0f\u202a-\u202e\u2066-\u2069]")
_ACCENTED = re.compile(r"[^\W\d_][\u0300-\u036f]{1,4}")
_QUOTE_MARKS = re.compile(r"(?<=\n)(?: {0,3}>(?= |>)){1,9}")
_SPACE = re.compile(r"\s{2,}|[^\S\n ]")
_BREAK_TAG = re.compile(r"<br ?/?>|</(?:p|li)>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:b|i|u|em|strong|mark|p|ul|ol|li)>", re.IGNORECASE)
_LINK_TARGET = (
    r"\((?:https?:|mailto:|[/#]|\./|[\w-]{1,80}\.\w)(?:[^()\s]|\([^()\s]{0,80}\)){0,600}(?: \"[^\"]{0,200}\")?\)"
)
_NOTE_LINK = re.compile(rf" ?\[\[?\^?(?:[1-9]\d?|source|link|ref)\]?\]{_LINK_TARGET}", re.IGNORECASE)
_LINK = re.compile(rf"!?\[([^\[\]]{{1,300}})\]{_LINK_TARGET}")
_EMPHASIS = (
    re.compile(r"(?<![*\d])\*{2,3}(?=[^\s*])((?:[^*]|\*(?!\*)){1,600}?)\*{2,3}"),
    re.compile(r"(?<![\w*])\*(?=[^\s*.])([^*]{1,600})(?<=\S)\*(?![\w*])"),
    re.compile(r"(?<!\w)(?!__[a-z]{1,30}__)_{1,2}(?=[^\s_])([^_]{1,600})(?<=\S)_{1,2}(?!\w)"),
)
_NOTE = re.compile(r" ?(?:\[\^?[1-9]\d?(?: ?[,;–-] ?[1-9]\d?){0,9}\]|【\d[^【】]{0,200}】)")
_BEFORE_VALUE = re.compile(
    r"(?:\b(?:is|are|be|in|of|to|at|from|within|than|returns?|gives?|equals?|range|interval|array|list|shape)|[=:])$"
)
_AUTHOR = r"(?!(?:Jan|Febr)uary|March|April|May\b|June|July|August|(?:Septem|Octo|Novem|Decem)ber)[A-Z][^\W\d_]{1,30}"
_WORK = (
    rf"{_AUTHOR}(?:(?:,? (?:and|&) |, |-){_AUTHOR}){{0,4}}(?:,? et al\.?,?|,) (?:1[89]|20)\d\d[a-z]?"
    rf"(?:, pp?\. ?[\d–-]{{1,9}})?"
)
_FILE = r"[\w ./-]{1,100}\.(?:pdf|md|txt|docx?|html?|xlsx?|csv|pptx?)(?:[,#:] ?(?:pp?\.|pages?=?|§)? ?[\d–-]{1,9})?"
_ADDRESS = r"https?://[^\s()]{1,500}"
_NUMBERED_SOURCE = (
    r"(?:passage|doc(?:ument)?|source|context)s? ?#?\d{1,2}(?:(?:,? and |, | & |-)(?:passage )?\d{1,2}){0,5}"
)
_CITATIONS = (
    re.compile(rf" ?\({_WORK}(?:; {_WORK}){{0,5}}\)"),
    re.compile(rf" ?[(\[](?:(?:see|from|sources?:|ref:) )?{_NUMBERED_SOURCE}[)\]]", re.IGNORECASE),
    re.compile(rf" ?\[{_FILE}\]| ?\((?=[^()]{{1,100}}[,#:] ?(?:pp?\.|page|§)){_FILE}\)", re.IGNORECASE),
    re.compile(rf" ?[(\[](?:see |(?:sources?|ref|citation): ?)(?:{_FILE}|{_ADDRESS})[)\]]", re.IGNORECASE),
    re.compile(r" ?\ue200[^\ue200\ue201]{0,200}\ue201| ?:contentReference\[oaicite:\d{1,3}\]\{index=\d{1,3}\}"),
)
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{2,5});")


@dataclass(frozen=True)
class Prose:
    """A stretch of the response as a reader sees it. Its methods take offsets into `masked`."""

    response: str
    span: Span
    masked: str
    origins: list[int]

    @classmethod
    def read(cls, response: str, start: int, end: int) -> Self:
        if _BARE.fullmatch(response, start, end):
            return cls(response, (start, end), response[start:end], list(range(start, end)))
        prose = cls(response, (start, end), response[start:end], list(range(start, end)))
        prose = prose._replacing(_FORMULA_OR_CODE, _as_shown)
        prose = replace(prose, masked=_CODE.sub(_hide, prose.masked))
        prose = prose._without(_ESCAPE)._without(COLOUR)
        prose = prose._replacing(_ACCENTED, _composed)._without(_INVISIBLE)._without(_QUOTE_MARKS)
        prose = prose._replacing(_BREAK_TAG, lambda _: "\n")._without(_TAG)
        prose = prose._replacing(_ENTITY, lambda match: html.unescape(match[0]))
        prose = prose._replacing(_SPACE, lambda match: "\n" if len(f".{match[0]}.".splitlines()) > 1 else " ")
        prose = prose._without(_NOTE_LINK)
        for pattern in (_LINK, *_EMPHASIS):
            prose = prose._without(pattern)
        prose = prose._replacing(_NOTE, lambda match: "" if _is_note(match) else match[0])
        for pattern in _CITATIONS:
            prose = prose._without(pattern)
        return prose

    def text(self, start: int = 0, end: int | None = None) -> str:
        """Return the characters between two offsets on one line, so that offsets into the result still hold."""
        pairs = zip(self.masked[start:end], self.origins[start:end], strict=True)
        return "".join(self.response[at] if char == _HIDDEN else char for char, at in pairs).replace("\n", " ")

    def sentences(self) -> list[Span]:
        return sentence_spans(self.masked.replace(_HIDDEN, "X"))

    def source(self, start: int, end: int) -> Span:
        """Return the span in the response, with the markup around it and the citations after it."""
        first = self._cut(start)
        last = self._cut(end + (self.masked[end : end + 1].isspace()))
        snippet = self.response[first:last]
        return first + len(snippet) - len(snippet.lstrip()), first + len(snippet.rstrip())

    def _cut(self, offset: int) -> int:
        if offset >= len(self.masked):
            return self.span[1]
        if offset == 0 or (offset == 1 and self.masked[0].isspace()):
            return self.span[0]
        return self.origins[offset - 1] + 1

    def _without(self, pattern: re.Pattern[str]) -> Self:
        """Drop every match, but for its group if it has one."""
        return self._replacing(pattern, lambda match: match[1] if pattern.groups else "")

    def _replacing(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> Self:
        """A replacement must be no longer than its match."""
        pieces: list[str] = []
        origins: list[int] = []
        done = 0
        for match in pattern.finditer(self.masked):
            new = replacement(match)
            at = match.start(1) if pattern.groups else match.end() - len(new)
            pieces += (self.masked[done : match.start()], new)
            origins += self.origins[done : match.start()] + self.origins[at : at + len(new)]
            done = match.end()
        if not pieces:
            return self
        return type(self)(self.response, self.span, "".join(pieces) + self.masked[done:], origins + self.origins[done:])


def citation_markers(text: str) -> list[str]:
    """Return the markers that `Prose` leaves out of a text."""
    text = _CODE.sub(_hide, text)
    notes = [match[0] for match in _NOTE.finditer(_NOTE_LINK.sub("", text)) if _is_note(match)]
    others = (match[0] for pattern in (_NOTE_LINK, *_CITATIONS) for match in pattern.finditer(text))
    return [marker.strip() for marker in (*notes, *others)]


def _hide(match: re.Match[str]) -> str:
    return "\\" + _HIDDEN if match[3] else match[1] + _HIDDEN * len(match[2]) + match[1]


def _as_shown(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith("`") else min(latex.as_shown(match[0]), match[0], key=len)


def _composed(match: re.Match[str]) -> str:
    """An accent that is a character of its own would cut its word in two."""
    return min(unicodedata.normalize("NFC", match[0]), match[0], key=len)


def _is_note(match: re.Match[str]) -> bool:
    """Tell a citation from an interval ("lies in [1, 5]") or an index ("argv[1] holds")."""
    before = match.string[max(0, match.start() - 12) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    if match[0].startswith("[") and before[-1:].isalnum() and after not in ("", ".", ",", ";", "[", "\n"):
        return False
    return not _BEFORE_VALUE.search(before)
