"""What only the live form of a test uses, checked with no outside request."""

from unittest import mock

import pytest

from interfaces.orgfile.schema import OrgFile
from tests.claims.llm.providers import PROVIDERS
from tests.live.consent import LIVE, PUBLISH, why_not
from tests.live.real import RealServices
from tests.live.test_maps import check_place
from tests.live.test_scholarly import CITATIONS, KINDS
from tests.places.kit import apply_starter
from tests.places.test_recorded import Recordings
from tests.proofs.anchors.services import Certifier, Rekor, pem
from tests.shared import needs_shared
from tests.tenants import Tenant
from truthlock.core.schema import parse


@pytest.mark.parametrize(
    ("environ", "to_read", "to_publish"),
    [
        ({}, LIVE, LIVE),
        ({LIVE: "0", PUBLISH: "1"}, LIVE, LIVE),
        ({PUBLISH: "1"}, LIVE, LIVE),
        ({LIVE: "1"}, None, PUBLISH),
        ({LIVE: "1", PUBLISH: "false"}, None, PUBLISH),
        ({LIVE: "1", PUBLISH: "1"}, None, None),
    ],
)
def test_a_skipped_test_names_the_opt_in_that_it_lacks(environ, to_read, to_publish):
    for publishes, lacking in ((False, to_read), (True, to_publish)):
        reason = why_not(environ, publishes=publishes)
        assert f"{lacking}=1" in reason if lacking else reason is None


def test_a_providers_usual_variable_spends_no_money():
    with pytest.raises(pytest.skip.Exception, match="TRUTHLOCK_TEST_OPENAI_KEY is not set"):
        RealServices({"OPENAI_API_KEY": "not-a-real-key"}).preset("openai")


@pytest.mark.parametrize("version", [1, 2])
def test_the_operators_variables_make_a_valid_organization_file(tmp_path, version):
    (tmp_path / "root.pem").write_text(pem(Certifier("Clock").root))
    (tmp_path / "log.pem").write_text(pem(Rekor(2).public))
    keys = {f"{name.upper()}_KEY": "not-a-real-key" for name in (*PROVIDERS, "openalex", "pubmed", "semantic_scholar")}
    given = keys | {f"{provider.upper()}_MODEL": "model-1" for provider in PROVIDERS}
    given |= {"BEDROCK_REGION": "eu-west-1", "CONTACT": "desk@example.com"}
    given |= {"TSA_URL": "http://127.0.0.1:1", "TSA_ROOTS": tmp_path / "root.pem"}
    given |= {"REKOR_V2_URL": "http://127.0.0.1:1", "REKOR_V2_LOG_KEY": tmp_path / "log.pem"}
    real = RealServices({f"TRUTHLOCK_TEST_{name}": str(value) for name, value in given.items()})
    anchors = {"rfc3161_primary": real.authority(), "rekor": real.rekor(version)}
    anchors["opentimestamps"] = real.opentimestamps()
    written = Tenant().file(
        connectors=[real.search(kind).connector | {"id": f"store-{number}"} for number, kind in enumerate(KINDS)],
        checks={"registries": real.registries()},
        agents={"presets": {provider: real.preset(provider) for provider in PROVIDERS}},
        anchors=anchors,
    )
    assert set(parse(OrgFile, written).anchors.services) == set(anchors)
    assert real.secrets == keys
    assert set(real.citations) == set(CITATIONS)


def test_the_live_maps_are_the_starters():
    tenant = mock.Mock()
    RealServices({}).apply_maps(tenant)
    tiers, sections = tenant.apply.call_args
    parse(OrgFile, Tenant().file(*tiers, **sections))
    assert {connector["type"] for connector in sections["connectors"]} == set(RealServices.places)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("kind", RealServices.places)
def test_the_live_claims_about_places_hold_on_the_services_recorded_replies(newcomer, server, kind):
    server.answer = Recordings()
    apply_starter(newcomer, server.url)
    check_place(newcomer, RealServices.places[kind])
