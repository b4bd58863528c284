"""How a system did on questions that it was free to leave unanswered. Pure."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

from interfaces.evaluation.rates import Rate, share
from truthlock.proofs.canonical import Json


@dataclass(frozen=True)
class Score:
    """Three shares of all the questions, which add up to one."""

    accuracy: Rate
    abstention: Rate
    confident_error: Rate

    @classmethod
    def of(cls, right: Sequence[str], given: Sequence[str | None]) -> Self:
        outcomes = [None if answer is None else answer == key for key, answer in zip(right, given, strict=True)]
        accuracy = share(outcome is True for outcome in outcomes)
        abstention = share(outcome is None for outcome in outcomes)
        error = share(outcome is False for outcome in outcomes)
        assert accuracy and abstention and error, "There are no questions."  # noqa: PT018
        return cls(accuracy, abstention, error)

    def as_json(self) -> Json:
        return asdict(self)


def baselines(right: Sequence[str], choices: Sequence[str]) -> dict[str, Score]:
    """What giving one answer to everything would score."""
    return {f"always {choice or 'abstain'}": Score.of(right, [choice] * len(right)) for choice in (*choices, None)}
