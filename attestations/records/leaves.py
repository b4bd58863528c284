"""The leaves of a record, as docs/reference/format.md describes them. They hold no free text and no floats."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from claims.models import Claim, Verification
from claims.texts import NewTexts
from connectors.llm.usage import Call
from grading import resolver
from grading.case import Case, Evidence, Verdict
from grading.check_results import CheckRun
from grading.service import GradingService, Judgement
from truthlock.core.agents import AgentCard
from truthlock.core.errors import AgentError
from truthlock.core.grades import Grade, Stance
from truthlock.core.reasons import Reason
from truthlock.proofs.canonical import Json, digest, timestamp
from truthlock.proofs.schemas import FORMAT_VERSION


def header_leaf(verification: Verification, service: GradingService, agents_pin: Json) -> Json:
    hierarchy = service.hierarchy.spec
    assert verification.run is not None
    return {
        "type": "truthlock.header",
        "version": FORMAT_VERSION,
        "organization": str(verification.org_id),
        "verification": str(verification.id),
        "submitted_at": timestamp(verification.created_at),
        "submitted_by": verification.submitted_by,
        "as_of": service.on.isoformat(),
        "historical": verification.as_of is not None,
        **verification.request,
        "hierarchy": service.hierarchy.pin,
        "taxonomy": verification.run["taxonomy"],
        "rules": hierarchy.rules.model_dump(),
        "thresholds": {name: format(Decimal(repr(value)), "f") for name, value in hierarchy.thresholds},
        "loosened": hierarchy.loosened() + service.checks.spec.loosened(),
        "extraction": verification.run["extraction"],
        "grading": chain(agents_pin, [each.card for each in service.chain]),
        "resolver": {"version": resolver.VERSION},
        "checks": service.checks.pin | {"in_answers": list(service.checks.spec.in_answers)},
        "change": None,
    }


def chain(agents_pin: Json, cards: Sequence[AgentCard]) -> Json:
    listed = [each.as_json() for each in cards]
    return {"agents": agents_pin, "chain": listed, "chain_sha256": digest(listed)}


def calls(made: Sequence[Call]) -> list[Json]:
    return [
        {
            "preset": each.preset,
            "parameters": dict(each.parameters),
            "outcome": str(each.outcome),
            "model": each.model,
            "input_tokens": each.usage.input_tokens,
            "output_tokens": each.usage.output_tokens,
            "cost": None if each.usage.cost is None else format(each.usage.cost.normalize(), "f"),
        }
        for each in made
    ]


def failures(failed: Mapping[int, AgentError], texts: NewTexts) -> Json:
    """Return the member that names the agents of a chain that failed. It is absent if none did."""
    listed = [
        {"agent": place, "reason": str(error.reason), "explanation": texts.add(error.message)}
        for place, error in failed.items()
    ]
    return {"failures": listed} if listed else {}


def changed(
    header: Json,
    by: Sequence[str],
    *,
    reason: Json | None = None,
    claims: Sequence[str] = (),
    triggers: Sequence[str] = (),
) -> Json:
    """Return the header of a successor."""
    change = {"by": list(by), "reason": reason, "claims": list(claims), "triggers": list(triggers)}
    return header | {"change": change}


def unscored_leaf(claim: Claim) -> Json:
    return claim_leaf(
        claim, Judgement(Verdict(Grade.NOT_APPLICABLE, Reason.NOT_VERIFIABLE)), [], NewTexts(claim.verification_id)
    )


def claim_leaf(claim: Claim, judgement: Judgement, cited: Sequence[tuple[str, Json]], texts: NewTexts) -> Json:
    """`cited` pairs each piece of evidence's id with its `citation`. Sealing fills in `graded_in`."""
    verdict = judgement.verdict
    findings = {each.evidence: each for each in verdict.findings}
    evidence = []
    for evidence_id, citation in cited:
        finding = findings.get(evidence_id)
        stance = finding.stance if finding else Stance.NEUTRAL
        quote = texts.add_if_any(finding.quote) if finding and stance != Stance.NEUTRAL else None
        evidence.append(citation | {"stance": str(stance), "quote": quote})
    return {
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
        "flags": [str(each) for each in verdict.flags],
        "deciding_rank": verdict.deciding_rank,
        "evidence": evidence,
        "checks": [_inspection(each, texts) for each in verdict.inspections],
        "remarks": [{"kind": str(each.kind), "quote": texts.add_if_any(each.quote)} for each in verdict.remarks],
        "agent": judgement.agent,
        "calls": calls(judgement.calls),
        **failures(judgement.failures, texts),
        "graded_in": None,
        "ruling": None,
    }


def _inspection(inspection: CheckRun, texts: NewTexts) -> Json:
    """What may hold a page's words goes under `quote` and `explanation`, which an export can withhold."""
    result = inspection.result
    return {
        "check": str(inspection.check),
        "status": str(result.status),
        "method": result.method,
        "lowered": inspection.lowered,
        "subject": texts.add(inspection.subject),
        "quote": texts.add_if_any(result.evidence),
        "explanation": texts.add(result.detail),
    }


def citation(evidence: Evidence, case: Case, snapshot_hash: str) -> Json:
    stamp = evidence.stamp
    return {
        "source": evidence.source,
        "document": evidence.document,
        "tier": evidence.tier,
        "rank": evidence.rank,
        "max_grade": str(evidence.max_grade),
        "supplied": evidence.supplied,
        "effective": _day(stamp.effective),
        "expires": _day(stamp.expires),
        "superseded_on": _day(stamp.superseded_on),
        "revision": None if evidence.supplied else stamp.revision,  # A caller's words stay in the snapshot.
        "currency": str(case.currency(evidence)),
        "sha256": snapshot_hash,
    } | ({"may_not_apply": True} if evidence.may_not_apply else {})


def relied_on(leaf: Json) -> list[Json]:
    """Return the evidence that a claim's grade rests on. A reviewer's ruling rests on all that was seen."""
    return [each for each in leaf["evidence"] if leaf["ruling"] or each["stance"] != Stance.NEUTRAL]


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None
