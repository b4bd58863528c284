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
from attestations.records.triggers import Trigger, triggers_of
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
from truthlock.core.grades import Grade, Stance
from truthlock.core.leaf_types import CitationJson, ClaimJson, HeaderJson
from truthlock.proofs.canonical import sha256


@dataclass(frozen=True)
class GatheredClaim:
    """One claim, with the evidence gathered for it."""

    claim: Claim
    gathering: Gathering
    gathered_at: datetime
    snapshots: list[bytes]
    citations: list[CitationJson]
    dependencies: list[Dependencies]

    def freshness(self, deciding_rank: int | None, grading: Grading, awaiting: tuple[str, ...] = ()) -> Freshness:
        # A claim that the request's own documents decide depends on every tier, since they rank last.
        if deciding_rank is not None and deciding_rank < len(self.dependencies) - 1:
            deciding = self.dependencies[deciding_rank]
            request_cap = None
        else:
            deciding = None
            request_cap = next((cited["max_grade"] for cited in self.citations if cited["supplied"]), None)
        return Freshness(
            deciding=deciding,
            whole=self.dependencies[-1],
            gathered_at=self.gathered_at,
            turns_on=self.gathering.turns_on,
            awaiting=awaiting,
            request_cap=request_cap,
            grading=grading,
        )

    def has_outage_down_to(self, rank: int) -> bool:
        return any(outage.rank <= rank for outage in self.gathering.case.outages)


class GradingRun:
    """The middle three stages for one verification, with the snapshots and leaves that its record needs."""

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
        self._hierarchy = hierarchy
        self._agents = agents
        self._on = on
        self._texts = texts
        self._salts = {str(index): salt for index, (_, salt) in enumerate(supplied)}
        self._answer = submitted_answer(verification.request, texts)
        self._listed_spans = {tuple(span) for span in verification.listed_claims or ()}
        assert verification.run is not None
        taxonomy = TAXONOMY.version(verification.run["taxonomy"]["version"]).spec
        is_for_a_peer = PeerQuestion.objects.filter(verification=verification).exists()
        with answering_a_peer() if is_for_a_peer else nullcontext():
            documents = [document for document, _ in supplied]
            scope = submitted_scope(verification.request, texts)
            self._service = GradingService(hierarchy, agents.spec, on, documents, taxonomy, scope)
        self._hierarchy_state = state_on(hierarchy, on)
        self._graders = [link.card for link in self._service.chain]
        standard = standard_of(hierarchy.spec, agents.spec, self._graders, self._service.checks.spec)
        self.graded_under = Grading(standard=standard, after_regrade=after_regrade)

    def header(self) -> HeaderJson:
        graders = leaves.agent_chain(self._agents.pin, self._graders)
        return leaves.header_leaf(self._verification, self._on, self._hierarchy, self._service.checks, graders)

    def gather(self, claim: Claim, *, must_be_scored: bool = False) -> GatheredClaim:
        gathered_at = timezone.now()
        span = (claim.start, claim.end)
        text = self._texts.get(claim.text) or ""
        is_listed = must_be_scored or span in self._listed_spans
        gathering = self._service.gather(text, self._answer, span, is_listed=is_listed)
        passages = []
        citations = []
        for evidence in gathering.case.evidence:
            salt = self._salts[evidence.document] if evidence.supplied else None
            snapshot = snapshots.snapshot(evidence, salt)
            passages.append(snapshot)
            citations.append(leaves.citation(evidence, gathering.case, sha256(snapshot)))
        dependencies = dependencies_by_rank(self._hierarchy_state, citations, gathering.outside_rank)
        return GatheredClaim(claim, gathering, gathered_at, passages, citations, dependencies)

    def grade(self, claims: Iterable[GatheredClaim]) -> Iterator[tuple[GatheredClaim, Graded]]:
        """Yield each claim with what the graders proposed, in order. They work on several at once, in threads."""
        return self._service.grade(claims, lambda gathered: gathered.gathering)

    def resolve(self, graded: Graded) -> Judgement:
        judgement = self._service.resolve(graded)
        preset_health.report(self._graders, judgement.failures, judgement.agent)
        return judgement

    def source_triggers(self, earlier: ClaimJson, gathered: GatheredClaim) -> set[Trigger]:
        """Return what has become of the sources that a claim's earlier leaf relied on."""
        return triggers_of(earlier, gathered.citations, self._hierarchy_state, self._on)

    def lacks_warning(self, earlier: ClaimJson, gathered: GatheredClaim) -> bool:
        """Whether the passages that supported a claim now come with a warning that the answer leaves out."""
        case = gathered.gathering.case
        quoted = {cited["sha256"] for cited in earlier["evidence"] if cited["stance"] == Stance.SUPPORTS}
        supporting = [
            evidence
            for evidence, cited in zip(case.evidence, gathered.citations, strict=True)
            if cited["sha256"] in quoted and case.counts(evidence)
        ]
        return bool(self._service.remarker.missing_warnings(case, supporting))

    def keep_snapshots(self, judged: Iterable[tuple[GatheredClaim, Judgement]]) -> None:
        """Store the snapshots of the scored claims. Call this before their leaves are saved."""
        passages = []
        for gathered, judgement in judged:
            if judgement.verdict.grade is not Grade.NOT_APPLICABLE:
                passages += gathered.snapshots
        snapshots.keep(self._verification.id, passages)

    def leaf_of(
        self, gathered: GatheredClaim, judgement: Judgement, texts: NewTexts, *, is_final: bool = False
    ) -> tuple[ClaimJson, Freshness | None]:
        """Return the claim's leaf, and what it rests on. One that states no fact rests on nothing.

        With `is_final`, a refused claim is not graded again when an outage ends.
        """
        if judgement.verdict.grade is Grade.NOT_APPLICABLE:
            return leaves.claim_leaf(gathered.claim, judgement, [], texts), None
        awaiting = [] if is_final else outages.awaited_by(judgement.verdict, gathered.gathering)
        outages.watch(awaiting)
        evidence_ids = [evidence.id for evidence in gathered.gathering.case.evidence]
        cited = list(zip(evidence_ids, gathered.citations, strict=True))
        leaf = leaves.claim_leaf(gathered.claim, judgement, cited, texts)
        return leaf, gathered.freshness(judgement.verdict.deciding_rank, self.graded_under, tuple(awaiting))
