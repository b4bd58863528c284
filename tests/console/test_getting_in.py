"""Links, invitations, passwords and second factors."""

import re
from datetime import timedelta
from unittest.mock import Mock

import pytest
import time_machine
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialLogin
from django.core import mail
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from interfaces.cli.main import run
from orgs.accounts import access, sign_in
from orgs.console.adapters import SingleSignOn
from orgs.console.tags import with_code
from orgs.models import Person
from orgs.roles import COMMAND_LINE
from tests.console.visitors import PASSWORD, Visitor, add_member, code_of, new_email, turn_on_second_factor
from tests.tenants import CHARGE, Tenant

SITE = "https://truthlock.example"


@pytest.fixture
def outbox(settings):
    settings.SENDS_MAIL = True
    settings.PUBLIC_URL = SITE
    settings.EMAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
    mail.outbox = []
    return mail.outbox


def link_in(message):
    return re.search(rf"{SITE}(\S+)", message.body)[1]


def invite(admin, email, role="reviewer"):
    return admin.open("invite").press("Invite", {"email": email, "role": role})


def with_password(tenant, role="reviewer"):
    person = add_member(tenant, role)
    person.set_password(PASSWORD)
    person.save()
    return person


def test_the_demo_link_signs_an_admin_in_once(tenant):
    with tenant.scope():
        link = sign_in.admin_link(new_email(), site="")
    visitor = Visitor(tenant)
    visitor.get(link)  # Only looking does not use it up.
    assert visitor.get(link).press("Sign in").path == visitor.url("overview")
    assert visitor.open("members").status == 200
    assert Visitor().get(link).status == 404


def test_a_link_expires_and_a_newer_one_replaces_it(tenant):
    person = add_member(tenant, "auditor")
    older, newer = (sign_in.new_link(person, site="") for _ in range(2))
    assert [Visitor().get(address).status for address in (older, newer)] == [404, 200]
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert Visitor().get(newer).status == 404


def test_a_link_can_set_a_password_and_a_weak_one_does_not_use_it_up(tenant):
    person = add_member(tenant, "auditor")
    refused = Visitor().get(sign_in.new_link(person, site="")).press("Sign in", {"password": "short"})
    assert (refused.status, "too short" in refused.text) == (422, True)
    refused.press("Sign in", {"password": PASSWORD})
    assert Visitor().sign_in(person.email.upper()).path.endswith("/overview")


def test_the_command_prints_a_link_for_a_known_person_or_a_founder(database, capsys):
    email = new_email()
    assert run(["members", "link", email]) == 1
    assert "--founder" in capsys.readouterr().err
    assert run(["members", "link", email, "--founder", "--site", f"{SITE}/"]) == 0
    home = Visitor().get(capsys.readouterr().out.strip().removeprefix(SITE)).press("Sign in")
    assert "New organization" in home.text


def test_a_member_has_no_password_until_they_choose_one(tenant):
    person = add_member(tenant, "admin")
    assert not person.has_usable_password()
    assert "not correct" in Visitor().sign_in(person.email).text


def test_guessing_at_a_password_is_stopped(tenant):
    person = with_password(tenant)
    visitor = Visitor()
    for _ in range(5):
        visitor.sign_in(person.email, "not the password")
    assert "Too many" in visitor.sign_in(person.email).text


def test_an_invitation_is_mailed_and_works_once(admin, outbox):
    email = new_email()
    page = invite(admin, email.upper())
    link = link_in(outbox[0])
    assert (outbox[0].to, link in page.reply.content.decode()) == ([email], False)
    assert Visitor().get(link).press("Accept", {"password": PASSWORD}).path == admin.url("overview")
    assert Visitor().get(link).status == 404
    assert any(row.startswith(f"{email} Reviewer") for row in admin.open("members").rows)


def test_an_invitation_that_cannot_be_mailed_is_not_left_open(admin, outbox, settings, monkeypatch):
    def refuse(*args):
        raise ConnectionRefusedError

    monkeypatch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", refuse)
    page = invite(admin, "pat@example.com")
    assert (page.status, page.value("email")) == (422, "pat@example.com")
    assert admin.open("invitations").rows == []


def test_an_invitation_that_cannot_be_mailed_leaves_the_earlier_one_working(admin, outbox, monkeypatch):
    invite(admin, email := new_email())
    monkeypatch.setattr("orgs.accounts.invitations.send_mail", Mock(side_effect=ConnectionRefusedError))
    assert invite(admin, email).status == 422
    assert Visitor().get(link_in(outbox[0])).status == 200


