"""What is failing is said to be, wherever somebody would look."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from claims.config import AGENTS
from claims.console import presets
from orgs.models import Availability, Job
from tests.claims.llm.providers import ENVIRON, Failure, Model, literal_verdict, replying
from tests.console.visitors import Visitor
from tests.grading.graders.llm.kit import use
from tests.tenants import CHARGE, SWITCH, grades, source


@pytest.fixture
def model(server):
    return Model("openai", server, literal_verdict)


def test_a_fallback_is_named_on_the_record_the_agents_the_overview_and_the_api(newcomer, model):
    use(newcomer, model.preset(), rest=[{"type": "local"}])
    model.script = lambda asked: Failure(401)
    admin = Visitor(newcomer, "admin")
    record = newcomer.verify(f"{CHARGE} {SWITCH}")
    for claim in record["claims"]:
        [failure] = claim["grader_failures"]
        assert (claim["grade"], claim["grader"]["name"], failure["agent"]["name"]) == ("verified", "literal", "main")
        assert "HTTP 401" in failure["explanation"]
    newcomer.check(newcomer.export(record))
    page = admin.open("record", record["id"]).text
    assert ("A fallback graded 2 claims" in page, "“main” failed, so “literal” took over" in page) == (True, True)
    for name in "agents", "overview":
        assert "HTTP 401; check the preset's credentials" in admin.open(name).text

    model.script = literal_verdict
    record = newcomer.verify(CHARGE)
    assert (record["claims"][0]["grader"]["models"], record["claims"][0]["grader_failures"]) == (["model-1"], [])
    assert "Grader main model-1" in admin.open("record", record["id"]).text
    assert "failing" not in (admin.open("agents").text + admin.open("overview").text).lower().replace(
        "connectors f", ""
    )


def test_an_extractors_fallback_is_named_too(newcomer, model):
    agents = {"presets": {"main": model.preset()}, "extractors": [{"preset": "main"}, {"type": "local"}]}
    newcomer.apply([source()], agents=agents, environ=ENVIRON)
    model.script = lambda asked: Failure(401)
    admin = Visitor(newcomer, "admin")
    record = newcomer.verify(CHARGE)
    assert (record["extractor"]["kind"], record["extractor_failures"][0]["agent"]["name"]) == ("local", "main")
    assert "The extractor “main” failed" in admin.open("record", record["id"]).text
    assert "The LLM “main” is failing" in admin.open("overview").text
    newcomer.check(newcomer.export(record))


def test_a_claim_names_the_grader_of_its_own_grading_after_the_chain_has_changed(newcomer, model):
    newcomer.apply([source("a", CHARGE)], [source("b", SWITCH)])
    record = newcomer.verify(f"{CHARGE} {SWITCH}")
    use(newcomer, model.preset(), [source("a", CHARGE)], [source("b", f"{SWITCH} Test it yearly.")])
    assert [claim["grader"]["name"] for claim in newcomer.refreshed(record)["claims"]] == ["literal", "main"]


def test_a_providers_words_are_kept_only_where_an_erasure_finds_them(newcomer, model):
    use(newcomer, model.preset(), rest=[{"type": "local"}])
    model.script = lambda asked: Failure(400, f"Cannot handle: {CHARGE}")
    assert CHARGE[:-1] in newcomer.verify(CHARGE)["claims"][0]["grader_failures"][0]["explanation"]
    with newcomer.scope():
        assert Availability.objects.get().message == "The model “main” could not be used: HTTP 400."


@pytest.fixture
def connected(tenant, admin, model, monkeypatch):
    """The page after choosing a provider, pasting a key and pressing Test."""
    provider = presets.ProviderChoice("OpenAI", "openai", "model-1", model.server.url)
    monkeypatch.setitem(presets.PROVIDERS, "openai", provider)
    monkeypatch.setattr("connectors.llm.presets.rejects_overflow", lambda host: True)
    page = admin.open("agents").follow("Add an LLM grader").press("Test", {"provider": "openai", "key": " sk-1 "})
    assert "Testing…" in page.text
    return page


def test_an_llm_is_connected_tested_and_put_in_the_chain(tenant, admin, model, connected):
    tenant.work()
    page = admin.get(connected.path)
    assert ("Passed It graded both claims rightly" in page.text, len(page.all("//*[@class='sample']"))) == (True, 2)
    assert [request.headers["authorization"] for request in model.requests] == ["Bearer sk-1"]
    page.press("Use it", {"way": "first"})
    assert tenant.verify(CHARGE)["claims"][0]["grader"]["name"] == "openai"


def test_by_default_the_llm_gets_only_what_the_local_grader_is_unsure_of(tenant, admin, connected):
    tenant.work()
    admin.get(connected.path).press("Use it")
    with tenant.scope():
        chain = [(link.preset or link.type, link.escalate_below) for link in AGENTS.current().spec.graders]
    assert chain == [("local", 0.9), ("openai", None), ("local", None)]


def test_a_wrong_key_fails_the_test_until_it_is_mended(tenant, admin, model, connected):
    model.script = lambda asked: Failure(401)
    tenant.work()
    page = admin.get(connected.path)
    assert ("check the preset's credentials" in page.text, "Use it" in page.text) == (True, False)
    model.script = literal_verdict
    page.press("Test")
    tenant.work()
    assert "No failed calls" in admin.get(connected.path).text


def test_a_model_that_verifies_a_false_claim_fails_the_test(tenant, admin, model, connected):
    model.script = replying(quote="The reading room opens at 9 am on weekdays.")
    tenant.work()
    page = admin.get(connected.path)
    assert ("graded a claim wrongly" in page.text, "Use it" in page.text) == (True, False)
    assert "Failed its test" in admin.open("agents").text


def test_each_provider_on_offer_makes_a_preset(admin):
    for name in presets.PROVIDERS:  # No job is run, so nothing is called.
        assert admin.open("connect-llm").press("Test", {"provider": name, "key": "k"}).status == 200


def test_a_misnamed_text_field_fails_until_results_are_read(newcomer, server):
    result = {"id": "1", "body": CHARGE, "effective": "2025-01-02", "revision": "1"}
    server.answer = lambda request: (200, [result] if "refrigerant" in request.path else [])
    stored = {"id": "kb", "title": "Notes", "connector": "kb"}
    newcomer.apply([stored], connectors=[{"id": "kb", "type": "rest", "url": server.url}])
    admin = Visitor(newcomer, "admin")
    record = newcomer.verify(CHARGE)
    asked = len(server.requests)
    newcomer.work("probe_connector", early=True)
    assert (grades(record), newcomer.standing(record)["stale"], len(server.requests)) == (["refused"], False, asked)
    admin.open("connector", "kb").press("Test")
    newcomer.work("try_connector")
    page = admin.open("connector", "kb").text
    assert ("Failing" in page, "no text at `text`" in page, "Passed" in page) == (True, True, False)

    admin.open("edit-connector", "kb").press("Save", {"f.fields.text": "body"})
    assert grades(newcomer.refreshed(record)) == ["verified"]
    assert "No failures" in admin.open("connectors").rows[0]


def test_a_store_that_then_finds_nothing_is_trusted_again_after_an_hour_of_searches(newcomer, server):
    server.answer = lambda request: (200, [{"id": "1", "body": CHARGE}] if "refrigerant" in request.path else [])
    stored = {"id": "kb", "title": "Notes", "connector": "kb"}
    newcomer.apply([stored], connectors=[{"id": "kb", "type": "rest", "url": server.url}])
    for _ in range(3):
        newcomer.verify(CHARGE)
    failed_at = timezone.now()
    second_of_two = []
    for minutes in (31, 61):
        with time_machine.travel(failed_at + timedelta(minutes=minutes)):
            newcomer.verify("The pump weighs 5 kg.")
            second_of_two += grades(newcomer.verify("The pump weighs 6 kg."))
    assert second_of_two == ["refused", "unconfirmed"]


def test_a_test_that_finds_nothing_is_not_called_passed(tenant, admin, server):
    server.answer = lambda request: (200, [])
    tenant.apply([source()], connectors=[{"id": "kb", "type": "rest", "url": server.url}])
    admin.open("connector", "kb").press("Test")
    tenant.work("try_connector")
    page = admin.open("connector", "kb").text
    assert ("Passed" in page, "test it with a claim that it holds" in page) == (False, True)


def test_a_failing_webhook_is_shown_so_and_a_replay_takes_over(tenant, admin, server):
    hook = {"id": "desk", "url": server.url, "secret": "${H}", "events": ["verification.completed"]}
    tenant.apply([source()], webhooks=[hook], environ={"H": "A" * 32})
    server.answer = lambda request: (500, {})
    tenant.verify(CHARGE)
    for _ in range(2):
        tenant.work("deliver", early=True)
    page = admin.open("deliveries")
    on_a_phone = " ".join(page.all("//tbody//td[not(contains(@class, 'extra'))]"))
    assert ("HTTP 500" in on_a_phone, "Failing, retrying" in on_a_phone) == (True, True)
    assert ("Failing" in admin.open("webhooks").rows[0], "“desk” is failing" in admin.open("overview").text) == (
        True,
        True,
    )
    server.answer = lambda request: (200, {})
    page.press("Replay")
    tenant.work("deliver", early=True)
    with tenant.scope():
        assert (len(server.requests), Job.objects.filter(kind="deliver").count()) == (3, 0)
    assert "No failures" in admin.open("webhooks").rows[0]
