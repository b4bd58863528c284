"""The values in a claim about a place, held against its records: addresses, zones, names, distances and counts. Pure.

This says whether a value is the record's. What the claim says of it is for a grader of text to judge.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from grading.places.addresses import STATES, find_address, read_address
from grading.places.records import PlaceRecord
from grading.places.verdicts.reading import DISTANCE, NUMBER, count_of, is_the_radius
from grading.places.verdicts.replies import PlaceClaim
from grading.places.wording import any_of, plain
from truthlock.core.text import STOP_WORDS

_GAP = " | "
"""Stands for words that have been accounted for."""
_CAPITALIZED = r"[A-ZÀ-Þ][\w'’-]*"
_NAME = re.compile(rf"(?<![\w'’-]){_CAPITALIZED}(?: {_CAPITALIZED})*")
_CODE = re.compile(r"(?<![\w.'’])(?!I\b|US\b|A [a-z]{3}|A [A-Z])[A-Z]{1,2}[0-9]{0,3}\b(?!\.[A-Z]\b)")
_OF_EVERY_RECORD = "US United States Census geocoder"


def stray_value(claim: PlaceClaim, records: Sequence[PlaceRecord]) -> str:
    """Return the first value that none of the records has, or nothing. They are of one address."""
    return next(_strays(claim, records), "")


def _strays(claim: PlaceClaim, records: Sequence[PlaceRecord]) -> Iterator[str]:
    # A yes or a no takes on every value of its question.
    stated = (*claim.texts, claim.question) if claim.replies else claim.texts
    for text in stated:
        yield from _stray_addresses(text, records[0])
        rest = _without_addresses(text)
        for strays in (_stray_codes, _stray_names, _stray_distances, _stray_numbers):
            yield from strays(rest, records)
    for lead in map(_without_addresses, claim.leads):
        yield from _stray_distances(lead, records)
        yield from _stray_numbers(lead, records)
    # "The count is 0" is a count within the distance that was asked about.
    if any(record.question.within_miles for record in records) and not any(map(_distances, claim.texts)):
        yield from _stray_distances(claim.question, records)


def names_in(text: str, record: PlaceRecord) -> frozenset[str]:
    """Return the record's zones, districts or sites that a text names."""
    return frozenset(re.findall(rf"\b{any_of(filter(None, record.outcome.names))}(?!\w)", plain(text)))


def has_count(text: str, record: PlaceRecord) -> bool:
    return bool(re.search(rf"\b{NUMBER}\b", _without_known_figures(_without_addresses(text), [record])))


def _stray_addresses(text: str, record: PlaceRecord) -> Iterator[str]:
    asked = read_address(record.identity.asked)
    while found := find_address(text):
        address, start, end = found
        if not asked or address.difference(asked):
            yield text[start:end]
        text = text[:start] + _GAP + text[end:]


def _without_addresses(text: str) -> str:
    """Initials lose their full stops too, so that none is taken for a zone."""
    while found := find_address(text):
        text = text[: found[1]] + _GAP + text[found[2] :]
    return re.sub(r"\b(?:[A-Z]\.){2,}", lambda initials: initials[0].replace(".", ""), text)


def _stray_codes(text: str, records: Sequence[PlaceRecord]) -> Iterator[str]:
    for record in records:
        if codes := record.question.wording.codes:
            written = _CODE.findall(text) + re.findall(rf"\bzones? ({any_of(codes)})\b", plain(text))
            known = {*map(plain, record.outcome.names), *_words(record.identity.asked)}
            yield from (code.upper() for code in written if code.lower() not in known)


def _stray_names(text: str, records: Sequence[PlaceRecord]) -> Iterator[str]:
    """A run of capitalized words must be the layer's own vocabulary, or a part of one of its names or the address."""
    if all(record.question.wording.codes for record in records):
        return
    common = _vocabulary(records)
    asked = records[0].identity.asked
    states = [spelling for spelling, code in STATES.items() if code in asked.split(", ")]
    known = [_words(name) for name in (asked, *states, *(name for record in records for name in record.outcome.names))]
    for run in _NAME.finditer(text):
        words = _words(run[0])
        opens_sentence = not re.search(r"[\w,;|] [\"“(]?$", text[: run.start()])
        if opens_sentence and (len(words) == 1 or run[0].split()[1].isupper()):
            words = words[1:]
        own = list(dropwhile(lambda word: word in common or count_of(word) is not None, words))
        if own and not any(_is_part(own, name) for name in known):
            yield run[0]


def _distances(text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"\b{DISTANCE}\b", plain(text).replace("\u2044", "/")))


def _stray_distances(text: str, records: Sequence[PlaceRecord]) -> Iterator[str]:
    for distance in _distances(text):
        if not any(is_the_radius(distance, record.question) for record in records):
            yield distance[0]


def _stray_numbers(text: str, records: Sequence[PlaceRecord]) -> Iterator[str]:
    rest = _without_known_figures(text, records)
    for figure in re.finditer(rf"\b(?P<floor>at least )?(?P<number>{NUMBER})\b(?P<more> or more)?", rest):
        number = count_of(figure["number"][:9]) or 0
        counts = [_count_meant(rest[figure.end() :], record) for record in records]
        is_floor = figure["floor"] or figure["more"]
        if not any(number == count or (is_floor and (number < count or number == 1)) for count in counts):
            yield figure[0]


def _without_known_figures(text: str, records: Sequence[PlaceRecord]) -> str:
    """Take out distances, the "one" that is a pronoun, and the names and terms that have a number in them."""
    phrases = [phrase for record in records for phrase in (*record.outcome.names, *record.question.wording.terms)]
    numbered = any_of(phrase for phrase in phrases if re.search(rf"\b{NUMBER}\b", plain(phrase)))
    pronoun = r"(?:in|inside|of|within) one(?=$|[.,;])"
    return re.sub(rf"\b(?:{DISTANCE}|{numbered}|{pronoun})\b", _GAP, plain(text).replace("\u2044", "/"))


def _count_meant(after: str, record: PlaceRecord) -> int:
    """Return how many the record has of what follows a number: of the layers named there, or else of all."""
    question = record.question
    layer = any_of(question.layers, plural=True)
    named = re.match(rf" (?:{any_of(question.wording.modifiers)} )*({layer}(?:(?: or | and |/){layer})*)", after)
    layers = [name for name in question.layers if not named or re.search(any_of([name], plural=True), named[1])]
    return sum(name in layers for name, _ in record.outcome.found)


def _vocabulary(records: Sequence[PlaceRecord]) -> set[str]:
    phrases = [_OF_EVERY_RECORD, *STOP_WORDS, "yes no"]
    for record in records:
        wording = record.question.wording
        phrases += [*wording.terms, *wording.wider_terms, *wording.modifiers, *wording.agencies, *wording.mentions]
        phrases += [*record.question.layers, record.question.rule]
    return {word for phrase in phrases for word in _words(phrase)}


def _words(text: str) -> list[str]:
    """Without plurals and possessives."""
    return [re.sub(r"'s$|(?<=\w{3})s$", "", word) for word in re.findall(r"[\w']+", plain(text))]


def _is_part(words: list[str], whole: list[str]) -> bool:
    return any(whole[start : start + len(words)] == words for start in range(len(whole)))
