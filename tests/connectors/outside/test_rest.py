import json
import logging
from datetime import date

import pytest

from interfaces.orgfile.exporting import export_config
from orgs.models import Secret
from tests.connectors.outside import stand_ins
from tests.connectors.outside.kit import AWKWARD, SECRET, asked, refusal, search
from tests.connectors.outside.rigs import playing
from tests.tenants import CHARGE, grades


def test_the_claim_is_one_parameter_and_names_no_secret(org, server):
    config = playing("rest", server)
    for claim in AWKWARD[:3]:
        search(config, claim)
        assert asked(server.requests[-1]) == {"q": claim}
    assert server.requests[-1].headers["authorization"] == f"Bearer {SECRET}"


def test_it_can_post_plain_words(org, server):
    search(playing("rest", server), 'The R5 AND title:"x" NOT* holds', method="POST", send="keywords")
    assert server.requests[0].json == {"q": "r5 title x holds"}


def test_a_very_long_claim_is_still_searched_for(org, server):
    assert search(playing("rest", server), "chiller " * 12_000)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ((200, {"hits": [], "error": "index offline"}), "reported a failure"),
        ((200, {"hits": {}}), "no list at `hits`"),
        ((204, b""), "expected shape"),
        ((302, b"", {"Location": "/login"}), "HTTP 302"),
        ((401, {"message": f"bad key {SECRET}"}), "HTTP 401. Check the credentials"),
    ],
)
def test_a_failure_is_never_no_evidence(org, server, reply, reason):
    assert reason in refusal(playing("rest", server, lambda request: reply))


def test_a_secret_is_never_taken_from_the_servers_environment(org, server, monkeypatch):
    monkeypatch.setenv("SERVERS_OWN", "hush")
    assert "SERVERS_OWN is not stored" in refusal(playing("rest", server), headers={"X-Key": "${SERVERS_OWN}"})
    assert server.requests == []


def test_a_secret_reaches_no_record_log_or_export_even_if_the_store_repeats_it(newcomer, server, caplog):
    def answer(request):
        hit = stand_ins.rest(request)[1]["hits"][0]
        echo = {"id": SECRET, "title": SECRET, "url": f"https://kb.example/a1?key={SECRET}"}
        return 200, {"hits": [hit | echo | {"body": f"# {SECRET}\n\n{CHARGE} Asked with {SECRET}."}]}

    config = playing("rest", server, answer) | {"url": server.url + "/?key=${KB_TOKEN}"}
    with caplog.at_level(logging.DEBUG):
        newcomer.apply([{"id": "articles", "connector": "kb"}], connectors=[config], environ={"KB_TOKEN": SECRET})
        records = [newcomer.verify(CHARGE)]
        server.answer = lambda request: (500, {"error": SECRET})
        records.append(newcomer.verify(CHARGE))
    assert [grades(record) for record in records] == [["verified"], ["refused"]]
    assert asked(server.requests[0])["key"] == SECRET
    with newcomer.scope():
        kept = [export_config(), list(Secret.objects.values_list("ciphertext"))]
    assert SECRET not in json.dumps([records, [newcomer.export(record) for record in records], kept, caplog.text])


@pytest.mark.parametrize(
    "sign",
    [
        {"error": "index offline"},
        {"errors": [{"message": "index offline"}]},
        {"success": False},
        {"status": "error"},
        {"timed_out": True},
        {"_shards": {"failed": 1}},
    ],
)
def test_the_usual_signs_of_failure_count_unless_another_is_named(org, server, sign):
    config = playing("rest", server, lambda request: (200, {"hits": []} | sign))
    assert "reported a failure" in refusal(config, error=None)
    assert search(config, error="fault") == []


def test_the_usual_signs_of_success_are_no_failure(org, server):
    signs = {"error": None, "errors": [], "success": True, "status": 200, "timed_out": False, "_shards": {"failed": 0}}
    assert search(playing("rest", server, lambda request: (200, {"hits": []} | signs)), error=None) == []
    assert search(playing("rest", server, lambda request: (200, [])), error=None, results="@") == []


@pytest.mark.parametrize("facts", [{"superseded_by": "new"}, {"published": "2999-01-01"}, {"published": None}])
def test_revisions_out_of_force_never_crowd_out_the_one_that_holds(org, server, facts):
    hits = [{"id": number, "body": CHARGE, "published": "2020-01-01"} | facts for number in range(30)]
    hits.append({"id": "new", "body": "Its charge is now 5 kg.", "published": "2025-03-01"})
    first, *others = search(playing("rest", server, lambda request: (200, {"hits": hits})))
    assert (first.document, first.stamp.effective, len(others)) == ("new", date(2025, 3, 1), 8)


@pytest.mark.parametrize(
    "fields",
    [
        {"expires": "valid_untill"},
        {"expires": "vaild_until"},
        {"expires": "valid_til"},
        {"superseded_by": "meta.succesor"},
    ],
)
def test_a_misspelt_field_never_lets_an_old_document_pass(newcomer, server, fields):
    hit = stand_ins.rest(None)[1]["hits"][0] | {"valid_until": "2025-04-01", "meta": {"successor": "a2"}}
    config = playing("rest", server, lambda request: (200, {"hits": [hit]}))
    config["fields"] = config["fields"] | fields
    newcomer.apply([{"id": "articles", "connector": "kb"}], connectors=[config], environ={"KB_TOKEN": SECRET})
    record = newcomer.verify(CHARGE)
    assert grades(record) == ["refused"]
    assert "Check its spelling" in record["claims"][0]["explanation"]
