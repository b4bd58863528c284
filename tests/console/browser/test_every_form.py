"""Each form is sent after its sign-in has expired, and then twice. It loses nothing, and acts once."""

from dataclasses import dataclass, field

import lxml.html
import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.urls import reverse

from orgs.accounts import access, sign_in
from orgs.models import Membership, Organization, TenantRow, WatchedJob
from tests.console.browser.test_journeys import PASSWORD, a_file, expect
from tests.console.furnished import ROUTES, arguments, furnish
from tests.tenants import CHARGE

pytestmark = pytest.mark.service


@dataclass
class Sending:
    button: str
    typed: dict = field(default_factory=dict)
    on: str = ""
    """The page that has the form, if that is not the route which takes it."""
    query: str = ""


RULING = {"grade": "contradicted", "rationale": "Not so."}
FORMS = {
    # In an order in which each can be sent.
    "playground": Sending("Grade it", {"response": CHARGE}),
    "repair": Sending("Propose a repair"),
    "export": Sending("Download"),
    "take": Sending("Take", on="review"),
    "review": Sending("Sign the ruling", RULING),
    "ask-review": Sending("Review this claim", on="record", query="claim=2"),
    "review-together": Sending("Sign the rulings", RULING, query="item={waiting}"),
    "publish-draft": Sending("Publish"),
    "upload-labelled": Sending("Upload", {"file": a_file("set.csv", "response,label\nIt is new.,wrong")}),
    "take-rulings": Sending("Take from rulings", on="labelled-answers"),
    "run-live": Sending("Run the live configuration", on="quality"),
    "stop-run": Sending("Stop", on="{here}"),
    "try-draft": Sending("Run the draft", {"f.thresholds.supported": "0.6"}),
    "remove-labelled": Sending("Remove", on="labelled-answers"),
    "empty-labelled": Sending("Empty the set"),
    "regrade": Sending("Grade again", on="record"),
    "regrade-all": Sending("Grade them again"),
    "invalidate": Sending("Invalidate", {"reason": "Wrong manual."}),
    "erase": Sending("Erase", {"understood": True}),
    "legal-hold": Sending("Place a legal hold", on="{other_record}"),
    "new-receipt": Sending("Sign it", {"content_sha256": "cd" * 32}),
    "tiers": Sending("Save", {"f.tiers.0.name": "Books"}),
    "rules": Sending("Save", {"f.thresholds.supported": "0.8"}),
    "add-sources": Sending("Add", {"uploads": a_file("new.md", "It is new."), "undated": True}),
    "edit-source": Sending("Save", {"revision": "2"}),
    "supersede": Sending("Supersede", {"by": "notes"}),
    "remove-source": Sending("Remove"),
    "connector": Sending("Test"),
    "edit-connector": Sending("Save", {"secret.KB": "another token"}),
    "remove-connector": Sending("Remove"),
    "new-connector": Sending("Save", {"f.id": "kb", "f.url": "https://kb.example"}),
    "connect-source": Sending("Add as a source", {"title": "Store"}),
    "remove-store": Sending("Remove"),
    "new-store": Sending("Save", {"f.id": "archive"}),
    "read-revocations": Sending("Read their revocations", on="issuers"),
    "new-issuer": Sending("Save", {"f.did": "did:web:new.example", "f.trust_tier": "TIER_3"}),
    "issuer": Sending("Save", {"f.trust_tier": "TIER_1"}),
    "revoke-issuer": Sending("Revoke"),
    "claim-types": Sending("Save", {"f.types.0.keywords": "bar"}),
    "reliance": Sending("Save", {"act.verified": "deny"}),
    "labels": Sending("Save", {"refused_text": "Unread"}),
    "connect-llm": Sending("Test", {"provider": "openai", "key": "sk-1"}),
    "preset-health": Sending("Use it", {"way": "first"}),
    "test-preset": Sending("Test", on="preset-health"),
    "chains": Sending("Save", {"f.graders.0.preset": "openai"}),
    "preset": Sending("Save", {"f.value.model": "large"}),
    "remove-preset": Sending("Remove"),
    "new-preset": Sending("Save", {"f.name": "x", "f.value.model": "m", "f.value.url": "https://api.x.ai/v1"}),
    "new-prompt": Sending("Save", {"f.name": "field", "f.value": "Chillers."}),
    "prompt": Sending("Save", {"f.value": "Pumps."}),
    "remove-prompt": Sending("Remove"),
    "member": Sending("Save", {"role": "auditor"}),
    "remove-member": Sending("Remove"),
    "withdraw-invitation": Sending("Withdraw", on="invitations"),
    "invite": Sending("Invite", {"email": "pat@example.com"}),
    "new-key": Sending("Create", {"name": "Desk"}),
    "revoke-key": Sending("Revoke"),
    "replay": Sending("Replay", on="deliveries"),
    "webhook": Sending("Save", {"f.new_secret": True}),
    "remove-webhook": Sending("Remove"),
    "new-webhook": Sending("Save", {"f.id": "desk", "f.url": "https://desk.example"}),
    "check-audit": Sending("Check the chain", on="audit"),
    "settings": Sending("Save", {"f.name": "Renamed"}),
    "claim-checks": Sending("Save", {"f.registries.contact": "pat@example.com"}),
    "anchors": Sending("Save", {"f.every_minutes": "90"}),
    "rotate-key": Sending("Rotate"),
}
STORE_NOTHING = {"export", "read-revocations", "check-audit"}

