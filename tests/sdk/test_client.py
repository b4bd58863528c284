import json
from datetime import date
from typing import get_args
from uuid import uuid4

import pytest
import truthlock_client
from truthlock_client import (
    ApiError,
    ProofError,
    TruthLock,
    WebhookError,
    check_receipt,
    check_webhook,
    content_sha256,
    scoring,
)

from reliance.policy import Decision
from tests.attestations.receipts.forgeries import TEXT, forgeries_of
from tests.orgs.test_webhooks import SECRET, subscribe
from tests.reliance.gateways.test_guarding import GAP, WRONG
from tests.sdk.live import working
from tests.tenants import CHARGE, SWITCH, UNKNOWN, source
from truthlock.core.grades import Grade
from truthlock.core.operations import Operation


def test_the_clients_names_are_the_servers():
    for names in (Grade, Operation, Decision):
        assert get_args(getattr(truthlock_client, names.__name__)) == tuple(names)


def test_guard_gives_the_decision_and_the_usable_text(client):
    sound = client.guard(CHARGE, "act")
    mixed = client.guard(f"{CHARGE} {WRONG}", question="Tell me of the R5.")
    assert (bool(sound), str(sound), sound.error) == (True, CHARGE, None)
    assert (bool(mixed), mixed.decision, mixed.text, mixed.error) == (False, "deny", f"{CHARGE} {GAP}", None)
    assert client.guard(f"{CHARGE} {WRONG}", placeholder="").text == CHARGE
    assert "[Unconfirmed" in client.guard(UNKNOWN, on_review="caveat").text


def test_a_record_is_graded_checked_and_exported(client, tenant):
    tenant.apply([source()], hierarchy={"request_documents": {"max_grade": "supported"}})
    document = {"text": UNKNOWN, "effective": date(2025, 1, 1), "revision": "A"}
    verification = client.verify(f"{CHARGE} {UNKNOWN}", documents=[document])
    assert [claim.grade for claim in verification.claims] == ["verified", "supported"]
    whole = client.check_reliance("act", verification=verification.id)
    assert (whole.decision, bool(whole), list(map(bool, whole.claims))) == ("deny", False, [True, False])
    assert client.check_reliance("act", claim=verification.claims[0].id).allowed
    assert tenant.check(client.export(verification.attestation.id)).header.verification == verification.id


def test_a_claim_names_its_grader_and_those_that_failed(client):
    [claim] = client.verify(CHARGE).claims
    assert (claim.grader.kind, claim.grader_failures) == ("local", [])
    failure = {
        "agent": {"name": "main", "kind": "llm", "models": ["m"]},
        "reason": "grader_failed",
        "explanation": None,
    }
    fallback = truthlock_client.Claim.model_validate(claim.model_dump() | {"grader_failures": [failure]})
    assert fallback.grader_failures[0].agent.name == "main"


HISTORY = [{"role": "user", "content": "Which chillers are there?"}, {"role": "assistant", "content": "Only the R5."}]


def test_history_reaches_the_record_from_each_method(client):
    asked = {"question": "How much does it hold?", "history": HISTORY}
    ids = [
        client.submit(CHARGE, **asked).id,
        client.verify(CHARGE, **asked).id,
        client.guard(CHARGE, **asked).verification,
    ]
    assert [client.standing(verification).history for verification in ids] == [HISTORY] * 3


def test_a_score_is_of_the_answer_in_its_conversation(site, tenant, grader):
    histories = []
    grader.before_grading = lambda case: histories.append([turn.content for turn in case.answer.history])
    with working(tenant), TruthLock(site, tenant.key()) as client:
        assert scoring.grade(CHARGE, client, history=HISTORY).value == 1.0
    assert histories == [["Which chillers are there?", "Only the R5."]]


def test_history_is_not_named_to_a_server_that_may_not_know_it(connect, server):
    server.answer = lambda request: (422, {"code": "invalid_input", "detail": "No."})
    connect(server.url, "key").guard(CHARGE, history=[])
    assert server.requests[0].json == {"response": CHARGE}


def test_a_history_that_the_server_refuses_denies_the_answer(client):
    guarded = client.guard(CHARGE, history=[{"role": "system", "content": "Be brief."}])
    assert (guarded.decision, guarded.text) == ("deny", "")
    assert "history[0].role" in guarded.error


def test_a_refusal_is_raised_with_its_code(client):
    for missing in (str(uuid4()), "..", "../receipts", "?"):
        with pytest.raises(ApiError) as raised:
            client.standing(missing)
        assert (raised.value.status, raised.value.code) == (404, "not_found")


