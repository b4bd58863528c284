"""LiteLLM sends a prompt and its answer in separate calls, under one id. This carries the one to the other."""

from collections import Counter
from typing import Any, Self
from uuid import UUID

from django.conf import settings
from django.core.cache import cache
from pydantic import BaseModel
from redis import RedisError

from claims.models import Verification
from claims.submission import Message, SuppliedDocument, submitted_history, supplied_documents
from claims.texts import Texts
from connectors.markup_counts import count_blocks, count_marks
from hierarchies.spec import HIERARCHY
from orgs.scope import current_org_id
from truthlock.core.errors import UnavailableError
from truthlock.proofs.canonical import sha256

KEPT_SECONDS = 3_600
_LONGEST_TURN = 2_000
"""A longer message has its context pasted in, with the question before it or after. So its two ends are kept."""
_EARLIER_TURNS = 2
_TITLES = {"tool": "Tool result", "function": "Tool result", "system": "Context", "developer": "Context"}
_OUT_OF_REACH = "The cache that holds its question is out of reach."


class GatewayPrompt(BaseModel):
    question: str | None = None
    history: list[Message] = []
    documents: list[SuppliedDocument] = []
    answered_in: UUID | None = None
    """Once a record holds the texts, the cache holds only its id, so that an erasure leaves no copy."""

    @classmethod
    def of(cls, messages: list[dict[str, Any]]) -> Self:
        turns = [
            Message(role=message["role"], content=_shortened(text))
            for message in messages
            if message.get("role") in ("user", "assistant") and (text := _text_of(message.get("content")))
        ]
        while turns and turns[-1].role != "user":
            turns.pop()
        question = turns.pop().content if turns else None
        is_admitted = HIERARCHY.current().spec.request_documents is not None
        documents = _retrieved(messages) if is_admitted else []
        return cls(question=question, history=turns[-_EARLIER_TURNS:], documents=documents)


class Recalled(GatewayPrompt):
    earlier_answer: str | None = None


# When Redis is down, `get` and `set` fall back to a cache that no other process sees, and the question would be lost.
# `get_many` and `set_many` raise instead, which is why they are used for one key.
def remember(call_id: str, prompt: GatewayPrompt) -> None:
    try:
        cache.set_many({_key(call_id): prompt.model_dump_json()}, KEPT_SECONDS)
    except RedisError:
        raise UnavailableError(_OUT_OF_REACH) from None


def recall(call_id: str) -> Recalled:
    key = _key(call_id)
    try:
        kept = Recalled.model_validate_json(cache.get_many([key]).get(key, "{}"))
    except RedisError:
        raise UnavailableError(_OUT_OF_REACH) from None
    if kept.answered_in is None:
        return kept
    row = Verification.objects.find(kept.answered_in)
    texts = Texts(kept.answered_in)
    request = row.request
    return Recalled(
        question=texts.get(request["question"]),
        history=submitted_history(request, texts),
        documents=[document for document, _ in supplied_documents(row)],
        earlier_answer=texts.get(request["response"]),
    )


def _key(call_id: str) -> str:
    return f"litellm-prompt:{current_org_id()}:{sha256(call_id.encode(errors='replace'))}"


def _retrieved(messages: list[dict[str, Any]]) -> list[SuppliedDocument]:
    """Return the latest tool results and system messages that fit in a request. A user's words are never evidence."""
    documents = list[SuppliedDocument]()
    used = Counter[str]()
    for message in reversed(messages):
        title = _TITLES.get(str(message.get("role")))
        text = _storable(_text_of(message.get("content")))
        if title and text.strip():
            used.update(documents=1, document_characters=len(title) + len(text))
            used.update(document_marks=count_marks(text), document_blocks=count_blocks(text))
            if any(amount > getattr(settings.LIMITS, limit) for limit, amount in used.items()):
                break
            documents.append(SuppliedDocument(text=text, title=title))
    return documents[::-1]


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(str(part["text"]) for part in content if isinstance(part, dict) and "text" in part)
    return content if isinstance(content, str) else ""


def _shortened(text: str) -> str:
    if len(text) > _LONGEST_TURN:
        text = f"{text[: _LONGEST_TURN // 2]} … {text[-_LONGEST_TURN // 2 :]}"
    return _storable(text)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()  # A lone surrogate cannot be stored.
