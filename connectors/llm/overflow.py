"""Some servers drop what overflows the model's context, and say so only by the count of tokens that they read. Pure."""

import re

_HOSTS_THAT_REJECT_OVERFLOW = (
    "api.anthropic.com",
    "api.mistral.ai",
    "api.openai.com",
    "api.x.ai",
    "cognitiveservices.azure.com",
    "generativelanguage.googleapis.com",
    "openai.azure.com",
    "services.ai.azure.com",
)
_FEWEST_TOKENS_A_WORD = 0.8
_CONTEXT_SIZES = [2**power for power in range(11, 21)]
_TOKENS_OF_SLACK = 4
"""Ollama cuts a prompt to its context or to half of that, give or take the few tokens that it keeps of the start."""


def rejects_overflow(host: str) -> bool:
    return any(f".{host}".endswith(f".{known}") for known in _HOSTS_THAT_REJECT_OVERFLOW)


def is_too_few(tokens: int, text: str) -> bool:
    """A server that reports no count gives 0."""
    return 0 < tokens < _FEWEST_TOKENS_A_WORD * len(re.findall(r"\w\S*", text))


def fills_a_context(tokens: int) -> bool:
    return any(abs(tokens - size) <= _TOKENS_OF_SLACK for size in _CONTEXT_SIZES)
