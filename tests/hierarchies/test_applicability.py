import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from hierarchies.applicability import Fit, fit
from tests.console.visitors import Visitor
from tests.tenants import SWITCH, grades, problem, source, visit
from truthlock.core.errors import InvalidInputError

LATE = SWITCH.replace("29", "31")
CASES = {"model": ["P40", "P60"], "serial": {"from": 1000, "to": 1999}}


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ({"model": "P40", "serial": "1000"}, Fit.IN),
        ({"Model": "p-60", "serial": "01999", "plan": "any"}, Fit.IN),
        ({"model": "P40", "serial": "2000"}, Fit.OUT),
        ({"model": "P400"}, Fit.OUT),
        ({"model": "P40"}, Fit.UNKNOWN),
        ({"model": "P40", "serial": "A1200"}, Fit.UNKNOWN),
        ({}, Fit.UNKNOWN),
    ],
)
def test_one_name_rules_out_and_all_rule_in(scope, expected):
    assert fit(CASES, scope) is expected


@pytest.mark.parametrize(
    ("listed", "value", "expected"),
    [
        ("1000-1999", "1200", Fit.UNKNOWN),
        ("1000 and up", "1200", Fit.UNKNOWN),
        ("1200", "01200", Fit.IN),
        ("1,200", "1200.0", Fit.IN),
        ("5", "-5", Fit.OUT),
        ("R-5", "R\u20115", Fit.IN),
    ],
)
def test_no_source_is_ruled_out_by_a_spelling(listed, value, expected):
    assert fit({"name": [listed]}, {"name": value}) is expected


@pytest.fixture
def scoped(newcomer):
    newcomer.apply([source("bulletin", LATE, applies_to={"serial": {"from": 1000}})], [source()])
    return newcomer


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ({"serial": 1200}, ["contradicted", "verified"]),
        ({"serial": 999}, ["verified", "contradicted"]),
        (None, ["contradicted", "supported"]),
    ],
)
def test_the_scope_decides_which_source_holds(scoped, scope, expected):
    assert [grades(scoped.verify(claim, scope=scope))[0] for claim in (SWITCH, LATE)] == expected


def test_an_open_scope_is_given_as_the_reason(scoped):
    [claim] = scoped.verify(LATE)["claims"]
    assert (claim["reason"], claim["evidence"][0]["may_not_apply"]) == ("unknown_scope", True)


def test_the_scope_is_signed_kept_in_a_refresh_and_withheld_like_any_text(scoped):
    record = scoped.verify(LATE, scope={"serial": 123456})
    assert "123456" in str(scoped.export(record))
    assert "123456" not in str(withheld := scoped.export(record, "everything"))
    assert scoped.check(withheld).header.verification == record["id"]
    scoped.apply([source("bulletin", LATE, applies_to={"serial": {"to": 5000}})], [source()])
    assert scoped.standing(record)["claims"][0]["stale"]
    refreshed = scoped.refreshed(record)
    assert (grades(refreshed), refreshed["scope"]) == (["contradicted"], {"serial": "123456"})


@pytest.mark.parametrize("condition", [{}, [], {"from": 2, "to": 1}, {"from": 1, "until": 5}, {"from": "A1"}])
def test_a_condition_that_cannot_be_meant_is_refused(newcomer, condition):
    with pytest.raises(InvalidInputError, match="applies_to"):
        newcomer.apply([source(applies_to={"serial": condition})])


@pytest.mark.parametrize("scope", [{"serial": [1]}, {"serial": None}, {"": "1"}, "P40"])
def test_a_scope_has_one_value_for_each_name(tenant, scope):
    assert problem(tenant.call("POST", "verifications", {"response": LATE, "scope": scope}))[0] == 422


def test_the_cases_are_edited_in_the_console(scoped):
    page = Visitor(scoped, "operator").open("edit-source", "bulletin")
    assert page.value("applies_to").strip() == "serial: from 1000"
    assert "needs a name of its own" in page.press("Save", {"applies_to": "P40"}).text
    assert "with no comma" in page.press("Save", {"applies_to": "serial: 1,000 to 1,999"}).text
    page.press("Save", {"applies_to": "model: P40, P60\r\nserial: 1000–1999"})
    assert scoped.get("sources/bulletin")["applies_to"] == CASES


def test_a_form_or_a_replacement_that_does_not_touch_the_cases_keeps_them(newcomer):
    cases = {"part": ["100-200"], "city": ["Washington, DC", "1,000", 'A "B"']}
    newcomer.apply([source(applies_to=cases)])
    Visitor(newcomer, "operator").open("edit-source", "manual").press("Save", {"revision": "2"})
    newcomer.call("PUT", "sources/manual", {"id": "manual", "tier": "Tier 1", "text": LATE, "revision": "3"})
    assert [newcomer.get("sources/manual")[name] for name in ("revision", "applies_to")] == ["3", cases]


def test_an_upload_gives_the_cases_as_json(tenant):
    form = {
        "id": "new",
        "tier": "Tier 1",
        "applies_to": json.dumps(CASES),
        "file": SimpleUploadedFile("a.md", b"Text."),
    }
    reply = Client().post("/api/v1/sources", form, headers={"Authorization": f"Bearer {tenant.key()}"})
    assert reply.json()["applies_to"] == CASES


@pytest.mark.parametrize("scope", [None, {"serial": 123456}])
def test_the_public_page_says_that_there_is_a_scope_and_never_shows_it(scoped, scope):
    address = f"/verify/{scoped.verify(LATE, scope=scope)['attestation']['verify_code']}"
    html = visit(address, "text/html").text
    data = visit(address)
    assert ("graded for one case" in html) is data.json()["is_scoped"] is bool(scope)
    assert "123456" not in html + data.text
