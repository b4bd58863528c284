"""Claims as their readers met them, and the other answers that have the same claim."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from claims.extraction.base import Answer
from claims.extraction.context import Context, context_of
from claims.submission import submitted_answer
from claims.texts import Texts
from review import groups
from review.models import ReviewItem
from truthlock.core.text import Span
from truthlock.proofs.canonical import digest
from truthlock.proofs.commitments import commitments_in

_MOST_SHOWN = 20
_LONGEST_OPENING = 600


@dataclass(frozen=True)
class ClaimInContext:
    text: str
    answer: Answer
    span: Span

    @property
    def context(self) -> Context:
        return context_of(self.answer, self.span)

    @property
    def opening(self) -> str:
        """The answer up to the claim. A long one keeps its two ends."""
        text = self.answer.response[: self.span[0]].strip()
        half = _LONGEST_OPENING // 2
        return text if len(text) <= _LONGEST_OPENING else f"{text[:half]} … {text[-half:]}"

    @property
    def key(self) -> str:
        """A claim's subject may be named anywhere in the conversation, so all of that must match."""
        turns = [[turn.role, turn.content] for turn in self.answer.history]
        return digest([turns, self.answer.question, self.answer.response, list(self.span)])


@dataclass
class SharedContext:
    """Other items of a group whose conversations and answers are the same, word for word."""

    name: str
    claim: ClaimInContext
    is_same: bool
    """Whether they are also those of the item on the page."""
    items: list[ReviewItem] = field(default_factory=list)


def claims_of(items: Sequence[ReviewItem]) -> dict[UUID, ClaimInContext]:
    """Return the claim of each item, in one query. An erased one is left out."""
    requests = [item.verification.request for item in items]
    wanted = {item.claim.text for item in items} | {commitment for _, commitment in commitments_in(requests)}
    texts = Texts(*(item.verification_id for item in items), only=wanted)
    claims = {}
    for item in items:
        if text := texts.get(item.claim.text):
            answer = submitted_answer(item.verification.request, texts)
            claims[item.id] = ClaimInContext(text, answer, (item.claim.start, item.claim.end))
    return claims


def other_contexts(item: ReviewItem, most: int) -> list[SharedContext]:
    """Return the others that a ruling on this item, or a correction of it, could be for too, its own context first."""
    is_open = item.status == ReviewItem.Status.OPEN
    others = groups.others_like(item, most) if is_open else groups.ruled_like(item, most)
    claims = claims_of([item, *others])
    own_key = claims[item.id].key if item.id in claims else None
    shared: dict[str, SharedContext] = {}
    for other in others:
        if claim := claims.get(other.id):
            key = claim.key
            fresh = SharedContext(f"{item.group[:16]}.{key[:32]}", claim, is_same=key == own_key)
            shared.setdefault(key, fresh).items.append(other)
    return sorted(shared.values(), key=lambda context: not context.is_same)[:_MOST_SHOWN]
