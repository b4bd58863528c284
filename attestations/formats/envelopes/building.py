"""A record's standing, signed as an envelope. Nothing is stored: it is made each time that it is asked for."""

from uuid import UUID

from django.utils import timezone

from attestations import signing
from attestations.anchors.coverage import exported_anchors
from attestations.api import schemas
from attestations.federation.identity import own_did
from attestations.federation.revocations import require_unrevoked_key
from attestations.formats.envelopes import verdicts
from attestations.formats.envelopes.graph import graph_of
from attestations.formats.envelopes.passages import EnvelopePassage, passages_of
from attestations.formats.envelopes.request import DOMAIN, Presentation
from attestations.models import Attestation
from attestations.records.standing import Standing, refresh_if_stale, signed_standing
from claims.models import Text, Verification
from truthlock.core.errors import UnavailableError
from truthlock.proofs import envelopes
from truthlock.proofs.anchors.fields import INNER_FIELDS, OUTER_FIELDS, gtv_fields
from truthlock.proofs.canonical import Json, timestamp, to_base64


def standing_to_sign(verification_id: UUID, site: str) -> tuple[Standing, schemas.Verification]:
    """Return the standing now, and the same with its texts, for an envelope or a credential."""
    standing = refresh_if_stale(signed_standing(verification_id))
    require_unrevoked_key(standing)
    return standing, schemas.Verification.of(Verification.objects.find(verification_id), standing, site)


def envelope_of(verification_id: UUID, site: str, asked: Presentation, most_evidence: int | None = None) -> Json:
    standing, record = standing_to_sign(verification_id, site)
    issuer_did = own_did(site)
    now = timezone.now()  # Before the snapshots are read, which may be slow.
    head = standing.head
    passages, left_out = passages_of(record, most_evidence)
    key = signing.active_key()
    envelope = {
        "envelope_id": str(head.id),
        "verdict": verdicts.verdict_of(record, asked.min_confidence),
        "confidence": verdicts.confidence_of(record),
        "evidence": [_evidence_entry(passage, standing, issuer_did, site) for passage in passages],
        "rationale": verdicts.rationale_of(record, asked.min_confidence),
        "issuer_did": issuer_did,
        "issued_at": timestamp(now),
        "supersedes": [str(head.supersedes_id)] if head.supersedes_id else [],
        "supersede_reason": _supersede_reason(head),
        **_proofs(head, record, key.jwk),
    }
    domain = record.scope.get(DOMAIN, asked.domain)
    envelope["prov_graph"] = graph_of(envelope, record, head, passages, left_out=left_out, domain=domain)
    signature = signing.sign(key, envelopes.signed_message(envelope))
    return envelope | {"signature": to_base64(signature)}


def is_up_to_date(envelope: Json, verification_id: UUID, site: str, asked: Presentation) -> bool:
    """Whether an envelope that was made earlier says what one would say now. A record goes stale with no new head."""
    standing = signed_standing(verification_id)
    record = schemas.Verification.of(Verification.objects.find(verification_id), standing, site)
    return bool(
        not standing.revoked
        and envelope["envelope_id"] == str(standing.head.id)
        and envelope["verdict"] == verdicts.verdict_of(record, asked.min_confidence)
        and envelope["rationale"] == verdicts.rationale_of(record, asked.min_confidence)
    )


def _evidence_entry(passage: EnvelopePassage, standing: Standing, issuer_did: str, site: str) -> Json:
    freshness = standing.freshness.get(str(passage.claim))
    return {
        "evidence_id": str(passage.id),
        "claim_id": str(passage.claim),
        "source_did": passage.source_did(issuer_did),
        "source_version": passage.snapshot["revision"] or "",
        "stance": passage.stance,
        "excerpt": passage.excerpt,
        "url": passage.url(otherwise=schemas.AttestationLink.of(standing.head, site).verify_url),
        "retrieved_at": timestamp(freshness.gathered_at if freshness else standing.head.created_at),
        "raw_hash": passage.cited.sha256,
    }


def _supersede_reason(head: Attestation) -> str | None:
    if head.supersedes is None:
        return None
    if head.is_final:
        return "WITHDRAW"
    before = [leaf["grade"] for leaf in head.supersedes.claims]
    after = [leaf["grade"] for leaf in head.claims]
    return "AMEND" if before == after else "SUPERSEDE"


def _proofs(head: Attestation, record: schemas.Verification, jwk: Json) -> Json:
    """Return gtv's anchor fields, with the path to them: from the claims to the attestation, and on to a checkpoint."""
    anchors = exported_anchors(head.log_index)
    fields = gtv_fields(anchors)
    checkpoint = {
        **head.signed,
        "leaves": head.leaves,
        "salts": _salts(head, record),
        "log_index": head.log_index,
        "anchors": anchors,
    }
    inner = {name: fields[name] for name in INNER_FIELDS if name in fields}
    outer = {name: fields[name] for name in OUTER_FIELDS if name in fields}
    return outer | {"anchor_proof": inner | {"public_key": jwk, "checkpoint": checkpoint}}


def _salts(head: Attestation, record: schemas.Verification) -> dict[str, str]:
    """Open the commitments to the claims' texts, which the graph shows, and no other."""
    shown = {str(claim.id) for claim in record.claims if claim.text is not None}
    claim_of = {leaf["text"]["commitment"]: leaf["id"] for leaf in head.claims if leaf["id"] in shown}
    rows = Text.objects.filter(verification=head.verification_id, commitment__in=list(claim_of))
    salts = {claim_of[commitment]: bytes(salt).hex() for commitment, salt in rows.values_list("commitment", "salt")}
    if len(salts) < len(head.claims) and (shown != salts.keys() or not head.is_final):
        raise UnavailableError("Some of the record's texts are missing. It may just have been erased.")
    return salts
