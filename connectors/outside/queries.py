"""A claim in forms that no query language can take for syntax. Pure."""

import re
import unicodedata

from truthlock.core.text import STOP_WORDS

PARAMETERS = ("claim", "keywords", "pattern", "limit")

_MOST_WORDS = 24
_OPERATORS = {"not", "andnot", "near"}
_NOTHING = "none"
"""Stands in for a claim with no word at all, since an empty search is an error to most stores."""


def keywords(claim: str, *, numbers: bool = True) -> list[str]:
    """Return the words that carry meaning: letters and digits only, in lower case.

    Where a search wants every word, leave out the numbers, or a wrong figure would hide the source that corrects it.
    """
    spaced = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in claim.lower())
    words = list(dict.fromkeys(spaced.split()))
    content_words = [word for word in words if word not in STOP_WORDS and word not in _OPERATORS]
    wanted = [word for word in content_words if numbers or not word.isdigit()]
    return (wanted or content_words or [_NOTHING])[:_MOST_WORDS]


def parameters(claim: str, limit: int) -> dict[str, str | int]:
    """Return what a configured SQL, SPARQL or Cypher query can ask for by name."""
    words = keywords(claim)
    return {
        "claim": claim,
        "keywords": " OR ".join(f'"{word}"' for word in words),
        "pattern": "|".join(words),
        "limit": limit,
    }


def placeholders(query: str, syntax: re.Pattern[str]) -> list[str]:
    """`syntax` matches a placeholder as the group `name`, and strings and comments whole, which hides those in them."""
    return [found["name"] for found in syntax.finditer(query) if found["name"]]


def require_claim(query: str, syntax: re.Pattern[str], mark: str) -> None:
    if not {"claim", "keywords", "pattern"}.intersection(placeholders(query, syntax)):
        raise ValueError(f"the query must use {mark}claim, {mark}keywords or {mark}pattern, outside any quotes")
