"""What one configuration made of a labelled file."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from connectors.llm.usage import Usage
from interfaces.evaluation.examples import Label
from interfaces.evaluation.rates import Rate, mean_of, share
from truthlock.core.grades import Grade
from truthlock.core.reasons import AGENT_FAILURES, Reason

OUTAGES = (*AGENT_FAILURES, Reason.CONNECTOR_UNAVAILABLE)

_WORST_ERROR_FIRST = (
    Grade.VERIFIED,
    Grade.NOT_APPLICABLE,
    Grade.SUPPORTED,
    Grade.CONTRADICTED,
    Grade.UNCONFIRMED,
    Grade.REFUSED,
)


class ClaimLocation(NamedTuple):
    """A claim, and where it stands in the file."""

    row: int
    start: int
    end: int
    text: str

    def overlap(self, other: "ClaimLocation") -> int:
        """Return how many characters of a row the two share, or minus the gap between them."""
        return min(self.end, other.end) - max(self.start, other.start)


@dataclass(frozen=True, slots=True)
class Result:
    location: ClaimLocation
    id: str
    label: Label
    grade: Grade
    """`not_applicable` for an unsupported span of an answer that no scored claim touches."""
    reason: str
    explanation: str = ""
    support: float | None = None
    holds: tuple[str, ...] = ()
    """Its flags and the kinds of its remarks, for which a policy may hold back a claim that passes."""

    @property
    def claim(self) -> str:
        return self.location.text

    @property
    def met_outage(self) -> bool:
        return self.reason in OUTAGES

    @property
    def is_true(self) -> bool:
        return self.label is Label.SUPPORTED

    @property
    def passed(self) -> bool:
        """What was never graded has passed, since nobody was warned of it."""
        return self.grade.passes or self.grade is Grade.NOT_APPLICABLE

    @property
    def is_right(self) -> bool:
        return self.passed == self.is_true


@dataclass(frozen=True, slots=True)
class AnswerResult:
    """What a reader would have got of a row that is a whole answer."""

    id: str
    is_correct: bool
    is_shown: bool
    """Whether the reliance policy allows it for `display`."""
    met_outage: bool = False
    shown_up_to: float | None = None
    """The highest threshold for `supported` under which it would be shown, as far as its scores tell."""


@dataclass
class Run:
    name: str
    versions: str
    graders: list[str]
    results: list[Result] = field(default_factory=list)
    answers: list[AnswerResult] = field(default_factory=list)
    listed_found: list[bool] = field(default_factory=list)
    """For each claim that a row says its answer should yield, whether it did."""
    fallbacks: list[str] = field(default_factory=list)
    """For each claim or answer that a later agent took over, how the earlier one failed."""
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0

    @property
    def checked(self) -> list[Result]:
        """The results that the rates count. A false claim that was refused in an outage must not count as caught."""
        return [result for result in self.results if not result.met_outage]

    @property
    def balanced_accuracy(self) -> Rate | None:
        true = share(result.passed for result in self.checked if result.is_true)
        false = share(not result.passed for result in self.checked if not result.is_true)
        return mean_of(true, false) if true and false else None

    @property
    def false_verified(self) -> Rate | None:
        return share(result.grade is Grade.VERIFIED for result in self.checked if not result.is_true)

    @property
    def true_verified(self) -> Rate | None:
        return share(result.grade is Grade.VERIFIED for result in self.checked if result.is_true)

    @property
    def rates(self) -> dict[str, Rate | None]:
        answers = [answer for answer in self.answers if not answer.met_outage]
        return {
            "correct_answers_shown": share(answer.is_shown for answer in answers if answer.is_correct),
            "wrong_answers_stopped": share(not answer.is_shown for answer in answers if not answer.is_correct),
            "balanced_accuracy": self.balanced_accuracy,
            "false_verified": self.false_verified,
            "true_verified": self.true_verified,
            "false_passed": share(result.passed for result in self.checked if not result.is_true),
            "true_passed": share(result.passed for result in self.checked if result.is_true),
            "refused": share(result.grade is Grade.REFUSED for result in self.results),
            "listed_claims_found": share(self.listed_found),
        }

    @property
    def confusion(self) -> dict[Label, dict[Grade, int]]:
        """By label and then grade. A label or an outcome off the scale that never occurs is left out."""
        counts = Counter((result.label, result.grade) for result in self.results)
        labels = {label for label, _ in counts}
        given = {grade for _, grade in counts}
        grades = [grade for grade in Grade if grade in given or grade not in (Grade.REFUSED, Grade.NOT_APPLICABLE)]
        table = {}
        for label in Label:
            if label in labels:
                table[label] = {grade: counts[label, grade] for grade in grades}
        return table

    @property
    def errors(self) -> list[Result]:
        """Worst first: false passes before misses, and within each grade the surest."""

        def order(result: Result) -> tuple[int, float]:
            support = result.support or 0
            return _WORST_ERROR_FIRST.index(result.grade), -support if result.passed else support

        return sorted((result for result in self.checked if not result.is_right), key=order)
