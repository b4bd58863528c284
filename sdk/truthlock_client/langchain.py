"""A step for a LangChain chain. Needs the extra `langchain`."""

# LangChain is not installed beside the server.
# mypy: disable-error-code="import-not-found, misc, no-any-return"

from collections.abc import Mapping
from typing import Any, TypeAlias

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig

from truthlock_client.clients import TruthLock
from truthlock_client.shapes import Document, Guarded, Message, OnReview, Operation

Answer: TypeAlias = str | BaseMessage | Mapping[str, Any]


class TruthLockGuard(Runnable[Answer, Guarded]):
    """Guards a string, a message, or a dict with `answer` and perhaps `question` and `scope`.

    `history_key` names the dict's list of earlier messages. Without it none is sent, since the server stores them.
    `documents_key` names its retrieved documents, which the organization must admit.

    In a stream it takes in every chunk before it gives anything out, so no unchecked word passes it.
    """

    def __init__(
        self,
        client: TruthLock | None = None,
        operation: Operation = "display",
        *,
        on_review: OnReview = "leave_out",
        placeholder: str | None = None,
        history_key: str | None = None,
        documents_key: str | None = None,
        repair: bool = False,
        footnotes: bool = False,
        shadow: bool = False,
    ) -> None:
        self.client = client or TruthLock()
        self.operation = operation
        self.on_review = on_review
        self.placeholder = placeholder
        self.history_key = history_key
        self.documents_key = documents_key
        self.repair = repair
        self.footnotes = footnotes
        self.shadow = shadow

    def invoke(self, input: Answer, config: RunnableConfig | None = None, **kwargs: Any) -> Guarded:
        return self._call_with_config(self._guard, input, config)

    def _guard(self, given: Answer) -> Guarded:
        fields: Mapping[str, Any] = given if isinstance(given, Mapping) else {"answer": given}
        question = fields.get("question")
        earlier = fields[self.history_key] if self.history_key else ()
        return self.client.guard(
            _text(fields["answer"]),
            self.operation,
            question=question and _text(question),
            history=_history(earlier),
            documents=list(map(_document, fields[self.documents_key])) if self.documents_key else (),
            scope=fields.get("scope"),
            on_review=self.on_review,
            placeholder=self.placeholder,
            repair=self.repair,
            footnotes=self.footnotes,
            shadow=self.shadow,
        )


def _history(earlier: Any) -> list[Message]:
    """System and tool messages are no part of what the user read."""
    return [
        Message(role="user" if isinstance(message, HumanMessage) else "assistant", content=_text(message))
        for message in convert_to_messages(earlier)
        if isinstance(message, HumanMessage | AIMessage)
    ]


def _document(retrieved: Any) -> Document:
    if isinstance(retrieved, str):
        return Document(text=retrieved)
    title = retrieved.metadata.get("title") or retrieved.metadata.get("source") or ""
    return Document(text=retrieved.page_content, title=str(title))


def _text(value: Any) -> str:
    if not isinstance(value, str | BaseMessage):
        raise TypeError(f"TruthLockGuard takes a string or a message, not {type(value).__name__}.")
    return value if isinstance(value, str) else str(value.text)
