"""Tells which language a text is in."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

ENGLISH = "en"

_NO_LANGUAGE = "zxx"
_WORD = re.compile(r"(?<![\w./@=-])[^\W\d_]+(?![\w/@=]|\.\w)")
_CODE = re.compile(r"```.*?```|`[^`\n]{1,200}`", re.DOTALL)
_SYMBOL = re.compile(r"(?<![Α-ω])[Α-ω\u2126](?![Α-ω])")
"""A Greek letter that stands alone, as in "47 kΩ"."""
_ENOUGH = 2_000
"""Characters."""
_MOST_OTHER_SCRIPT = 0.2
"""An English sentence may give a name in its own script."""
_LEAD_OVER_ENGLISH = 15
"""In log-likelihood. Terse English and foreign names often look a little more like another language."""


def language_of(text: str) -> str:
    """Return an ISO 639 code. A text that is too short to tell counts as English."""
    return _language_of(text[:_ENOUGH])


@lru_cache(maxsize=4096)
def _language_of(text: str) -> str:
    text = _SYMBOL.sub(" ", _CODE.sub(" ", text))
    letters = [letter for letter in text if letter.isalpha()]
    other_letters = "".join(filter(_is_other_script, letters))
    if len(other_letters) > max(2, _MOST_OTHER_SCRIPT * len(letters)):
        return _likeliest(other_letters)[0]
    words = _WORD.findall(text)
    language, lead = _likeliest(" ".join(words))
    if lead < _LEAD_OVER_ENGLISH:
        return ENGLISH
    # Capitals mark names, which are of any language.
    _, lead_without_names = _likeliest(" ".join(word for word in words if word.islower()))
    return language if lead_without_names >= _LEAD_OVER_ENGLISH / 2 else ENGLISH


def _likeliest(text: str) -> tuple[str, float]:
    """Return the likeliest language but English, and how far it is ahead of English."""
    likelihoods = dict(_identifier().rank(text.lower()))
    english = likelihoods.pop(ENGLISH)
    del likelihoods[_NO_LANGUAGE]
    language = max(likelihoods, key=likelihoods.__getitem__)
    return language, likelihoods[language] - english if text else 0


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def _is_other_script(letter: str) -> bool:
    return not letter.isascii() and not unicodedata.name(letter, "").startswith(("LATIN", "MICRO"))
