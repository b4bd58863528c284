"""Finding a record, its earlier versions, and the records and copies of a source."""

import pytest

from tests.console.visitors import a_file
from tests.tenants import CHARGE, SWITCH, source, visit

SAID = "Don’t run the R5 dry, and check its seals, pump, fan, valve, filter, coil, belt, drain, fuse and motor."


@pytest.mark.parametrize(
    "query",
    ['"dry"', "“seals”,", "motor,", "don't", "DON’T", " ".join(reversed(SAID.split())), "{short}", "Record {short}"],
)
def test_a_record_is_found_as_people_type(tenant, admin, query):
    record = tenant.verify(SAID)
    tenant.verify(CHARGE)
    [row] = admin.open("records", q=query.format(short=record["id"][:8])).rows
    assert "R5 dry" in row


def test_a_curly_apostrophe_finds_a_straight_one(tenant, admin):
    tenant.verify("Don't run it dry.")
    assert len(admin.open("records", q="don’t").rows) == 1


@pytest.fixture
def superseded(tenant):
    record = tenant.verify(f"{SWITCH} {CHARGE}")
    newer = source("newer", f"{SWITCH}\n\n{CHARGE.replace('4.2', '3.8')}", effective="2025-09-01")
    tenant.apply([source(text="See the newer one.", superseded_by=["newer"]), newer])
    return tenant.refreshed(record)


def test_the_chain_says_which_claim_changed_and_opens_the_earlier_version(admin, superseded):
    page = admin.open("record", superseded["id"])
    assert "Claim 2 : Verified to Contradicted" in page.all("//*[@class='change']")
    assert f"Verify code {superseded['attestation']['verify_code']}" in page.text
    earlier = page.follow("Version 1")
    assert [row.split()[-1] for row in earlier.all("//ol[@class='claims']/li")] == ["Verified", "Verified"]
    assert earlier.all("//*[@class='title']")[0].endswith("Superseded")
    assert "What the policy allows" not in earlier.text
    assert "Contradicted" in earlier.follow("See how the record stands now").all("//*[@class='title']")[0]


def test_a_superseded_source_remembers_the_records_that_relied_on_it(admin, superseded):
    assert len(admin.open("source", "manual").follow("1 once relied on it").rows) == 1
    newer = admin.open("source", "newer")
    assert (len(newer.follow("1 relies on it").rows), "once relied" in newer.text) == (1, False)


def upload(page, *names, **typed):
    return page.press("Add", {"uploads": [a_file(name, SWITCH) for name in names], "undated": "on"} | typed)


@pytest.mark.parametrize("first_is", ["read", "waiting", "in the same form"])
def test_a_second_copy_of_a_file_is_warned_of(tenant, admin, first_is):
    if first_is != "in the same form":
        upload(admin.open("add-sources"), "one.md")
    if first_is == "read":
        tenant.work()
    names = ["one.md", "two.md"] if first_is == "in the same form" else ["two.md"]
    warned = upload(admin.open("add-sources"), *names)
    assert (warned.status, "“two” is the very same as “one”" in warned.text) == (422, True)
    upload(warned, *names, keep_copies="on")
    tenant.work()
    assert "The same file is here more than once: two" in admin.open("supersede", "one").text


def test_uploads_do_not_link_to_a_removed_source(tenant, admin):
    upload(admin.open("add-sources"), "one.md")
    tenant.work()
    admin.open("remove-source", "one").press("Remove")
    page = admin.open("uploads")
    assert (page.html.xpath("//tbody//a"), "Since removed" in page.rows[0]) == ([], True)


def test_a_phone_shows_each_sources_revision(admin):
    assert "revision 1" in admin.open("sources").all("//tbody//td[@class='main']")[0]


def test_the_code_box_takes_the_address_of_a_past_standing(tenant):
    code = tenant.verify(CHARGE)["attestation"]["verify_code"]
    typed = f"https://truthlock.example/verify/{code}%3Fat=2030-01-01T00:00:00Z"
    assert visit(f"/verify?code={typed}", "text/html").url == f"/verify/{code}?at=2030-01-01T00%3A00%3A00Z"
