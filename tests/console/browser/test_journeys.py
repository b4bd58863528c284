"""Each role's real work, from the first click to the last."""

import json
import re

import pytest

from orgs.accounts import access, sign_in
from tests.console.browser.conftest import PHONE
from tests.console.browser.test_every_page import faults, faults_in_each_look
from tests.console.visitors import PASSWORD, Visitor, new_email
from tests.tenants import CHARGE, SWITCH, UNKNOWN, source

pytestmark = pytest.mark.service
expect = pytest.importorskip("playwright.sync_api").expect


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def follow(tab, name, within="main"):
    """A page can be typed in before its scripts have run, so this waits until it has loaded."""
    link = tab.locator(within).get_by_role("link", name=name).first
    link.wait_for()  # Or the page that has the link could be taken for the one that it leads to.
    with tab.expect_navigation():
        link.click()


def a_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_a_founder_goes_from_a_new_organization_to_a_graded_answer(newcomer, new_tab, site):
    tab = new_tab()
    found = []
    tab.goto(sign_in.new_link(access.set_founder(new_email(), is_founder=True), site=site))
    found += faults(tab, "link")
    press(tab, "Sign in")
    follow(tab, "New organization")
    tab.get_by_label("Name", exact=True).fill("Chiller service")
    tab.get_by_label("Short name").fill(newcomer.slug)
    found += faults(tab, "new-organization")
    press(tab, "Create")
    expect(tab.get_by_text("Loading the starter")).to_be_visible()
    newcomer.work()
    expect(tab.get_by_text("Get started")).to_be_visible()
    found += faults(tab, "checklist")

    follow(tab, "Add tiers")
    tab.get_by_label("Name").fill("Manuals")
    press(tab, "Add a tier")
    tab.get_by_label("Name").nth(1).fill("Bulletins")
    press(tab, "Move row 2 up")
    expect(tab.get_by_label("Name").first).to_have_value("Bulletins")
    tab.get_by_label("Name").first.press("Enter")
    expect(tab.locator(".tier h3")).to_have_text(["Bulletins", "Manuals"])

    follow(tab, "Add sources")
    tab.get_by_label("Files").set_input_files([a_file("Charge.md", CHARGE), a_file("Switch.txt", SWITCH)])
    tab.get_by_label("Revision").fill("A")
    press(tab, "Add")
    expect(tab.locator(".mistake")).to_contain_text("Give this day")
    found += faults(tab, "refused-upload")
    tab.get_by_label("Effective").fill("2025-03-01")
    press(tab, "Add")  # The files are still chosen.
    expect(tab.get_by_role("progressbar")).to_have_count(2)
    found += faults(tab, "uploading")
    newcomer.work()
    expect(tab.get_by_text("Searchable")).to_have_count(2)

    follow(tab, "Overview", within="aside")
    follow(tab, "Open the playground")
    tab.get_by_label("Response").fill(f"{CHARGE}\nThe R5 pressure switch opens at 31 bar.")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(".stages .waiting")).to_have_count(5)
    found += faults(tab, "running")
    newcomer.work()
    expect(tab.locator(".stages .done")).to_have_count(5)
    expect(tab.locator(".title")).to_contain_text("Contradicted")
    expect(tab.locator("#inspector mark")).to_have_text(SWITCH)
    tab.get_by_label("Claim 1: Verified").click()
    expect(tab.locator("#inspector mark")).to_have_text(CHARGE)
    assert found == []


def test_an_invited_reviewer_clears_the_queue_from_the_keyboard(tenant, tab_of, new_tab):
    records = [tenant.verify(answer) for answer in (UNKNOWN, "The R5 chiller is 2 m long.")]
    assert [tenant.decision("display", record) for record in records] == ["review", "review"]
    admin = tab_of(tenant, "admin")
    follow(admin, "Members", within="aside")
    follow(admin, "Invite")
    admin.get_by_label("Email").fill(new_email())
    press(admin, "Invite")
    link = admin.locator(".once code").inner_text()
    tab = new_tab()
    tab.goto(link)
    found = faults(admin, "invited") + faults(tab, "invitation")
    tab.get_by_label("Choose a password").fill(PASSWORD)
    tab.keyboard.press("Enter")
    follow(tab, "Review queue", within="aside")

    def keys(*names):
        tab.wait_for_load_state()
        with tab.expect_navigation():
            for name in names:
                tab.keyboard.press(name)

    expect(tab.locator("[data-row]")).to_have_count(2)
    keys("j", "j", "k", "Enter")
    tab.keyboard.press("t")
    expect(tab.locator(".lead-in")).to_contain_text("Taken by")
    keys("2", *"Weighed.", "Control+Enter")
    expect(tab.locator(".claim-text")).to_contain_text("2 m long")
    keys("4", *"It is 3 m.", "Control+Enter")
    expect(tab.get_by_text("The queue is clear")).to_be_visible()
    rulings = [tenant.standing(record)["claims"][0]["ruling"] for record in records]
    assert [(ruling["grade"], ruling["opinions"][0]["rationale"]) for ruling in rulings] == [
        ("supported", "Weighed."),
        ("contradicted", "It is 3 m."),
    ]
    assert found == []


