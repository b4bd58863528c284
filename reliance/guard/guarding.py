"""A reliance check, carried out: the answer as it may be used for one operation."""

import time
from dataclasses import replace
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from attestations.api.schemas import AttestationLink, Evidence, Places, places_read_once
from attestations.records.standing import ClaimStanding, signed_standing
from claims.extraction.kinds import CONVERSATION
from claims.models import Verification
from claims.texts import Texts
from connectors.passages import Currency
from orgs.infra import database
from orgs.jobs import notifications
from orgs.labels import LABELS, Labels
from orgs.roles import Actor
from reliance.checks import POLICY, check_reliance, subject_of
from reliance.guard.editing import ClaimEdit, Treatment, edit, with_instructions
from reliance.guard.footnotes import Footnotes
from reliance.guard.repairing import passing_repair
from reliance.policy import Decision, Policy, Subject
from truthlock.core.grades import Grade, Stance
from truthlock.core.operations import Operation
from truthlock.core.reasons import Reason
from truthlock.core.schema import Line, Spec
from truthlock.core.text import terms
from truthlock.proofs.canonical import Json


class GuardOptions(Spec):
    operation: Operation = Operation.DISPLAY
    on_review: Literal["leave_out", "caveat"] = Field(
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


def await_grading(verification_id: UUID, seconds: float) -> None:
    notifications.wait_for(
        lambda: Verification.objects.find(verification_id), lambda row: row.is_finished, seconds, verification_id
    )


def guard(verification_id: UUID, options: GuardOptions, *, wait: float = 0, actor: Actor, site: str) -> Guarded:
    """Raises ConflictError unless the verification has finished. `wait` is for a refresh, and for a repair."""
    deadline = time.monotonic() + wait
    first = _guard(verification_id, options, wait, actor, site)
    if not options.repair or all(claim.treatment is Treatment.KEPT for claim in first.claims):
        return first
    standing = signed_standing(verification_id)
    repair = passing_repair(standing, options.operation, wait=max(0, deadline - time.monotonic()), actor=actor)
    second = repair and _guard(repair, options, max(0, deadline - time.monotonic()), actor, site)
    if not second or second.decision != Decision.ALLOW or not second.text:
        return first
    kept = {"text": second.text, "changed": True, "attestation": second.attestation}
    return first.model_copy(update=kept | {"claims": _as_treated_in(second, first.claims), "repaired": repair})


def _as_treated_in(repair: Guarded, claims: list[GuardedClaim]) -> list[GuardedClaim]:
    """Each new claim of the repair stands for the failed claim that is nearest to it in words."""
    shown = {claim.text or "" for claim in repair.claims if claim.treatment is not Treatment.LEFT_OUT}
    failed = {claim.text or "": set(terms(claim.text or "")) for claim in claims if not claim.grade.passes}
    treatments = dict.fromkeys(shown, Treatment.KEPT)
    for text in shown - {claim.text for claim in claims}:
        new = set(terms(text))
        if failed:
            treatments[min(failed, key=lambda old: len(failed[old] ^ new))] = Treatment.REPAIRED
    return [
        claim.model_copy(update={"treatment": treatments.get(claim.text or "", Treatment.LEFT_OUT)}) for claim in claims
    ]


def _guard(verification_id: UUID, options: GuardOptions, wait: float, actor: Actor, site: str) -> Guarded:
    check = check_reliance(options.operation, verification_id, wait=wait, actor=actor)
    # Spans and grades are read from the very attestation that was checked, even if it has been superseded since.
    head = check.attestation
    texts = Texts(verification_id)
    policy = POLICY.version(check.policy_version).spec
    labels = LABELS.current().spec
    claims = [
        (ClaimStanding(leaf, checked["stale"], head.is_final), checked)
        for leaf, checked in zip(head.claims, check.claims, strict=True)
    ]
    pieces = [_piece(claim, checked, options, policy, labels, texts) for claim, checked in claims]
    response = texts.get(head.header["response"])
    # With no scored claim there is nothing to pick from, so the decision is for all of the text or none.
    if response is None or (check.decision != Decision.ALLOW and not any(piece.scored for piece in pieces)):
        text = ""
        treatments = [Treatment.LEFT_OUT] * len(pieces)
    else:
        database.release_connection()
        if any(piece.barred for piece in pieces):
            pieces = [
                with_instructions(piece, leaf["claim_type"]) for piece, leaf in zip(pieces, head.claims, strict=True)
            ]
        notes = Footnotes(response)
        if options.footnotes:
            places = places_read_once()
            pieces = [
                _cited(piece, claim, texts, places, notes) for piece, (claim, _) in zip(pieces, claims, strict=True)
            ]
        edited = edit(response, pieces, options.placeholder)
        text = notes.under(edited.text)
        treatments = edited.treatments
    return Guarded(
        decision=Decision(check.decision),
        text=text,
        changed=text != response,
        operation=options.operation,
        claims=[
            GuardedClaim(**checked, text=piece.text or None, reason=claim.reason, treatment=treatment)
            for (claim, checked), piece, treatment in zip(claims, pieces, treatments, strict=True)
        ],
        verification=verification_id,
        reliance_check=check.id,
        attestation=AttestationLink.of(head, site),
    )


def _piece(
    claim: ClaimStanding, checked: Json, options: GuardOptions, policy: Policy, labels: Labels, texts: Texts
) -> ClaimEdit:
    leaf = claim.leaf
    place = (leaf["start"], leaf["end"], texts.get(leaf["text"]) or "")
    if claim.grade == Grade.NOT_APPLICABLE:  # A lead-in gives its items their sense, so conversation always stays.
        is_barred = checked["decision"] != Decision.ALLOW and leaf["claim_type"] != CONVERSATION
        return ClaimEdit(*place, scored=False, barred=is_barred)
    subject = subject_of(claim, is_outdated=checked["counts_as"] != claim.grade)
    operation = options.operation
    decision = checked["decision"]
    if (operation, decision, options.on_review) == (Operation.DISPLAY, Decision.REVIEW, "caveat"):
        operation = Operation.DISPLAY_WITH_CAVEAT
        decision = policy.decide(operation, subject)
    if decision != Decision.ALLOW:
        return ClaimEdit(*place, barred=True)
    is_sound = subject.counts_as.passes and policy.decide(Operation.DISPLAY, subject) == Decision.ALLOW
    if operation != Operation.DISPLAY_WITH_CAVEAT or is_sound:
        return ClaimEdit(*place)
    return ClaimEdit(*place, caveat=_caveat(claim, subject, policy, labels))


def _cited(piece: ClaimEdit, claim: ClaimStanding, texts: Texts, places: Places, notes: Footnotes) -> ClaimEdit:
    if piece.barred or piece.caveat or not claim.grade.passes:
        return piece
    backing = [each for each in claim.leaf["evidence"] if each["stance"] == Stance.SUPPORTS]
    in_force = [each for each in backing if each["currency"] == Currency.IN_FORCE]
    return replace(piece, marks=notes.marks(Evidence.of(each, texts, places) for each in in_force or backing))


def _caveat(claim: ClaimStanding, subject: Subject, policy: Policy, labels: Labels) -> str:
    """In fixed words, since a grader's explanation may quote a source that the reader is not to see."""
    if subject.outdated:
        return "[Out of date: This has not been checked against the sources now in force.]"
    if claim.grade.passes and claim.flags:
        return f"[Awaiting review: {claim.flags[0].words}]"
    acted_on = [remark for remark in sorted(subject.remarks) if policy.on_remark(remark) != Decision.ALLOW]
    if claim.grade.passes and acted_on:
        return f"[{acted_on[0].words}]"
    return f"[{labels.text(claim.grade)}: {claim.reason.words}]"
