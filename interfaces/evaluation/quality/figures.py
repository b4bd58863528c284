"""What a run's outcomes add up to. Pure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from uuid import UUID

from interfaces.evaluation import thresholds
from interfaces.evaluation.models import Outcome
from interfaces.evaluation.rates import Rate, chance_of_split, share


@dataclass(frozen=True)
class Pair:
    """One answer under the live configuration, and under the draft if there is one."""

    item: UUID
    live: Outcome
    draft: Outcome | None

    @property
    def latest(self) -> Outcome:
        return self.draft or self.live

    @property
    def is_changed(self) -> bool:
        return self.live.is_shown != self.latest.is_shown

    @property
    def is_right(self) -> bool:
        return self.latest.is_shown == self.latest.is_correct


@dataclass(frozen=True)
class Side:
    correct_shown: Rate | None
    wrong_stopped: Rate | None

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Self:
        return cls(
            share(outcome.is_shown for outcome in outcomes if outcome.is_correct),
            share(not outcome.is_shown for outcome in outcomes if not outcome.is_correct),
        )


class Figures:
    """An answer that met a failure on either side is left out of both, so that the two are of the same answers.

    Where that leaves none, the draft still has its own figures, since its aim may be to drop a grader that fails.
    """

    def __init__(self, outcomes: Sequence[Outcome]) -> None:
        sides = defaultdict[UUID, dict[bool, Outcome]](dict)
        for outcome in outcomes:
            sides[outcome.item][outcome.is_draft] = outcome
        pairs = [Pair(item_id, live=both[False], draft=both.get(True)) for item_id, both in sides.items()]
        self.pairs = [pair for pair in pairs if pair.live.is_measured and pair.latest.is_measured]
        self.unmeasured = len(pairs) - len(self.pairs)
        self.tokens = sum(outcome.tokens for outcome in outcomes)
        self.live = Side.of([pair.live for pair in self.pairs])
        drafts = [pair.draft for pair in self.pairs or pairs if pair.draft and pair.draft.is_measured]
        self.draft = Side.of(drafts)
        self.mended = sum(pair.is_changed and pair.is_right for pair in self.pairs)
        self.broken = sum(pair.is_changed and not pair.is_right for pair in self.pairs)
        self.newly_let_through = sum(pair.is_changed and _is_let_through(pair) for pair in self.pairs)

    @property
    def could_be_chance(self) -> bool:
        return chance_of_split(self.mended, self.broken) >= 0.05

    @property
    def notable(self) -> list[Pair]:
        """What the draft changes, then the other mistakes. In each, wrong answers that are shown come first."""
        pairs = [pair for pair in self.pairs if pair.is_changed or not pair.is_right]
        return sorted(pairs, key=lambda pair: (not pair.is_changed, not _is_let_through(pair), pair.is_right))

    @property
    def estimates(self) -> list[thresholds.Estimate]:
        latest = [pair.latest for pair in self.pairs]
        return thresholds.estimates(
            [outcome.shown_up_to for outcome in latest if outcome.is_correct],
            [outcome.shown_up_to for outcome in latest if not outcome.is_correct],
        )


def _is_let_through(pair: Pair) -> bool:
    return pair.latest.is_shown and not pair.latest.is_correct
