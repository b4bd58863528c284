"""Turns a question and a short answer to it into a statement."""

import re
from collections.abc import Sequence

from claims.extraction import grammar, lexicon
from claims.extraction.grammar import Token
from claims.extraction.lexicon import AUXILIARIES, BE, DETERMINERS, DO, MODALS, PREPOSITIONS, SUBJECT_PRONOUNS
from claims.extraction.markup import SOURCE
from truthlock.core.text import sentences, terms

_AUXILIARY = "|".join(sorted(AUXILIARIES))
_POLITE = re.compile(r"(?:please,? )?(?:(?:can|could|would) you (?:please )?tell me|do you know|tell me)[,:]? ", re.I)
_REQUEST = re.compile(
    r"(?:can|could|would|will) you (?:please|help|tell|explain|summari|list|give|show|describe|write)", re.I
)
_WH = re.compile(
    r"(?:(?P<preposition>at|in|on|to|for|by|with|from) )?"
    r"(?P<wh>how (?:much|many|\w+ly|long|often|far|soon|tall|high|wide|deep|old|big|large|heavy|thick|fast|hot|tight)"
    rf"|what|which|who|when|where|why) (?P<noun>(?:[\w-]+ ){{0,4}}?)(?P<rest>(?:{_AUXILIARY}) .+)",
    re.IGNORECASE,
)
_WH_SUBJECT = re.compile(r"(?:who|what|which|how many) (.+)", re.IGNORECASE)
_HOW_TO = re.compile(r"(?:how (?:(?:do|can|should|would) (?:i|you|we|one)|to)|what is the (?:best )?way to) (.+)", re.I)
_TASK = re.compile(
    r"(?:(?:please|briefly|(?:can|could|would) you),? ){0,3}"
    r"(?:(?P<retell>summari[sz]e|sum up|recap|outline|rewrite|paraphrase|shorten"
    r"|(?:write|give|provide)(?: me)? an? (?:[\w-]+ ){0,2}(?:summary|overview) of)"
    r"|(?:list|name|state)(?= the )|describe|give me|show me|tell me(?: about)?) (?P<object>.+)",
    re.IGNORECASE,
)
_MATERIAL = re.compile(rf"(?:the (?:following|above|attached)|this|these|it|{SOURCE})\b(?! (?:on|about|of) )", re.I)
_YOU = {"i": "you", "my": "your", "me": "you", "am": "are", "we": "you", "our": "your"}


class Question:
    def __init__(self, text: str) -> None:
        self.text = grammar.abridged(" ".join(text.split()))
        parts = sentences(self.text)
        asked = [part for part in parts if part.endswith("?")] or parts
        # With several questions, or a story before one, no single statement is sure to be the one that was meant.
        self._asked = _normalized(asked[0]) if len(parts) == 1 else ""
        task = _TASK.fullmatch(grammar.unstopped(parts[0])) if parts else None
        self.is_retelling = bool(task and task["retell"] and _MATERIAL.match(task["object"]))
        """Whether it is like "Summarize this article", and so asks nothing that an answer could lean on."""
        self._wanted = task["object"] if task and self._asked and not grammar.is_sentence(task["object"]) else ""
        self.is_yes_no = not self.is_retelling and any(
            grammar.tokenize(clause)[0].word.removesuffix("n't") in AUXILIARIES | {"ca", "wo"}
            and not _REQUEST.match(clause)
            for clause in (part[grammar.adverbial_end(part) :] for part in asked)
        )

    @property
    def is_open(self) -> bool:
        """Whether it asks what, who, when or the like."""
        return bool(_WH.fullmatch(self._asked) or _WH_SUBJECT.fullmatch(self._asked))

    @property
    def purpose(self) -> str:
        """ "To drain the tank", if the question is how to do that."""
        how = _HOW_TO.fullmatch(self._asked)
        return f"To {how[1]}" if how else ""

    @property
    def subject(self) -> str:
        """What a pronoun at the start of the answer stands for, if that is clear."""
        wh = _WH.fullmatch(self._asked)
        clause = wh["rest"] if wh else self._asked
        parts = _uninverted(clause, is_open=bool(wh))
        subject = parts[0] if parts else ""
        return "" if grammar.has_any(subject, SUBJECT_PRONOUNS) else subject

    @property
    def topic(self) -> str:
        """The end of "What is the adult dose of ibuprofen", which a figure in the answer is about."""
        tail = re.search(
            r"^(?:what|how (?:much|many|long|often))\b.*? (?:of|for) ((?:[\w-]+ ?){1,6})$", self._asked, re.I
        )
        return tail[1] if tail and not grammar.is_sentence(tail[1]) else ""

    def confirmed(self, *, yes: bool) -> str:
        """Return what "Yes" or "No" says."""
        opening = grammar.adverbial_end(self._asked)
        governor, clause = self._asked[:opening], self._asked[opening:]
        if embedded := re.fullmatch(r"is it (?:true|correct|the case) that (.+)", clause, re.IGNORECASE):
            return governor + (embedded[1] if yes else f"it is not true that {embedded[1]}")
        # "No" to a negative question, and either answer to a choice, could mean either thing.
        is_plain = not grammar.is_negated(clause) and not grammar.has_any(clause, lexicon.word_set("or"))
        statement = _statement(clause, negated=not yes) if is_plain else ""
        return governor + statement if statement else self.quoted("yes" if yes else "no")

    def completed(self, answer: str) -> str:
        """Return what a fragment such as "1.8 litres" says."""
        if self.is_retelling:
            return answer
        if self._wanted:
            return f"{self._wanted}: {answer}"
        if self.purpose and lexicon.is_base_verb(answer.partition(" ")[0].lower()):
            return f"{self.purpose}, {grammar.lowered(answer)}"
        opening = grammar.adverbial_end(self._asked)
        statement = _filled(self._asked[opening:], grammar.lowered(answer))
        return self._asked[:opening] + statement if statement else self.quoted(answer)

    def quoted(self, answer: str) -> str:
        """Clumsy, but it keeps every word of both, so that evidence about something else does not bear it out."""
        if not self.text:
            return f"The answer to an unstated question is {answer}"
        return f"The answer to the question “{self.text}” is {answer}"