_SEND_AND_DISCARD_THE_REPLY = """async (button) => {
    const body = new FormData(button.form, button);
    for (const [name, value] of [...body]) if (value.name === "") body.delete(name); // As htmx does, with no file.
    await fetch(button.form.getAttribute("action") ?? "", {method: "POST", body, redirect: "manual"});
}"""


def test_every_form_is_listed():
    assert set(FORMS) == {name for name, (_, _, writers) in ROUTES.items() if writers}


def stored(tenant):
    """All of the organization's rows, but for what signing in and looking at a page add."""
    skipped = {"Job", "SignedCheckpoint"}
    models = [model for model in apps.get_models() if issubclass(model, TenantRow) and model.__name__ not in skipped]
    with tenant.scope():
        rows = {model.__name__: model.objects.order_by("pk") for model in models}
        rows["AuditEntry"] = rows["AuditEntry"].exclude(action__in=["account.signed_in", "member.link_issued"])
        fixed = ("ConfigVersion", "IndexedPassage", "Attestation", "Text")
        return {name: found.count() if name in fixed else list(found.values()) for name, found in rows.items()}


def fill(tab, name, value):
    control = tab.locator(f"main [name='{name}']")
    kind = control.first.evaluate("(control) => control.type")
    if kind == "radio":
        tab.locator(f"main [name='{name}'][value='{value}']").check()
    elif kind == "checkbox":
        control.set_checked(value)
    elif kind == "file":
        control.set_input_files(value)
    elif kind == "select-one":
        control.select_option(value)
    else:
        control.fill(value)


def button_of(tab, name):
    if name in ("Grade again", "Place a legal hold"):
        tab.locator(".heading details").evaluate("(menu) => menu.open = true")
    return tab.locator("main").get_by_role("button", name=name).filter(visible=True).first


def sign_in_beside(tab, link):
    """As another tab would, with the same cookies."""
    form = lxml.html.fromstring(tab.request.get(link).text()).forms[0]
    assert tab.request.post(link, form=dict(form.form_values()), max_redirects=0).status == 302


