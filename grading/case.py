"""What goes into grading one claim, and what comes out. Plain values: no database, network or clock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Protocol

from claims.extraction.base import Answer
from claims.extraction.context import Context
from claims.taxonomy import Taxonomy
from connectors.passages import Currency, Passage, Validity
from grading.check_results import CheckRun
from hierarchies.rules import Rules, Thresholds
from truthlock.core.agents import AgentCard
from truthlock.core.errors import AgentError
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Flag, Reason, Remark


@dataclass(frozen=True, slots=True)
class Evidence:
    """A passage, with its place in the hierarchy."""

    id: str
    """Unique within its case."""
    passage: Passage
    source: str
    """The id in the organization file."""
    document: str
    """Tells apart the documents of one outside store. Passages of one document share `source` and `document`."""
    title: str
    tier: str
    rank: int
    """1 is the highest tier."""
    stamp: Validity
    max_grade: Grade = Grade.VERIFIED
    supplied: bool = False
    """Whether the caller sent it with the request."""
    url: str = ""
    may_not_apply: bool = False
    """Whether its source is for some cases only, and the request does not say that it is one of them."""

    @property
    def origin(self) -> tuple[str, str]:
        """Equal for the passages of one document."""
        return self.source, self.document

    @property
    def section(self) -> tuple[str, ...]:
        return *self.origin, *self.passage.headings


@dataclass(frozen=True, slots=True)
class Outage:
    """A source that could not be searched."""

    source: str
    rank: int
    message: str


@dataclass(frozen=True)
class Case:
    claim: str
    evidence: tuple[Evidence, ...]
    """By rank, and best first within a tier."""
    on: date
    outages: tuple[Outage, ...] = ()
    rules: Rules = field(default_factory=Rules)
    thresholds: Thresholds = field(default_factory=Thresholds)
    span: tuple[int, int] | None = None
    """Where the claim stands in its answer, if it has one."""
    answer: Answer = field(default_factory=lambda: Answer(""))
    context: Context = field(default_factory=Context)
    taxonomy: Taxonomy = field(default_factory=Taxonomy)
    is_listed: bool = False
    """Whether a caller or a reviewer named it as a claim, so that it is scored whatever it says."""

    def currency(self, evidence: Evidence) -> Currency:
        return evidence.stamp.currency(self.on)

    def counts(self, evidence: Evidence) -> bool:
        """Whether it is in force, or the rules let it stand as if it were."""
        return self.rules.counts_as_current(self.currency(evidence))


@dataclass(frozen=True, slots=True)
class Finding:
    """What a grader made of one piece of evidence."""

    evidence: str
    stance: Stance
    quote: str = ""
    """The words relied on, literally from the passage's text. Needed unless the stance is neutral."""
    partial: bool = False
    """Whether it supports only a part of the claim."""


@dataclass(frozen=True)
class Proposal:
    """A grader's verdict, before the resolver has checked it."""

    grade: Grade
    """On the scale, or `not_applicable` for a claim that states no fact."""
    reason: Reason
    explanation: str
    support: float
    """From 0 to 1."""
    findings: tuple[Finding, ...]
    """One for every piece of evidence."""
    calculations: tuple[str, ...] = ()
    """Arithmetic that gives the claim's values from those of the quotes and the user, such as "18 * 2"."""
    claim_type: str = ""
    """Which non-verifiable type a claim that states no fact is of."""
    unread: frozenset[str] = frozenset()
    """The ids of evidence in a language that the grader does not read."""


@dataclass(frozen=True, slots=True)
class Remarked:
    kind: Remark
    quote: str = ""
    """The warning, or the citation marker."""


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    reason: Reason
    explanation: str = ""
    proposed_grade: Grade | None = None
    """None where no grader gave one."""
    support: float | None = None
    findings: tuple[Finding, ...] = ()
    """Those that stood. Evidence without one is neutral."""
    lowered_by: str | None = None
    """The id of the rule that lowered the proposed grade."""
    flags: tuple[Flag, ...] = ()
    deciding_rank: int | None = None
    """None where no tier decides, so that the claim depends on all of them."""
    check_runs: tuple[CheckRun, ...] = ()
    """The checks with no model in them that were run on it."""
    claim_type: str = ""
    """Set where the grader found that the claim states no fact. It replaces the extractor's."""
    remarks: tuple[Remarked, ...] = ()


class Grader(Protocol):
    @property
    def card(self) -> AgentCard: ...

    def grade(self, cases: Sequence[Case]) -> Sequence[Proposal | AgentError]:
        """Propose a grade for each of some claims of one answer, or say why it cannot be graded.

        Raising AgentError says so of them all. Several threads may call this at once.
        """
