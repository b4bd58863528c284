"""Recognizes what states nothing. What matches here escapes grading, so a rule must cover its whole sentence."""

import re

from claims.extraction import grammar
from claims.extraction.lexicon import AUXILIARIES, word_set
from claims.extraction.markup import ATTRIBUTION, PASSAGES, SOURCE

_LONGEST = 400
_HELP = r"(?:help|assist|be of (?:help|assistance|service))(?: you)?(?: (?:with (?:that|this|it)|further|today))?"
_COURTESY = (
    r"(?:hi|hello|hey|greetings|welcome|good (?:morning|afternoon|evening|day))(?: there| again| \w+(?=[,!]))?"
    r"|(?:i'm|i am) here to help|let me (?:check|see)|come back any ?time|happy \w+ing(?=[.!]|$)"
    r"|hope that's (?:useful|helpful)"
    r"|(?:many )?(?:thanks|thank you)(?: (?:so|very) much)?"
    r"(?: for (?:asking|waiting|reaching out|getting in touch|contacting us|(?:your|the) (?:question|patience"
    r"|message)))?"
    r"|(?:i'm |i am )?(?:so |very )?sorry(?: (?:about|for|to hear) (?:that|this|the (?:confusion|delay|trouble"
    r"|inconvenience)))?"
    r"|(?:i apologi[sz]e|(?:my )?apologies)(?: for (?:the|any) (?:confusion|delay|trouble|inconvenience))?"
    r"|(?:that's |that is |what )?(?:an? )?(?:great|good|excellent|interesting) question"
    rf"|(?:i'm |i am |i'd be |i would be )?(?:always )?(?:glad|happy) (?:to|i could) {_HELP}|i can {_HELP}"
    r"|(?:i )?hope (?:this|that|it)(?: \w+)? (?:helps|helped|(?:is|was) (?:helpful|useful)"
    r"|answers your question)(?: you)?"
    r"|you're welcome|you are welcome|my pleasure|no problem|good luck|take care|cheers|goodbye|bye|enjoy"
    r"|(?:best|kind) regards|best wishes|have a (?:nice|good|great|lovely) (?:day|evening|weekend)"
    r"|sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|understood|unfortunately|i'm afraid"
    r"|here you go|that's (?:it|all)|let me explain|let's (?:get started|begin|take a look|break it down)"
    r"|as an ai(?: language model)?|as a language model"
)
_COURTESIES = re.compile(rf"(?:(?:{_COURTESY})(?:(?: ?[,!.:—–-]){{1,3}} ?(?:but |and )?|$)){{1,6}}")
_MORE_HELP = (
    r"(?:if|should) (?:you (?:have|need|want|require|would like)|you'd like|there's|there is|there are|i can) "
    r"(?:(?:any|anything|more|further|other|additional|else|some|a|to|know|me|i|can|you|be|of|or|need|have|with|help|"
    r"assist|assistance|questions?|concerns|details?|information|clarification|explain|elaborate|this|that) ?){1,12}"
)
_CONTACT = (
    r"(?:please |just )?(?:(?:feel free|don't hesitate|do not hesitate) to )?"
    r"(?:let me know|ask(?: me)?(?: again)?|reach out|get in touch)(?: (?:any ?time|at any time))?"
)
_FIND = r"(?:find|locate|answer|determine|tell|say|provide|give|offer|confirm|verify|access|help|assist|know|see)"
_KNOWLEDGE = (
    r"(?:any |enough |sufficient |specific |clear |further |that |this |the |an? ){0,3}"
    r"(?:information|details?|data|answer)"
)
# "I could not find any risk" is taken to mean that there is none.
_REASSURANCE = (
    rf" (?:of|enough about|a (?:reason|problem|risk))\b| any(?:thing)? (?!{_KNOWLEDGE}|mention|reference"
    r"|relevant|about|on |in )"
)
_CLOSED = re.compile(rf"(?:{_MORE_HELP}, ?)?{_CONTACT}|(?:i'm|i am) not sure")
_OPEN = re.compile(
    rf"{_CONTACT},? if anything(?: else)? is(?: still)? unclear$|"
    rf"(?:that|this|it)(?: isn't| is not|'s not) (?:covered|mentioned|stated|specified|addressed) (?:in|by) {SOURCE}$|"
    rf"{_CONTACT},? {_MORE_HELP}(?:$|(?=about |on |regarding ))"
    r"|(?:(?:i|we) (?:can't|cannot|can not|couldn't|could not|don't|do not|didn't|did not)"
    r"|(?:(?:i'm|i am|i was|we are|we were) )?(?:unable|not able) to|i wasn't able to"
    r"|it is (?:not |im)possible to(?= answer"
    rf"| provide an?\b)) {_FIND}\b(?!{_REASSURANCE})"
    rf"|i (?:don't have|do not have|have no|found no) (?:{_KNOWLEDGE}|access)\b"
    rf"|{SOURCE} (?:do not|does not|don't|doesn't|did not) (?:explicitly |directly |specifically )?"
    rf"(?:mention|specify|say|address|discuss|answer|(?:provide|contain|give|include|offer) {_KNOWLEDGE})\b"
    rf"|none of {SOURCE} (?:explicitly |directly |specifically )?(?:mention|specif|say|state|address|discuss)\w*"
    rf"|there is (?:no|not) (?:direct )?(?:{_KNOWLEDGE}|mention)\b(?=.*\b(?:passages?|context|provided|given)\b)"
)
_CONTENTS = re.compile(
    rf"(.+) (?:is|are) not (?:\w+ly )?(?:mentioned|stated|specified|provided) in {PASSAGES}"
    rf"|{PASSAGES} (?:provides?|gives?|contains?) (?:\w+ ){{0,2}}(?:information|instructions) (?:on|about|for) (.+)"
)
_ATTACHED = re.compile(
    r"[;:(—–]| - |, (?!or |such as )|\b(?:but|however|although|though|because|since|so|which|why|except|yet"
    r"|and (?:the|it|you|i)"
    r"|given that|as (?:it|the|they)|now that)\b"
)
_ATTRIBUTION = re.compile(rf",? ?{ATTRIBUTION}")
_QUESTION_WORDS = AUXILIARIES | word_set("what which who whom whose when where why how anything what's need want")
_LOADED_QUESTION = re.compile(r"n't\b|\b(?:know|aware|reali[sz]e|remember|tried|considered|that the|not|how about)\b")
_TASTE = (
    r"(?:lovely|beautiful|wonderful|gorgeous|charming|delightful|ugly|boring|delicious|tasty|nice|pretty|elegant"
    r"|handsome|amazing|awesome|fantastic|fascinating|interesting|fun|stylish)"
)
_OPINION = re.compile(
    r"(?:(?:personally|honestly|in my (?:opinion|view)),? )?(?:i (?:think|feel|believe|find) (?:that )?)?"
    r"(?:(?:(?:it|this|that|they|(?:the|this|these) [\w-]+(?: [\w-]+)?) (?:is|are|looks?|sounds?|tastes?)|it's|that's) "
    rf"(?:such )?(?:(?:really|very|quite|truly|so|rather) )?(?:{_TASTE}|an? (?:(?:really|very|truly) )?{_TASTE} [a-z]+)"
    rf"|(?:it|this|that) (?:(?:really|very|quite|rather) )?{_TASTE}"
    rf"|what an? {_TASTE} [a-z]+"
    r"|i (?:really )?(?:love|like|adore|hate|dislike) (?:it|this|that|them|(?:the|this|these) [\w-]+))"
)


