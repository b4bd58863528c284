"""What a claim asserts about an address. Every word must be accounted for, or it is left to a grader of text. Pure."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from grading.places.addresses import find_address, tidy
from grading.places.maps.rule import METRES_IN_A_MILE
from grading.places.records import LayerQuestion, PlaceRecord, SpotAnswer
from grading.places.wording import any_of, plain

_LONGEST = 600
_HERE = "\ue000"
"""Stands for the address."""
_PLACE = (
    r"(?:(?:the )?(?:geocoded point (?:for|of|at)|(?:property|house|home|building)(?: located)? at|address) "
    rf")?{_HERE},?"
)
_IS = r"(?:is|are|lies|lie|sits|sit|falls|fall|stands|stand|exists|exist)"
_VERB = rf"(?:{_IS}|(?P<no>(?:is|are) not|does not (?:lie|sit|fall|stand)))(?: currently)?(?: located| situated)?"
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_HOW_MANY = (
    rf"(?:(?P<how_many>no|an?|any|some|at least one|one or more|(?:exactly )?(?:[0-9]{{1,4}}|{any_of(_NUMBERS)})) )"
)
_NOUN = r"(?: program)?(?: (?:sites?|records?|property|properties))"
_UNITS = {"mile": METRES_IN_A_MILE, "mi": METRES_IN_A_MILE, "feet": 0.3048, "foot": 0.3048, "ft": 0.3048}
_UNITS |= {"yard": 0.9144, "meter": 1, "metre": 1, "m": 1, "kilometer": 1000, "kilometre": 1000, "km": 1000}
_AMOUNTS = {"quarter": "1/4", "half": "1/2", "a": "1"} | {word: str(at) for at, word in enumerate(_NUMBERS)}
NUMBER = rf"(?:[0-9]+|{any_of(_NUMBERS)})"
DISTANCE = (
    r"(?:a |one (?![0-9.]))?"
    r"(?P<amount>quarter|half|[0-9]{0,5}\.[0-9]{1,6}|[0-9]/[1-9]|[0-9]{1,2},[0-9]{3}|[0-9]{1,5}"
    rf"|a|{any_of(_NUMBERS)})(?: of a| a)? ?(?P<unit>{any_of(_UNITS)})s?(?: radius)?"
)
_WITHIN = f"within {DISTANCE}"
_REPLY = re.compile(
    r"the answer to the question (?P<asked>(?:is|are|does) [^?]+)\?"
    r"(?: answer yes or no(?: and (?:give|name) (?:the|(?P<every>every))(?: \w+){1,2})?)?"
    r" is (?:(?P<yes>yes)|no)(?:[,:;]? (?P<detail>.+))?"
)
"""What `reply_to` writes. Records of release 1.0.0 have claims in this form, and are read again when refreshed."""
ZONE = re.compile(r"(?:FEMA )?[Zz]one \w{1,3}\.?")
_BEFORE_DETAIL = re.compile(rf"\. (?={ZONE.pattern}$)|(?<=[a-z]{{4}})\. (?=[A-Z])")
"""A zone or a list of names may follow as a sentence of its own."""
_INVERSIONS = (
    (r"^(is|are) there ", r"there \1 "),
    (r"^(is|are) (an?|any) ", r"there \1 \2 "),
    (rf"^is (.*{_HERE},?) ", r"\1 is "),
    (rf"^does (.*{_HERE},?) have ", r"\1 has "),
    (rf"^does (.*{_HERE},?) ", r"\1 "),
)
_SUBJECT = re.compile(rf"(?:(?:(?:what|which) [\w ]+ )?(?:is|does) |according to [^,]+, )?{_PLACE}(?: |[.?:]?$)")
_SAME_RADIUS = 0.5
"""In metres, so that 402 m is a quarter of a mile and 400 m is not."""


@dataclass(frozen=True)
class Assertion:
    answer: bool | None = None
    """None where it only says which shapes the address is in."""
    layers: frozenset[str] = frozenset()
    """Those that it is limited to, if it is."""
    count: int | None = None
    names: frozenset[str] = frozenset()
    denies_names: bool = False
    is_wider: bool = False
    """Whether its term means more than the layer maps."""

    def holds(self, outcome: SpotAnswer) -> bool | None:
        """None where the outcome does not tell."""
        if outcome.answer is None:
            return None
        found = [plain(name) for layer, name in outcome.found if not self.layers or layer in self.layers]
        if any(actual.startswith(name) for name in self.names.difference(found) for actual in found):
            return None  # "Zone A" may mean the family that AE is of.
        return (
            self.answer in (None, bool(found) if self.layers else outcome.answer)
            and self.count in (None, len(found))
            and (self.names.isdisjoint(found) if self.denies_names else self.names.issubset(found))
        )


def reply_to(question: str, reply: str) -> str:
    """Return a question and its reply as one text, which `read` knows."""
    mark = "" if "?" in question else "?"
    return f"The answer to the question “{question}{mark}” is {reply}"


def subject_of(text: str) -> str:
    """Return the address, as it is written, that a `tidy` sentence or question is about. It must name no other."""
    if not (found := find_address(text)):
        return ""
    _, start, end = found
    is_subject = _SUBJECT.match(plain(text[:start] + _HERE + text[end:]))
    return text[start:end] if is_subject and not find_address(text[end:]) else ""


def read(claim: str, record: PlaceRecord) -> Assertion | None:
    text = _marked(claim, record)
    if text is None:
        return None
    agency = _attribution(record.question)
    text = re.sub(rf"^{agency},? |,? {agency}$", "", text)
    reply = _REPLY.fullmatch(text)
    return _replied(reply, record) if reply else _stated(text, record)


def adds_nothing(lead: str, record: PlaceRecord) -> bool:
    """Whether a heading or lead-in only names the record's address, topic or agency, or puts its question."""
    if read(reply_to(lead, "yes") if lead.endswith("?") else lead.removesuffix(":"), record):
        return True
    wording = record.question.wording
    topic = any_of((*wording.terms, *wording.wider_terms, *wording.agencies, *wording.modifiers), plural=True)
    harmless = rf"(?:(?:{_PLACE}|{_attribution(record.question)}|{topic})(?!\w)[ ,:()—–-]*){{1,8}}"
    return bool(re.fullmatch(harmless, _marked(lead, record) or plain(lead)))


