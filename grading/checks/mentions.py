"""The sums, quotations and citations in an answer, each with its place. Pure.

They are read from the answer as it was written, since a claim's own text has lost its links.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from connectors.outside.scholarly.punctuation import without_tail
from grading.checks import identifiers
from grading.checks.result import Check, CheckResult
from grading.checks.sums import sums_in

_LONGEST_SENTENCE = 5_000
_LONGEST_NOTE = 1_000
_MOST_IN_A_NOTE = 5
_FEWEST_WORDS = 4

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
    result: CheckResult | None = None
    """A sum is judged as it is read."""


def mentions_in(answer: str) -> list[Mention]:
    prose = _blank(_FENCED, answer)
    notes = {each[1]: each[2][:_LONGEST_NOTE] for each in _NOTE_TEXT.finditer(prose)}
    cited = {mark: _cited_by(text)[:_MOST_IN_A_NOTE] for mark, text in notes.items()}
    # A sentence does not end inside any of these.
    outline = _QUOTED.sub(lambda quoted: f'"{"x" * (len(quoted[0]) - 3)}{quoted[0][-2]}"', prose)
    outline = _blank(_LINK_LABEL, _URL.sub(_blank_url, outline))
    found, start = list[Mention](), 0
    for boundary in _SENTENCE_END.finditer(outline):
        sentence = prose[start : boundary.end()]
        if len(sentence) <= _LONGEST_SENTENCE and re.search(r"\d", sentence):
            found += _sums(sentence, start)
        found += [*_citations(sentence, start, cited), *_quotations(sentence, start, notes)]
        start = boundary.end()
    return found


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: re.sub(r"[^\n]", "_", match[0]), text)


def _blank_url(url: re.Match[str]) -> str:
    length = len(without_tail(url[0]))
    return "_" * length + url[0][length:]


def _sums(sentence: str, offset: int) -> Iterator[Mention]:
    """Code has arithmetic of its own, and a sum in quotation marks is somebody else's."""
    for each in sums_in(_blank(_QUOTED, _blank(_CODE, _URL.sub(_blank_url, sentence)))):
        subject = sentence[each.start : each.end]
        yield Mention(Check.MATH, offset + each.start, offset + each.end, subject, result=each.result)


def _citations(sentence: str, offset: int, cited: dict[str, list[str]]) -> Iterator[Mention]:
    places = [(each, _cited_by(each[0])) for each in identifiers.IN_PROSE.finditer(sentence)]
    places += [(each, cited.get(each[1], [])) for each in _NOTE.finditer(sentence)]
    admits = bool(_ON_RETRACTION.search(sentence))
    for place, names in places:
        for name in names:
            yield Mention(Check.CITATION, offset + place.start(), offset + place.end(), name, admits_retraction=admits)


def _cited_by(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(identifiers.identify, identifiers.IN_PROSE.findall(text)))))


def _quotations(sentence: str, offset: int, notes: dict[str, str]) -> Iterator[Mention]:
    """Quotation marks also hold titles, labels and irony. These are words that a linked page is said to have."""
    around = _blank(_QUOTED, sentence)
    if around == sentence:
        return
    linked = " ".join([around, *(notes.get(each, "") for each in dict.fromkeys(_NOTE.findall(around)))])
    urls = tuple(dict.fromkeys(map(without_tail, _URL.findall(linked))))
    words = _URL.sub("", around)
    if not urls or _NOT_QUOTING.search(words):
        return
    for quoted in _QUOTED.finditer(_blank(_CODE, sentence)):
        text = re.sub(r"\*+|`", "", sentence[quoted.start() + 1 : quoted.end() - 1]).strip().rstrip(".,;:")
        is_cited = re.match(r"[*_]{0,2}\.? ?(?:[(\[]|[—–-]+ )", sentence[quoted.end() : quoted.end() + 8])
        is_title = 2 * sum(each.istitle() for each in text.split()) > len(text.split())
        if len(text.split()) >= _FEWEST_WORDS and not is_title and (is_cited or _SPEECH.search(words)):
            yield Mention(Check.QUOTE, offset + quoted.start(), offset + quoted.end(), text, urls)
