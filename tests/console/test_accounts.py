"""The audit log in words, a required second factor, and rotating the signing key."""

import re
from datetime import timedelta
from pathlib import Path

import time_machine
from django.urls import reverse
from django.utils import timezone

from orgs.console.audit_words import SENTENCES
from tests.console.visitors import PASSWORD, Visitor, add_member, new_email, turn_on_second_factor
from tests.tenants import CHARGE, source


def sentences(admin):
    return admin.open("audit").all("//tbody//td[@class='main']")


def test_the_log_has_sign_ins_passwords_and_second_factors_in_each_organization(tenant, admin, outsider):
    email = new_email()
    member = Visitor()
    member.get(admin.open("invite").press("Invite", {"email": email}).copyable).press("Accept", {"password": PASSWORD})
    add_member(outsider, "auditor", admin.person.email)
    Visitor().sign_in(email, "not the password")
    Visitor().sign_in(email)
    secret, _ = turn_on_second_factor(member)
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        Visitor().sign_in(email).press("Sign in", {"code": "000000"})
    member.get(reverse("mfa_deactivate_totp")).press("Turn it off")
    newer = {"oldpassword": PASSWORD} | dict.fromkeys(("password1", "password2"), f"{PASSWORD}!")
    member.get(reverse("account_change_password")).press("Change", newer).press("Sign out")
    expected = [
        f"Invited {email}, with the role reviewer {admin.person.email}",
        f"Accepted their invitation {email}",
        f"Gave {email} the role reviewer",
        f"Signed in, by an invitation {email}",
        f"Refused a wrong password for {email}",
        f"Signed in, by password {email}",
        f"Turned their second factor on {email}",
        f"Refused a wrong second-factor code for {email}",
        f"Turned their second factor off {email}",
        f"Chose a new password {email}",
        f"Signed out {email}",
    ]
    told = sentences(admin)[: len(expected)][::-1]
    assert [said[: len(start)] for said, start in zip(told, expected, strict=True)] == expected
    exported = b"".join(admin.open("export-audit").reply.streaming_content).decode()
    assert (f"Refused a wrong password for {email}" in exported, PASSWORD in exported, secret in exported) == (
        True,
        False,
        False,
    )
    assert email not in admin.get(f"/console/{outsider.slug}/audit").text


def test_the_log_names_things_and_shows_no_long_id(tenant, admin):
    record = tenant.verify(CHARGE)
    admin.open("new-key").press("Create", {"name": "Desk {role}"})
    admin.open("invite").press("Invite", {"email": "pat@example.com"})
    admin.open("invitations").press("Withdraw")
    tenant.invalidate(record)
    said = " ".join(sentences(admin))
    for named in "API key “Desk {role}”", "invitation of pat@example.com", f"Invalidated record {record['id'][:8]}":
        assert named in said
    assert not re.search(r"[0-9a-f]{8}-[0-9a-f]{4}", said)


def test_every_action_has_a_sentence():
    apps = ("interfaces", "orgs", "attestations", "review", "hierarchies", "claims", "reliance")
    code = "".join(path.read_text() for app in apps for path in (Path(__file__).parents[2] / app).rglob("*.py"))
    actions = set(re.findall(r'\baudit(?:_everywhere)?\(\s*"([\w.]+)"', code))
    assert len(actions) > 30
    assert actions <= SENTENCES.keys()


def test_general_settings_have_a_history(admin):
    admin.open("settings").press("Save", {"f.name": "Renamed", "f.records.retention_days": "30"})
    page = admin.open("settings")
    assert "+ retention_days: 30" in page.follow("Records").follow("Version 2").all("//ins")
    assert "Renamed the organization to Renamed" in page.follow("Name").rows[0]


def test_a_required_second_factor_keeps_a_member_out_until_they_have_one(tenant, admin, outsider):
    required = {"f.sign_in.require_second_factor": "on"}
    member = Visitor(tenant, "operator")
    add_member(outsider, "auditor", member.person.email)
    opened = member.open("remove-source", "manual")
    assert "Turn on your own second factor first" in admin.open("settings").press("Save", required).text
    turn_on_second_factor(admin)
    assert admin.open("settings").press("Save", required).status == 200
    held = opened.press("Remove")
    for page in member.open("records"), held:
        assert (page.status, "A second factor is required" in page.text) == (403, True)
    assert (member.get(f"/console/{outsider.slug}/records").status, len(tenant.get("sources")["results"])) == (200, 1)
    turn_on_second_factor(member)
    assert member.open("records").status == 200
    held.press("Send it again")
    assert tenant.get("sources")["results"] == []


def test_the_organization_file_can_require_a_second_factor(tenant, admin):
    tenant.apply([source()], sign_in={"require_second_factor": True})
    assert admin.open("overview").status == 403


def test_an_admin_rotates_the_key_once_and_old_records_still_check(tenant, admin):
    old = tenant.verify(CHARGE)
    opened = Visitor(tenant, "admin").open("rotate-key")
    admin.open("settings").follow("Rotate the key").press("Rotate")
    assert "has been rotated since" in opened.press("Rotate").text
    active, retired = tenant.jwks()["keys"]
    assert (active["status"], retired["status"]) == ("active", "retired")
    assert tenant.attestation(tenant.verify(CHARGE))["statement"]["key_id"] == active["kid"]
    tenant.check(tenant.export(old))


def test_every_link_of_the_log_opens(admin):
    links = admin.open("audit").html.xpath("//tbody//a/@href")
    assert {admin.get(link).status for link in links} == {200}
