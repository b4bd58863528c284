"""What the findings come to under the hierarchy: what backs the claim, what speaks against it, and at what rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from connectors.passages import Currency
from grading.case import Case, Evidence, Finding, Proposal
from grading.exactness import Excerpt, Match, ValueCheck, check_values
from grading.resolver.injections import as_read, is_set_aside
from grading.resolver.validation import sound_findings
from truthlock.core.grades import Grade, Stance, strength
from truthlock.core.language import language_of
from truthlock.core.text import terms

_TOO_FEW_WORDS = 4
_LAPSES = (Currency.SUPERSEDED, Currency.EXPIRED, Currency.UNDATED, Currency.NOT_YET_EFFECTIVE)


@dataclass(frozen=True)
class Support:
    """Passages that together bear the claim out, and how its values stand in their quotes."""

    evidence: tuple[Evidence, ...]
    values: list[ValueCheck]

    @property
    def rank(self) -> int:
        return max(evidence.rank for evidence in self.evidence)

    @property
    def max_grade(self) -> Grade:
        return min((evidence.max_grade for evidence in self.evidence), key=strength)

    @property
    def has_revisions(self) -> bool:
        return all(evidence.stamp.has_revision for evidence in self.evidence)

    @property
    def doubted(self) -> Evidence | None:
        return next((evidence for evidence in self.evidence if evidence.passage.in_doubt), None)

    @property
    def holds(self) -> bool:
        """A passage that may have been misread backs no value."""
        return not any(check.fails or (self.doubted and check.value.essential) for check in self.values)


class Assessment:
    """The facts that the rules go by. Each is worked out when it is first asked for."""

    def __init__(self, proposal: Proposal, case: Case) -> None:
        self.proposal = proposal
        self.case = case
        self.findings = sound_findings(proposal, case)
        self.supporters = self._taking(Stance.SUPPORTS)
        self.objectors = [evidence for evidence in self._taking(Stance.CONTRADICTS) if case.counts(evidence)]

    def _taking(self, stance: Stance) -> list[Evidence]:
        return [evidence for evidence, finding in self.findings.items() if finding.stance is stance]

    @cached_property
    def offered(self) -> Support | None:
        """The best support in force, whether or not it has the claim's values."""
        current = [evidence for evidence in self.supporters if self.case.counts(evidence)]
        support = self._best_among(current)
        if not support or not self._is_in_parts(support):
            return support
        # Parts in force do not stand for the whole if another part is only in a source that has lapsed.
        return None if any(self._adds_to(current, evidence) for evidence in self._lapsed) else support

    @property
    def _lapsed(self) -> list[Evidence]:
        return [evidence for evidence in self.supporters if not self.case.counts(evidence)]

    @cached_property
    def backing(self) -> Support | None:
        return self.offered if self.offered and self.offered.holds else None

    @cached_property
    def lapsed_backing(self) -> Support | None:
        """Support that would back the claim if it were in force."""
        for currency in _LAPSES:
            lapsed = [evidence for evidence in self._lapsed if self.case.currency(evidence) is currency]
            if (support := self._best_among(lapsed)) and support.holds:
                return support
        return None

    @cached_property
    def basis(self) -> Support | None:
        """What a passing grade would rest on."""
        if self.backing or self.case.rules.on_superseded_source == "unconfirmed":
            return self.backing
        lapsed = self.lapsed_backing
        if lapsed is None or self.case.currency(lapsed.evidence[0]) is not Currency.SUPERSEDED:
            return None
        expiries = [evidence.stamp.expires for evidence in lapsed.evidence]
        return None if any(day and day < self.case.on for day in expiries) else lapsed

    @property
    def contradiction(self) -> Evidence | None:
        """A passage in force that says otherwise, and outranks all that backs the claim."""
        backing = self.backing
        return next((evidence for evidence in self.objectors if not backing or evidence.rank < backing.rank), None)

    @property
    def disagreement(self) -> Evidence | None:
        """A passage in force that says otherwise, in the very tier that backs the claim."""
        if self.contradiction or not self.backing:
            return None
        return next((evidence for evidence in self.objectors if evidence.rank == self.backing.rank), None)

    @cached_property
    def unread(self) -> list[Evidence]:
        """The passages in force that were set aside, wholly or in part, highest rank first."""
        current = sorted(filter(self.case.counts, self.case.evidence), key=lambda evidence: evidence.rank)
        return [evidence for evidence in current if evidence.id in self.proposal.unread or is_set_aside(evidence)]

    @property
    def mistaken(self) -> Support | None:
        """A passage in force, above the basis, that the grader took to state the claim though it has another value."""
        for evidence in self.supporters:
            if self._outranks_basis(evidence) and not self.findings[evidence].partial:
                support = self._support([evidence])
                if any(check.fails and check.rivals for check in support.values):
                    return support
        return None

    @property
    def misquoted(self) -> Evidence | None:
        """A passage whose finding was discarded for its quote, and would have mattered."""
        proposed = {finding.evidence: finding for finding in self.proposal.findings}
        discarded = (evidence for evidence in self.case.evidence if evidence not in self.findings)
        return next((evidence for evidence in discarded if self._matters(proposed[evidence.id], evidence)), None)

    def _matters(self, finding: Finding, evidence: Evidence) -> bool:
        if finding.stance is Stance.SUPPORTS:
            return not self.basis or (finding.partial and self._is_in_parts(self.basis))
        if finding.stance is Stance.CONTRADICTS and self.basis and self.case.counts(evidence):
            return self._outranks_basis(evidence) or evidence.rank == self.basis.rank
        return False

    def _outranks_basis(self, evidence: Evidence) -> bool:
        """All that is in force outranks a superseded source."""
        if not self.basis or not self.case.counts(evidence):
            return False
        return not self.backing or evidence.rank < self.backing.rank

    def _is_in_parts(self, support: Support) -> bool:
        return all(self.findings[evidence].partial for evidence in support.evidence)

    def _best_among(self, supporters: Sequence[Evidence]) -> Support | None:
        """Prefer one passage that states it all. Otherwise take parts, reaching no lower than is needed."""
        alone = [self._support([evidence]) for evidence in supporters if not self.findings[evidence].partial]
        if holding := [support for support in alone if support.holds]:
            return max(holding, key=self._merit)
        if not alone and not (supporters and self.proposal.grade.passes):
            return None
        for rank in sorted({evidence.rank for evidence in supporters}):
            above = [evidence for evidence in supporters if evidence.rank <= rank]
            support = self._support(above)
            if support.holds and not any(self._adds_to(above, other) for other in supporters if other.rank > rank):
                break
        return support

    def _merit(self, support: Support) -> tuple[int, bool, int, bool, Match, bool]:
        is_dated = self.case.currency(support.evidence[0]) is Currency.IN_FORCE
        weakest_value = min((check.match for check in support.values), default=Match.EXACT)
        cap = strength(support.max_grade)
        is_sure = not support.doubted and not any(evidence.may_not_apply for evidence in support.evidence)
        return -support.rank, is_sure, cap, is_dated, weakest_value, support.has_revisions

    def _support(self, passages: Sequence[Evidence]) -> Support:
        case = self.case
        values = check_values(
            case.claim,
            list(map(self._excerpt, passages)),
            user_words=case.answer.user_words,
            calculations=self.proposal.calculations,
            language=self._language,
        )
        return Support(tuple(passages), values)

    @cached_property
    def _language(self) -> str:
        """The claim's. Only an answer that is too short to tell takes that of its conversation."""
        case = self.case
        own = f"{case.claim} {case.context.preceding}"
        return language_of(own if len(own.split()) > _TOO_FEW_WORDS else f"{own} {case.context.conversation}")

    def _excerpt(self, evidence: Evidence) -> Excerpt:
        read = as_read(evidence)
        return Excerpt(read.passage, read.title, self.findings[evidence].quote)

    def _adds_to(self, passages: Sequence[Evidence], other: Evidence) -> bool:
        """Whether another passage's quote has words of the claim that these lack."""
        held = {term for evidence in passages for term in terms(self._excerpt(evidence).whole)}
        shared = set(terms(self.case.claim)) & set(terms(self.findings[other].quote))
        return bool(shared - held)