def _marked(claim: str, record: PlaceRecord) -> str | None:
    """Return a plain text with a mark in the place of its address, if that is the record's."""
    text = tidy(claim)
    found = find_address(text) if len(text) <= _LONGEST and _HERE not in text else None
    if not found or str(found[0]) != record.identity.asked:
        return None
    _, start, end = found
    text = text[:start] + _HERE + _BEFORE_DETAIL.sub(", ", text[end:])
    text = plain(text).rstrip(".! ").replace("\u2044", "/")
    return re.sub(r"\b(is|are|does)n't\b", r"\1 not", text).replace("there's ", "there is ")


def _attribution(question: LayerQuestion) -> str:
    return rf"(?:according to|per) (?:the )?{any_of(question.wording.agencies)}(?:'s)?(?: maps?| records| data)?"


def _stated(text: str, record: PlaceRecord) -> Assertion | None:
    return _near(text, record.question) if record.question.within_miles else _inside(text, record)


def _replied(reply: re.Match[str], record: PlaceRecord) -> Assertion | None:
    """Read the question as a statement, and then the yes or no, and the zone, names or count after it."""
    asked = reply["asked"]
    for question, statement in _INVERSIONS:
        asked = re.sub(question, statement, asked)
    said = _stated(asked, record)
    if not said or said.answer is False or said.denies_names or said.count is not None:
        return None
    if said.names:
        is_plain = not reply["detail"] and (reply["yes"] or (said.answer is None and len(said.names) == 1))
        return replace(said, denies_names=not reply["yes"]) if is_plain else None
    said = replace(said, answer=bool(reply["yes"]))
    detail = reply["detail"]
    if not detail:
        return said
    detail = re.sub(r"^\((.+)\)$", r"\1", detail)
    if record.question.within_miles:
        count = re.fullmatch(rf"(?:count:? |there (?:is|are) )?(\w+){_NOUN}?", detail)
        return replace(said, count=count_of(count[1])) if count and count_of(count[1]) is not None else None
    names = _names(detail, record) or _names(f"zone {detail}", record)
    return replace(said, names=names, count=len(names) if reply["every"] else None) if names else None


def count_of(word: str) -> int | None:
    if re.fullmatch("[0-9]{1,9}", word):
        return int(word)
    return _NUMBERS.index(word) if word in _NUMBERS else None


