"""The sums, quotations and citations in an answer, each with its position. Pure.

They are read from the answer as it was written, since a claim's own text has lost its links.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from connectors.outside.scholarly.punctuation import without_tail
from grading.check_results import Check, CheckResult
from grading.checks import identifiers
from grading.checks.sums import sums_in

_LONGEST_SENTENCE = 5_000
_LONGEST_NOTE = 1_000
_MOST_IN_A_NOTE = 5
_FEWEST_WORDS = 4
_AROUND_A_CITATION = 500

_FENCED = re.compile(r"^[ \t]*(`{3,}|~{3,}).*?(?:^[ \t]*\1|\Z)", re.MULTILINE | re.DOTALL)
_CODE = re.compile(r"`[^`\n]{1,500}`")
_URL = re.compile(r"https?://(?:(?!\]\()[^\s<>\"“”`|—]){1,2000}", re.IGNORECASE)
_NOTE = re.compile(r"\[\^?(\w{1,20})\](?![(:])")
_NOTE_TEXT = re.compile(r"^[ \t]*(?:[-*] )?\[\^?(\w{1,20})\][: ](.*)", re.MULTILINE)
_QUOTED = re.compile(r"(?<![\w\"])\"(?=\S)([^\"\n]{1,2000})(?<=\S)\"(?!\w)|“([^“”\n]{1,2000})”")
_LINK_LABEL = re.compile(r"\[[^\[\]\n]{1,300}\](?=\()")
_SENTENCE_END = re.compile(r"(?<!\bal)(?<!\b[A-Z])(?<!\b[DM]r)[.!?][\"”*)]{0,3}(?= +[A-Z\d\"“*])|$", re.MULTILINE)
_SPEECH = re.compile(
    r"\b(?:sa(?:ys?|id|ying)|writes?|wrote|written|state[sd]?|reads?|note[sd]|puts it|according to|quot\w+|words"
    r"|warn(?:s|ed)|conclude[sd]?|report(?:s|ed)|explain(?:s|ed)|argue[sd]|declare[sd]|told|describe[sd]|defines)\b",
    re.IGNORECASE,
)
_NOT_QUOTING = re.compile(r"\b(?:not|never|nowhere|no longer|misquot\w+|paraphras\w+|translat\w+)\b|n['’]t\b", re.I)
_BEFORE_A_TITLE = re.compile(r"(?:[.,)\]]|\]:) +\Z")
_BETWEEN_AUTHORS = ("and", "et", "al.", "al.,")
_ON_RETRACTION = re.compile(r"\b(?:retract|withdr[ae]w)", re.IGNORECASE)


@dataclass(frozen=True)
class Mention:
    check: Check
    start: int
    end: int
    subject: str
    urls: tuple[str, ...] = ()
    """Where a quotation is said to be."""
    admits_retraction: bool = False
    """Whether a citation's sentence itself speaks of a retraction."""
    titles: tuple[str, ...] = ()
    """What a citation's line in a list of references puts forward as a title."""
    around: str = ""
    """The words beside a citation. In a list of references, they hold the title with nothing to mark it."""
    result: CheckResult | None = None
    """A sum is judged as it is read."""


@dataclass(frozen=True)
class _Note:
    text: str
    names: list[str]
    titles: tuple[str, ...]


def mentions_in(answer: str) -> list[Mention]:
    prose = _blank(_FENCED, answer)
    notes = {note[1]: note[2][:_LONGEST_NOTE] for note in _NOTE_TEXT.finditer(prose)}
    cited = {
        mark: _Note(text, _cited_by(text)[:_MOST_IN_A_NOTE], _titles(f"[{mark}] {text}"))
        for mark, text in notes.items()
    }
    # A sentence does not end inside any of these.
    outline = _QUOTED.sub(lambda quoted: f'"{"x" * (len(quoted[0]) - 3)}{quoted[0][-2]}"', prose)
    outline = _blank(_LINK_LABEL, _URL.sub(_blank_url, outline))
    found = list[Mention]()
    start = 0
    for boundary in _SENTENCE_END.finditer(outline):
        sentence = prose[start : boundary.end()]
        if len(sentence) <= _LONGEST_SENTENCE and re.search(r"\d", sentence):
            found += _sums(sentence, start)
        found += _citations(prose, start, boundary.end(), cited)
        found += _quotations(sentence, start, notes)
        start = boundary.end()
    return found


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: re.sub(r"[^\n]", "_", match[0]), text)


