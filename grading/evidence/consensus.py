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
        heard = list(dict.fromkeys(each.testimony for each in hits if each.testimony))
        weight = 0.0
        counted = set[str]()
        for each in sorted((each for each in heard if not each.refutes), key=lambda each: -each.weight):
            weight += 0 if each.ties & counted else each.weight
            counted |= each.ties
        dissenters = dict.fromkeys([*self.dissenters, *(each.peer for each in heard if each.refutes)])
        return replace(self, weight=round(weight, 6), dissenters=tuple(dissenters))

    def cap(self, hit: Hit) -> Grade:
        """Return the best grade that a passage can give, whatever a grader makes of its words."""
        if hit.testimony is None:
            return Grade.VERIFIED
        return Grade.UNCONFIRMED if self._reservation(hit.testimony) else Grade.SUPPORTED

    def title(self, hit: Hit, own: str) -> str:
        """Return a passage's title with why it cannot pass, which the record then shows wherever it names it."""
        reservation = hit.testimony and self._reservation(hit.testimony)
        return f"{own} [{reservation}]".lstrip() if reservation else own

    def _reservation(self, testimony: PeerVote) -> str:
        if testimony.refutes:
            return f"cited against the claim by {testimony.peer}"
        if self.dissenters:
            return f"cited by {testimony.peer}, disputed by {', '.join(self.dissenters)}"
        return f"cited by {testimony.peer}, short of a quorum of peers" if self.weight < testimony.quorum else ""
