"""What an extractor is given, and what it gives back."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Protocol

from claims.taxonomy import Taxonomy
from truthlock.core.agents import AgentCard

LONGEST_USER_WORDS = 4_000
"""Characters. Each claim's values are looked for in them."""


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
        """The last of what the user said. It may be taken as given for their own case, and is never evidence."""
        said = "\n".join([*(turn.content for turn in self.history if turn.role == "user"), self.question])
        if len(said) <= LONGEST_USER_WORDS:
            return said
        return re.sub(r"^\S*", "", said[-LONGEST_USER_WORDS:])  # The cut must not make 25 of 125.


@dataclass(frozen=True, slots=True)
class ExtractedClaim:
    """A claim before it is stored."""

    text: str
    start: int
    end: int
    """`response[start:end]` is the snippet that it came from."""
    type: str


class Extractor(Protocol):
    @property
    def card(self) -> AgentCard: ...

    def extract(self, answer: Answer, taxonomy: Taxonomy) -> list[ExtractedClaim]:
        """Return the response's claims in order, or raise AgentError."""
