"""Splits a compound sentence, but only where each part stays true to the whole. When in doubt it is left whole."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from claims.extraction import grammar, lexicon
from claims.extraction.grammar import Token
from claims.extraction.lexicon import AUXILIARIES, CONDITIONS, SUBORDINATORS, word_set
from truthlock.core.text import stem

_LONGEST_SENTENCE = 1000
_OPENING, _CLOSING = "([{“", ")]}”"

_BINDING = CONDITIONS | word_set("respectively either neither both because whether long")
"""Any of these may tie the parts of a sentence together."""
_REPORTING = frozenset(
    map(
        stem,
        word_set(
            """say said claim believe think thought argue allege deny report suggest state tell told warn fear hope
            assume suppose imagine expect predict estimate insist doubt according false myth"""
        ),
    )
)
_LATE_SCOPE = word_set("for in during under since after before while on")
_QUANTIFIERS = word_set("a an some few many most several one no none not nobody")
_ASIDE = re.compile(r"([^,]{1,100}), (?:which|who) ([^,]{1,300}), (?=\S)")


class Clause(NamedTuple):
    text: str
    start: int
    """Where it starts in its sentence. It ends where the next one starts."""
    governor: str = ""
    """An opening such as "If it is cold," that holds for every clause."""


def split_clauses(sentence: str) -> list[Clause]:
    opening = grammar.adverbial_end(sentence)
    governor, main = sentence[:opening].strip(), sentence[opening:]
    if len(sentence) > _LONGEST_SENTENCE or grammar.has_any(main, _BINDING) or sentence.endswith("?"):
        return [Clause(sentence, 0)]
    parts = _around_aside(main) or list(_coordinated(main))
    if len(parts) == 1:
        return [Clause(sentence, 0)]
    return [Clause(grammar.unstopped(text), start and opening + start, governor) for text, start in parts]


def _around_aside(text: str) -> list[tuple[str, int]]:
    """Split "The X200, which is red, weighs 5 kg"."""
    aside = _ASIDE.match(text)
    if not aside or aside[1] != grammar.subject(text) or not _is_definite(aside[1]):
        return []
    rest = text[aside.end() :]
    if grammar.has_any(aside[1], lexicon.PREPOSITIONS) or not (_opens_with_verb(aside[2]) and _opens_with_verb(rest)):
        return []
    return [(f"{aside[1]} {aside[2]}", 0), (f"{aside[1]} {rest}", aside.end())]


def _coordinated(text: str) -> Iterator[tuple[str, int]]:
    start, borrowed = 0, ""
    for joint, end, following in _joints(grammar.tokenize(text)):
        left, right = borrowed + text[start:end], text[following:]
        if not _stands_alone(left, joint) or _is_exception(text[end:following], right):
            continue
        if _is_new_clause(left, joint, right):
            lent = ""
        elif _shares_subject(left, joint, right):
            lent = grammar.subject(left) + " "
        else:
            continue
        yield left, start
        start, borrowed = following, lent
    yield borrowed + text[start:], start


def _joints(tokens: Sequence[Token]) -> Iterator[tuple[str, int, int]]:
    """Yield each conjunction outside brackets and quotations, with the end of its left and the start of its right."""
    depth, quoting = 0, False
    for index, token in enumerate(tokens[:-1]):
        depth += (token.word in _OPENING) - (token.word in _CLOSING)
        if token.word == '"' and (quoting or not (index and tokens[index - 1].is_number)):
            quoting = not quoting
        if depth > 0 or quoting or not index:
            continue
        before, after = tokens[index - 1], tokens[index + 1]
        if token.word == ";":
            yield ";", token.start, after.start
        elif before.word == "," and token.word in ("and", "but", "whereas"):
            yield ",", before.start, after.start
        elif token.word in ("and", "but"):
            yield "", token.start, after.start


def _stands_alone(left: str, joint: str) -> bool:
    if joint == ";":
        return grammar.is_sentence(left) and ":" not in left and not _reports(left)
    has_list = any(token.word in (",", ":") for token in grammar.tokenize(left)[len(grammar.subject(left).split()) :])
    return bool(grammar.subject(left)) and not (has_list or _reports(left) or grammar.has_any(left, SUBORDINATORS))


def _is_exception(conjunction: str, right: str) -> bool:
    """ "It covers parts but does not cover batteries" never says that it covers parts, with no more to it."""
    first = right.partition(" ")[0]
    has_same_subject = first in ("it", "they") or _opens_with_verb(right)
    return first == "not" or ("but" in conjunction and has_same_subject and grammar.is_negated(right))


def _reports(text: str) -> bool:
    return any(stem(token.word) in _REPORTING for token in grammar.tokenize(text))


def _is_new_clause(left: str, joint: str, right: str) -> bool:
    if joint == ";":
        return grammar.is_sentence(right)
    subject = grammar.subject(right)
    if not subject or not right.startswith(subject) or _opens_with_verb(right):
        return False
    first = grammar.tokenize(subject)[0]
    if joint:
        return True
    # With no comma, "and" may join two nouns instead: "It needs oil and the filter shown below".
    tokens = grammar.tokenize(right)
    verb = tokens[grammar.finite_verb(tokens) or 0].word
    opens_subject = first.word in lexicon.SUBJECT_PRONOUNS | {"the", "its", "their"}
    return opens_subject and not _is_bare_participle(verb) and not _has_late_scope(left, right)


def _shares_subject(left: str, joint: str, right: str) -> bool:
    if joint == ";" or not _opens_with_verb(right) or grammar.is_negated(left) or _has_late_scope(left, right):
        return False
    tokens = grammar.tokenize(left)
    own = grammar.finite_verb(tokens) or 0
    verb = grammar.tokenize(right)[0].word
    if len(tokens) - own < 2 or not _is_definite(grammar.subject(left)):
        return False  # "It washes and dries the parts" has one object for both verbs.
    if _reports(verb):
        return False  # The speaker may have been left out: "[The text says that] it is red, and suggests that...".
    if verb in AUXILIARIES:
        return True
    if verb.endswith("s"):
        return tokens[own].word.endswith("s")
    # "It was built in 1990 and sold in 1991" shares "was" as well.
    return (
        tokens[own].word not in AUXILIARIES
        and not tokens[own].word.endswith("s")
        and not grammar.has_any(left, word_set("to"))
    )


def _opens_with_verb(text: str) -> bool:
    first, second, *_ = [*grammar.tokenize(text[:100]), None, None]
    if first is None or second is None or not first.text.islower():
        return False
    if first.word in AUXILIARIES:
        return True
    takes_object = second.word in lexicon.DETERMINERS or second.is_number
    is_clear = "NOUN" not in lexicon.classes(first.word) and first.word.endswith("s")
    takes_phrase = lexicon.is_mostly_verb(first.word) and second.word in ("at", "in", "on", "with", "about", "up")
    return lexicon.is_inflected_verb(first.word) and (takes_object or is_clear or takes_phrase)


def _is_bare_participle(verb: str) -> bool:
    return verb not in AUXILIARIES and lexicon.is_participle(verb)


def _is_definite(subject: str) -> bool:
    """ "Some pumps are red and weigh 5 kg" says more than its two halves do."""
    first = grammar.tokenize(subject)[0]
    return first.word not in _QUANTIFIERS | {"there"} and not first.is_number


def _has_late_scope(left: str, right: str) -> bool:
    """In "It is free and needs no permit for residents", the ending may hold for both halves."""
    ending = {token.word for token in grammar.tokenize(right)[2:]} & _LATE_SCOPE
    return bool(ending - {token.word for token in grammar.tokenize(left)})
