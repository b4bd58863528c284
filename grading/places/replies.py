"""Joins a claim to the question that it replies to, where only the question names the address. Pure."""

import re

from claims.extraction.context import Context
from connectors.places.addresses import find_address, tidy

_YES_OR_NO = re.compile(r"(yes|no)\b[.,:;!]?\s*", re.IGNORECASE)
_ECHO = re.compile(r"^(?:it|there) (?:is|are)(?: not|n['’]t)?\.?$", re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not|no|outside)\b|n['’]t\b", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:it|(?:the|this) (?:property|house|home|building|address))(?= )", re.I)


def place_claim(claim: str, context: Context) -> str:
    """Return a text that names its address, in a form that `reading` knows, or else the claim as it is."""
    if find_address(tidy(claim)):
        return claim
    question = tidy(context.turns[-1].content) if context.turns else ""
    reply = _YES_OR_NO.match(claim)
    detail = _ECHO.sub("", claim[reply.end() :]) if reply else claim
    is_consistent = not reply or (reply[1].lower() == "no") == bool(_DENIAL.search(detail))
    if is_consistent and (pronoun := _PRONOUN.match(detail)):
        for text in (tidy(context.before), question):
            if found := find_address(text):
                return text[found[1] : found[2]] + detail[pronoun.end() :]
    if not reply or not find_address(question):
        return claim
    return f"The answer to the question “{question}” is {reply[1].lower()}{', ' if detail else '.'}{detail}"
