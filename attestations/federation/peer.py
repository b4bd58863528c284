"""The connector to another verifier: a TruthLock server, or anything else that answers with gtv's envelope."""

from datetime import timedelta
from typing import Any, Literal

from django.conf import settings
from django.utils import timezone
from pydantic import Field

from attestations.federation import following, identity, registry
from attestations.federation.answers import PeerAnswer, hits_in, identifiers_of
from attestations.federation.entries import WEIGHTS, Did, Entry
from attestations.federation.keyless import check_keyless
from attestations.models import Issuer, Revocation, SigningKey
from connectors.base import ConnectorUnavailableError
from connectors.inference.embedder import Embedder
from connectors.outside.documents import UnreadDocumentError
from connectors.outside.service import Service, expected_shape
from connectors.outside.spec import Credential, OutsideSpec, StoreUrl, Timeout
from connectors.passages import Hit, PeerVote
from truthlock.core.reasons import Reason
from truthlock.proofs import envelopes
from truthlock.proofs.canonical import Json, parse_json
from truthlock.proofs.errors import ProofError, SignatureError, require
from truthlock.proofs.provenance import Provenance

FROM_A_PEER = "TruthLock-Peer"
"""The header that says that a question must go no further."""

OLDEST_ANSWER = timedelta(hours=1)
"""Generous to clocks, and short enough that an old envelope cannot be played back."""

_LEAST_CONFIDENCE = 0.5
"""A peer's support counts as `supported` at most, so its own `supported` will do."""

_PROBE = "Water boils when it is heated."
_COULD_NOT_LOOK = {Reason.CONNECTOR_UNAVAILABLE, Reason.MODEL_UNAVAILABLE, Reason.GRADER_FAILED}
_COULD_NOT_READ = {Reason.MODEL_DECLINED, Reason.CLAIM_TOO_LONG}


class PeerSpec(OutsideSpec):
    label = "Peer verifier"
    third_party = "the peer"

    type: Literal["peer"]
    did: Did = Field(description="As it is in the trust registry.")
    url: StoreUrl = Field(description="Its /tools/verify_claim route.")
    api_key: Credential | None = None
    quorum: float = Field(1, gt=0, le=100, description="The weight of peers that must agree for its support to count.")
    timeout: Timeout = 30

    def connect(self, embedder: Embedder) -> "Peer":
        return Peer(self)

    @property
    def third_parties(self) -> list[str]:
        return [self.did]


class Peer:
    def __init__(self, spec: PeerSpec) -> None:
        self._spec = spec
        headers = {"Authorization": spec.api_key and f"Bearer {spec.api_key}", FROM_A_PEER: "1"}
        self._service = Service(spec.url, "The peer", headers)

    def search(self, query: str, *, limit: int) -> list[Hit]:
        """A revoked issuer has nothing to say. An answer that cannot be trusted is an outage, and never silence."""
        issuer = registry.find(self._spec.did)
        if issuer.revoked_at:
            return []
        if len(query) > envelopes.LONGEST_CLAIM:  # This claim is refused, and the breaker stays closed for others.
            raise UnreadDocumentError(f"A peer takes claims of up to {envelopes.LONGEST_CLAIM:,} characters.")
        try:
            following.keys_of(issuer)  # A peer whose revocations cannot be read is not sent the claim.
            most = min(limit, envelopes.MOST_SOURCES)
            reply = self._service.post("", {"claim": query, "max_sources": most, "min_confidence": _LEAST_CONFIDENCE})
            with expected_shape("The peer"):
                raw = parse_json(reply.body)["envelope"]
            return self._hits(issuer, raw, query)[:limit]
        except ProofError as error:
            raise ConnectorUnavailableError(f"The peer cannot be relied on. {error}") from None

    def health(self) -> None:
        self.search(_PROBE, limit=1)

    def _hits(self, issuer: Issuer, raw: Any, claim: str) -> list[Hit]:
        envelope = envelopes.read_envelope(raw)
        now = timezone.now()
        kid = self._signer(issuer, raw)
        graph = Provenance.of(envelope.prov_graph)
        answer = PeerAnswer(issuer.did, graph.verdict.attestation or envelopes.envelope_hash(raw), issuer.tier, kid)
        require(envelope.issuer_did == issuer.did, "Its answer names another issuer.")
        require(not SigningKey.objects.filter(kid=kid).exists(), "It is this organization itself.")
        envelopes.check_against_attestation(raw, envelope, graph)
        require(graph.claims == {claim.strip()}, "Its answer is about another claim.")
        require(graph.started_at and abs(now - graph.started_at) <= OLDEST_ANSWER, "Its answer is not of this hour.")
        require(not Revocation.objects.filter(issuer=issuer, subject=answer.id).exists(), "It has revoked its answer.")
        if _COULD_NOT_LOOK.intersection(graph.verdict.reasons):
            raise ConnectorUnavailableError("The peer could not check the claim: a source or model of its own is down.")
        if _COULD_NOT_READ.intersection(graph.verdict.reasons):  # The breaker stays closed for other claims.
            raise UnreadDocumentError("The peer's grader declined the claim, or found it too long.")
        identifiers = identifiers_of(answer, self._spec.url)
        vote = PeerVote(issuer.name, False, WEIGHTS[issuer.tier], self._spec.quorum, identifiers)
        return hits_in(envelope, answer, vote, self._other_verifiers(), now.date())

    def _signer(self, issuer: Issuer, raw: Json) -> str:
        """Return the id of the key, or of the keyless identity, that signed."""
        if expected := Entry(**issuer.entry).identity:
            check_keyless(raw, issuer.did, expected)
            return expected.kid
        for afresh in (False, True):  # It may have rotated its key within the minute.
            if key := envelopes.signer_among(following.keys_of(issuer, afresh=afresh), raw):
                return key.kid
        raise SignatureError("Its answer is not signed by a key that it publishes and that is not revoked.")

    def _other_verifiers(self) -> set[str]:
        """The rest of the registry, asked or not and revoked or not, and this organization."""
        others = set(Issuer.objects.exclude(did=self._spec.did).values_list("did", flat=True))
        if settings.PUBLIC_URL:
            others.add(identity.own_did(settings.PUBLIC_URL.rstrip("/")))
        return others
