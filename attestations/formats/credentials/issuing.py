"""A record's standing, signed as a credential. It holds claims and grades, and no words of a source."""

from functools import partial
from uuid import UUID, uuid4

from django.utils import timezone

from attestations import signing
from attestations.api import schemas
from attestations.federation.identity import home, own_did
from attestations.formats.envelopes.building import standing_to_sign
from attestations.formats.envelopes.verdicts import counts_as, grade_of
from attestations.records.wording import AnswerWording
from claims.submission import has_conversation
from truthlock.core.grades import Grade, Stance
from truthlock.proofs import credentials
from truthlock.proofs.canonical import Json, timestamp
from truthlock.proofs.provenance import VOCABULARY


def credential_of(verification_id: UUID, site: str) -> Json:
    standing, record = standing_to_sign(verification_id, site)
    head = standing.head
    did = own_did(site)
    key = signing.active_key()
    now = timestamp(timezone.now())
    document = {
        "@context": [credentials.CONTEXT, {"@vocab": VOCABULARY}],
        "id": uuid4().urn,
        "type": ["VerifiableCredential", "GradedAnswerCredential"],
        "issuer": did,
        "validFrom": now,
        "credentialSubject": {
            "id": record.id.urn,
            "type": "GradedAnswer",
            "grade": str(grade_of(record) or Grade.NOT_APPLICABLE),
            "asOf": str(record.as_of),
            "stale": record.stale,
            "historical": record.historical,
            "invalidated": record.invalidated,
            "loosened": record.loosened,
            "inConversation": has_conversation(head.header),
            "isScoped": "scope" in head.header,
            "claim": [_claim(claim, record) for claim in record.claims],
        },
        "credentialStatus": {"id": f"{home(site)}/federation/attestations/{head.id}", "type": "AttestationStatus"},
        "evidence": {
            "id": head.id.urn,
            "type": "Attestation",
            "statementSha256": head.sha256,
            "verifyUrl": schemas.AttestationLink.of(head, site).verify_url,
        },
    }
    return credentials.secure(document, method=f"{did}#{key.kid}", created=now, sign=partial(signing.sign, key))


def _claim(claim: schemas.Claim, record: schemas.Verification) -> Json:
    leads = AnswerWording(record.response).around(claim.start, claim.end).leads
    node: Json = {"id": claim.id.urn, "type": "GradedClaim"}
    if claim.text is not None:
        node["text"] = claim.text
    if leads:
        node["under"] = list(leads)
    return node | {
        "grade": str(counts_as(claim, record)),
        "reason": str(claim.reason),
        "stale": claim.stale,
        "needsReview": claim.needs_review,
        "onSuppliedEvidence": any(cited.supplied and cited.stance != Stance.NEUTRAL for cited in claim.evidence),
    }
