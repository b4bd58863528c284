"""Whether a page holds a quotation, word for word."""

import re
from collections.abc import Callable

from connectors.reading.characters import one_line
from grading.check_results import CheckResult, Method
from grading.checks.pages import FetchedPage
from truthlock.core.errors import UnavailableError

PAGE_TEXT = Method("page_text")

SHORTEST = 8

_AROUND = 80
_WORDS_AT_AN_END = 2
_MOST_TRIES = 999
_TYPESET = str.maketrans(dict.fromkeys('"‘’‚“”„«»', "'") | dict.fromkeys("‒–—−", "-") | {"…": "...", "`": None})
_NOTE_MARK = re.compile(r" ?\[(?:\d{1,3}|[a-z]|note \d{1,3}|citation needed)\]")
_EDIT = re.compile(r"\[[^\[\]]{0,80}\]|\.(?: ?\.){2,3}")
_LAYOUT = re.compile(r"[-*_ ]")
_IN_A_WORD = r"[^\W_\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"  # Those scripts put no space between words.
_JOINED = re.compile(rf"(?<={_IN_A_WORD}){_IN_A_WORD}|(?<=\d)[.,]\d|(?<=\d[.,])\d|(?<=[ (][-.])\d|(?<=\w)'t\b")
"""Matches at a place that is inside a word or a number."""


def check_quote(quote: str, fetch: Callable[[], FetchedPage]) -> CheckResult:
    wanted = _plain(quote).casefold()
    if wanted.startswith("'") and wanted.endswith("'"):  # The quotation's own marks.
        wanted = wanted[1:-1].strip()
    if len(wanted) < SHORTEST:
        return PAGE_TEXT.unverifiable(f"A quotation of under {SHORTEST} characters is on almost any page.")
    try:
        page = fetch()
    except UnavailableError as error:
        return PAGE_TEXT.unverifiable(error.message)
    shown = _plain(page.shown)
    for text in (shown, _NOTE_MARK.sub("", shown)):
        if (start := _find(wanted, text.casefold())) is not None:
            return PAGE_TEXT.checked("The quotation is on the page.", _excerpt(text, start, start + len(wanted)))
    if doubt := _doubt(wanted, shown.casefold(), page):
        return PAGE_TEXT.unverifiable(doubt)
    return PAGE_TEXT.refuted("The page was read, and the quotation is not on it.")


def _doubt(wanted: str, shown: str, page: FetchedPage) -> str | None:
    """Return why the quotation may be true, though it was not found as it stands."""
    if _find(wanted, _plain(page.written).casefold()) is not None:
        return "The words are in the page's markup, but in its title or a menu, or hidden or struck out."
    if page.is_stand_in:
        return "The page is all but empty. It may need a script, a login or a test for robots."
    stripped = (part.strip(" .,;:") for part in _EDIT.split(wanted))
    parts = list(filter(None, stripped))
    if _EDIT.search(wanted) and _in_order(parts, shown):
        return "Its parts are on the page in order, but what was cut or put in brackets could change the sense."
    if _find(wanted.replace("-", " "), shown.replace("-", " ")) is not None:
        return "The words are on the page, but with other hyphens or signs."
    if wanted not in shown and _LAYOUT.sub("", wanted) in _LAYOUT.sub("", shown):
        return "The letters are on the page, but broken by other spaces, hyphens or marks of emphasis."
    if page.is_scripted and not _is_reworded(wanted, shown):
        return "The words are not on the page as it is sent, but its scripts may add them."
    return None


def _is_reworded(wanted: str, shown: str) -> bool:
    """Whether a passage has the quotation's two ends and most of what lies between, and so is what it misquotes."""
    words = wanted.split()
    first = " ".join(words[:_WORDS_AT_AN_END])
    last = " ".join(words[-_WORDS_AT_AN_END:])
    middle = _words(" ".join(words[_WORDS_AT_AN_END:-_WORDS_AT_AN_END]))
    if not middle:
        return False
    stretches = (following[: 2 * len(wanted)].rpartition(last)[0] for following in shown.split(first)[1:])
    return any(2 * len(middle & _words(stretch)) > len(middle) for stretch in stretches)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _plain(text: str) -> str:
    """Level spacing and typesetting. Punctuation stays, since a quotation is a quotation."""
    return re.sub(r"(?<=\w) ?--? ?(?=[^\W\d])", "-", one_line(text).translate(_TYPESET))


def _find(wanted: str, text: str) -> int | None:
    """A match must start and end where a word does: "possible" is not in "impossible", nor 4 in 4.5."""
    start = -1
    for _ in range(_MOST_TRIES):
        start = text.find(wanted, start + 1)
        if start < 0:
            break
        if not _JOINED.match(text, start) and not _JOINED.match(text, start + len(wanted)):
            return start
    return None


def _in_order(parts: list[str], text: str) -> bool:
    at = 0
    for part in parts:
        if (at := text.find(part, at)) < 0:
            return False
        at += len(part)
    return True


def _excerpt(text: str, start: int, end: int) -> str:
    """The offsets are in the folded text, where ß has become two letters. If any has, that text is quoted."""
    text = text if len(text.casefold()) == len(text) else text.casefold()
    before = text[max(0, start - _AROUND) : start]
    after = text[end : end + _AROUND]
    before = before.partition(" ")[2] if start > _AROUND else before
    after = after.rpartition(" ")[0] if end + _AROUND < len(text) else after
    return before + text[start:end] + after