def test_an_invitation_never_opens_an_account_that_exists(admin, outsider):
    person = add_member(outsider, "admin")
    visitor = Visitor()
    link = invite(admin, person.email).copyable
    assert "Sign in to accept" in visitor.get(link).text
    visitor.get(reverse("account_login"))
    token = visitor.client.cookies["truthlock_csrf"].value
    assert visitor.post(link, {"password": PASSWORD, "csrfmiddlewaretoken": token}).status == 409
    assert not Person.objects.get(pk=person.pk).has_usable_password()

    visitor.client.force_login(person)
    visitor.get(link).press("Accept")
    assert len(visitor.get(reverse("home")).all("//*[contains(@class, 'list-group')]/a")) == 2


def test_an_invitation_is_for_its_address_alone(admin, outsider):
    link = invite(admin, new_email()).copyable
    other = Visitor(outsider, "admin")
    assert "Sign out, and open this link again" in other.get(link).text
    assert other.post(link, {"csrfmiddlewaretoken": other.client.cookies["truthlock_csrf"].value}).status == 403


def test_an_invitation_ends_when_it_is_withdrawn_or_old_or_its_admin_leaves(tenant, admin):
    withdrawn = invite(admin, new_email()).copyable
    admin.open("invitations").press("Withdraw")
    link = invite(admin, new_email()).copyable
    assert [Visitor().get(address).status for address in (withdrawn, link)] == [404, 200]
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        assert Visitor().get(link).status == 404
    with tenant.scope():
        access.remove_member(admin.person.email, actor=COMMAND_LINE)
    assert Visitor().get(link).status == 404


OWNERS = {"password": "the owner's own password"}


def test_a_link_does_not_leave_an_unproven_account_without_a_password(admin):
    email = new_email()
    Visitor().get(invite(admin, email).copyable).press("Accept", {"password": PASSWORD})
    refused = Visitor().get(sign_in.new_link(Person.objects.get(email=email), site="")).press("Sign in")
    assert (refused.status, "choose one now" in refused.text) == (422, True)
    refused.press("Sign in", {"password": PASSWORD})
    assert Visitor().sign_in(email).path == admin.url("overview")


def test_an_unproven_account_is_added_nowhere_else_until_a_link_has_ended_its_password(admin, outsider, capsys):
    email = new_email()
    holder = Visitor(outsider)
    add = ["members", "add", email, "--org", outsider.slug, "--role", "admin"]
    holder.get(invite(admin, email).copyable).press("Accept", {"password": PASSWORD})
    assert (run(add), "owns the address" in capsys.readouterr().err) == (1, True)
    assert holder.open("overview").status == 404
    Visitor().get(sign_in.new_link(Person.objects.get(email=email), site="")).press("Sign in", OWNERS)
    assert "not correct" in Visitor().sign_in(email).text
    assert run(add) == 0
    assert holder.open("overview").path.startswith(reverse("account_login"))


def test_single_sign_on_hands_an_unproven_account_to_the_owner_of_its_address(admin, rf):
    email = new_email()
    holder = Visitor(admin.tenant)
    holder.get(invite(admin, email).copyable).press("Accept", {"password": PASSWORD})
    for verified in (False, True):
        login = SocialLogin(
            Person.objects.get(email=email), email_addresses=[EmailAddress(email=email, verified=verified)]
        )
        SingleSignOn().pre_social_login(rf.get("/"), login)
        assert Person.objects.get(email=email).is_unproven != verified
        assert holder.open("overview").path.startswith(reverse("account_login")) == verified


def test_a_member_who_was_invited_with_no_mail_turns_on_a_second_factor_and_signs_in_with_it(admin):
    email = new_email()
    member = Visitor()
    member.get(invite(admin, email).copyable).press("Accept", {"password": PASSWORD})
    secret, _ = turn_on_second_factor(member)
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        assert Visitor().sign_in(email).press("Sign in", {"code": code_of(secret)}).path == admin.url("overview")


@pytest.mark.parametrize("way", ["link", "reset"])
def test_a_strangers_second_factor_does_not_lock_out_the_owner_of_the_address(admin, request, way):
    email = new_email()
    stranger = Visitor()
    owner = Visitor()
    stranger.get(invite(admin, email).copyable).press("Accept", {"password": PASSWORD})
    turn_on_second_factor(stranger)
    if way == "link":
        page = owner.get(sign_in.new_link(Person.objects.get(email=email), site=""))
        assert "Its second factor ends too" in page.text
        page.press("Sign in", OWNERS)
    else:
        outbox = request.getfixturevalue("outbox")
        owner.get(reverse("account_reset_password")).press("Send the link", {"email": email})
        owner.get(link_in(outbox[0])).press("Change", dict.fromkeys(("password1", "password2"), OWNERS["password"]))
    assert Visitor().sign_in(email, OWNERS["password"]).path == admin.url("overview")
    assert stranger.get(admin.url("overview")).path.startswith(reverse("account_login"))