def is_the_radius(distance: re.Match[str], question: LayerQuestion) -> bool:
    amount = Fraction(_AMOUNTS.get(distance["amount"], distance["amount"].replace(",", "")))
    radius = float(question.within_miles or 0) * METRES_IN_A_MILE
    return abs(amount * _UNITS[distance["unit"]] - radius) <= _SAME_RADIUS


def _modifiers(question: LayerQuestion) -> str:
    return rf"(?:{any_of(question.wording.modifiers)} ){{0,3}}"


def _inside(text: str, record: PlaceRecord) -> Assertion | None:
    wording = record.question.wording
    modifiers = _modifiers(record.question)
    said = re.fullmatch(
        rf"{_PLACE} {_VERB} (?:in|inside(?: of)?|within|part of|(?P<out>outside(?: of)?)) (?P<what>.+)", text
    )
    if not said or (said["no"] and said["out"]):
        return None
    denied = bool(said["no"] or said["out"])
    if names := _names(said["what"], record):
        # "Not in A and B" may deny either one or both.
        return None if denied and len(names) > 1 else Assertion(names=names, denies_names=denied)
    term = rf"(?:{any_of(wording.terms, plural=True)}|(?P<wider>{any_of(wording.wider_terms, plural=True)}))"
    detail = r"(?:(?:[,:]| ?[—–]) ?(?:namely |specifically |in )?(?P<after>.+)| \((?P<within>.+)\))?"
    what = re.fullmatch(rf"(?:(?:an?|any|the) )?{modifiers}{term}{detail}", said["what"])
    if not what:
        return None
    named = what["after"] or what["within"]
    names = _names(named, record) if named else frozenset()
    # After a denial, a name may be where the address is or where it is not. Only a zone's code is plain.
    if named and (not names or (denied and not wording.codes)):
        return None
    return Assertion(answer=not denied, names=names, is_wider=bool(what["wider"]))


def _names(text: str, record: PlaceRecord) -> frozenset[str]:
    """Return the names in a text that is nothing but names. One that the layer does not have may be another map's."""
    wording = record.question.wording
    if wording.codes:
        code = re.fullmatch(rf"{_modifiers(record.question)}(?:flood )?zone ({any_of(wording.codes)})", text)
        return frozenset(code.groups() if code else ())
    outcomes = [record.outcome]
    if record.displacement:
        outcomes += record.displacement.outcomes
    if record.review:
        outcomes += record.review.outcomes
    known = any_of(name for outcome in outcomes for name in outcome.names if name)
    is_list = re.fullmatch(rf"(?:both )?(?:the )?{known}(?:(?:[,;]|,? and) (?:the )?{known})*", text)
    return frozenset(re.findall(known, text) if is_list else ())


def _near(text: str, question: LayerQuestion) -> Assertion | None:
    wording = question.wording
    kind = any_of(question.layers, plural=True)
    things = (
        rf"{_modifiers(question)}(?:{any_of(wording.terms, plural=True)}"
        rf"|(?P<wider>{any_of(wording.wider_terms, plural=True)})"
        rf"|(?P<kinds>{kind}(?:{_NOUN}? or {kind})*){_NOUN}?)"
    )
    forms = (
        rf"there (?:is|are)(?P<no> not)? {_HOW_MANY}?{things}(?: located)? {_WITHIN} of {_PLACE}",
        rf"{_HOW_MANY}{things} {_IS}(?P<no>(?!))?(?: located)? {_WITHIN} of {_PLACE}",
        rf"{_PLACE} {_VERB} {_WITHIN} of {_HOW_MANY}{things}",
        rf"{_PLACE} (?:has|(?P<no>does not have)) {_HOW_MANY}?{things} {_WITHIN}(?: of it)?",
    )
    said = next(filter(None, (re.fullmatch(form, text) for form in forms)), None)
    if not said or not is_the_radius(said, question):
        return None
    how_many = (said["how_many"] or "any").removeprefix("exactly ")
    if said["no"] and how_many not in ("a", "an", "any"):
        return None
    count = count_of(how_many)
    named = [
        layer for layer in question.layers if re.search(rf"\b{any_of([layer], plural=True)}\b", said["kinds"] or "")
    ]
    return Assertion(
        answer=not (said["no"] or how_many == "no" or count == 0),
        layers=frozenset(named),
        count=count,
        is_wider=bool(said["wider"]),
    )
