"""A step for a LangChain chain. Needs the extra `langchain`."""

# LangChain is not installed beside the server.
# mypy: disable-error-code="import-not-found, misc, no-any-return"

from collections.abc import Mapping
from typing import Any, TypeAlias

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig

from truthlock_client.clients import TruthLock
from truthlock_client.shapes import Guarded, Message, OnReview, Operation

Answer: TypeAlias = str | BaseMessage | Mapping[str, Any]


class TruthLockGuard(Runnable[Answer, Guarded]):
    """Guards a string, a message, or a dict with `answer` and perhaps `question`.

    `history_key` names the dict's list of earlier messages. Without it none is sent, since the server stores them.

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
    ) -> None:
        self.client, self.operation = client or TruthLock(), operation
        self.on_review, self.placeholder = on_review, placeholder
        self.history_key = history_key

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
            on_review=self.on_review,
            placeholder=self.placeholder,
        )


def _history(earlier: Any) -> list[Message]:
    """System and tool messages are no part of what the user read."""
    return [
        Message(role="user" if isinstance(message, HumanMessage) else "assistant", content=_text(message))
        for message in convert_to_messages(earlier)
        if isinstance(message, HumanMessage | AIMessage)
    ]


def _text(value: Any) -> str:
    if not isinstance(value, str | BaseMessage):
        raise TypeError(f"TruthLockGuard takes a string or a message, not {type(value).__name__}.")
    return value if isinstance(value, str) else str(value.text)
