"""The leaves of a record, as docs/reference/format.md describes them. They hold no free text and no floats."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from claims.extraction.service import Extraction
from claims.models import Claim, Verification
from claims.texts import NewTexts
from connectors.llm.usage import Call
from grading import resolver
from grading.case import Case, Evidence, Finding, Verdict
from grading.check_results import CheckRun
from grading.checks.config import Checks
from grading.service import Judgement
from hierarchies.spec import Hierarchy
from orgs.config import Version
from truthlock.core.agents import AgentCard
from truthlock.core.errors import AgentError
from truthlock.core.grades import Grade, Stance
from truthlock.core.leaf_types import (
    CallJson,
    ChainJson,
    ChangeJson,
    CheckJson,
    CitationJson,
    ClaimJson,
    CommitmentJson,
    EvidenceJson,
    ExtractionJson,
    FailureJson,
    HeaderJson,
    RequestJson,
)
from truthlock.core.reasons import Reason
from truthlock.proofs.canonical import Json, digest, timestamp
from truthlock.proofs.schemas import FORMAT_VERSION


def header_leaf(
    verification: Verification, on: date, hierarchy: Version[Hierarchy], checks: Version[Checks], graders: ChainJson
) -> HeaderJson:
    request: RequestJson = verification.request
    assert verification.run is not None
    return {
        "type": "truthlock.header",
        "version": FORMAT_VERSION,
        "organization": str(verification.org_id),
        "verification": str(verification.id),
        "submitted_at": timestamp(verification.created_at),
        "submitted_by": verification.submitted_by,
        "as_of": on.isoformat(),
        "historical": verification.as_of is not None,
        **request,
        "hierarchy": hierarchy.pin,
        "taxonomy": verification.run["taxonomy"],
        "rules": hierarchy.spec.rules.model_dump(),
        "thresholds": {name: format(Decimal(repr(value)), "f") for name, value in hierarchy.spec.thresholds},
        "loosened": hierarchy.spec.loosened() + checks.spec.loosened(),
        "extraction": verification.run["extraction"],
        "grading": graders,
        "resolver": {"version": resolver.VERSION},
        "checks": checks.pin | {"in_answers": list(checks.spec.in_answers)},
        "change": None,
    }


def extraction(agents_pin: Json, cards: Sequence[AgentCard], extracted: Extraction, texts: NewTexts) -> ExtractionJson:
    """Return the member of the header that says how the answer was split into claims."""
    chain = agent_chain(agents_pin, cards)
    member: ExtractionJson = {
        "agents": chain["agents"],
        "chain": chain["chain"],
        "chain_sha256": chain["chain_sha256"],
        "agent": extracted.agent,
        "calls": _calls(extracted.calls),
    }
    if extracted.failures:
        member["failures"] = _failures(extracted.failures, texts)
    return member


def agent_chain(agents_pin: Json, cards: Sequence[AgentCard]) -> ChainJson:
    listed = [card.as_json() for card in cards]
    return {"agents": agents_pin, "chain": listed, "chain_sha256": digest(listed)}


def _calls(calls: Sequence[Call]) -> list[CallJson]:
    return [
        {
            "preset": call.preset,
            "parameters": dict(call.parameters),
            "outcome": str(call.outcome),
            "model": call.model,
            "input_tokens": call.usage.input_tokens,
            "output_tokens": call.usage.output_tokens,
            "cost": None if call.usage.cost is None else format(call.usage.cost.normalize(), "f"),
        }
        for call in calls
    ]


def _failures(errors: Mapping[int, AgentError], texts: NewTexts) -> list[FailureJson]:
    return [
        {"agent": place, "reason": str(error.reason), "explanation": texts.add(error.message)}
        for place, error in errors.items()
    ]


def changed(
    header: HeaderJson,
    by: Sequence[str],
    *,
    reason: CommitmentJson | None = None,
    claims: Sequence[str] = (),
    triggers: Sequence[str] = (),
) -> HeaderJson:
    """Return the header of a successor."""
    change: ChangeJson = {"by": list(by), "reason": reason, "claims": list(claims), "triggers": list(triggers)}
    return header | {"change": change}


def unscored_leaf(claim: Claim) -> ClaimJson:
    judgement = Judgement(Verdict(Grade.NOT_APPLICABLE, Reason.NOT_VERIFIABLE))
    return claim_leaf(claim, judgement, [], NewTexts(claim.verification_id))


def claim_leaf(
    claim: Claim, judgement: Judgement, cited: Sequence[tuple[str, CitationJson]], texts: NewTexts
) -> ClaimJson:
    """`cited` pairs each piece of evidence's id with its `citation`. Sealing fills in `graded_in`."""
    verdict = judgement.verdict
    findings = {finding.evidence: finding for finding in verdict.findings}
    evidence = [_evidence(citation, findings.get(evidence_id), texts) for evidence_id, citation in cited]
    leaf: ClaimJson = {
        "type": "truthlock.claim",
        "version": FORMAT_VERSION,
        "id": str(claim.id),
        "text": {"commitment": claim.text},
        "start": claim.start,
        "end": claim.end,
        "claim_type": verdict.claim_type or claim.type,
        "grade": str(verdict.grade),
        "reason": str(verdict.reason),
        "proposed_grade": verdict.proposed_grade and str(verdict.proposed_grade),
        "resolved_grade": str(verdict.grade),
        "lowered_by": verdict.lowered_by,
        "support": None if verdict.support is None else f"{verdict.support:.4f}",
        "explanation": texts.add_if_any(verdict.explanation),
        "flags": [str(flag) for flag in verdict.flags],
        "deciding_rank": verdict.deciding_rank,
        "evidence": evidence,
        "checks": [_check(check_run, texts) for check_run in verdict.check_runs],
        "remarks": [{"kind": str(remark.kind), "quote": texts.add_if_any(remark.quote)} for remark in verdict.remarks],
        "agent": judgement.agent,
        "calls": _calls(judgement.calls),
        "graded_in": "",
        "ruling": None,
    }
    if judgement.failures:
        leaf["failures"] = _failures(judgement.failures, texts)
    return leaf


