"""Turns one sentence into self-contained statements, in the light of what came before it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from claims.extraction import framing, grammar, leads, smalltalk
from claims.extraction.clauses import split_clauses
from claims.extraction.kinds import CONVERSATION, OPINION
from claims.extraction.leads import Lead
from claims.extraction.questions import Question
from claims.extraction.references import Discourse

_VERDICT = re.compile(
    r"(?:(yes|yep|yeah|correct|true)|no|nope|incorrect|false|not at all)(?:(?: ?[,.!:;—–-]+)(?: |$)|—|$"
    r"| (?=(?:you|it|they) (?:can|do|is|are|may|should)))",
    re.I,
)
_ASSENT = re.compile(
    r"(?:(sure|certainly|of course|absolutely|definitely|(?:okay|ok|no problem)(?=[.!]*$))"
    r"|never|(?:of course|absolutely|certainly|definitely) not)"
    r"(?:[,.!]+(?: |$)|$)",
    re.I,
)
_ECHO = re.compile(
    r"(?:it|you|they|he|she|there|that|we|i)(?:['’](?:s|re)| (?:is|are|was|were|do|does|did|can|could|should"
    r"|must|may|will|has|have|ca|wo))"
    r"(?:n['’]t| ?not)?[.!]*",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(
    r"(?:but )?(?:only|unless|except|provided|as long as|not (?:if|when|unless|without))\b|(?:but )?(?:if|when) [^,]*$",
    re.I,
)
_BARE_ANSWER = re.compile(r"(?:it|that)(?: is| was| would be|['’]s) (.{1,60})", re.IGNORECASE)
_LABEL = re.compile(r"([^:`\"“]{1,80}): (?=\S)")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{4}")
_NAME = r"[A-Z][a-z][\w'’.-]*"
_NAMES = re.compile(rf"{_NAME}(?:[,;]? (?:(?:and|of|the) )*{_NAME})+\.?")
"""A word of one may look like a verb: "Congress Avenue Historic District"."""
_EQUATION = re.compile(r"[\W\d]{1,100}[\d)%] ?= ?[\W\d]{1,40}")
"""It needs nothing from the sentence before it: "12 * 3 = 36"."""
_LONGEST_FRAGMENT = 12


class Statement(NamedTuple):
    text: str
    start: int = 0
    """Where it starts in its sentence. It ends where the next one starts."""
    unscored: str = ""
    """CONVERSATION or OPINION, if it states nothing."""


def is_verdict(text: str) -> bool:
    return bool(_VERDICT.match(text))


class Narrator:
    """Takes the sentences of one response, in order."""

    def __init__(self, question: str) -> None:
        self._question = Question(question)
        self._discourse = Discourse(self._question)
        self._has_answered = False
        self._label: list[Lead] = []

    def start_block(self) -> None:
        self._label = []
        self._discourse.start_block()

    def start_section(self, heading: str, lead: Lead) -> None:
        """A heading that asks something is the question for what follows it."""
        if heading.endswith("?"):
            self._question, self._has_answered = Question(heading), False
        if lead.topic:
            self._discourse.turn_to(lead.topic)

    def placed(self, text: str, above: Sequence[Lead], *, is_item: bool = False, shares_sentence: bool = False) -> str:
        """Return a finished claim, which says all that its place in the response implies."""
        self._has_answered = True
        text = leads.governed(text, [*above, *self._label], is_item=is_item)
        return grammar.stopped(grammar.capitalized(self._discourse.placed(text, shares_sentence=shares_sentence)))

    def stated(self, sentence: str, above: Sequence[Lead]) -> str:
        """Return a sentence as one claim."""
        return self.placed(self._discourse.resolved(sentence, has_stem=any(lead.binds for lead in above)), above)

    def code(self, lead_in: str, code: str, above: Sequence[Lead]) -> str:
        shown = f"\n```\n{code}\n```" if "\n" in code or "`" in code else f" `{code}`"
        lead = leads.read_lead(lead_in)
        if lead == Lead():
            lead_in = self._discourse.previous or self._question.purpose or self._question.text or "Use this code"
        return self.placed(f"{grammar.unstopped(lead_in)}:{shown}", above)

    def statements(self, sentence: str, above: Sequence[Lead], *, is_item: bool) -> list[Statement]:
        self._discourse.start_sentence(sentence)
        return self._verdict(sentence, above) or self._assertions(sentence, above, is_item=is_item)

    def _assertions(self, sentence: str, above: Sequence[Lead], *, is_item: bool) -> list[Statement]:
        start = framing.frame_end(sentence)
        text = framing.unframed(sentence)
        is_bound = any(lead.binds for lead in above)
        may_be_idle = not (is_bound and is_item)
        if may_be_idle and (smalltalk.is_conversation(sentence) or smalltalk.is_conversation(text)):
            return [Statement(sentence, unscored=CONVERSATION)]
        if may_be_idle and smalltalk.is_opinion(sentence):
            return [Statement(sentence, unscored=OPINION)]
        if (label := _LABEL.match(text)) and (leads.only_presents(label[1]) or not grammar.is_sentence(label[1])):
            value = text[label.end() :]
            lead = leads.read_lead(label[1])
            if not grammar.is_sentence(value) and not lead.governor and lead != Lead():
                return [Statement(self._labelled(label[1], grammar.unstopped(value), lead, above, is_item=is_item))]
            if not lead.is_claim:
                self._label = [lead]
                self.start_section(label[1], lead)
                text, start = framing.unframed(value), start + label.end() + framing.frame_end(value)
        if (bare := _BARE_ANSWER.fullmatch(text)) and self._awaits_value() and not grammar.is_sentence(bare[1]):
            text = bare[1]
        if self._is_phrase(text):
            return [Statement(self._fragment(text, above, is_item=is_item))]
        if is_bound or sentence[start:] != text:
            return [Statement(self.stated(text, above))]
        return self._clauses(text, start, above)

    def _is_phrase(self, text: str) -> bool:
        return not (grammar.is_sentence(text) or _EQUATION.fullmatch(text)) or self._is_names(text)

    def _is_names(self, text: str) -> bool:
        """Whether it only says which ones, in a reply to a question of yes or no."""
        return self._question.is_yes_no and bool(_NAMES.fullmatch(text))

    def _awaits_value(self) -> bool:
        """Whether the "it" of "It is 4 g" is what was asked for, and not a thing that the question names."""
        return not self._has_answered and self._question.is_open and not self._question.subject

    def _clauses(self, text: str, start: int, above: Sequence[Lead]) -> list[Statement]:
        statements = []
        for clause in split_clauses(text):
            own = framing.unframed(clause.text) if clause.start else clause.text
            whole = f"{clause.governor} {grammar.lowered(own)}" if clause.governor else own
            at = clause.start and start + clause.start
            if smalltalk.is_conversation(whole):
                statements.append(Statement(whole, at, CONVERSATION))
            else:
                claim = self.placed(self._discourse.resolved(whole), above, shares_sentence=bool(at))
                statements.append(Statement(claim, at))
        return statements

    def _verdict(self, sentence: str, above: Sequence[Lead]) -> list[Statement]:
        """Read an opening "Yes" or "No". It is a claim of its own, whatever follows it."""
        start = 0 if _ASSENT.match(sentence) else framing.frame_end(sentence)
        is_awaited = self._question.is_yes_no and not self._has_answered
        verdict = _VERDICT.match(sentence, start) or (_ASSENT.match(sentence) if is_awaited else None)
        if is_awaited and not verdict and _ECHO.fullmatch(sentence):
            return [Statement(self.placed(self._question.confirmed(yes=not grammar.is_negated(sentence)), above))]
        if not verdict:
            return []
        rest = sentence[verdict.end() :]
        is_stray = self._has_answered and not self._question.is_yes_no
        if rest and (is_stray or not self._question.text):
            return []
        if is_stray:
            return [Statement(self.placed(self._discourse.with_previous(sentence), above))]
        answer = self._question.confirmed(yes=bool(verdict[1]))
        is_phrase = bool(rest) and self._is_phrase(rest) and not smalltalk.is_conversation(rest)
        if is_phrase or _QUALIFIER.match(rest):
            return [Statement(self.placed(f"{answer}, {rest}", above))]
        first = Statement(self.stated(answer, above))
        is_echo = _ECHO.fullmatch(rest) and grammar.is_negated(rest) != bool(verdict[1])
        if is_echo or not any(map(str.isalnum, rest)):
            return [first]
        others = self._assertions(rest, above, is_item=False)
        return [first, *(each._replace(start=each.start + verdict.end()) for each in others)]

    def _labelled(self, label: str, value: str, lead: Lead, above: Sequence[Lead], *, is_item: bool) -> str:
        self._label = []
        claim = self.placed(leads.labelled(label, value), above, is_item=is_item)
        if lead.stem and lead.topic and grammar.states_quantity(value):
            self._label = [Lead(topic=lead.topic)]  # What follows "Adults: 20 mg." is for adults too.
        return claim

    def _fragment(self, text: str, above: Sequence[Lead], *, is_item: bool) -> str:
        tokens = grammar.tokenize(text)
        has_stem = any(lead.stem for lead in (*above, *self._label))
        # A long text with no verb in sight is a sentence all the same, perhaps in another language.
        is_long = len(tokens) > _LONGEST_FRAGMENT or bool(_UNSPACED_SCRIPT.search(text))
        if has_stem or is_long:
            return self.placed(self._discourse.resolved(text) if is_long else text, above, is_item=True)
        if self._discourse.previous and not is_item:
            if grammar.may_be_sentence(tokens) and not self._is_names(text):
                return self.stated(text, above)
            return self.placed(self._discourse.with_previous(text), above)
        has_substance = sum(token.is_content and not token.is_number for token in tokens) > 2
        has_context = any(lead.topic or lead.governor for lead in (*above, *self._label))
        stands_alone = (has_substance or has_context) and not self._question.text
        return self.placed(text if stands_alone else self._question.completed(grammar.unstopped(text)), above)