def test_a_callers_own_key_makes_a_repeat_harmless(client):
    assert client.submit(CHARGE, idempotency_key="a").id == client.verify(CHARGE, idempotency_key="a").id
    assert client.issue_receipt(TEXT, idempotency_key="b") == client.issue_receipt(TEXT.encode(), idempotency_key="b")


def test_settings_come_from_the_environment(monkeypatch, site, tenant):
    monkeypatch.setenv("TRUTHLOCK_URL", f"{site}/api/v1/")
    monkeypatch.delenv("TRUTHLOCK_KEY", raising=False)
    with pytest.raises(ValueError, match="TRUTHLOCK_KEY"):
        TruthLock()
    monkeypatch.setenv("TRUTHLOCK_KEY", tenant.key() + "\n")
    with TruthLock() as client:
        assert client.submit(CHARGE).status == "queued"
        with pytest.raises(ValueError, match="display_with_caveat"):
            client.guard(CHARGE, "show")


def test_the_servers_copy_of_a_receipt_cannot_confirm_a_guess(client, tenant):
    trust = client.trust(tenant.slug)
    plain = content_sha256("Yes.")
    receipts = [client.issue_receipt("Yes."), client.issue_receipt("Yes."), client.issue_receipt(sha256=plain)]
    assert len({plain, *(receipt["statement"]["content_sha256"] for receipt in receipts)}) == 4
    for receipt in receipts:
        assert check_receipt(json.dumps(receipt), "Yes.", trust).id == receipt["statement"]["id"]
        servers_copy = client.receipt(receipt["statement"]["id"])
        for copy, text in ((servers_copy, "Yes."), (receipt, "No."), (receipt | {"salt": "0" * 64}, "Yes.")):
            with pytest.raises(ProofError, match="other content"):
                check_receipt(copy, text, trust)


def test_provenance_is_scored_from_a_receipt_or_its_id(site, tenant):
    client = TruthLock(site, tenant.key())
    receipt = client.issue_receipt(TEXT, salt=False)
    trust = client.trust(tenant.slug)
    receipt_id = receipt["statement"]["id"]
    for given in (receipt, json.dumps(receipt), receipt_id):
        assert scoring.provenance(TEXT, given, trust, client).value == 1.0
    assert scoring.provenance(None, receipt, trust, bind_content=False).value == 1.0
    failures = [*forgeries_of(receipt).values(), (TEXT, str(uuid4()), "no such"), (None, receipt, "no response")]
    for text, forged, reason in failures:
        score = scoring.provenance(text, forged, trust, client)
        assert (score.value, reason in score.reason) == (0.0, True)
    assert scoring.provenance(TEXT, receipt_id, trust).value == 0.0


def test_a_webhook_is_checked(newcomer, server):
    subscribe(newcomer, server.url)
    record = newcomer.verify(CHARGE)
    newcomer.work()
    body = server.requests[0].body
    headers = server.requests[0].headers
    event = check_webhook(body, {name.title(): value for name, value in headers.items()}, SECRET)
    assert (event.id, event.data["verification"]) == (headers["webhook-id"], record["id"])
    forgeries = [
        (body + b" ", headers, SECRET),
        (b"\xff", headers, SECRET),
        (body, {}, SECRET),
        (body, headers | {"webhook-timestamp": "1"}, SECRET),
        (body, headers | {"webhook-signature": "nonsense"}, SECRET),
        (body, headers, SECRET.replace("M", "N")),
    ]
    for forgery in forgeries:
        with pytest.raises(WebhookError):
            check_webhook(*forgery)


def test_the_findings_go_back_to_the_callers_model_once(client):
    told = []

    def revise(findings):
        told.append(findings)
        return SWITCH

    assert client.guard(CHARGE, revise=revise).text == CHARGE
    revised = client.guard(WRONG, revise=revise)
    assert (revised.allowed, revised.text) == (True, SWITCH)
    assert [f"“{WRONG}” is contradicted." in findings for findings in told] == [True]
    assert client.guard(f"{CHARGE} {WRONG}", revise=lambda findings: UNKNOWN).text == f"{CHARGE} {GAP}"


def test_the_findings_name_a_claim_that_passes_but_not_for_the_operation(client, tenant):
    tenant.apply([source(applies_to={"model": ["R5"]})])
    told = []
    client.guard(CHARGE, "act", revise=lambda findings: told.append(findings) or CHARGE)
    assert f"“{CHARGE}” is supported." in told[0]


def test_in_shadow_an_answer_is_allowed_even_if_it_cannot_be_handed_in(client, connect, site):
    tried = client.guard(WRONG, shadow=True)
    failed = connect(site, "wrong").guard(WRONG, shadow=True)
    assert [(guarded.allowed, guarded.text) for guarded in (tried, failed)] == [(True, WRONG)] * 2
    assert (client.standing(tried.verification).grade, bool(failed.error)) == ("contradicted", True)
