"""A peer whose entry in the registry names a Sigstore identity must sign with it."""

import json

import pytest

from tests.attestations.federation.peers import StandIn, federate
from tests.proofs.anchors.services import IDENTITY
from tests.proofs.test_envelopes import Sigstore
from tests.tenants import CHARGE


class Keyless(StandIn):
    def __init__(self, sigstore):
        super().__init__()
        self._sigstore = sigstore

    def _answer(self, request):
        status, reply = super()._answer(request)
        return status, {"envelope": self._sigstore.sign(reply["envelope"])}


@pytest.fixture
def sigstore(tmp_path, settings):
    services = Sigstore(tmp_path)
    settings.PEER_TRUST_ROOTS = [tmp_path / "trusted_root.json"]
    settings.PEER_TRUST_ROOTS[0].write_text(json.dumps(services.root))
    return services


def expect(tenant, peer, email=IDENTITY.name, oidc=IDENTITY.oidc_issuer):
    entry = {"did": peer.did, "trust_tier": "TIER_1", "expected_issuer_email": email, "expected_fulcio_oidc": oidc}
    tenant.post("federation/issuers", entry)


def refusal(tenant):
    [claim] = tenant.verify(CHARGE)["claims"]
    assert claim["grade"] == "refused"
    return claim["explanation"]


@pytest.mark.parametrize("change", [{"email": "someone@else.example"}, {"oidc": "https://else.example"}])
def test_only_the_expected_identity_answers(newcomer, start, sigstore, change):
    peer = start(Keyless(sigstore))
    federate(newcomer, peer)
    expect(newcomer, peer)
    record = newcomer.verify(CHARGE)
    assert (record["grade"], record["stale"]) == ("supported", False)
    expect(newcomer, peer, **change)
    assert newcomer.standing(record)["stale"]
    assert "not of the identity and OIDC issuer that are expected" in refusal(newcomer)


def test_a_key_of_the_did_does_not_stand_in_for_the_identity(newcomer, start, sigstore):
    peer = start(StandIn())
    federate(newcomer, peer)
    record = newcomer.verify(CHARGE)
    expect(newcomer, peer)
    assert (record["grade"], newcomer.standing(record)["stale"]) == ("supported", True)
    assert "has no Sigstore certificate" in refusal(newcomer)


def test_the_identity_must_come_from_an_authority_that_the_operator_trusts(newcomer, start, sigstore, settings):
    peer = start(Keyless(sigstore))
    federate(newcomer, peer)
    expect(newcomer, peer)
    settings.PEER_TRUST_ROOTS[0].write_text(json.dumps(sigstore.root | {"certificateAuthorities": []}))
    assert "certificate authority" in refusal(newcomer)
    settings.PEER_TRUST_ROOTS = ()
    assert "TRUTHLOCK_PEER_TRUST_ROOTS" in refusal(newcomer)
