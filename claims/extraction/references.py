"""Makes a claim name what it is about.

A wrong antecedent can make a false claim pass, and so can none at all. So a pronoun is replaced only where there is
one clear candidate. Otherwise a vague claim takes the sentence before it along, and is graded with it.
"""

import re

from claims.extraction import grammar, leads, lexicon
from claims.extraction.lexicon import DETERMINERS, PREPOSITIONS, SUBJECT_PRONOUNS, word_set
from claims.extraction.questions import Question
from truthlock.core.text import terms

_PRONOUN = re.compile(r"(it|they|he|she|its|their|his|her)(?:['’](s|re))?(?= )", re.IGNORECASE)
_DEMONSTRATIVE = re.compile(r"(?:this|these|that|those|both|such|the (?:former|latter|same))\b(?: (\w+))?", re.I)
_OBJECT = re.compile(r"((?:[\w'’]+ ){1,3}?)(it|them)\b(?!['’])")
_EMPTY_IT = re.compile(
    r"it(?:['’]s| is| was| (?:can|may|might|would|will) be| has been) (?:\w+ ){1,3}?(?:to|that|whether|if|how"
    r"|why|what|who)\b"
    r"|it (?:\w+ )?(?:takes|took|costs) .{1,60}\bto [a-z]|it(?: is|['’]s) time\b|it (?:seems|appears|depends"
    r"|rains|snows|remains to be|(?:looks|sounds) (?:like|as)|turn(?:s|ed) out|helps to|makes sense)\b",
    re.IGNORECASE,
)
_PERSONAL_USE = re.compile(r"\b(?:used|designed|made|built|able|likely|set|rated|intended|connected|due|limited) to\b")
_DEPENDENT = re.compile(
    r"(?:otherwise|in (?:that|this) case|if (?:so|not),|instead,|(?:but |and )?only (?:if|when)|except"
    r"|unless(?=[^,]*$)|but "
    r"(?:if|not))\b",
    re.IGNORECASE,
)
_SETTING = re.compile(r"(?:For (?!example|instance|more|this|that|now|best)|In (?:the )?(?=[A-Z]))[^,]{1,40}, ")
_TURN = re.compile(
    r"(?:separately|elsewhere|by the way|on (?:another|a (?:different|separate)) note|in (?:all|other) cases),", re.I
)
_INTRODUCTION = re.compile(r" is (?:an?|the|one of) ")
_BAN = re.compile(r"(?:never|do not|don['’]t) \w+ (?:(?:the|an?|your|any) )?(\w+)", re.IGNORECASE)
_FIGURE = re.compile(r" (?:is|equals) (?:about |approximately |exactly |roughly )?[-−]?\d[\d.,e−-]*(?![\w%])")
_LEANING = word_set("it them this these that those than one")
_PLACING = word_set("in at from near across on of a an since until")
_MOST_VAGUE_TERMS = 6
_MOST_DIGRESSIONS = 1


