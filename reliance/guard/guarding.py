"""A reliance check, carried out: the answer as it may be used for one operation."""

from dataclasses import dataclass, replace
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from attestations.api.schemas import AttestationLink, Evidence, Places, places_read_once
from attestations.records.standing import ClaimStanding, signed_standing
from attestations.records.waiting import Deadline
from claims.texts import Texts
from connectors.passages import Currency
from orgs.infra import database
from orgs.labels import LABELS, Labels
from orgs.roles import Actor
from reliance.checks import POLICY, check_reliance, subject_of
from reliance.guard.editing import ClaimEdit, Edited, edit, with_instructions
from reliance.guard.footnotes import Footnotes
from reliance.guard.repairing import passing_repair
from reliance.guard.treatment import OnReview, Treatment, treatment_for
from reliance.models import RelianceCheck
from reliance.policy import Decision, Policy, Subject
from truthlock.core.grades import Grade, Stance
from truthlock.core.operations import Operation
from truthlock.core.reasons import Reason
from truthlock.core.schema import Line, Spec
from truthlock.core.text import terms


class GuardOptions(Spec):
    operation: Operation = Operation.DISPLAY
    on_review: OnReview = Field(
        "leave_out",
        description="With `caveat`, `display` keeps a claim that awaits review if `display_with_caveat` allows it.",
    )
    placeholder: Line = Field("[Left out: not verified.]", max_length=200, description="Marks each omission.")
    repair: bool = Field(False, description="Put wrong values right from the sources, and sign the new text.")
    footnotes: bool = Field(False, description="Add Markdown footnotes that name each claim's source.")


class GuardedClaim(BaseModel):
    id: UUID
    text: str | None
    grade: Grade
    reason: Reason
    decision: Decision
    treatment: Treatment


