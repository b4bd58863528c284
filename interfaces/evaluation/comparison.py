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
        return sum(each.after.is_right and not each.before.is_right for each in self.changes)

    @property
    def broken(self) -> int:
        return sum(each.before.is_right and not each.after.is_right for each in self.changes)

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
        if falsely := sum(each.effect is ChangeKind.FALSELY_VERIFIED for each in self.changes):
            text += f". Newly verified in error: {falsely:,}"
        return text + (f". Extracted by only one of the two: {self.unpaired:,}." if self.unpaired else ".")


def compare(before: Run, after: Run) -> Comparison:
    rows = defaultdict(list)
    for each in before.results:
        rows[each.place.row].append(each)
    pairs = [GradeChange(other, each) for each in after.results if (other := _counterpart(each, rows[each.place.row]))]
    checked = [pair for pair in pairs if not (pair.before.met_outage or pair.after.met_outage)]
    changes = [pair for pair in checked if pair.before.grade != pair.after.grade]
    changes.sort(key=lambda each: list(ChangeKind).index(each.effect))
    unpaired = len(after.results) - len(pairs) + len(set(before.results) - {each.before for each in pairs})
    return Comparison(changes, len(checked), unpaired)


def _counterpart(result: Result, earlier: Sequence[Result]) -> Result | None:
    """Two extractors cut and word an answer differently, so go by where the claims stand.

    A false claim is paired with the nearest false one even if they do not touch, so that no false pass goes unseen.
    """
    alike = [each for each in earlier if each.is_true == result.is_true]
    nearest = max(alike, key=lambda each: (each.place == result.place, each.place.overlap(result.place)), default=None)
    if nearest and (nearest.place == result.place or nearest.place.overlap(result.place) > 0 or not result.is_true):
        return nearest
    return None
