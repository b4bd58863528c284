"""A form acts once however often it is sent, and outlasts the sign-in under which it was opened."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.core.cache import cache
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from orgs.accounts import access, sign_in
from tests.console.visitors import PASSWORD, Visitor, a_file, add_member, new_email
from tests.tenants import CHARGE, UNKNOWN, source


def twice(page, button, typed=None):
    return [page.press(button, typed) for _ in range(2)]


def test_the_playground_signs_one_record(tenant, admin):
    first, second = twice(admin.open("playground"), "Grade it", {"response": CHARGE})
    assert (first.path, len(tenant.get("verifications")["results"])) == (second.path, 1)


def test_the_same_answer_from_a_new_page_is_a_new_record(tenant, admin):
    for _ in range(2):
        admin.open("playground").press("Grade it", {"response": CHARGE})
    assert len(tenant.get("verifications")["results"]) == 2


@pytest.mark.parametrize(
    ("name", "button", "typed", "listed"),
    [
        ("new-key", "Create", {"name": "Desk"}, "keys"),
        ("invite", "Invite", {"email": "pat@example.com"}, "invitations"),
        ("new-webhook", "Save", {"f.id": "desk", "f.url": "https://desk.example"}, "webhooks"),
    ],
)
def test_a_secret_is_made_once_and_a_repeat_shows_the_same(admin, name, button, typed, listed):
    first, second = twice(admin.open(name), button, typed)
    assert (first.copyable, len(admin.open(listed).rows)) == (second.copyable, 1)
    assert first.copyable not in str(cache._cache)


def test_a_late_repeat_does_nothing_and_shows_no_secret(admin):
    page = admin.open("new-key")
    key = page.press("Create", {"name": "Desk"}).copyable
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        late = page.press("Create", {"name": "Desk"})
        assert ("sent already" in late.text, key in late.reply.content.decode()) == (True, False)
    assert len(admin.open("keys").rows) == 1


def test_a_repeat_shows_no_secret_to_whoever_uses_the_browser_next(tenant, admin):
    page = admin.open("new-key")
    key = page.press("Create", {"name": "Desk"}).copyable
    admin.client.force_login(add_member(tenant, "auditor"))
    assert key not in page.press("Create", {"name": "Desk"}).reply.content.decode()


def test_a_repeat_waits_for_a_first_sending_that_is_still_at_work(tenant, admin, monkeypatch):
    page = admin.open("new-key")
    is_at_work = threading.Event()
    create_key = access.create_key

    def slowly(**given):
        is_at_work.set()
        threading.Event().wait(0.3)
        return create_key(**given)

    def send():
        try:
            return page.press("Create", {"name": "Desk"}).copyable
        finally:
            connection.close()

    monkeypatch.setattr(access, "create_key", slowly)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(send)
        is_at_work.wait(10)
        assert page.press("Create", {"name": "Desk"}).copyable == first.result()
    assert len(admin.open("keys").rows) == 1


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("tiers", {"f.tiers.0.name": "Books"}),
        ("reliance", {"act.verified": "deny"}),
        ("new-prompt", {"f.name": "field", "f.value": "Chillers."}),
    ],
)
def test_a_change_that_was_saved_is_not_called_a_conflict(admin, name, typed):
    assert [page.status for page in twice(admin.open(name), "Save", typed)] == [200, 200]


def test_a_ruling_that_was_signed_is_not_called_a_conflict(tenant, admin):
    tenant.decision("display", tenant.verify(UNKNOWN))
    ruling = {"grade": "verified", "rationale": "Weighed."}
    assert [page.status for page in twice(admin.open("reviews").follow(UNKNOWN), "Sign", ruling)] == [200, 200]


def test_a_connector_is_ranked_once(tenant, admin):
    tenant.apply([source()], connectors=[{"id": "kb", "type": "rest", "url": "https://kb.example"}])
    twice(admin.open("connect-source"), "Add as a source", {"title": "Notes"})
    assert len(tenant.get("sources")["results"]) == 2


def test_an_upload_is_taken_once_and_another_file_of_its_name_is_no_repeat(admin):
    page = admin.open("add-sources")
    for text in CHARGE, CHARGE, CHARGE.replace("4.2", "4.3"):
        assert page.press("Add", {"uploads": a_file("a.md", text), "undated": "on"}).status == 200
    assert len(admin.open("uploads").rows) == 2


def test_a_refused_form_is_judged_again(tenant, admin):
    page = admin.open("members").follow(admin.person.email)
    assert page.press("Save", {"role": "auditor"}).status == 422
    add_member(tenant, "admin")
    assert page.press("Save", {"role": "auditor"}).status == 200


@pytest.mark.parametrize("first_reply_arrives", [True, False])
def test_a_link_that_works_once_signs_in_whoever_clicks_twice(tenant, admin, first_reply_arrives):
    invitation = admin.open("invite").press("Invite", {"email": new_email()}).copyable
    for link, button in (invitation, "Accept"), (sign_in.new_link(add_member(tenant, "auditor"), site=""), "Sign in"):
        visitor = Visitor()
        page = visitor.get(link)
        cookies = {name: cookie.value for name, cookie in visitor.client.cookies.items()}
        page.press(button, {"password": PASSWORD})
        if not first_reply_arrives:
            visitor.client.cookies.clear()
            visitor.client.cookies.load(cookies)
        assert page.press(button, {"password": PASSWORD}).path == admin.url("overview")


def test_a_form_outlasts_its_sign_in(tenant, admin):
    page = admin.open("playground")
    response = f'{CHARGE}\r\n\r\n<b>"Quoted"</b>'
    del admin.client.cookies["truthlock_session"]
    held = page.press("Grade it", {"response": response})
    assert (held.status, "nothing is lost" in held.text) == (403, True)
    assert admin.get(reverse("signed-in")).status == 204

    admin.get(sign_in.new_link(admin.person, site="")).press("Sign in")  # This changes the CSRF token.
    held = held.press("Send it again", {"response": response})
    assert (held.value("response").splitlines(), "send it now" in held.text) == (response.splitlines(), True)
    assert tenant.get("verifications")["results"] == []
    assert "/records/" in held.press("Send it again").path


def test_a_form_from_another_site_is_not_offered_for_sending(admin):
    reply = admin.client.post(admin.url("new-key"), {"name": "Theirs"}, headers={"Origin": "https://other.example"})
    assert (reply.status_code, b"Theirs" in reply.content) == (403, False)


def test_the_address_of_a_button_says_what_it_is(admin):
    page = admin.open("check-audit")
    assert (page.status, "for a button on another page" in page.text) == (405, True)


def test_a_part_that_loads_after_the_sign_in_has_ended_does_not_take_the_page_away(admin):
    admin.client.logout()
    reply = admin.client.get(admin.url("uploads"), headers={"HX-Request": "true"})
    assert (reply["HX-Retarget"], "HX-Redirect" in reply) == ("#notice", False)
