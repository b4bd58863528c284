"""What an extractor is given, and what it gives back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

from claims.agents import AgentCard
from claims.taxonomy import Taxonomy


@dataclass(frozen=True, slots=True)
class Turn:
    role: Literal["user", "assistant"]
    content: str


@dataclass(frozen=True)
class Answer:
    """A response, with the conversation that led to it."""

    response: str
    question: str = ""
    history: tuple[Turn, ...] = ()
    """The turns before the question, oldest first."""

    @cached_property
    def user_words(self) -> str:
        """All that the user said. It may be taken as given for their own case, and is never evidence."""
        return "\n".join([*(turn.content for turn in self.history if turn.role == "user"), self.question])


@dataclass(frozen=True, slots=True)
class Draft:
    """A claim before it is stored."""

    text: str
    start: int
    end: int
    """`response[start:end]` is the snippet that it came from."""
    type: str


class Extractor(Protocol):
    @property
    def card(self) -> AgentCard: ...

    def extract(self, answer: Answer, taxonomy: Taxonomy) -> list[Draft]:
        """Return the response's claims in order, or raise AgentError."""