def test_recovery_codes_follow_the_first_code_with_no_second(tenant):
    _, page = turn_on_second_factor(Visitor(tenant, "reviewer"))
    assert len(page.all("//ul[@class='codes']/li")) == 10


def test_an_open_invitation_is_offered_only_to_the_proven_owner_of_its_address(admin, outsider):
    proven = Visitor(outsider, "auditor")
    unproven = Visitor(outsider, "auditor")
    Person.objects.filter(pk=unproven.person.pk).update(is_unproven=True)
    for visitor in proven, unproven:
        invite(admin, visitor.person.email)
    assert unproven.get(reverse("home")).path == unproven.url("overview")
    assert proven.get(reverse("home")).press("Join Chiller service").path == admin.url("overview")


@pytest.mark.parametrize("name", ["Κέντρο", "服务台", "!!!"])
def test_an_organization_needs_no_latin_letter_in_its_name(admin, name):
    access.set_founder(admin.person.email, is_founder=True)
    assert name in admin.get(reverse("new-organization")).press("Create", {"name": name}).all("//*[@class='lead-in']")


def test_a_password_is_reset_by_a_link_to_the_public_address(tenant, outbox):
    person = add_member(tenant, "reviewer")
    visitor = Visitor()
    for email in (new_email(), person.email):
        visitor.get(reverse("account_reset_password")).press("Send the link", {"email": email})
    assert [mail.to for mail in outbox] == [[person.email]]
    visitor.get(link_in(outbox[0])).press("Change", {"password1": PASSWORD, "password2": PASSWORD})
    assert Visitor().sign_in(person.email).path.endswith("/overview")


def test_too_many_resets_get_a_page_of_the_console(outbox, database):
    visitor = Visitor()
    typed = {"email": new_email()}
    pages = (visitor.get(reverse("account_reset_password")).press("Send the link", typed) for _ in range(30))
    assert "Too many tries" in next(page for page in pages if page.status == 429).text


def test_a_command_in_a_message_is_shown_as_code_and_markup_as_text():
    assert with_code("Run `a <b>`, not <i>.") == "Run <code>a &lt;b&gt;</code>, not &lt;i&gt;."


def test_without_mail_the_reset_page_says_what_to_do(database):
    assert "truthlock members link" in Visitor().get(reverse("account_reset_password")).text


def test_a_second_factor_guards_both_the_password_and_a_link(tenant):
    person = with_password(tenant)
    visitor = Visitor()
    visitor.sign_in(person.email)
    secret, page = turn_on_second_factor(visitor)
    assert len(page.all("//ul[@class='codes']/li")) == 10
    assert secret not in str(list(Authenticator.objects.filter(user=person).values("data")))

    by_link = Visitor(tenant)
    assert by_link.get(sign_in.new_link(person, site="")).press("Sign in").path == reverse("mfa_authenticate")
    assert by_link.open("overview").path == reverse("mfa_authenticate")
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        asked = Visitor().sign_in(person.email).press("Sign in", {"code": "000000"})
        assert asked.path == reverse("mfa_authenticate")
        assert asked.press("Sign in", {"code": code_of(secret)}).path.endswith("/overview")

    assert run(["members", "link", person.email, "--reset-second-factor"]) == 0
    assert Visitor().sign_in(person.email).path.endswith("/overview")


def test_only_a_founder_makes_an_organization_and_never_over_another(tenant, admin):
    path = reverse("new-organization")
    fresh = Tenant()
    assert admin.get(path).status == 403
    access.set_founder(admin.person.email, is_founder=True)
    taken = admin.get(path).press("Create", {"name": "Mine", "slug": tenant.slug})
    assert (taken.status, taken.value("name"), "is taken" in taken.text) == (422, "Mine", True)
    assert "Science desk, which sends claim text to third parties" in taken.text
    taken.press("Create", {"slug": fresh.slug, "starter": "field-service"})
    fresh.work()
    assert len(fresh.get("sources")["results"]) == 4
    assert "Mine" in admin.get(reverse("organization", args=[fresh.slug])).text


def test_the_api_and_the_public_pages_know_nothing_of_sessions(tenant, admin):
    code = tenant.verify(CHARGE)["attestation"]["verify_code"]
    public = admin.client.post(f"/verify/{code}", {"text": CHARGE})
    assert (public.status_code, public["Referrer-Policy"]) == (200, "no-referrer")
    api = admin.client.get("/api/v1/verifications")
    assert api.status_code == 401
    for reply in (public, api):
        assert not reply.cookies
        assert not hasattr(reply.wsgi_request, "session")


def test_a_stranger_cannot_send_a_large_body(database):
    assert Client().post(reverse("account_login"), {"login": "x" * 1_100_000}).status_code == 413
