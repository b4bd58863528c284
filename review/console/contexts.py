"""Claims as their readers met them: after which question, under which lead-in, after which sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from claims.extraction.context import Context, context_of
from claims.submission import submitted_answer
from claims.texts import Texts
from review import groups
from review.adjudication import MOST_AT_ONCE
from review.models import ReviewItem
from truthlock.proofs.canonical import digest
from truthlock.proofs.commitments import commitments_in

_MOST_SHOWN = 20


@dataclass(frozen=True)
class ClaimInContext:
    text: str
    context: Context

    @property
    def key(self) -> str:
        return digest([self.context.conversation, list(self.context.leads), self.context.before])


@dataclass
class SharedContext:
    """Other items of a group whose claims stand in one and the same context."""

    name: str
    context: Context
    is_same: bool
    """Whether it is that of the item on the page."""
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
            claims[item.id] = ClaimInContext(text, context_of(answer, (item.claim.start, item.claim.end)))
    return claims


def other_contexts(item: ReviewItem, most: int = MOST_AT_ONCE - 1) -> list[SharedContext]:
    """Return the rest of an open item's group by context, the item's own first."""
    others = list(groups.others_like(item).select_related("claim", "verification")[:most])
    claims = claims_of([item, *others])
    own = claims.get(item.id)
    shared: dict[str, SharedContext] = {}
    for other in others:
        if claim := claims.get(other.id):
            is_same = own is not None and claim.key == own.key
            fresh = SharedContext(f"{item.group[:16]}.{claim.key[:32]}", claim.context, is_same)
            shared.setdefault(claim.key, fresh).items.append(other)
    return sorted(shared.values(), key=lambda context: not context.is_same)[:_MOST_SHOWN]
