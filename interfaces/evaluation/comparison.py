"""Two runs over one file, claim by claim."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from interfaces.evaluation.rates import chance_of_split
from interfaces.evaluation.results import Result, Run
from truthlock.core.grades import Grade


class ChangeKind(StrEnum):
    """Gravest first."""

    FALSELY_VERIFIED = "now falsely verified"
    BROKEN = "now wrong"
    MENDED = "now right"
    REGRADED = "regraded"


@dataclass(frozen=True)
class GradeChange:
    before: Result
    after: Result

    @property
    def effect(self) -> ChangeKind:
        if self.after.grade is Grade.VERIFIED and not self.after.is_true:
            return ChangeKind.FALSELY_VERIFIED
        if self.before.is_right == self.after.is_right:
            return ChangeKind.REGRADED
        return ChangeKind.MENDED if self.after.is_right else ChangeKind.BROKEN


@dataclass(frozen=True)
class Comparison:
    changes: list[GradeChange]
    paired: int
    unpaired: int
    """Claims with no counterpart in the other run."""

    @property
    def mended(self) -> int:
        return sum(change.after.is_right and not change.before.is_right for change in self.changes)

    @property
    def broken(self) -> int:
        return sum(change.before.is_right and not change.after.is_right for change in self.changes)

    @property
    def chance(self) -> float:
        return chance_of_split(self.mended, self.broken)

    @property
    def summary(self) -> str:
        text = f"{len(self.changes):,} of {self.paired:,} claims changed grade"
        if self.mended or self.broken:
            verdict = "could be chance" if self.chance >= 0.05 else "is unlikely to be chance"
            odds = "p < 0.001" if self.chance < 0.001 else f"p = {self.chance:.3f}"
            text += f": {self.mended:,} now right and {self.broken:,} now wrong, which {verdict} ({odds})"
        if falsely := sum(change.effect is ChangeKind.FALSELY_VERIFIED for change in self.changes):
            text += f". Newly verified in error: {falsely:,}"
        return text + (f". Extracted by only one of the two: {self.unpaired:,}." if self.unpaired else ".")


def compare(before: Run, after: Run) -> Comparison:
    earlier_by_row = defaultdict(list)
    for result in before.results:
        earlier_by_row[result.location.row].append(result)
    pairs = []
    for result in after.results:
        if counterpart := _counterpart(result, earlier_by_row[result.location.row]):
            pairs.append(GradeChange(counterpart, result))
    checked = [pair for pair in pairs if not (pair.before.met_outage or pair.after.met_outage)]
    changes = [pair for pair in checked if pair.before.grade != pair.after.grade]
    changes.sort(key=lambda change: list(ChangeKind).index(change.effect))
    only_after = len(after.results) - len(pairs)
    only_before = len(set(before.results) - {pair.before for pair in pairs})
    unpaired = only_after + only_before
    return Comparison(changes, len(checked), unpaired)


def _counterpart(result: Result, earlier: Sequence[Result]) -> Result | None:
    """Two extractors cut and word an answer differently, so go by where the claims stand.

    A false claim is paired with the nearest false one even if they do not touch, so that no false pass goes unseen.
    """
    alike = [other for other in earlier if other.is_true == result.is_true]
    location = result.location

    def closeness(other: Result) -> tuple[bool, int]:
        return other.location == location, other.location.overlap(location)

    nearest = max(alike, key=closeness, default=None)
    if nearest is None:
        return None
    is_same, overlap = closeness(nearest)
    return nearest if is_same or overlap > 0 or not result.is_true else None