def test_taking_or_releasing_an_item_keeps_a_half_typed_ruling(tenant, tab_of):
    tenant.decision("display", tenant.verify(UNKNOWN))
    tab = tab_of(tenant, "reviewer")
    follow(tab, "Review queue", within="aside")
    follow(tab, UNKNOWN)
    tab.get_by_label("Supported").check()
    tab.get_by_label("Rationale").fill("I weighed")
    for button, then in (("Take", "Release"), ("Release", "Take")):
        tab.get_by_role("button", name=button).click()
        expect(tab.locator("#take")).to_contain_text(then)
    Visitor(tenant, "reviewer").open("reviews").follow(UNKNOWN).press("Take")
    tab.get_by_role("button", name="Take").click()
    expect(tab.get_by_role("status")).to_contain_text("Another reviewer has this item")
    assert tab.get_by_label("Supported").is_checked()
    assert tab.get_by_label("Rationale").input_value() == "I weighed"


def test_an_operator_supersedes_a_manual_and_the_public_page_says_so(newcomer, tab_of, new_tab):
    newcomer.apply([source()])
    record = newcomer.verify(CHARGE)
    tab = tab_of(newcomer, "operator", viewport=PHONE)
    press(tab, "Menu")
    found = faults(tab, "phone-menu")
    follow(tab, "Sources", within="aside")
    follow(tab, "Manual")
    follow(tab, "Supersede")
    expect(tab.get_by_text("1 record relies on this source")).to_be_visible()
    follow(tab, "Upload a new revision")
    tab.get_by_label("Files").set_input_files(a_file("manual.md", CHARGE.replace("4.2", "3.8")))
    tab.get_by_label("Revision").fill("2")
    tab.get_by_label("Effective").fill("2025-09-01")
    press(tab, "Add")
    tab.wait_for_url("**/uploads")
    newcomer.work()
    expect(tab.get_by_text("Searchable")).to_be_visible()

    public = new_tab()
    public.goto(f"/verify/{record['attestation']['verify_code']}")
    expect(public.locator("main")).to_contain_text(re.compile("superseded", re.IGNORECASE))
    expect(public.locator(".claims")).to_contain_text("Contradicted")
    assert public.context.cookies() == []
    assert found == []


def test_an_auditor_checks_the_log_and_exports_a_record(tenant, tab_of):
    tenant.verify(CHARGE)
    tab = tab_of(tenant, "auditor")
    follow(tab, "Records", within="aside")
    tab.get_by_label("Search").fill("REFRIGERANT")
    press(tab, "Filter")
    follow(tab, CHARGE)
    follow(tab, "Export")
    with tab.expect_download() as download:
        press(tab, "Download")
    tenant.check(json.loads(download.value.path().read_bytes()))
    follow(tab, "Audit log", within="aside")
    press(tab, "Check the chain")
    expect(tab.get_by_role("status")).to_contain_text("A signed checkpoint covers")


def test_an_admin_adds_a_connector_with_a_secret_and_sees_it_tested(tenant, server, tab_of):
    server.answer = lambda request: (200, [])
    tab = tab_of(tenant, "admin")
    follow(tab, "Connectors", within="aside")
    follow(tab, "New connector")
    follow(tab, "REST")
    tab.get_by_label("Name").fill("kb")
    tab.get_by_label("URL").first.fill(server.url)
    tab.get_by_label("Headers").fill("Authorization: Bearer ${KB_TOKEN}")
    tab.keyboard.press("Tab")
    tab.get_by_label("KB_TOKEN").fill("open sesame")
    press(tab, "Save")
    expect(tab.get_by_text("Testing…")).to_be_visible()
    tenant.work()
    expect(tab.locator("#health")).to_contain_text("The store answered")
    assert server.requests[0].headers["authorization"] == "Bearer open sesame"


