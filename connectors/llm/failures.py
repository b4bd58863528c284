"""What a provider's error means, and what to do about it."""

import json
import random
import re
from dataclasses import replace

from connectors.llm.fallbacks import RequestFallbacks
from truthlock.core.outbound import Reply

LONGEST_WAIT = 30
FIRST_WAIT = 0.5

_SCHEMA_WORDS = re.compile(r"response_format|json_schema|output_?config|text_?format|structured.output", re.IGNORECASE)
_CREDENTIAL_WORDS = re.compile(r"api.?key|access.key|credential|bearer|authori[sz]ation|security.token", re.I)
_TOO_LONG = re.compile(r"context (length|size|window)|(prompt|input) is too long|too many (input )?tokens", re.I)
_FILTER_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")
_FILTER_WORDS = re.compile(r"content (filtering|management) policy", re.I)
"""Anthropic's filter has no code of its own, and a gateway may pass on Azure's message without its code."""


def is_transient(reply: Reply) -> bool:
    """Whether the same request may work a little later."""
    return reply.status in (408, 409, 424, 429) or reply.status >= 500


def is_too_long(reply: Reply) -> bool:
    return reply.status == 413 or (_is_invalid(reply) and bool(_TOO_LONG.search(_message(reply))))


def is_declined(reply: Reply) -> bool:
    """Whether the provider's filter stopped this input, as it will every time."""
    error = _error(reply)
    code = error.get("code") if isinstance(error, dict) else None
    return _is_invalid(reply) and (code in _FILTER_CODES or bool(_FILTER_WORDS.search(_message(reply))))


def next_fallbacks(reply: Reply, so_far: RequestFallbacks) -> RequestFallbacks | None:
    """Return what to send instead, if the reply objects to something that can be done without."""
    message = _message(reply) if _is_invalid(reply) else ""
    if "temperature" in message.lower() and not so_far.no_temperature:
        return replace(so_far, no_temperature=True)
    if "max_completion_tokens" in message and not so_far.renamed_limit:
        return replace(so_far, renamed_limit=True)
    if _SCHEMA_WORDS.search(message) and not so_far.no_schema:
        return replace(so_far, no_schema=True)
    return None


def wait_before(attempt: int, reply: Reply | None) -> float:
    """Return the seconds to wait after the given attempt, counted from 1: the provider's figure, or a growing one."""
    asked = reply.headers.get("retry-after", "") if reply else ""
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", asked):
        return float(asked)
    return FIRST_WAIT * 2.0 ** (attempt - 1) * random.uniform(1, 1.5)


def describe(reply: Reply, secrets: list[str]) -> str:
    """An error about credentials often repeats part of them, so its words are never kept."""
    if _is_about_credentials(reply):
        return summarize(reply)
    message = _explanation(reply)
    for secret in filter(None, secrets):
        message = message.replace(secret, "…")
    printable = "".join(char if char.isprintable() else " " for char in message[:300])
    message = " ".join(printable.split()).rstrip(".")
    return f"HTTP {reply.status}: {message}" if message else f"HTTP {reply.status}"


def summarize(reply: Reply) -> str:
    """Describe it with none of the provider's own words."""
    advice = "; check the preset's credentials" if _is_about_credentials(reply) else ""
    return f"HTTP {reply.status}{advice}"


def _is_about_credentials(reply: Reply) -> bool:
    return reply.status in (401, 403) or bool(_CREDENTIAL_WORDS.search(_explanation(reply)))


def _explanation(reply: Reply) -> str:
    return _message(reply) if _is_invalid(reply) or reply.status == 404 else ""


def _is_invalid(reply: Reply) -> bool:
    return reply.status in (400, 422)


def _error(reply: Reply) -> object:
    try:
        found = json.loads(reply.body)
    except (ValueError, RecursionError):
        return None
    if isinstance(found, list) and found:  # Gemini wraps its error in a list.
        found = found[0]
    return found.get("error", found) if isinstance(found, dict) else found


def _message(reply: Reply) -> str:
    found = _error(reply)
    for key in ("message", "Message", "detail"):
        found = found.get(key, found) if isinstance(found, dict) else found
    return found if isinstance(found, str) else ""
