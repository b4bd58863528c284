"""Strips the words around a claim that are no part of it: courtesies, hedges, connectives and emoji."""

import re

from claims.extraction import grammar
from claims.extraction.markup import ATTRIBUTION, PASSAGES, SOURCE
from claims.extraction.smalltalk import courtesy_end

CROSSES = "❌✗✘✖❎🚫⛔"
TICKS = "✅✓✔☑"

_EMOJI = "\U0001f300-\U0001f6aa\U0001f6ac-\U0001faff☀-⛓⛕-✕✙-❋❓-➿⭐ℹ⏰-⏳\u200d"
_DECORATION = re.compile(rf"[{_EMOJI}\s]*")
_FRAME = re.compile(
    r"(?:however|additionally|also|furthermore|moreover|in addition|therefore|thus|hence|so|overall|in summary"
    r"|in conclusion|in short|to summari[sz]e|to sum up|for example|for instance|first(?:ly)?|second(?:ly)?"
    r"|third(?:ly)?"
    r"|next|then|finally|lastly|meanwhile|on the other hand|in contrast|similarly|in fact|actually|honestly|well"
    r"|personally|by the way|in my (?:opinion|view|experience)|as far as i know|if i recall correctly|remember"
    rf"|to answer your question|{ATTRIBUTION}|(?:in|from) {PASSAGES}(?!, it )), "
    r"|(?:note|tip|important|warning|caution|answer|short answer|summary|tl;dr|step \d{1,2}|passage \d{1,2}) ?: "
    r"|the (?:short |correct )?answer (?:to (?:the|your) (?:original )?question )?is:? (?:that )?"
    r"|(?:therefore|additionally|furthermore|moreover) "
    r"|so (?=yes\b|no[,.!])|(?:and|but|then) (?!only |if |not )"
    r"|(?:i(?: would|'d)? (?:think|believe|guess|reckon|suspect|suppose|say)|i(?:'m| am) (?:pretty |fairly |quite )?"
    r"(?:sure|certain|afraid))(?: that(?! is| was|')|,)? (?!so\b|not\b)"
    r"|(?:(?:please )?note|keep in mind|bear in mind|it(?: is|'s) (?:important to note|worth noting)"
    r"|it should be noted|it (?:seems|appears)) that "
    rf"|(?:{SOURCE}|in {PASSAGES}, it) (?:(?:also|further|specifically|explicitly|clearly) )?"
    r"(?:state|say|mention|note|explain|indicate|report|suggest|highlight|emphasi[sz]e|add|confirm|show)s? that ",
    re.IGNORECASE,
)
_TRAILER = re.compile(r", (?:I (?:think|believe|guess)|in my opinion|as far as I know)(?=[.!]?$)|[,;] (?:and|or)$")


def undecorated(text: str) -> tuple[int, int]:
    """Return the span of a text without the emoji at its ends."""
    leading, trailing = _DECORATION.match(text), _DECORATION.match(text[::-1])
    assert leading  # The pattern matches nothing, too.
    assert trailing
    end = len(text) - trailing.end()
    return min(leading.end(), end), end


def frame_end(text: str) -> int:
    """Return where the claim starts. Something is always left."""
    at = courtesy_end(text)
    straight = text.replace("’", "'")
    while frame := _FRAME.match(straight, at):
        at = frame.end()
    return at if any(map(str.isalnum, text[at:])) else 0


def unframed(text: str) -> str:
    text = _TRAILER.sub("", text[frame_end(text) :])
    if not text.startswith(tuple(CROSSES)):
        return text
    # A cross is no decoration: it turns "Run it dry" into its opposite.
    rest = text.lstrip(CROSSES + " ")
    if grammar.is_negated(rest):
        return rest
    return f"Do not {grammar.lowered(rest)}" if grammar.is_command(rest) else f"Not so: {rest}"