class Discourse:
    """What the response has been speaking of so far."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._asked = grammar.identifiers(question.text)
        self._asked_purpose, self._asked_topic = question.purpose, question.topic or grammar.named_thing(question.text)
        self.previous = ""
        """The last claim that stood on its own."""
        asked_about = question.subject or _object_of_command(question.purpose.removeprefix("To "))
        self._focus = "" if _has_rivals(question.text, asked_about) else asked_about
        """What a pronoun would now stand for: "" if that is unclear."""
        self._theme = ""
        """The named thing that figures and instructions are about until another is named."""
        self._passing = ""
        """A common noun that was a subject, but was neither asked about nor introduced, as "Rice is a grain" would."""
        self._setting = ""
        """An opening such as "For children," or "In Texas,", which holds at most to the end of its paragraph."""
        self._digressions = 0
        """How many sentences in a row have had nothing to do with the one before."""

    def turn_to(self, topic: str) -> None:
        """Start a new section."""
        self._focus = topic if grammar.identifiers(topic) or grammar.names(f"the {topic}") else ""
        self._theme = self._setting = self.previous = ""

    def start_block(self) -> None:
        """Only a model number is sure to be still meant in the next paragraph or item."""
        self._setting, self._digressions = "", 0
        if not grammar.identifiers(self._theme):
            self._theme = ""

    def start_sentence(self, sentence: str) -> None:
        """A change of subject is as good as a new paragraph. One aside is not yet a change."""
        subject = grammar.subject(sentence)
        is_linked = set(terms(sentence)) & set(terms(f"{self.previous} {self._setting} {self._theme}"))
        is_leaning = _PRONOUN.match(sentence) or _DEMONSTRATIVE.match(sentence) or _needs_topic(sentence)
        is_digression = self.previous and subject and not (is_linked or is_leaning or grammar.adverbial_end(sentence))
        self._digressions = self._digressions + 1 if is_digression else 0
        if self._digressions > _MOST_DIGRESSIONS or _TURN.match(sentence):
            self.start_block()
        elif self._theme == self._passing and not is_linked:
            # After "Delivery is free", "The fee is $5" may go on about delivery. "The warranty lasts a year" does not.
            verb = sentence.partition(subject)[2].split()[:1] if subject.lower().startswith("the ") else []
            self._theme = "" if verb and verb[0] not in lexicon.AUXILIARIES else self._theme

    def resolved(self, text: str, *, has_stem: bool = False) -> str:
        """Return a clause with its pronoun replaced, or after the sentence that it leans on."""
        opening = grammar.adverbial_end(text)
        if opening:
            self._setting = text[:opening] if _SETTING.fullmatch(text[:opening]) else ""
        if _DEPENDENT.match(text):
            return self.with_previous(text)
        # In "If the tank is hot, it must cool", the antecedent is at hand already.
        is_at_hand = opening and grammar.has_any(text[:opening], word_set("the a an your such"))
        replaced = text if is_at_hand else self._replaced(text[opening:])
        if replaced is None:
            claim = self.with_previous(text) if _is_vague(text) and not has_stem else text
            self._focus = ""
            if not _PRONOUN.match(text, opening):  # A run of pronouns all leans on the sentence before the first.
                self.previous = grammar.abridged(text)
            return claim
        is_same = is_at_hand or replaced == text[opening:]
        whole = text if is_same else text[:opening] + (grammar.lowered(replaced) if opening else replaced)
        self._note(whole, keeps_focus=whole != text)
        return whole

    def with_previous(self, text: str) -> str:
        before = self.previous or ("" if self._question.is_retelling else self._question.text)
        return f"{grammar.stopped(grammar.capitalized(before))} {grammar.capitalized(text)}" if before else text

    def placed(self, text: str, *, shares_sentence: bool = False) -> str:
        """Say which thing a figure or an instruction is for, so that the same figure for another cannot bear it out."""
        is_instruction = grammar.is_instruction(text)
        if not (_needs_topic(text) or shares_sentence or self._theme_is_product(text)):
            return text
        is_general = _is_general_ban(text)
        if self._setting and not (is_general or grammar.names(text) or self._setting.lower() in text.lower()):
            text = self._setting + grammar.lowered(text)
        stands_alone = (is_general or grammar.names(text)) and not grammar.identifiers(self._theme)
        if self._theme and not stands_alone and _lacks(text, self._theme):
            return f"For {self._theme}, {grammar.lowered(text)}"
        missing = [name for name in self._asked if _lacks(text, name)]
        is_adrift = grammar.states_quantity(text) and not grammar.names(text) and not self._theme
        if is_instruction and self._asked_purpose and (missing or (is_adrift and _lacks(text, self._asked_purpose))):
            return f"{self._asked_purpose}, {grammar.lowered(text)}"
        if missing:
            return f"For the {' and '.join(missing)}, {grammar.lowered(text)}"
        if is_adrift and self._asked_topic and _lacks(text, self._asked_topic):
            return f"For {self._asked_topic}, {grammar.lowered(text)}"
        return text

    def _theme_is_product(self, text: str) -> bool:
        return bool(grammar.identifiers(self._theme) or self._asked) and not grammar.names(text)

    def _replaced(self, text: str) -> str | None:
        """Return None if the text leans on something unclear."""
        if pronoun := _PRONOUN.match(text):
            word = pronoun[1].lower()
            if (empty := _EMPTY_IT.match(text)) and not _PERSONAL_USE.search(empty[0]):
                return text
            if not _agrees(word, self._focus):
                return None
            rest = text[pronoun.end() :]
            if word in ("its", "their", "his", "her"):
                return self._focus + ("'" if lexicon.is_plural(self._focus.rpartition(" ")[2]) else "'s") + rest
            if pronoun[2] == "s" and rest.startswith((" been ", " got ")):
                return f"{self._focus} has{rest}"
            return self._focus + {"s": " is", "re": " are"}.get(pronoun[2], "") + rest
        if demonstrative := _DEMONSTRATIVE.match(text):
            noun = demonstrative[1]
            is_same = noun and self._focus.endswith(f" {noun}") and text.lower().startswith(("this", "these"))
            is_whole = grammar.subject(text) == demonstrative[0]
            return self._focus + text[demonstrative.end() :] if is_same and is_whole else None
        if (target := _OBJECT.match(text)) and grammar.is_command(text) and not grammar.has_any(target[1], DETERMINERS):
            return target[1] + self._focus + text[target.end() :] if _agrees(target[2], self._focus) else None
        return text

    def _note(self, text: str, *, keeps_focus: bool) -> None:
        self.previous = grammar.abridged(text)
        subject = grammar.subject(text) or _object_of_command(text)
        if not keeps_focus or subject != self._focus:
            is_plain = subject and not grammar.has_any(subject, SUBJECT_PRONOUNS | lexicon.NEGATIONS)
            is_plain = is_plain and not grammar.is_adverbial(subject)  # The second opening of "On Monday, at noon,".
            is_part = keeps_focus and subject.startswith(self._focus)  # "Its tank is red. It..." could be either.
            self._focus = grammar.abridged(grammar.lowered(subject)) if is_plain and not is_part else ""
        if _has_rivals(text, subject):
            self._focus = ""
        if found := grammar.identifiers(subject):
            self._theme = leads.named(grammar.abridged(" and ".join(found)))
        elif thing := grammar.lowered(subject) if _is_substance(subject) else grammar.named_thing(subject):
            is_known = thing == self._theme or _INTRODUCTION.search(text) or not _lacks(self._question.text, thing)
            if lexicon.classes(thing) and not is_known:
                self._passing = thing
            self._theme = grammar.abridged(thing) if _is_described(text, subject) else ""


def _needs_topic(text: str) -> bool:
    return grammar.is_instruction(text) or grammar.states_quantity(text)


def _is_general_ban(text: str) -> bool:
    """ "Never add water to acid" says all by itself. "Never take it with milk" and "Never exceed 4 g" do not."""
    ban = _BAN.match(text)
    has_object = ban and ban[1].lower() not in lexicon.FUNCTION_WORDS and "NOUN" in lexicon.classes(ban[1].lower())
    return bool(has_object) and not grammar.states_quantity(text) and not grammar.has_any(text, _LEANING)


def _agrees(pronoun: str, focus: str) -> bool:
    tokens = grammar.tokenize(focus)
    if not tokens:
        return False
    head = next(
        (tokens[index - 1] for index, token in enumerate(tokens) if index and token.word in PREPOSITIONS), tokens[-1]
    )
    is_plural = lexicon.is_plural(head.word) or any(token.word == "and" for token in tokens)
    if pronoun in ("they", "their", "them"):
        return is_plural
    if pronoun in ("it", "its"):
        return not is_plural
    return not is_plural and tokens[0].word not in DETERMINERS and head.text.istitle() and "'" not in head.word


def _has_rivals(text: str, subject: str) -> bool:
    """Whether a sentence brings in something else that the next pronoun could as well stand for."""
    at = text.find(subject)
    rest = " " + text[at + len(subject) :] if subject and at >= 0 else ""
    if set(grammar.identifiers(subject).values()) & set(grammar.identifiers(rest).values()):
        return True
    if re.search(
        r"\b(?:has|have|had|with|uses?|needs?|requires?|includes?|contains?) an? (?![\w ]{1,40} of \W?\d)"
        r"|\bthan (?!\d)",
        rest,
    ):
        return True
    if _is_substance(subject) and " with " in rest:
        return True
    # A name counts unless it is a place or a date, or describes the noun after it.
    return _is_named(subject) and any(
        other[1] not in _PLACING
        and not (other[2] and other[2] not in lexicon.FUNCTION_WORDS and "NOUN" in lexicon.classes(other[2]))
        for other in re.finditer(r"\b([a-z]+)(?: [A-Z][a-z]+\b)+(?= ([a-z]+)|)", rest)
    )


def _is_named(subject: str) -> bool:
    tokens = grammar.tokenize(subject)
    ends_on_name = len(tokens) > 1 and tokens[0].word not in lexicon.POSSESSIVES and grammar.is_name(tokens[-1])
    return (ends_on_name and not grammar.has_any(subject, PREPOSITIONS - {"of"})) or _is_substance(subject)


def _object_of_command(text: str) -> str:
    """Find "the drain plug" in "Remove the drain plug", if the command has no other object."""
    found = re.fullmatch(r"\w+ (the(?: [\w-]+){1,4}?)(?: (?:to|for|every|at) \d[^,]*)?[.!]?", text)
    is_simple = found and all(token.is_content for token in grammar.tokenize(found[1])[1:])
    return found[1] if found and is_simple and grammar.is_command(text) else ""


def _is_substance(subject: str) -> bool:
    """A lone singular noun, such as "Ibuprofen", is as good as a name."""
    word = subject.lower()
    is_noun = "NOUN" in lexicon.classes(word) or not lexicon.classes(word)
    return word.isalpha() and is_noun and word not in lexicon.FUNCTION_WORDS and not lexicon.is_plural(word)


def _is_described(text: str, subject: str) -> bool:
    """What follows a description is about the thing described. What follows an event, or a figure, seldom is."""
    predicate = text.partition(subject)[2]
    if _FIGURE.match(predicate) and "ADJ" not in lexicon.classes(grammar.unstopped(text).rpartition(" ")[2]):
        return False  # "The Planck constant is 6.6e-34 J s", but not "The Shard is 310 m tall".
    verb, after, *_ = [*predicate.split(), "", ""]
    is_event = verb in ("was", "says") or (verb in ("has", "is") and (after.endswith("ing") or after == "been"))
    return verb.endswith("s") and not is_event and not (verb == "has" and lexicon.is_participle(after))


def _is_vague(text: str) -> bool:
    if grammar.names(text):
        return len(terms(text)) <= _MOST_VAGUE_TERMS // 2
    return len(terms(text)) <= _MOST_VAGUE_TERMS or _needs_topic(text)


def _lacks(text: str, topic: str) -> bool:
    """Whether a claim names neither the topic nor a thing that takes its place."""
    if families := set(grammar.identifiers(topic).values()):
        return not families & set(grammar.identifiers(text).values())
    own_names = " ".join(token.text for token in grammar.names(topic))
    return not set(terms(own_names or topic)) & set(terms(text))