def _blank_url(url: re.Match[str]) -> str:
    length = len(without_tail(url[0]))
    return "_" * length + url[0][length:]


def _sums(sentence: str, offset: int) -> Iterator[Mention]:
    """Code has arithmetic of its own, and a sum in quotation marks is somebody else's."""
    for equation in sums_in(_blank(_QUOTED, _blank(_CODE, _URL.sub(_blank_url, sentence)))):
        subject = sentence[equation.start : equation.end]
        yield Mention(Check.MATH, offset + equation.start, offset + equation.end, subject, result=equation.result)


def _citations(prose: str, start: int, end: int, cited: dict[str, _Note]) -> Iterator[Mention]:
    sentence = prose[start:end]
    admits = bool(_ON_RETRACTION.search(sentence))

    def mention(match: re.Match[str], name: str, note: _Note | None = None) -> Mention:
        begins = start + match.start()
        ends = start + match.end()
        before, after = _beside(prose, begins, ends)
        titles = note.titles if note else _titles(before + match[0] + after)
        around = f"{before} {after} {note.text if note else ''}"
        return Mention(Check.CITATION, begins, ends, name, admits_retraction=admits, titles=titles, around=around)

    for match in identifiers.IN_PROSE.finditer(sentence):
        yield from (mention(match, name) for name in _cited_by(match[0]))
    for match in _NOTE.finditer(sentence):
        if note := cited.get(match[1]):
            yield from (mention(match, name, note) for name in note.names)


def _beside(prose: str, start: int, end: int) -> tuple[str, str]:
    before = prose[max(start - _AROUND_A_CITATION, 0) : start].rpartition("\n")[2]
    after = prose[end : end + _AROUND_A_CITATION].partition("\n")[0]
    return before, after


def _titles(line: str) -> tuple[str, ...]:
    """Only a reference to one work marks its title. In prose, the marks may hold a journal's name or a diet's."""
    quoted = _QUOTED.search(line)
    if not quoted or not _opens_a_reference(line[: quoted.start()]) or len(_cited_by(line)) != 1:
        return ()
    words = quoted[1] or quoted[2]
    is_set_off = words.endswith((".", ",", "?")) or line.startswith((".", ",", " ("), quoted.end())
    return (words,) if is_set_off and len(words.split()) >= _FEWEST_WORDS and _is_title(words) else ()


def _opens_a_reference(text: str) -> bool:
    """Whether it is no more than a mark, names and a year."""
    initials = (word[0] for word in text.split() if word not in _BETWEEN_AUTHORS)
    return bool(_BEFORE_A_TITLE.search(text)) and all(sign.isupper() or not sign.isalpha() for sign in initials)


def _is_title(text: str) -> bool:
    return 2 * sum(word.istitle() for word in text.split()) > len(text.split())


def _cited_by(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(identifiers.identify, identifiers.IN_PROSE.findall(text)))))


def _quotations(sentence: str, offset: int, notes: dict[str, str]) -> Iterator[Mention]:
    """Quotation marks also hold titles, labels and irony. These are words that a linked page is said to have."""
    around = _blank(_QUOTED, sentence)
    if around == sentence:
        return
    linked = " ".join([around, *(notes.get(mark, "") for mark in dict.fromkeys(_NOTE.findall(around)))])
    urls = tuple(dict.fromkeys(map(without_tail, _URL.findall(linked))))
    words = _URL.sub("", around)
    if not urls or _NOT_QUOTING.search(words):
        return
    for quoted in _QUOTED.finditer(_blank(_CODE, sentence)):
        text = re.sub(r"\*+|`", "", sentence[quoted.start() + 1 : quoted.end() - 1]).strip().rstrip(".,;:")
        is_cited = re.match(r"[*_]{0,2}\.? ?(?:[(\[]|[—–-]+ )", sentence[quoted.end() : quoted.end() + 8])
        if len(text.split()) >= _FEWEST_WORDS and not _is_title(text) and (is_cited or _SPEECH.search(words)):
            yield Mention(Check.QUOTE, offset + quoted.start(), offset + quoted.end(), text, urls)