def _evidence(citation: CitationJson, finding: Finding | None, texts: NewTexts) -> EvidenceJson:
    if finding is None or finding.stance == Stance.NEUTRAL:
        return {**citation, "stance": str(Stance.NEUTRAL), "quote": None}
    return {**citation, "stance": str(finding.stance), "quote": texts.add_if_any(finding.quote)}


def _check(check_run: CheckRun, texts: NewTexts) -> CheckJson:
    """What may hold a page's words goes under `quote` and `explanation`, which an export can withhold."""
    result = check_run.result
    return {
        "check": str(check_run.check),
        "status": str(result.status),
        "method": result.method,
        "lowered": check_run.lowered,
        "subject": texts.add(check_run.subject),
        "quote": texts.add_if_any(result.evidence),
        "explanation": texts.add(result.detail),
    }


def citation(evidence: Evidence, case: Case, snapshot_hash: str) -> CitationJson:
    validity = evidence.stamp
    cited: CitationJson = {
        "source": evidence.source,
        "document": evidence.document,
        "tier": evidence.tier,
        "rank": evidence.rank,
        "max_grade": str(evidence.max_grade),
        "supplied": evidence.supplied,
        "effective": _day(validity.effective),
        "expires": _day(validity.expires),
        "superseded_on": _day(validity.superseded_on),
        "revision": None if evidence.supplied else validity.revision,  # A caller's words stay in the snapshot.
        "currency": str(case.currency(evidence)),
        "sha256": snapshot_hash,
    }
    if evidence.may_not_apply:
        cited["may_not_apply"] = True
    return cited


def relied_on(leaf: ClaimJson) -> list[EvidenceJson]:
    """Return the evidence that a claim's grade rests on. A reviewer's ruling rests on all that was seen."""
    return [cited for cited in leaf["evidence"] if leaf["ruling"] or cited["stance"] != Stance.NEUTRAL]


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None
