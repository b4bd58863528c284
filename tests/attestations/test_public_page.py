from dataclasses import replace
from urllib.parse import quote

import pytest
from django.test import Client
from django.utils import timezone

from attestations import signing
from attestations.models import Attestation
from attestations.records.codes import new_code, normalize
from claims.models import Text
from orgs.roles import COMMAND_LINE
from tests.tenants import CHARGE, SWITCH, UNKNOWN, grades, problem, source, visit

WRONG = SWITCH.replace("29", "31")


def address(record):
    return f"/verify/{record['attestation']['verify_code']}"


def page(record, query=""):
    return visit(address(record) + query, "text/html").content.decode()


def test_a_code_is_found_however_it_is_typed():
    assert normalize(" abcd efgh-o0Il\n1234 ") == "ABCD-EFGH-0011-1234"
    assert len({normalize(new_code().lower()) for _ in range(100)}) == 100


@pytest.mark.parametrize("typed", ["abcd efgh", "https://example.org/verify/ABCD-EFGH/"])
def test_the_form_leads_to_the_codes_page(database, typed):
    assert visit(f"/verify?code={quote(typed)}")["Location"] == "/verify/ABCD-EFGH"


def test_the_page_shows_claims_and_reasons_and_no_word_of_a_source(tenant):
    record = tenant.verify(f"{WRONG} It has 4 <script>alert(1)</script> feet.")
    html = page(record)
    data = visit(address(record)).content.decode()
    assert all(words in html for words in (WRONG, "A source in force says otherwise.", "data:image/svg+xml"))
    assert "<script" not in html
    assert not any(secret in shown for secret in ("29 bar", "Another number") for shown in (html, data))


def test_an_old_code_says_that_it_was_superseded_and_how_it_stood(tenant):
    record = tenant.verify(CHARGE)
    then = quote(timezone.now().isoformat())
    tenant.apply([source(superseded_by=["new"]), source("new", CHARGE.replace("4.2", "3.9"))])
    assert "Out of date" in page(record)
    newer = tenant.refreshed(record)
    assert all(words in page(record) for words in ("was superseded on", "A source that it relied on was superseded."))
    now = visit(address(record)).json()
    past = visit(f"{address(record)}?at={then}").json()
    assert (now["status"], grades(now), len(now["chain"])) == ("superseded", ["contradicted"], 2)
    assert (past["status"], grades(past), past["stale"]) == ("current", ["verified"], False)
    assert problem(visit(f"{address(newer)}?at={then}")) == (404, "not_yet_issued")
    assert problem(visit(f"{address(record)}?at=soon")) == (422, "invalid_input")


def test_a_reviewers_rationale_is_not_public(tenant):
    record = tenant.verify(UNKNOWN)
    tenant.decision("display", record)
    tenant.rule(tenant.open_reviews()[0], "verified", "The private drawing says so.")
    assert ("A reviewer ruled" in page(record), "private drawing" in page(record)) == (True, False)


@pytest.mark.parametrize(
    ("pasted", "match"),
    [(f"{CHARGE}\n{SWITCH}", "exact"), (f"{CHARGE}\r\n{SWITCH} ", "apart_from_spacing"), (CHARGE, "different")],
)
def test_a_visitor_can_compare_a_text(tenant, pasted, match):
    record = tenant.verify(f"{CHARGE}\n{SWITCH}")
    reply = Client(enforce_csrf_checks=True).post(
        address(record), {"text": pasted}, headers={"Accept": "application/json"}
    )
    assert reply.json()["match"] == match


def test_an_organization_can_show_only_grades_or_nothing(tenant):
    record = tenant.verify(CHARGE)
    tenant.apply([source()], records={"public_page": "grades"}, labels={"verified": {"text": "Confirmed"}})
    assert ("Confirmed" in page(record), "refrigerant" in page(record)) == (True, False)
    tenant.apply([source()], records={"public_page": "off"})
    for query in "", "?at=soon":
        assert visit(address(record) + query).json() == visit(f"/verify/NO-SUCH-CODE{query}").json()


def test_the_callers_own_evidence_is_marked(newcomer):
    newcomer.apply(hierarchy={"request_documents": {}})
    record = newcomer.verify(UNKNOWN, documents=[{"text": UNKNOWN, "effective": "2025-01-01", "revision": "1"}])
    assert "Evidence supplied by the caller" in page(record)


def test_the_page_warns_of_a_revoked_key(tenant):
    record = tenant.verify(CHARGE)
    with tenant.scope():
        signing.revoke(signing.active_key().kid, actor=COMMAND_LINE)
    assert ("has been revoked" in page(record), "was invalidated" in page(record)) == (True, False)
    assert visit(address(record)).json()["invalidated"] is tenant.standing(record)["invalidated"] is True


def test_a_visitor_is_rate_limited(database, settings, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    settings.LIMITS = replace(settings.LIMITS, public_requests_per_minute=2)
    replies = [Client(REMOTE_ADDR="203.0.113.9").get("/verify/GUESS") for _ in range(3)]
    assert [reply.status_code for reply in replies] == [404, 404, 429]
    assert 0 < int(replies[-1]["Retry-After"]) <= 60


def test_a_text_that_was_changed_in_the_database_is_not_called_valid(tenant):
    record = tenant.verify(CHARGE)
    with tenant.scope():
        Text.objects.update(utf8=CHARGE.replace("4.2", "42").encode())
    assert "The signature does not match this record" in page(record)
    assert grades(visit(address(record)).json()) == ["refused"]


def test_an_invalidation_that_was_undone_in_the_database_is_not_called_valid(tenant, monkeypatch):
    record = tenant.verify(CHARGE)
    tenant.invalidate(record)
    assert visit(address(record)).json()["signature"]["state"] == "valid"
    stored = Attestation.from_db

    def edited(*row):  # The triggers refuse the edit itself.
        link = stored(*row)
        link.cause = link.cause and "ruling"
        return link

    monkeypatch.setattr(Attestation, "from_db", edited)
    shown = visit(address(record)).json()
    assert (shown["signature"]["state"], shown["grade"]) == ("invalid", "refused")


def test_a_comparison_needs_a_text_that_could_be_an_answer(tenant):
    path = address(tenant.verify(CHARGE))
    assert problem(visit(path, form={"txt": CHARGE})) == (422, "invalid_input")
    assert problem(visit(path, form={"text": "a" * 1_300_000})) == (413, "limit_exceeded")
    assert problem(Client().post(path, {"text": CHARGE}, "application/json")) == (415, "unsupported_media_type")
