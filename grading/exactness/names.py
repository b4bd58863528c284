"""Names that are easily taken for each other: http and https, nitrate and nitrite, one of a list and one left out."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from grading.exactness.sentences import Sentence, Word
from grading.exactness.statements import Statement
from grading.exactness.values import Value
from grading.exactness.vocabulary import PLAIN

_QUOTES = "\"'`“”‘’"
_BRACKETS = re.compile(r"\([^()]{0,200}\)")
_WORD_BEFORE = re.compile(r"(?:^\W*|(\w+)\W+)(?:(?:the|an?)\W+)?$", re.IGNORECASE)
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"ph", "f"),
        (r"[ao]e(?=.)", "e"),
        (r"(?<=..)our", "or"),
        (r"(?<=..)([iy])z", r"\1s"),
        (r"(?<=[tb])re(?=s?$)", "er"),
        (r"ence", "ense"),
        (r"(?<=.)y(?=.)", "i"),
        (r"k", "c"),
        (r"ium$", "um"),
        (r"(.)\1", r"\1"),
    )
]
"""What differs between two spellings of one English word."""
_ENDING = re.compile(
    r"[nrdty]?|e|e[drnst]|es[et]|i|ie[drs]|i?a[nl]|i?c|ical|is[hmt]|in?g|i?on|at(?:e|ion|or|ive)|or|ly|it[iy]|ive|ous|ment"
    r"|[ae]n[ct][ey]?|[ai]ble|ar[iy]?|ure|age|ful|th|ern|is|um|us|[aeo]r[iy]"
)
"""Endings that make another form of the same word."""
_FOREIGN_PLURALS = ({"on", "a"}, {"um", "a"}, {"um", "ia"}, {"ix", "ices"}, {"ex", "ices"})
_OPPOSED_PREFIXES = re.compile(r"(?:hyper|hypo|micro|macro|inter|intra|under|over|post|pre|sub|non|anti|endo|exo)")
_LIST = re.compile(r"\b[A-Z]{2,12}(?:(?:,| and| or|, and|, or) [A-Z]{2,12}\b)+")
_LONG = 7
"""Words of this length that start alike are seldom close by chance."""


@dataclass(frozen=True, slots=True)
class _Use:
    """A word in its place."""

    word: Word
    written: str
    spelling: str
    quoted: bool
    bracketed: bool
    before: str
    after: frozenset[str]
    """The next two terms, as far as they are of the same phrase."""

    @property
    def is_name(self) -> bool:
        return self.quoted or self.word.is_name


def _spelling(written: str) -> str:
    spelling = "".join(c for c in unicodedata.normalize("NFKD", written.casefold()) if not unicodedata.combining(c))
    for pattern, plain in _SPELLINGS:
        spelling = pattern.sub(plain, spelling)
    return spelling


@lru_cache(maxsize=4096)
def _uses(sentence: Sentence) -> tuple[_Use, ...]:
    text, words, uses = sentence.text, sentence.words, []
    brackets = [found.span() for found in _BRACKETS.finditer(text)]
    for at, word in enumerate(words):
        written = text[word.start : word.end]
        if len(written) < 3 or not written.isalpha():
            continue
        before = _WORD_BEFORE.search(text[max(0, word.start - 40) : word.start])
        after, end = set(), word.end
        for other in words[at + 1 : at + 3]:
            if text[end : other.start].strip(_QUOTES) == " ":
                after.add(other.term)
                end = other.end
        quoted = word.start > 0 and text[word.start - 1] in _QUOTES and text.startswith(tuple(_QUOTES), word.end)
        bracketed = any(start < word.start < end for start, end in brackets)
        previous = (before[1] or "").casefold() if before else ""
        uses.append(_Use(word, written, _spelling(written), quoted, bracketed, previous, frozenset(after)))
    return tuple(uses)


def _common_start(short: str, long: str) -> int:
    return next((at for at, letter in enumerate(short) if letter != long[at]), len(short))


@lru_cache(maxsize=50_000)
def _are_lookalikes(one: str, other: str) -> bool:
    """Whether two spellings are close, and yet not two forms of one word."""
    short, long = sorted((one, other), key=len)
    if len(long) - len(short) > 5 or short == long:
        return False
    head = _common_start(short, long)
    tail = _common_start(short[head:][::-1], long[head:][::-1])
    if head >= 3 and long != short + "s" and all(_ENDING.fullmatch(w[head:].removesuffix("s")) for w in (short, long)):
        return False
    if {short[head:], long[head:]} in _FOREIGN_PLURALS:
        return False
    if tail >= 4 and all(len(w) == head + tail or _OPPOSED_PREFIXES.fullmatch(w[:-tail]) for w in (short, long)):
        return True
    kept = head + tail
    if min(head, tail) >= 2 and kept >= 6 and len(long) - kept == 2:
        return True
    return kept >= 3 and len(short) - kept <= (len(short) > 3) and len(long) - kept <= (2 if kept >= 5 else 1)


def _same_place(mine: _Use, theirs: _Use) -> bool:
    return bool(mine.after & theirs.after) or mine.before == theirs.before


def _stands_for(mine: _Use, theirs: _Use, quoted: set[str]) -> bool:
    """Whether `theirs` is another name, where the claim has `mine`. The passage quotes the spellings in `quoted`."""
    exact = mine.quoted or mine.spelling in quoted or theirs.spelling in quoted
    if mine.word.term == theirs.word.term:
        # A final s makes a plural, unless the word is quoted as a name and used as one.
        by_an_s = mine.spelling == theirs.spelling + "s" or theirs.spelling == mine.spelling + "s"
        return exact and by_an_s and (bool(mine.after & theirs.after) or mine.written.isupper())
    shares_an_end = mine.spelling[:2] == theirs.spelling[:2] or mine.spelling[-2:] == theirs.spelling[-2:]
    if not shares_an_end or theirs.word.term in PLAIN or not _are_lookalikes(mine.spelling, theirs.spelling):
        return False
    are_long = min(len(mine.spelling), len(theirs.spelling)) >= _LONG and mine.spelling[:3] == theirs.spelling[:3]
    return exact or are_long or (mine.is_name and theirs.is_name) or _same_place(mine, theirs)


@lru_cache(maxsize=8192)
def lookalikes(claim: Sentence, statement: Statement) -> tuple[Word, ...]:
    """Return the claim's words for which the statement, or what it stands under, has a near miss.

    The nearest place that has the word or a near miss decides. What is said in brackets names no subject.
    """
    places = [_uses(each) for each in (statement.sentence, *statement.surroundings, *statement.earlier[:1])]
    quoted = {use.spelling for uses in places for use in uses if use.quoted}
    claimed = {use.spelling for use in _uses(claim)}

    def is_missed(mine: _Use) -> bool:
        for uses in places:
            akin = [use for use in uses if use.word.term == mine.word.term or use.spelling == mine.spelling]
            if any(not _stands_for(mine, use, quoted) and (not use.bracketed or not quoted) for use in akin):
                return False
            if any(_stands_for(mine, use, quoted) for use in uses if use.spelling not in claimed and not use.bracketed):
                return True
        return False

    return tuple(use.word for use in _uses(claim) if use.word.term not in PLAIN and is_missed(use))


def replaced(word: Word, claim: Sentence, sentence: Sentence) -> Iterator[bool]:
    """For each word that stands where this one does in the claim, yield whether either is quoted."""
    for mine in (use for use in _uses(claim) if use.word == word):
        for use in _uses(sentence):
            is_noun = use.word.term not in PLAIN and not use.written.endswith(("ly", "ed"))
            both_open = not mine.before and not use.before
            if (both_open or mine.after & use.after) and use.word.term not in claim.terms and is_noun:
                yield use.quoted or mine.quoted


def are_listed_together(one: Value, other: Value, sentence: Sentence) -> bool:
    """Whether both are in one list of names in capitals, so that what is said of one is said of the other."""
    start, end = min(one.start, other.start), max(one.end, other.end)
    lists = (found for found in _LIST.finditer(sentence.text) if re.search(" (?:and|or) ", found[0]))
    return any(found.start() <= start and end <= found.end() and found[0].count(",") > 1 for found in lists)


def left_out(claim: Sentence, statements: Sequence[Statement]) -> str:
    """Return a name in capitals, if the claim's very words are said of a list of such names that does not have it.

    A sentence that says as much of the name itself, and little else, clears it.
    """
    for at, word in enumerate(claim.words):
        name, said = claim.text[word.start : word.end], [each.term for each in claim.words[at + 1 :]]
        if not name.isupper() or len(said) < 2 or not any(_says_of_list(each.sentence, said) for each in statements):
            continue
        about_it = [each for each in statements if word.term in each.terms and set(said) - PLAIN <= each.terms]
        if not any(_says_of_list(e.sentence, said) or len(e.sentence.terms - claim.terms) <= 3 for e in about_it):
            return name
    return ""


def _says_of_list(sentence: Sentence, said: list[str]) -> bool:
    return any(
        [word.term for word in sentence.words if word.start > found.end()][: len(said)] == said
        for found in _LIST.finditer(sentence.text)
    )