class Guarded(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    decision: Decision = Field(description="For the answer as a whole, before anything was left out.")
    text: str = Field(description="What may be used. Empty if nothing may.")
    changed: bool = Field(description="Whether `text` differs from the answer.")
    operation: Operation
    claims: list[GuardedClaim]
    verification: UUID
    repaired: UUID | None = Field(None, description="The verification of `text`, if that is a repair.")
    reliance_check: UUID
    attestation: AttestationLink = Field(description="Of the repair, if `text` is one.")


@dataclass(frozen=True)
class _CheckedClaim:
    """A claim as one reliance check found it."""

    standing: ClaimStanding
    text: str
    grade: Grade
    counts_as: Grade
    decision: Decision


def guard(verification_id: UUID, options: GuardOptions, *, wait: float = 0, actor: Actor, site: str) -> Guarded:
    """Raise ConflictError unless the verification has finished. `wait` is for a refresh, and for a repair."""
    deadline = Deadline(wait)
    original = _check_and_edit(verification_id, options, wait, actor, site)
    if not options.repair or all(claim.treatment is Treatment.KEPT for claim in original.claims):
        return original
    standing = signed_standing(verification_id)
    repair_id = passing_repair(standing, options.operation, wait=deadline.seconds_left, actor=actor)
    if repair_id is None:
        return original
    repair = _check_and_edit(repair_id, options, deadline.seconds_left, actor, site)
    if repair.decision != Decision.ALLOW or not repair.text:
        return original
    from_repair = {
        "text": repair.text,
        "changed": True,
        "attestation": repair.attestation,
        "claims": _as_treated_in(repair, original.claims),
        "repaired": repair_id,
    }
    return original.model_copy(update=from_repair)


def _as_treated_in(repair: Guarded, claims: list[GuardedClaim]) -> list[GuardedClaim]:
    """Say what the repair made of each original claim. A new claim replaces the failed one nearest to it in words."""
    shown = {claim.text or "" for claim in repair.claims if claim.treatment is not Treatment.LEFT_OUT}
    failed_terms = {claim.text or "": set(terms(claim.text or "")) for claim in claims if not claim.grade.passes}
    treatments = dict.fromkeys(shown, Treatment.KEPT)
    if failed_terms:
        for new_text in shown - {claim.text for claim in claims}:
            new_terms = set(terms(new_text))
            nearest = min(failed_terms, key=lambda old_text: len(failed_terms[old_text] ^ new_terms))
            treatments[nearest] = Treatment.REPAIRED
    return [
        claim.model_copy(update={"treatment": treatments.get(claim.text or "", Treatment.LEFT_OUT)}) for claim in claims
    ]


def _check_and_edit(verification_id: UUID, options: GuardOptions, wait: float, actor: Actor, site: str) -> Guarded:
    check = check_reliance(options.operation, verification_id, wait=wait, actor=actor)
    # Spans and grades are read from the very attestation that was checked, even if it has been superseded since.
    head = check.attestation
    texts = Texts(verification_id)
    response = texts.get(head.header["response"])
    claims = _checked_claims(check, texts)
    has_scored_claim = any(claim.standing.grade != Grade.NOT_APPLICABLE for claim in claims)
    # With no scored claim there is nothing to pick from, so the decision is for all of the text or none.
    if response is None or (check.decision != Decision.ALLOW and not has_scored_claim):
        edited = Edited("", [Treatment.LEFT_OUT] * len(claims))
    else:
        edited = _edit_answer(response, claims, options, POLICY.version(check.policy_version).spec, texts)
    return Guarded(
        decision=Decision(check.decision),
        text=edited.text,
        changed=edited.text != response,
        operation=options.operation,
        claims=[_guarded_claim(claim, treatment) for claim, treatment in zip(claims, edited.treatments, strict=True)],
        verification=verification_id,
        reliance_check=check.id,
        attestation=AttestationLink.of(head, site),
    )


def _checked_claims(check: RelianceCheck, texts: Texts) -> list[_CheckedClaim]:
    head = check.attestation
    return [
        _CheckedClaim(
            # A check changes a claim's grade only where the record is invalidated, or its key revoked.
            standing=ClaimStanding(leaf, checked["stale"], head.is_final or checked["grade"] != leaf["grade"]),
            text=texts.get(leaf["text"]) or "",
            grade=Grade(checked["grade"]),
            counts_as=Grade(checked["counts_as"]),
            decision=Decision(checked["decision"]),
        )
        for leaf, checked in zip(head.claims, check.claims, strict=True)
    ]


def _guarded_claim(claim: _CheckedClaim, treatment: Treatment) -> GuardedClaim:
    return GuardedClaim(
        id=claim.standing.id,
        text=claim.text or None,
        grade=claim.grade,
        reason=claim.standing.reason,
        decision=claim.decision,
        treatment=treatment,
    )


def _edit_answer(
    response: str, claims: list[_CheckedClaim], options: GuardOptions, policy: Policy, texts: Texts
) -> Edited:
    labels = LABELS.current().spec
    database.release_connection()  # Editing a long answer takes a while.
    wanted = [_claim_edit(claim, options, policy, labels) for claim in claims]
    omits_any = any(claim_edit.barred for claim_edit in wanted)
    footnotes = Footnotes(response)
    places = places_read_once()
    claim_edits = []
    for claim, claim_edit in zip(claims, wanted, strict=True):
        if omits_any:  # Only an omission can break a procedure.
            claim_edit = with_instructions(claim_edit, claim.standing.leaf["claim_type"])
        if options.footnotes:
            claim_edit = _with_footnotes(claim_edit, claim.standing, texts, places, footnotes)
        claim_edits.append(claim_edit)
    edited = edit(response, claim_edits, options.placeholder)
    return replace(edited, text=footnotes.under(edited.text))


def _claim_edit(claim: _CheckedClaim, options: GuardOptions, policy: Policy, labels: Labels) -> ClaimEdit:
    standing = claim.standing
    subject = subject_of(standing, is_outdated=claim.counts_as != standing.grade)
    treatment = treatment_for(subject, claim.decision, policy, options.operation, options.on_review)
    return ClaimEdit(
        start=standing.leaf["start"],
        end=standing.leaf["end"],
        text=claim.text,
        scored=standing.grade != Grade.NOT_APPLICABLE,
        barred=treatment is Treatment.LEFT_OUT,
        caveat=_caveat(standing, subject, policy, labels) if treatment is Treatment.CAVEATED else "",
    )


def _with_footnotes(
    claim_edit: ClaimEdit, claim: ClaimStanding, texts: Texts, places: Places, footnotes: Footnotes
) -> ClaimEdit:
    if claim_edit.barred or claim_edit.caveat or not claim.grade.passes:
        return claim_edit
    supporting = [cited for cited in claim.leaf["evidence"] if cited["stance"] == Stance.SUPPORTS]
    in_force = [cited for cited in supporting if cited["currency"] == Currency.IN_FORCE]
    evidence = [Evidence.of(cited, texts, places) for cited in in_force or supporting]
    return replace(claim_edit, marks=footnotes.marks(evidence))


def _caveat(claim: ClaimStanding, subject: Subject, policy: Policy, labels: Labels) -> str:
    """A caveat has fixed words, since a grader's explanation may quote a source that the reader is not to see."""
    if subject.outdated:
        return "[Out of date: This has not been checked against the sources now in force.]"
    if claim.grade.passes and claim.flags:
        return f"[Awaiting review: {claim.flags[0].words}]"
    acted_on = [remark for remark in sorted(subject.remarks) if policy.on_remark(remark) != Decision.ALLOW]
    if claim.grade.passes and acted_on:
        return f"[{acted_on[0].words}]"
    return f"[{labels.text(claim.grade)}: {claim.reason.words}]"