def test_every_form_outlasts_its_sign_in_and_acts_once(newcomer, server, tab_of, site):
    things = furnish(newcomer, server.url)
    tab = tab_of(newcomer, "admin")
    things.kind = "rest"
    with newcomer.scope():
        admin = Membership.objects.get(role="admin").person
        WatchedJob.objects.create(kind="try_preset", subject=things.preset, arguments={}, status="done")
    other_record = newcomer.verify(CHARGE)["id"]

    def address(name):
        return reverse(f"console:{name}", args=[newcomer.slug, *arguments(name, things)])

    for name, sending in FORMS.items():
        places = {"{here}": tab.url, "{other_record}": f"{address('records')}/{other_record}"}
        waiting = newcomer.open_reviews()[0]["id"] if "{waiting}" in sending.query else ""
        tab.goto(f"{places.get(sending.on) or address(sending.on or name)}?{sending.query.format(waiting=waiting)}")
        tab.wait_for_selector("[hx-trigger=load]", state="detached")
        for control, value in sending.typed.items():
            fill(tab, control, value)
        before = stored(newcomer)

        Session.objects.filter(pk__in=[cookie["value"] for cookie in tab.context.cookies()]).delete()
        button_of(tab, sending.button).click()
        expect(tab.locator("#sign-in-again"), name).to_contain_text("nothing is lost")
        assert stored(newcomer) == before, name

        sign_in_beside(tab, sign_in.new_link(admin, site=site))
        tab.wait_for_load_state()
        tab.evaluate("dispatchEvent(new Event('focus'))")
        expect(tab.locator("#sign-in-again"), name).to_contain_text("send it now")
        tab.wait_for_selector(".htmx-added", state="detached")

        is_held = tab.get_by_role("button", name="Send it again").count()
        button = button_of(tab, "Send it again" if is_held else sending.button)
        button.evaluate(_SEND_AND_DISCARD_THE_REPLY)
        once = stored(newcomer)
        assert (once == before) == (name in STORE_NOTHING), name
        with tab.expect_response(lambda response: response.request.method == "POST") as second:
            button.click()
        assert (second.value.status < 400, stored(newcomer)) == (True, once), name
        if second.value.status == 302 or "hx-redirect" in second.value.headers:
            expect(tab.locator("#sign-in-again"), name).to_have_count(0)
            tab.wait_for_load_state()
            assert tab.locator("#messages .note-bad").count() == 0, name


def test_the_forms_of_an_account_act_once_and_a_new_organization_outlasts_its_sign_in(tenant, tab_of, site):
    tab = tab_of(tenant, "admin")
    with tenant.scope():
        person = Membership.objects.get(role="admin").person
    access.set_founder(person.email, is_founder=True)

    def press_twice(name):
        button = tab.get_by_role("button", name=name)
        button.evaluate(_SEND_AND_DISCARD_THE_REPLY)
        with tab.expect_response(lambda response: response.request.method == "POST") as second:
            button.click()
        assert second.value.status < 400, name
        tab.wait_for_load_state()

    tab.goto(site + reverse("new-organization"))
    tab.locator("[name=name]").fill(f"Second {tenant.slug}")
    Session.objects.filter(pk__in=[cookie["value"] for cookie in tab.context.cookies()]).delete()
    tab.get_by_role("button", name="Create").click()
    expect(tab.locator("#sign-in-again")).to_contain_text("nothing is lost")
    sign_in_beside(tab, sign_in.new_link(person, site=site))
    tab.wait_for_load_state()
    tab.evaluate("dispatchEvent(new Event('focus'))")
    expect(tab.locator("#sign-in-again")).to_contain_text("send it now")
    tab.wait_for_selector(".htmx-added", state="detached")
    press_twice("Send it again")
    assert Organization.objects.filter(name=f"Second {tenant.slug}").count() == 1

    tab.goto(site + reverse("account_set_password"))
    for control in tab.locator("[type=password]").all():
        control.fill(PASSWORD)
    press_twice("Set the password")
    person.refresh_from_db()
    assert person.check_password(PASSWORD)
    assert tab.goto(site + reverse("console:overview", args=[tenant.slug])).url.endswith("/overview")
