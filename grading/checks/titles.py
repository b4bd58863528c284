"""Whether a real work is cited under its own title. Pure."""

import re
import unicodedata
from collections.abc import Sequence

from grading.check_results import CheckResult, CheckStatus, Method
from truthlock.core.text import terms

TITLE = Method("title")

_SUBTITLE = re.compile(r"[:?] | [-–—] ")


def with_title_compared(work: CheckResult, real: str | None, given: Sequence[str], around: str = "") -> CheckResult:
    """`given` is what is put forward as the title. `around` is text that may hold it unmarked, as a reference does."""
    if work.status != CheckStatus.CHECKED:
        return work
    if not real:
        return TITLE.unverifiable("The work exists, but its title could not be looked up.", work.evidence)
    forms = {_words(real), _words(_SUBTITLE.split(real)[0])}
    if any(_words(title) in forms for title in given):
        return work
    if given and not any(_resembles(title, real) for title in given):
        return TITLE.refuted("The identifier names a work with another title.", real)
    if not given and any(form in _words(around) for form in forms):
        return work
    return TITLE.unverifiable("The work exists, but it is not cited under its title.", real)


def _words(text: str) -> str:
    """Level case, accents and punctuation. The spaces at both ends keep a match from starting inside a word."""
    letters = "".join(sign for sign in unicodedata.normalize("NFKD", text) if not unicodedata.combining(sign))
    return " ".join(["", *re.findall(r"[^\W_]+", letters.casefold()), ""])


def _resembles(title: str, real: str) -> bool:
    """A title that is shortened or mistyped is no sign of an invented source."""
    written = set(terms(_words(title)))
    return 2 * len(written.intersection(terms(_words(real)))) >= len(written)