def _normalized(question: str) -> str:
    question = re.sub(r"(?i)\b(what|who|where|when)['’]s\b", r"\1 is", grammar.unstopped(question))
    if polite := _POLITE.match(question):
        question = question[polite.end() :]
    # After a name, "I" is a numeral: "World War I".
    return re.sub(
        r"\b((?:[A-Z]\w+ )?)(I|i|[Aa]m(?= I)|my|me|we|our)\b",
        lambda match: (
            match[0]
            if match[2] == "I" and match[1] and match[1].strip().lower() not in AUXILIARIES | {"if", "when"}
            else match[1] + _YOU[match[2].lower()]
        ),
        re.sub(r"^[Aa]m I\b", "Are you", question),
    )


def _filled(question: str, answer: str) -> str:
    wh = _WH.fullmatch(question)
    if not wh or (wh["noun"] and wh["wh"].lower() == "who") or grammar.finite_verb(grammar.tokenize(wh["noun"])):
        return _as_subject(question, answer)
    word, noun, rest = wh["wh"].lower(), wh["noun"].strip(), wh["rest"]
    auxiliary, _, complement = rest.partition(" ")
    statement = _statement(rest, is_open=True)
    if word in ("how much", "how many") and noun:
        if not set(terms(noun)) <= set(terms(answer)):
            answer += f" of {noun}" if word == "how much" else f" {noun}"
        return _with_object(rest, answer) if auxiliary in DO | MODALS and statement else f"{answer} {rest}"
    if wh["preposition"] and noun:
        return statement and f"the {noun} {wh['preposition'].lower()} which {statement} is {answer}"
    if wh["preposition"]:
        return statement and f"{statement} {_after(wh['preposition'].lower(), answer)}"
    if word in ("what", "which", "who"):
        if noun and statement:
            return f"the {noun} that {statement} is {answer}"
        if noun:
            is_property = auxiliary in BE and complement.startswith("the ") and word == "what"
            return f"the {noun} of {complement} is {answer}" if is_property else f"the {noun} that {rest} is {answer}"
        if auxiliary in BE and not statement:
            return f"{complement} {auxiliary} {answer}"
        return _with_object(rest, answer) if statement else f"{answer} {rest}"
    statement = statement or (f"{complement} {auxiliary}" if auxiliary in BE else "")
    return "" if noun or not statement else f"{statement} {_circumstance(word, statement, answer)}"


def _as_subject(question: str, answer: str) -> str:
    """ "Who wrote it" or "Which valve opens first"."""
    asked = _WH_SUBJECT.fullmatch(question)
    if not asked:
        return ""
    tokens = grammar.tokenize(f"it {asked[1]}")
    if lexicon.is_inflected_verb(tokens[1].word) and lexicon.is_mostly_verb(tokens[1].word):
        return f"{answer} {asked[1]}"
    tokens = grammar.tokenize(asked[1])
    verb = grammar.finite_verb(tokens)
    if not verb:
        return ""
    if question.lower().startswith("how"):
        return f"{answer} {asked[1][tokens[verb].start if tokens[0].word in answer else 0 :]}"
    return f"the {asked[1][: tokens[verb].start]}that {asked[1][tokens[verb].start :]} is {answer}"


