"""The PROV-O graph of an envelope, from sources to evidence to verdict. It expands with no network."""

from collections.abc import Sequence

from attestations.api import schemas
from attestations.formats.envelopes.passages import EnvelopePassage
from attestations.formats.envelopes.verdicts import counts_as, deciding_claims, grade_of
from attestations.models import Attestation
from attestations.records.wording import AnswerWording
from truthlock.core.grades import Grade
from truthlock.proofs.canonical import Json, canonical, timestamp
from truthlock.proofs.envelopes import unhashed_digest
from truthlock.proofs.provenance import VOCABULARY

_LINKS = ("used", "wasAssociatedWith", "wasAttributedTo", "wasDerivedFrom", "wasGeneratedBy", "wasQuotedFrom")
_CONTEXT = {
    "prov": "http://www.w3.org/ns/prov#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "gtv": "https://groundtruth.example/vocab/",
    "tl": VOCABULARY,
    **{f"prov:{name}": {"@type": "@id"} for name in _LINKS},
    **{f"prov:{name}": {"@type": "xsd:dateTime"} for name in ("startedAtTime", "endedAtTime", "generatedAtTime")},
    **{f"tl:{name}": {"@container": "@list"} for name in ("headings", "tableHeader", "under")},
    "tl:about": {"@type": "@id"},
}


def graph_of(
    envelope: Json,
    record: schemas.Verification,
    head: Attestation,
    passages: Sequence[EnvelopePassage],
    *,
    left_out: int,
    domain: str,
) -> str:
    """`envelope` lacks only this graph and its signature. It has an item of evidence for each passage."""
    issuer = envelope["issuer_did"]
    activity = f"gtv:verify-{head.id}"
    evidence = [_evidence(passage, entry) for passage, entry in zip(passages, envelope["evidence"], strict=True)]
    claims = [_claim(claim, record, domain) for claim in record.claims]
    sources = dict.fromkeys(entry["source_did"] for entry in envelope["evidence"])
    nodes = [
        {"@id": issuer, "@type": "prov:Agent"},
        {
            "@id": activity,
            "@type": "prov:Activity",
            "prov:startedAtTime": timestamp(record.created_at),
            "prov:endedAtTime": timestamp(head.created_at),
            "prov:used": [node["@id"] for node in (*claims, *evidence)],
            "prov:wasAssociatedWith": issuer,
        },
        *claims,
        *({"@id": source_did, "@type": "prov:Entity"} for source_did in sources),
        *evidence,
        {
            "@id": f"gtv:verdict-{head.id}",
            "@type": "prov:Entity",
            "gtv:decision": envelope["verdict"],
            "gtv:confidence": envelope["confidence"],
            "gtv:rationale": envelope["rationale"],
            "prov:generatedAtTime": envelope["issued_at"],
            "prov:wasDerivedFrom": [node["@id"] for node in evidence],
            "prov:wasGeneratedBy": activity,
            "prov:wasAttributedTo": issuer,
            "tl:about": [node["@id"] for node in claims],
            "tl:grade": str(grade_of(record) or Grade.NOT_APPLICABLE),
            "tl:reason": sorted({str(claim.reason) for claim in deciding_claims(record)}),
            "tl:evidenceLeftOut": left_out,
            "tl:attestation": str(head.id),
            "tl:statementSha256": head.sha256,
            "tl:unhashedSha256": unhashed_digest(envelope),
            "tl:verifyUrl": record.attestation and record.attestation.verify_url,
        },
    ]
    return canonical({"@context": _CONTEXT, "@graph": nodes}).decode()


def _claim(claim: schemas.Claim, record: schemas.Verification, domain: str) -> Json:
    context = AnswerWording(record.response).around(claim.start, claim.end)
    return {
        "@id": f"gtv:claim-{claim.id}",
        "@type": "prov:Entity",
        "prov:value": claim.text,
        "gtv:domain": domain,
        "tl:grade": str(counts_as(claim, record)),
        "tl:reason": [str(claim.reason)],
        "tl:stale": claim.stale,
        "tl:under": list(context.leads),
        "tl:before": context.before or None,
    }


def _evidence(passage: EnvelopePassage, entry: Json) -> Json:
    cited = passage.cited
    snapshot = passage.snapshot
    return {
        "@id": f"gtv:evidence-{passage.id}",
        "@type": "prov:Entity",
        "prov:wasQuotedFrom": entry["source_did"],
        "prov:generatedAtTime": entry["retrieved_at"],
        "gtv:source": entry["source_did"],
        "gtv:stance": entry["stance"],
        "gtv:url": entry["url"],
        "gtv:raw_hash": entry["raw_hash"],
        "tl:about": f"gtv:claim-{passage.claim}",
        "tl:rank": cited.rank,
        "tl:currency": str(cited.currency),
        "tl:firstHand": not (cited.supplied or passage.peer),
        "tl:title": snapshot["title"],
        "tl:headings": snapshot["headings"],
        "tl:leadIn": snapshot["lead_in"],
        "tl:tableHeader": snapshot["table_header"],
    }