def courtesy_end(text: str) -> int:
    """Return where the matter starts in "Sure, glad to help! It is red"."""
    match = _COURTESIES.match(grammar.folded(text[:_LONGEST]))
    return match.end() if match else 0


def is_conversation(text: str) -> bool:
    """Whether a sentence is only a courtesy, an offer of help, a refusal, a question or a word on the passages."""
    if len(text) > _LONGEST:
        return False
    rest = grammar.folded(text[courtesy_end(text) :])
    if not any(map(str.isalnum, rest)):
        return True
    asks = rest.endswith("?")
    rest = grammar.unstopped(_ATTRIBUTION.sub("", rest)).lstrip(", ")
    if _CLOSED.fullmatch(rest):
        return True
    if contents := _CONTENTS.fullmatch(rest):
        topic = contents[1] or contents[2]
        return _is_bare(topic) and not grammar.is_sentence(topic) and not grammar.has_any(topic, word_set("that"))
    if opening := _OPEN.match(rest):
        return _is_bare(rest[opening.end() :])
    return asks and rest.partition(" ")[0] in _QUESTION_WORDS and _is_bare(rest) and not _LOADED_QUESTION.search(rest)


def is_opinion(text: str) -> bool:
    return bool(_OPINION.fullmatch(grammar.unstopped(grammar.folded(text)))) and not grammar.states_quantity(text)


def _is_bare(topic: str) -> bool:
    return not _ATTACHED.search(topic) and not grammar.states_quantity(topic)