def _circumstance(wh: str, statement: str, answer: str) -> str:
    if wh == "why":
        return answer if answer.lower().startswith(("because", "to ", "due ", "for ")) else f"because of {answer}"
    if wh == "where" or (wh == "when" and re.fullmatch(r"(?:[A-Z]\w+ )?\d{4}|[A-Z][a-z]+", answer)):
        return _after("in", answer)
    if wh == "when" and re.search(r"\d{4}$", answer):
        return _after("on", answer)
    if wh in ("how tall", "how high", "how wide", "how deep", "how old", "how thick", "how long"):
        if statement.rpartition(" ")[2] in BE:
            return f"{answer} {wh[4:]}" if wh[4:] not in answer else answer
        if wh == "how long" and not re.search(r"\b(?:takes?|took|last(?:s|ed)?|for)\b", statement):
            return _after("for", answer)
    return grammar.lowered(answer)


def _after(preposition: str, answer: str) -> str:
    return (
        answer if answer.partition(" ")[0].lower() in PREPOSITIONS - {"about", "around"} else f"{preposition} {answer}"
    )


def _with_object(clause: str, answer: str) -> str:
    """Put the answer after the verb, unless the question ends on the preposition that it belongs to."""
    statement = _statement(clause, is_open=True)
    parts = _uninverted(clause, is_open=True)
    tail = parts[2].partition(" ")[2] if parts else ""
    if tail.partition(" ")[0] not in PREPOSITIONS or tail.rpartition(" ")[2] in PREPOSITIONS:
        return f"{statement} {answer}"
    return f"{statement.removesuffix(tail)}{answer} {tail}"


def _statement(clause: str, *, negated: bool = False, is_open: bool = False) -> str:
    parts = _uninverted(clause, is_open=is_open)
    if not parts:
        return ""
    subject, auxiliary, predicate = parts
    if negated:
        return f"{subject} {'cannot' if auxiliary == 'can' else auxiliary + ' not'} {predicate}"
    if auxiliary not in DO:
        return f"{subject} {auxiliary} {predicate}"
    verb, space, rest = predicate.partition(" ")
    return f"{subject} {lexicon.conjugated(verb, auxiliary)}{space}{rest}"


def _uninverted(clause: str, *, is_open: bool) -> tuple[str, str, str] | None:
    """Cut "does the tank hold oil" into subject, auxiliary and predicate. An open clause lacks what was asked for."""
    tokens = grammar.tokenize(clause)
    if len(tokens) < 3 or tokens[0].word not in AUXILIARIES:
        return None
    auxiliary, rest = tokens[0].word, tokens[1:]
    if rest[0].word in SUBJECT_PRONOUNS:
        cut: int | None = 1
    elif auxiliary in DO | MODALS:
        cut = _base_verb(rest)
    elif auxiliary not in BE:
        cut = next(
            (at for at, token in enumerate(rest) if at and (token.text == "been" or lexicon.is_participle(token.text))),
            None,
        )
    else:
        cut = _participle(rest) or (None if is_open else _complement(rest))
    return (clause[rest[0].start : rest[cut - 1].end], auxiliary, clause[rest[cut].start :]) if cut else None


def _base_verb(tokens: Sequence[Token]) -> int | None:
    """Many nouns are verbs too ("does the drain plug need oil"), so only a likely verb or a sole candidate will do."""
    candidates = [
        index
        for index, token in enumerate(tokens)
        if index
        and (tokens[index - 1].is_content or tokens[index - 1].text == "I")
        and (token.text == "be" or lexicon.is_base_verb(token.text))
    ]
    likely = [index for index in candidates if tokens[index].text == "be" or lexicon.is_mostly_verb(tokens[index].text)]
    if len(likely) > 1 and likely[1] == likely[0] + 1:
        return None  # "does the oil change cost much", but "does the plan cover travel".
    return likely[0] if likely else candidates[0] if len(candidates) == 1 else None


def _participle(tokens: Sequence[Token]) -> int | None:
    for index, token in enumerate(tokens):
        ends_phrase = index + 1 == len(tokens) or tokens[index + 1].word in PREPOSITIONS | DETERMINERS
        if index and tokens[index - 1].is_content and lexicon.is_participle(token.text) and ends_phrase:
            return index
    return None


def _complement(tokens: Sequence[Token]) -> int | None:
    """Find "safe" in "the drug safe for children", or "a" in "Pluto a planet"."""
    for index, token in enumerate(tokens):
        if token.word in PREPOSITIONS - {"of"}:
            return index if index and "of" not in [each.word for each in tokens[:index]] else None
        if not index or not tokens[index - 1].is_content:
            continue
        is_last = index + 1 == len(tokens)
        ends_phrase = is_last or tokens[index + 1].word in PREPOSITIONS
        if token.word in DETERMINERS or (
            token.is_content and (is_last or (ends_phrase and "ADJ" in lexicon.classes(token.word)))
        ):
            return None if tokens[index - 1].is_number else index
    return None