def test_a_repair_is_proposed_without_leaving_the_record(tenant, tab_of):
    record = tenant.verify(f"{CHARGE} {SWITCH.replace('29', '31')}")
    tab = tab_of(tenant, "reviewer")
    tab.goto(Visitor(tenant).url("record", record["id"]))
    tab.get_by_role("button", name="Propose a repair").click()
    tab.get_by_text("Looking in the sources").wait_for()
    tenant.work()
    assert tab.locator("#repair ins").inner_text() == "29"
    assert tab.url.endswith(record["id"])


def test_choosing_a_claim_brings_the_heading_up_to_date(tenant, tab_of):
    record = tenant.verify(f"{CHARGE} {SWITCH}")
    tab = tab_of(tenant, "reviewer")
    tab.goto(Visitor(tenant).url("record", record["id"]))
    tenant.invalidate(record)
    tab.locator("#claim-2").click()
    expect(tab.locator(".heading")).to_contain_text("Invalidated")


def test_the_chosen_claim_is_in_the_address_and_outlasts_a_reload(tenant, tab_of):
    record = tenant.verify(f"{CHARGE} {SWITCH}")
    tab = tab_of(tenant, "reviewer")
    tab.goto(Visitor(tenant).url("record", record["id"]))
    tab.locator("#claim-2").click()
    expect(tab).to_have_url(re.compile(r"\?claim=2$"), timeout=5_000)
    tab.reload()
    expect(tab.locator("#inspector .claim-text")).to_have_text(SWITCH)


def test_the_export_page_saves_the_public_keys(tenant, tab_of):
    tab = tab_of(tenant, "auditor")
    tab.goto(Visitor(tenant).url("export", tenant.verify(CHARGE)["id"]))
    with tab.expect_download(timeout=5_000) as download:
        tab.get_by_role("link", name="public keys").click()
    saved = download.value
    assert (saved.suggested_filename, json.loads(saved.path().read_bytes())) == ("jwks.json", tenant.jwks())


_WIDTH_TO_SPARE = """(select) => {
    const style = getComputedStyle(select), pen = document.createElement("canvas").getContext("2d");
    pen.font = style.font;
    const room = select.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    return room - pen.measureText("Review").width;
}"""


def test_no_word_of_the_grid_is_cut(tenant, tab_of):
    tab = tab_of(tenant, "admin", viewport={"width": 1024, "height": 768})
    tab.goto(Visitor(tenant).url("reliance"))
    assert tab.locator("[name='cite.verified']").evaluate(_WIDTH_TO_SPARE) >= 0


def test_the_public_page_fits_a_phone_with_large_text(tenant, new_tab):
    record = tenant.verify(CHARGE)
    tab = new_tab(viewport=PHONE)
    tenant.invalidate(record)
    for path in "/verify", f"/verify/{record['attestation']['verify_code']}":
        tab.goto(path)
        tab.evaluate("document.documentElement.style.fontSize = '200%'")
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth"), path


def test_a_reviewer_ticks_the_whole_queue_and_rules_once(tenant, tab_of):
    asked = [
        (UNKNOWN, "How heavy?"),
        (UNKNOWN, "What weight?"),
        (UNKNOWN, "Heavy?"),
        ("The R5 is 2 m long.", "Length?"),
    ]
    records = [tenant.verify(response, question=question) for response, question in asked]
    for record in records:
        tenant.decision("display", record)
    tab = tab_of(tenant, "reviewer")
    follow(tab, "Review queue", within="aside")
    press(tab, "Tick all")
    with tab.expect_navigation():
        press(tab, "Rule on those ticked")
    found = faults_in_each_look(tab, "review-together-chosen")
    press(tab, "Tick all")
    tab.get_by_label("Supported").check()
    tab.get_by_label("Rationale").fill("On the plate.")
    press(tab, "Sign the rulings")
    expect(tab.get_by_text("The queue is clear")).to_be_visible()
    assert ([tenant.standing(record)["grade"] for record in records], found) == (["supported"] * 4, [])
