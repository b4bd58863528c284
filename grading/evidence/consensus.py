"""How far the word of other verifiers goes. Pure."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from connectors.passages import Hit, PeerVote
from truthlock.core.grades import Grade


@dataclass(frozen=True)
class Consensus:
    """What the peers of one tier, and those above it, have said of one claim."""

    weight: float = 0
    """Of the tier's independent peers that back it."""
    dissenters: tuple[str, ...] = ()

    def among(self, hits: Iterable[Hit]) -> Self:
        """Return the consensus of the next tier down. Dissent carries over, and no weight of agreement cancels it."""
        votes = list(dict.fromkeys(hit.vote for hit in hits if hit.vote))
        in_favour = [vote for vote in votes if not vote.refutes]
        weight = 0.0
        counted = set[str]()
        for vote in sorted(in_favour, key=lambda vote: -vote.weight):
            if vote.ties.isdisjoint(counted):
                weight += vote.weight
            counted |= vote.ties
        dissenters = dict.fromkeys([*self.dissenters, *(vote.peer for vote in votes if vote.refutes)])
        return replace(self, weight=round(weight, 6), dissenters=tuple(dissenters))

    def cap(self, hit: Hit) -> Grade:
        """Return the best grade that a passage can give, whatever a grader makes of its words."""
        if hit.vote is None:
            return Grade.VERIFIED
        return Grade.UNCONFIRMED if self._reservation(hit.vote) else Grade.SUPPORTED

    def title(self, hit: Hit, own: str) -> str:
        """Return a passage's title with why it cannot pass, which the record then shows wherever it names it."""
        reservation = hit.vote and self._reservation(hit.vote)
        return f"{own} [{reservation}]".lstrip() if reservation else own

    def _reservation(self, vote: PeerVote) -> str:
        if vote.refutes:
            return f"cited against the claim by {vote.peer}"
        if self.dissenters:
            return f"cited by {vote.peer}, disputed by {', '.join(self.dissenters)}"
        return f"cited by {vote.peer}, short of a quorum of peers" if self.weight < vote.quorum else ""
