"""The grid: what may be done with a claim of each grade. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from truthlock.core.grades import Grade
from truthlock.core.operations import Operation
from truthlock.core.reasons import Remark
from truthlock.core.schema import Spec


class Decision(StrEnum):
    """Most lenient first."""

    ALLOW = auto()
    REVIEW = auto()
    DENY = auto()


_BY_STRICTNESS = list(Decision)

Grid = dict[Operation, dict[Grade, Decision]]

# One column per grade: verified, supported, unconfirmed, contradicted, refused, not_applicable.
_STRICT_ROWS = {
    Operation.DISPLAY: "allow allow review deny deny allow",
    Operation.DISPLAY_WITH_CAVEAT: "allow allow allow allow allow allow",
    Operation.CITE: "allow allow deny deny deny deny",
    Operation.REASON_FROM: "allow review deny deny deny deny",
    Operation.PROPAGATE: "allow review deny deny deny deny",
    Operation.PUBLISH: "allow review deny deny deny deny",
    Operation.ACT: "allow deny deny deny deny deny",
}
STRICT: Grid = {name: dict(zip(Grade, map(Decision, row.split()), strict=True)) for name, row in _STRICT_ROWS.items()}


@dataclass(frozen=True)
class Subject:
    """What the policy needs to know of a claim."""

    grade: Grade
    type: str = ""
    flagged: bool = False
    outdated: bool = False
    """Stale, or graded as of a past date."""
    remarks: frozenset[Remark] = frozenset()

    @property
    def counts_as(self) -> Grade:
        return Grade.UNCONFIRMED if self.outdated and self.grade.passes else self.grade


class Policy(Spec):
    """The cells that differ from the strict grid, for all claims and for claims of one type."""

    grid: Grid = {}
    claim_types: dict[str, Grid] = {}
    remarks: dict[Remark, Decision] = {}
    """The most that a claim with each remark is allowed. `allow` only records it."""

    def on_remark(self, remark: Remark) -> Decision:
        """By default, only a remark that was measured to give under 3% false alarms is acted on."""
        return self.remarks.get(remark, Decision.REVIEW if remark is Remark.MISSING_WARNING else Decision.ALLOW)

    def cell(self, operation: Operation, grade: Grade, claim_type: str = "") -> Decision:
        for grid in (self.claim_types.get(claim_type, {}), self.grid):
            if grade in grid.get(operation, ()):
                return grid[operation][grade]
        return STRICT[operation][grade]

    def full_grid(self, claim_type: str = "") -> Grid:
        grid = {}
        for operation in Operation:
            grid[operation] = {grade: self.cell(operation, grade, claim_type) for grade in Grade}
        return grid

    def decide(self, operation: Operation, claim: Subject) -> Decision:
        decision = self.cell(operation, claim.grade, claim.type)
        if claim.outdated:  # Going stale never earns a claim more than it had, whatever the grid says of `unconfirmed`.
            decision = strictest([decision, self.cell(operation, claim.counts_as, claim.type)])
        if operation == Operation.DISPLAY_WITH_CAVEAT:
            return decision
        on_flag = Decision.REVIEW if claim.flagged else Decision.ALLOW
        return strictest([decision, on_flag, *map(self.on_remark, claim.remarks)])

    def decide_answer(self, operation: Operation, claims: Sequence[Subject]) -> Decision:
        scored = [claim for claim in claims if claim.grade != Grade.NOT_APPLICABLE]
        deciding = scored or claims or [Subject(Grade.NOT_APPLICABLE)]
        return strictest([self.decide(operation, claim) for claim in deciding])


def strictest(decisions: Sequence[Decision]) -> Decision:
    return max(decisions, key=_BY_STRICTNESS.index)
