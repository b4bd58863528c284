"""Headings and lead-in lines, and what they add to the claims under them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from claims.extraction import grammar, lexicon, smalltalk
from claims.extraction.lexicon import AUXILIARIES, CONDITIONS, PREPOSITIONS, word_set
from claims.extraction.markup import ATTRIBUTION, SOURCE
from truthlock.core.text import terms

_FILLER = word_set(
    """a an the some few several key main quick brief short basic general important additional other more following
    fact facts overview summary introduction conclusion background detail details note notes information info answer
    step steps instructions directions procedure tips points spec specs specification specifications highlights list
    example examples breakdown explanation results question response step-by-step guide comparison table command code
    reference references source sources news article concise it this your requested of about on for to and in
    difference differences between correct my similarities therefore thus however overall finally"""
)
_LONGEST = 300
_PRESENTING = re.compile(r"(?:here(?:['’]s| is| are)|below (?:is|are)|the following (?:is|are)|these are) ", re.I)
_WORD_COUNT = re.compile(
    r",? \(?(?:(?:with)?in|of|under) (?:\w+ ){0,2}\d+ words(?: or (?:less|fewer))?\)?| \d+-word", re.I
)
_ATTRIBUTION = re.compile(
    rf",? ?\b{ATTRIBUTION}|^{SOURCE}$|^(?:step|part) \d+$|(?<=answer) to (?:the|your) question\b[^,]*", re.IGNORECASE
)
_TITLED_PASSAGE = re.compile(r"(?:passage|source|document) \d{1,2} \((.+)\)", re.IGNORECASE)
_FOLLOW = re.compile(
    r"(?:^|,? )(?:(?:you (?:can|should|need to|will need to|must) )?(?:follow|do|take|use|try) "
    r"(?:the following|these|this|the)(?: (?:\w+ )?(?:steps?|instructions|procedure))?(?: below)?)$",
    re.IGNORECASE,
)
_STEPS_TO = re.compile(
    r"(?:(?:\w+ )?(?:\w+ )?(?:steps|instructions|ways|command|guide|answer)(?: on how| for how)?|how) (?:to|"
    r"(?:you|i) can) (.+?)(?: (?:are|is))?",
    re.I,
)
_PROCEDURE = re.compile(r"\b(?:steps|instructions|procedure|how (?:to|you can))\b", re.IGNORECASE)
_CHOICES = word_set("ways tips options methods alternatives either any or")
_EMPTY_GOAL = re.compile(r"to (?:do (?:so|this|that|it)|get started|begin|start|summari[sz]e|sum up|recap)", re.I)
_MOST_TERMS_OF_BRIEF_STEP = 4
_COMPARISON = re.compile(r"(the (?:\w+ )?(?:differences?|similarities) between .+) (?:is|are|include)", re.IGNORECASE)
_ANNOUNCEMENT = re.compile(r"i (?:can|will|would) (?:answer|explain|summari[sz]e)(?: (?:it|this|the question))?", re.I)
_POINTER = re.compile(r"(?<! of) (?:the following|as follows)$", re.IGNORECASE)
_PROHIBITION = re.compile(
    r"don['’]?ts|(?:what|things) not to do|(?:never|do not|don['’]t) do(?: this| these| any of the following)?", re.I
)
_FALSEHOOD = re.compile(r"(?:common )?(?:myths?|misconceptions?)(?: about .+)?", re.IGNORECASE)
_OPEN_ENDS = (
    AUXILIARIES
    | PREPOSITIONS
    | CONDITIONS
    | word_set("not never always don't that be either include includes including")
)


@dataclass(frozen=True, slots=True)
class Lead:
    governor: str = ""
    """Goes before every claim: "If the light is red"."""
    topic: str = ""
    """Goes before every claim that does not already name it: "the X200"."""
    stem: str = ""
    """Goes before items that are no sentences: "Side effects include"."""
    binds: bool = False
    """Whether the stem goes before sentences too, as "Do not" must."""
    is_claim: bool = False
    """Whether the lead says something that the claims under it would not carry."""
    is_goal: bool = False
    """Whether the governor only says what the steps under it add up to: "To repot a fern"."""
    is_carried: bool = False
    """Whether a scored claim has taken it up."""


def is_presentation(text: str) -> bool:
    """Whether a sentence is like "Here are the steps", with or without a colon."""
    return bool(_PRESENTING.match(text)) and not text.lower().startswith("these")


def only_presents(text: str) -> bool:
    """Whether it is like "Here is a summary in 80 words", and adds nothing to what follows."""
    return is_presentation(text) and read_lead(text) == Lead()


def read_lead(text: str, *, is_heading: bool = False) -> Lead:
    if len(text) > _LONGEST:
        return Lead(stem=grammar.abridged(grammar.unstopped(text)) + ":", binds=_is_restrictive(text), is_claim=True)
    asks = text.endswith("?")
    if titled := _TITLED_PASSAGE.fullmatch(grammar.unstopped(text)):
        text = titled[1]
    text = _WORD_COUNT.sub("", _ATTRIBUTION.sub("", grammar.unstopped(text))).strip(" ,")
    if asks:
        return Lead(topic=" and ".join(grammar.identifiers(text)), is_claim=not smalltalk.is_conversation(text + "?"))
    if smalltalk.is_conversation(text):
        return Lead()
    if not grammar.is_negated(text):
        text = _FOLLOW.sub("", text)
    opening = grammar.adverbial_end(text)
    if presenting := _PRESENTING.match(text, opening):
        rest = re.sub(r"^(?:\d{1,2}|two|three|four|five|six) ", "", text[presenting.end() :])
        inner = _read(rest, is_heading=True)
        return replace(
            inner, governor=", ".join(filter(None, (text[:opening].rstrip(", "), grammar.lowered(inner.governor))))
        )
    return _read(text, is_heading=is_heading)


def is_goal(text: str, lead: Lead, *, is_numbered: bool) -> bool:
    """Whether a lead-in heads the steps of one task, and limits them to no named thing, figure or circumstance.

    Each of several ways to do a thing is said to do it, so there the purpose is part of every claim.
    """
    task = lead.governor[3:] if lead.governor.lower().startswith("to ") else ""
    is_steps = (is_numbered or bool(_PROCEDURE.search(text))) and not grammar.has_any(text, _CHOICES)
    is_limited = _is_restrictive(task) or grammar.has_any(task, PREPOSITIONS | {"while", "where", ","})
    return bool(task) and is_steps and not (is_limited or grammar.names(task) or grammar.states_quantity(task))


def _read(text: str, *, is_heading: bool) -> Lead:
    stem = _POINTER.sub("", text)
    if _PROHIBITION.fullmatch(stem):
        return Lead(stem="Do not", binds=True)
    if _FALSEHOOD.fullmatch(stem):
        return Lead(stem="It is a myth that", binds=True)
    if _ANNOUNCEMENT.fullmatch(stem) or _EMPTY_GOAL.fullmatch(stem):
        return Lead()
    if comparison := _COMPARISON.fullmatch(stem):
        return Lead(topic=named(_without_filler(comparison[1])), stem=f"{stem}:")
    if working := re.fullmatch(r"how (.+) works?(?: together)?", stem, re.IGNORECASE):
        return Lead(topic=named(working[1]))
    if steps := _STEPS_TO.fullmatch(stem):
        return Lead() if _EMPTY_GOAL.fullmatch(f"to {steps[1]}") else Lead(governor=f"To {steps[1]}")
    if not (topic := _without_filler(stem)) and not _is_restrictive(stem):
        return Lead()
    tokens = grammar.tokenize(stem)
    last = tokens[-1].word
    if grammar.is_adverbial(stem) and last not in _OPEN_ENDS:
        return Lead(governor=stem)
    if stem != text or last in _OPEN_ENDS or _ends_on_verb(tokens):
        return Lead(stem=stem, binds=True)
    if re.search(r"\bthe following\b", text, re.IGNORECASE):
        return Lead(stem=f"{text}:", binds=True)
    if grammar.is_sentence(text.lower() if is_heading and text.istitle() else text):
        return Lead(stem=f"{text}:", binds=_is_restrictive(text), is_claim=True)
    head = next((token for token, after in pairwise(tokens) if after.word in PREPOSITIONS | {"that"}), tokens[-1])
    is_class = lexicon.is_plural(head.word) and head.word not in _FILLER
    return Lead(topic=named(topic), stem=f"{_uncapitalized(text)} include" if is_class else "")


def _ends_on_verb(tokens: Sequence[grammar.Token]) -> bool:
    """As "Avoid", "You will need" and "The plan covers" do."""
    last = tokens[-1].word
    if len(tokens) == 1:
        return lexicon.is_base_verb(last) and "NOUN" not in lexicon.classes(last)
    if tokens[-2].word in lexicon.MODALS | word_set("to not never don't also"):
        return lexicon.is_base_verb(last)
    has_subject = tokens[0].word in lexicon.DETERMINERS | lexicon.SUBJECT_PRONOUNS and lexicon.is_mostly_verb(last)
    verb = grammar.finite_verb(tokens)
    return verb == len(tokens) - 1 or (verb is None and has_subject and lexicon.is_inflected_verb(last))


def _is_restrictive(text: str) -> bool:
    return grammar.is_negated(text) or grammar.has_any(text, CONDITIONS | word_set("avoid false wrong incorrect"))


def _without_filler(text: str) -> str:
    """ "Key facts about the X200" and "X200 overview" are both about the X200."""
    tokens = grammar.tokenize(text)
    kept = [token for token in tokens if token.word not in _FILLER and token.is_content]
    return text[kept[0].start : kept[-1].end + text.startswith(")", kept[-1].end)] if kept else ""


def _uncapitalized(title: str) -> str:
    """Undo title case, unless the title holds a name."""
    known = all(
        token.word in lexicon.FUNCTION_WORDS or lexicon.classes(token.word) for token in grammar.tokenize(title)
    )
    return title.lower() if known and not re.search(r"[A-Z]{2}|\b[A-Z]\b", title) else grammar.lowered(title)


def named(topic: str) -> str:
    """Return a topic as it would be written inside a sentence."""
    tokens = grammar.tokenize(topic)
    return f"the {topic}" if tokens and tokens[0].text in grammar.identifiers(topic) else _uncapitalized(topic)


def labelled(label: str, value: str, *, owner: str = "") -> str:
    """Write "Oil capacity: 2 litres" as a sentence, where it makes one."""
    tokens = grammar.tokenize(label)
    head = tokens[-1].word if tokens else ""
    # A plural more often says whom the value is for, as in "Adults: 20 mg".
    is_noun = "NOUN" in lexicon.classes(head) and not lexicon.is_plural(head)
    is_noun = is_noun and "," not in label and not (len(tokens) > 1 and grammar.is_command(label))
    whose = f" for {owner}" if owner else ""
    is_brief = grammar.states_quantity(value) or len(value.split()) <= 4
    if not (is_noun and is_brief) or value.lower() in ("yes", "no", "none") or grammar.is_sentence(value):
        return f"{label}{whose}: {value}"
    article = "" if tokens[0].word in lexicon.DETERMINERS else "the "
    return f"{article}{_uncapitalized(label)}{whose} is {value}"


def governed(text: str, leads: Sequence[Lead], *, is_item: bool) -> str:
    """Return a claim with all that the leads above it add. Only the first sentence of an item can finish a stem."""
    is_open = is_item and not grammar.is_sentence(text)
    # Sources seldom repeat a goal at each step. But a figure or a brief step could as well belong to another task.
    needs_goal = is_open or grammar.states_quantity(text) or len(terms(text)) <= _MOST_TERMS_OF_BRIEF_STEP
    for lead in reversed(leads):
        if lead.is_goal and lead.is_carried and not needs_goal:
            continue
        if lead.stem and (lead.binds or is_open):
            text, is_open = _joined(lead.stem, text), False
        elif lead.topic and not _names(text, lead.topic):
            text = f"For {lead.topic}, {grammar.lowered(text)}"
        if lead.governor and not text.casefold().startswith(f"{lead.governor.casefold()}, "):
            text = f"{lead.governor}, {grammar.lowered(text)}"
    return text


def _joined(stem: str, item: str) -> str:
    if stem.endswith(":"):
        return f"{stem} {item}"
    last = grammar.folded(stem.rpartition(" ")[2])
    if last in ("not", "never", "don't") and grammar.is_negated(" ".join(item.split()[:2])):
        return item  # "Don'ts: Never run it dry" is no double negative.
    first = grammar.folded(item.partition(" ")[0])
    is_predicate = lexicon.is_inflected_verb(first) and first.endswith("s") and "NOUN" not in lexicon.classes(first)
    is_phrase = grammar.finite_verb(grammar.tokenize(item)) is None and not (is_predicate and last == "include")
    takes_clause = last in CONDITIONS | {"that"} or is_phrase
    takes_command = last in lexicon.MODALS | word_set("to not never always don't")
    return f"{stem} {grammar.lowered(item)}" if takes_clause or takes_command else f"{stem}: {item}"


def _names(text: str, topic: str) -> bool:
    """Whether a claim names the topic, or plainly speaks of its sibling: the X300 under a heading for the X200."""
    own = grammar.identifiers(topic)
    if len(own) == 1 == len(terms(topic)) and set(own.values()) & set(
        grammar.identifiers(grammar.subject(text)).values()
    ):
        return True
    found = _singulars(text) | lexicon.ARTICLES | {"of"}
    return any(_singulars(part) <= found for part in (*topic.split(" and "), *re.findall(r"\(([A-Z]{2,})\)", topic)))


def _singulars(text: str) -> set[str]:
    found = (token.word.removesuffix("'s") for token in grammar.tokenize(text))
    return {word.removesuffix("s") if lexicon.is_plural(word) else word for word in found}
