"""The evidence's words with the roles turned around: "A causes B" for "B causes A". Models often miss this."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from grading.exactness.conditions import condition_spans
from grading.exactness.sentences import Sentence
from grading.exactness.vocabulary import FILLER, term

_TOKEN = re.compile(r"[^\W_]{1,40}|[,;:/()&+=×–—-]")
_DETERMINERS = frozenset({"a", "an", "the", "its", "their", "his", "her", "your", "our"})
_LONGEST = 6
"""The most words in a role, and in the link between two roles."""
_MOST_REPEATS = 8
"""A word that comes more often than this starts no link, so that the work stays linear."""
_COPULAS = frozenset({"is", "are", "was", "were"})
_UNIVERSALS = frozenset({"all", "every", "each", "any"})
_MUTUAL = re.compile(
    r"[^\w ]|\b(?:and|or|nor|but|yet|while|whereas|(?:al)?though|plus|versus|vs|v|as well as|along"
    r"|together|alongside|connected|communicates?|separate|away|apart|marri\w+|meets?|met|equals?"
    r"|equivalent|same|similar|identical|resembl\w+|differs?|different|borders?|adjoins?|adjacent|next|near|beside"
    r"|opposite|parallel|related|linked|associated|correlate[ds]|interacts?|(?:in)?compatible|overlaps?|match(?:es)?"
    r"|merge[ds]|combined|mixed|shares? with|known as|(?:is|are|also) called|aka)\b|^(?:with|times)$"
)
"""Links that hold both ways."""
_IF = re.compile(r"(?:if|when(?:ever)?)\b", re.IGNORECASE)


@lru_cache(maxsize=2048)
def _tokens(text: str) -> tuple[str, ...]:
    tokens = (token for token in _TOKEN.findall(text.casefold()) if token not in _DETERMINERS)
    return tuple("must" if token == "shall" else token for token in tokens)


def reverses_roles(claim: Sentence, stated: Sentence) -> bool:
    return _is_converse(claim, stated) or any(_exchanges(_tokens(claim.text), _tokens(stated.text)))


def _exchanges(mine: Sequence[str], theirs: Sequence[str]) -> Iterator[bool]:
    """For each run of words that both have, yield whether what stands on either side of it has changed sides."""
    my_terms, their_terms = ([term(token) for token in tokens] for tokens in (mine, theirs))
    for i, j, length in _links(mine, theirs):
        first = _crossed(my_terms[:i], their_terms[j + length :])
        second = _crossed(their_terms[:j], my_terms[i + length :])
        if not first or not second or set(first) == set(second):
            continue
        before, link, after = mine[i - len(first) : i], mine[i : i + length], mine[i + length :][: len(second)]
        if FILLER.issuperset(before) or FILLER.issuperset(after) or _MUTUAL.search(" ".join(link)):
            continue
        if not (before[-1].isalnum() and after[0].isalnum()):  # The link is an item of a list.
            continue
        if mine[: i - len(first)][-length:] == link:  # Two phrases in another order: "by email by Friday".
            continue
        is_general = not _UNIVERSALS.isdisjoint(mine[: i - len(first)][-1:])
        if is_general or not _COPULAS.issuperset(link):  # "Paris is the capital" holds both ways.
            yield not _has_run(their_terms, my_terms[i - len(first) : i + length + len(second)])


def _links(mine: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the place in each, and the length, of the runs that both have in the very same form."""
    places = defaultdict(list)
    for j in range(1, len(theirs) - 1):
        places[theirs[j]].append(j)
    for i in range(1, len(mine) - 1):
        for j in places[mine[i]] if len(places[mine[i]]) <= _MOST_REPEATS else ():
            for length in range(1, _LONGEST + 1):
                if mine[i : i + length] != theirs[j : j + length] or i + length >= len(mine):
                    break
                yield i, j, length


def _crossed(before: list[str], after: list[str]) -> list[str]:
    """Return the longest run that ends the one and starts the other."""
    lengths = range(min(_LONGEST, len(before), len(after)), 0, -1)
    return next((after[:length] for length in lengths if before[-length:] == after[:length]), [])


def _has_run(terms: list[str], run: list[str]) -> bool:
    return any(terms[at : at + len(run)] == run for at in range(len(terms)))


def _is_converse(claim: Sentence, stated: Sentence) -> bool:
    """Whether the two are like "if A, then B" and "if B, then A"."""
    mine, theirs = _condition_terms(claim), _condition_terms(stated)
    shared = mine & theirs
    mine, theirs = mine - shared, theirs - shared
    return bool(mine and theirs) and mine <= stated.terms and theirs <= claim.terms


def _condition_terms(sentence: Sentence) -> frozenset[str]:
    """Return the terms of its one plain condition, or none."""
    spans = condition_spans(sentence.text)
    return sentence.terms_in(spans[0]) if len(spans) == 1 and _IF.match(sentence.text, spans[0][0]) else frozenset()
