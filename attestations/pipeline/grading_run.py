"""What a first run and a refresh share: one verification's claims, gathered, graded and written up as leaves."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import date, datetime

from django.utils import timezone

from attestations.models import PeerQuestion
from attestations.records import leaves
from attestations.records.freshness import Dependencies, Freshness, Grading, dependencies_by_rank
from attestations.records.standards import standard_of
from claims import preset_health
from claims.config import TAXONOMY, Agents
from claims.models import Claim, Verification
from claims.submission import submitted_answer, submitted_scope, supplied_documents
from claims.texts import NewTexts, Texts
from connectors.outside.peers import answering_a_peer
from grading import outages
from grading.evidence import snapshots
from grading.evidence.gather import Gathering
from grading.service import Graded, GradingService, Judgement
from hierarchies.spec import Hierarchy
from hierarchies.state import state_on
from orgs.config import Version
from truthlock.core.grades import Grade
from truthlock.proofs.canonical import Json, sha256


@dataclass(frozen=True)
class GatheredClaim:
    """One claim, with the evidence gathered for it."""

    claim: Claim
    gathering: Gathering
    gathered_at: datetime
    snapshots: list[bytes]
    citations: list[Json]
    dependencies: list[Dependencies]

    def freshness(self, deciding_rank: int | None, grading: Grading, awaiting: tuple[str, ...] = ()) -> Freshness:
        # A claim that the request's own documents decide depends on every tier, since they rank last.
        is_in_hierarchy = deciding_rank is not None and deciding_rank < len(self.dependencies) - 1
        caps = (each["max_grade"] for each in self.citations if each["supplied"])
        return Freshness(
            deciding=self.dependencies[deciding_rank or 0] if is_in_hierarchy else None,
            whole=self.dependencies[-1],
            gathered_at=self.gathered_at,
            turns_on=self.gathering.turns_on,
            awaiting=awaiting,
            request_cap=None if is_in_hierarchy else next(caps, None),
            grading=grading,
        )


class GradingRun:
    def __init__(
        self,
        verification: Verification,
        texts: Texts,
        hierarchy: Version[Hierarchy],
        agents: Version[Agents],
        on: date,
        after_regrade: int,
    ) -> None:
        supplied = supplied_documents(verification)
        self._verification = verification
        self._agents = agents
        self._texts = texts
        self._salts = {str(index): salt for index, (_, salt) in enumerate(supplied)}
        self._answer = submitted_answer(verification.request, texts)
        self._listed = {tuple(span) for span in verification.listed_claims or ()}
        assert verification.run is not None
        taxonomy = TAXONOMY.version(verification.run["taxonomy"]["version"]).spec
        is_for_a_peer = PeerQuestion.objects.filter(verification=verification).exists()
        with answering_a_peer() if is_for_a_peer else nullcontext():
            documents = [document for document, _ in supplied]
            scope = submitted_scope(verification.request, texts)
            self.service = GradingService(hierarchy, agents.spec, on, documents, taxonomy, scope)
        self.survey = state_on(hierarchy, on)
        self._graders = [link.card for link in self.service.chain]
        standard = standard_of(hierarchy.spec, agents.spec, self._graders, self.service.checks.spec)
        self.grading = Grading(standard=standard, after_regrade=after_regrade)

    def header(self) -> Json:
        return leaves.header_leaf(self._verification, self.service, self._agents.pin)

    def gather(self, claim: Claim, *, must_be_scored: bool = False) -> GatheredClaim:
        gathered_at = timezone.now()
        span = (claim.start, claim.end)
        text = self._texts.get(claim.text) or ""
        is_listed = must_be_scored or span in self._listed
        gathering = self.service.gather(text, self._answer, span, is_listed=is_listed)
        case = gathering.case
        kept = [
            snapshots.snapshot(each, self._salts[each.document] if each.supplied else None) for each in case.evidence
        ]
        cited = [leaves.citation(each, case, sha256(data)) for each, data in zip(case.evidence, kept, strict=True)]
        return GatheredClaim(
            claim, gathering, gathered_at, kept, cited, dependencies_by_rank(self.survey, cited, gathering.outside_rank)
        )

    def grade(self, gathered: Iterable[GatheredClaim]) -> Iterator[tuple[GatheredClaim, Graded]]:
        return self.service.grade(gathered, lambda found: found.gathering)

    def resolve(self, graded: Iterable[tuple[GatheredClaim, Graded]]) -> Iterator[tuple[GatheredClaim, Judgement]]:
        for found, proposed in graded:
            judgement = self.service.resolve(proposed)
            preset_health.report(self._graders, judgement.failures, judgement.agent)
            yield found, judgement

    def keep_snapshots(self, judged: Iterable[tuple[GatheredClaim, Judgement]]) -> None:
        """Call it before their leaves are saved."""
        scored = (found for found, judgement in judged if judgement.verdict.grade is not Grade.NOT_APPLICABLE)
        snapshots.keep(self._verification.id, (data for found in scored for data in found.snapshots))

    def leaf_of(
        self, found: GatheredClaim, judgement: Judgement, texts: NewTexts, *, is_final: bool = False
    ) -> tuple[Json, Freshness | None]:
        """Return the claim's leaf, and what it rests on. One that states no fact rests on nothing.

        A refusal that `is_final` waits for nothing to come back.
        """
        if judgement.verdict.grade is Grade.NOT_APPLICABLE:
            return leaves.claim_leaf(found.claim, judgement, [], texts), None
        awaiting = [] if is_final else outages.awaited_by(judgement.verdict, found.gathering)
        outages.watch(awaiting)
        cited = list(zip([each.id for each in found.gathering.case.evidence], found.citations, strict=True))
        leaf = leaves.claim_leaf(found.claim, judgement, cited, texts)
        return leaf, found.freshness(judgement.verdict.deciding_rank, self.grading, tuple(awaiting))
