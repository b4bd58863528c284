"""Sorts claims into an organization's types. Whether a claim states a fact at all is for its grader to say."""

import re
import threading
from functools import lru_cache

import lemminflect

from claims.taxonomy import Taxonomy
from truthlock.core.text import STOP_WORDS, stem, words

CONVERSATION = "conversation"
OPINION = "opinion"
CREATIVE = "creative"

_FIGURE = re.compile(r"(?<![A-Za-z\d_])(?<!\d[.,])(?<![A-Z]-)(?<![Ss]tep )\.?\d+(?:[.,]\d+)*|[¼-¾⅐-⅞]")
"""The digits of a name, such as "X200", "B-12" or "step 3", are no figure."""
_YES_OR_NO = re.compile(r"(?:yes|no)(?:[.,!:;]|$)", re.IGNORECASE)
_OBLIGATION = re.compile(r"\b(?:must|shall|should|(?:need|have|required) to)\b")
_STANDING_ORDER = re.compile(r"(?:^|[,:] )(?:do not|don['’]t|never|always) ")
_OPENING_WORDS = re.compile(r"(?:^\W*|[,:.] )(?:(?:then|first|next|please) )?([a-z]{2,30}) (\w+)")
_FIRST_WORD = re.compile(r"\W*(?:please,? )?([a-z]{2,30})")
_CLAUSE_BREAK = re.compile(r"[,;:(\u2013\u2014]|\s-\s|[.!?]\s+\S")
_OBJECT_OPENERS = frozenset("a an the it them your its this each every all any to for".split())  # noqa: SIM905
_dictionary_lock = threading.Lock()  # lemminflect loads its tables on first use, with no lock of its own.


def type_of(text: str, user_words: str, taxonomy: Taxonomy) -> str:
    """Return the type that a claim's words give it."""
    for kind in taxonomy.types:
        if not kind.verifiable and _has_keyword(text, kind.keywords) and not must_be_scored(text, user_words):
            return kind.name
    return scored_type(text, taxonomy)


def scored_type(text: str, taxonomy: Taxonomy) -> str:
    verifiable = {kind.name: kind for kind in taxonomy.types if kind.verifiable}
    for kind in verifiable.values():
        if _has_keyword(text, kind.keywords):
            return kind.name
    fitting = {"procedure": _is_instruction(text), "specification": bool(_FIGURE.search(text)), "fact": True}
    return next((name for name, fits in fitting.items() if fits and name in verifiable), taxonomy.fallback)


def unscored_type(name: str, taxonomy: Taxonomy) -> str | None:
    """Return the organization's type for a courtesy or an opinion, or None if it scores those."""
    if any(kind.name == name for kind in taxonomy.types):
        return None if taxonomy.is_scored(name) else name
    return next((kind.name for kind in taxonomy.types if not kind.verifiable), None)


def must_be_scored(text: str, user_words: str) -> bool:
    """Whether a text answers yes or no, or has code or a figure that the user did not give. No type exempts it."""
    if "```" in text or (user_words.strip() and is_yes_or_no(text)):
        return True
    return any(figure not in _given_figures(user_words) for figure in _FIGURE.findall(text))


def is_yes_or_no(text: str) -> bool:
    return bool(_YES_OR_NO.match(text.lstrip(" *_")))


@lru_cache(maxsize=16)
def _given_figures(user_words: str) -> frozenset[str]:
    """Each claim of an answer asks for these, and a conversation can be long."""
    return frozenset(_FIGURE.findall(user_words))


def only_obliges(text: str) -> bool:
    """Tell "You must pay monthly", which states a rule, from "Pay the bill", which is a step to take."""
    return bool(_OBLIGATION.search(text.lower())) and not _has_command(text.lower())


def is_command(text: str) -> bool:
    return _has_command(text.lower())


def may_be_bare_command(text: str) -> bool:
    """Whether it opens with a verb, and sets nothing off that could state a fact of its own."""
    lowered = text.strip().lower()
    first = _FIRST_WORD.match(lowered)
    if first is None or lowered.endswith("?") or _CLAUSE_BREAK.search(lowered, first.end()):
        return False
    with _dictionary_lock:
        return first[1] in lemminflect.getAllLemmas(first[1]).get("VERB", ())


def _is_instruction(text: str) -> bool:
    return bool(_OBLIGATION.search(text.lower())) or _has_command(text.lower())


def _has_command(text: str) -> bool:
    openings = _OPENING_WORDS.findall(text)
    return bool(_STANDING_ORDER.search(text)) or any(_is_command(word, following) for word, following in openings)


def _is_command(word: str, following: str) -> bool:
    """Many verbs are nouns too, and those command only where an object follows: "Oil the chain", not "Oil is"."""
    with _dictionary_lock:
        lemmas = lemminflect.getAllLemmas(word)
    if word in STOP_WORDS or word not in lemmas.get("VERB", ()):
        return False
    return len(lemmas) == 1 or following in _OBJECT_OPENERS or following.isdigit()


def _has_keyword(text: str, keywords: tuple[str, ...]) -> bool:
    stems = _stems(text) if keywords else ""
    return any(_stems(keyword) in stems if words(keyword) else keyword in text for keyword in keywords if keyword)


def _stems(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "
