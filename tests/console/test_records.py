"""The playground, records, review, the monitor and the audit log."""

import csv
import io
import json
from datetime import date, timedelta
from uuid import UUID

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from attestations import signing
from attestations.console.marking import WORST_FIRST, ClaimSpan, around, pieces
from attestations.records.standing import standing_of, standings_of
from interfaces.console.charts import Columns, round_up
from orgs.console.audit import as_csv
from orgs.models import AuditEntry
from orgs.roles import COMMAND_LINE
from tests.console.visitors import Visitor
from tests.tenants import CHARGE, HISTORY, QUESTION, SWITCH, UNKNOWN, source
from truthlock.core.operations import Operation

WRONG = SWITCH.replace("29", "31")


def test_the_playground_keeps_the_text_exactly_and_shows_the_run(tenant, admin, grader):
    response = f"\n  {CHARGE}\n\n{WRONG} "
    refused = admin.open("playground").press("Grade it", {"response": response, "as_of": "2999-01-01"})
    assert "This is in the future" in refused.text
    page = refused.press("Grade it", {"as_of": ""})
    seen = []
    assert "Waiting for a worker" in page.text
    grader.before_grading = lambda case: seen.append(admin.get(page.path).all("//li[@class='running']/strong"))
    tenant.work()
    assert seen[0] == ["Gather", "Grade", "Resolve"]
    assert tenant.get(f"verifications/{page.path.rpartition('/')[2]}")["response"] == response
    page = admin.get(page.path)
    assert page.all("//*[@class='answer words']/mark") == [CHARGE, WRONG]
    assert page.all("//*[@id='inspector']//mark") == [SWITCH]
    assert "Cite Allow Deny" in admin.get(f"{page.path}?claim=1").text


def test_a_record_shows_what_was_proposed_and_which_rule_lowered_it(newcomer):
    newcomer.apply([source(effective=None)])
    page = Visitor(newcomer, "auditor").open("record", newcomer.verify(CHARGE)["id"])
    assert page.all("//dl[@class='path']//dd") == ["literal", "Verified", "0.99", "The rule currency"]
    assert "Undated" in page.text


def test_records_are_found_by_words_code_id_grade_and_day(tenant, admin, outsider):
    first = tenant.verify(CHARGE, question="Wie groß ist die FÜLLUNG?")
    second = tenant.verify(f"{UNKNOWN} 100%\0 sure.")
    theirs = outsider.verify(CHARGE)

    def found(**query):
        links = admin.open("records", **query).html.xpath("//*[@data-row]/@href")
        return [link.rpartition("/")[2] for link in links]

    assert found() == found(q="r5 CHILLER") == [second["id"], first["id"]]
    for query in ("füllung holds", first["id"], first["attestation"]["verify_url"].lower()):
        assert found(q=query) == [first["id"]]
    assert found(q="%") == found(grade="unconfirmed") == [second["id"]]
    for query in ({"q": theirs["id"]}, {"q": theirs["attestation"]["verify_code"]}, {"q": "' OR 1=1 --"}):
        assert found(**query) == []
    assert found(until="2001-01-01") == found(since="soon") == found(state="erased") == []


def test_a_record_is_exported_held_invalidated_and_erased(tenant, admin):
    record = tenant.verify(CHARGE)
    bundle = admin.open("export", record["id"]).press("Download", {"withhold": "evidence"}).reply.json()
    tenant.check(bundle)
    assert bundle["snapshots"] == []
    page = admin.open("record", record["id"]).press("Place a legal hold")
    assert "legal hold" in admin.open("erase", record["id"]).press("Erase", {"understood": "on"}).text
    page = page.press("Lift the legal hold").follow("Invalidate").press("Invalidate", {"reason": " "})
    assert "must not be blank" in page.text
    page = page.press("Invalidate", {"reason": "Wrong manual."})
    assert "Nothing in this record may be relied on. Wrong manual." in page.text
    assert "Act Deny Deny" in page.text
    page = page.follow("Erase").press("Erase", {"understood": "on"})
    for listing in (page, admin.open("records"), admin.open("overview")):
        assert (listing.status, "refrigerant" in listing.text) == (200, False)
    assert admin.open("records", q="refrigerant").rows == []


def test_the_page_allows_just_what_a_check_does_even_once_the_key_is_revoked(tenant, admin):
    record = tenant.verify(f"Happy to help! {CHARGE}")

    def compare():
        page = admin.open("record", record["id"])
        shown = page.all("//table[.//th='Operation']//tbody//td[last()]")
        assert shown == [tenant.decision(operation, record).capitalize() for operation in Operation]
        return page

    assert "Verified" in compare().text
    with tenant.scope():
        signing.revoke(signing.active_key().kid, actor=COMMAND_LINE)
    assert "A key that signed it has been revoked." in compare().text


def test_a_record_and_its_review_show_the_history_with_the_question_until_erased(tenant, admin):
    def turns(*page):
        return admin.open(*page).all("//*[@class='turn']")

    said = ["User Which chiller is at Ashgrove?", "Assistant Ashgrove has an R5."] * 3 + [f"Question {QUESTION}"]
    record = tenant.post("verifications", {"response": UNKNOWN, "question": QUESTION, "history": HISTORY * 3})
    assert turns("record", record["id"]) == said
    tenant.work()
    tenant.decision("display", record)
    (item,) = tenant.open_reviews()
    assert turns("record", record["id"]) == turns("review", item["id"]) == said
    assert "2 earlier turns" in admin.open("review", item["id"]).text
    tenant.post(f"verifications/{record['id']}/erase")
    assert turns("record", record["id"]) == turns("review", item["id"]) == []


def test_the_queue_shows_each_claim_after_its_question_and_what_leads_to_it(tenant, admin):
    record = tenant.verify(f"Check these first:\n\n- {CHARGE}\n- It weighs 310 kg.", question=QUESTION)
    tenant.decision("display", record)
    tenant.decision("display", tenant.verify(UNKNOWN))
    in_context, alone = admin.open("reviews").rows
    assert in_context.startswith(f"Question: {QUESTION} Under: Check these first: After: {CHARGE} It weighs 310 kg.")
    assert alone.startswith(UNKNOWN)
    tenant.post(f"verifications/{record['id']}/erase")
    (erased,) = admin.open("reviews", status="withdrawn").rows
    assert erased.startswith("Erased Requested")


def test_a_claim_in_which_the_grader_found_no_fact_is_not_offered_for_review(tenant, admin):
    record = tenant.verify(f"Thanks for asking! {CHARGE}")
    assert "Review this claim" not in admin.open("record", record["id"], claim=1).text
    page = admin.open("record", record["id"], claim=2)
    token = {"csrfmiddlewaretoken": page.value("csrfmiddlewaretoken")}
    assert "never scored" in admin.post(admin.url("ask-review", record["claims"][0]["id"]), token).text
    assert tenant.open_reviews() == []


def test_a_reviewer_lowers_a_claim_that_nothing_flagged(tenant):
    record = tenant.verify(CHARGE)
    reviewer = Visitor(tenant, "reviewer")
    case = reviewer.open("record", record["id"]).press("Review this claim")
    assert [review["origin"] for review in tenant.open_reviews()] == ["reviewer"]
    case.press("Sign the ruling", {"grade": "contradicted", "rationale": "The plate says 3.8."})
    page = reviewer.open("record", record["id"])
    assert "Reviewer lowered Contradicted" in page.text
    assert f"{reviewer.person.email} The plate says 3.8." in page.text


def test_a_taken_item_is_refused_to_others_and_a_raise_can_need_two(newcomer):
    newcomer.apply([source()], review={"second_reviewer": True})
    record = newcomer.verify(UNKNOWN)
    newcomer.decision("display", record)
    one = Visitor(newcomer, "reviewer")
    two = Visitor(newcomer, "reviewer")
    taken = one.open("reviews").follow(UNKNOWN).press("Take")
    ruling = {"grade": "supported", "rationale": "Weighed."}
    refused = two.get(taken.path).press("Sign the ruling", ruling)
    assert ("Another reviewer has this item" in refused.text, refused.value("rationale").strip()) == (True, "Weighed.")
    assert "waits for a second reviewer" in taken.press("Sign the ruling", ruling).text
    stopped = refused.press("Sign the ruling")
    assert f"{one.person.email} proposes Supported" in stopped.text
    stopped.press("Sign the ruling")
    assert newcomer.standing(record)["grade"] == "supported"


def test_a_ruling_on_changed_evidence_is_explained_kept_and_signed_only_once_that_is_seen(newcomer):
    newcomer.apply([source(revision=None)])
    record = newcomer.verify(CHARGE)
    reviewer = Visitor(newcomer, "reviewer")
    opened = reviewer.open("reviews").follow(CHARGE)
    newcomer.apply([source(revision=None, title="Second printing")])
    assert "a ruling can only lower it" in reviewer.get(opened.path).text
    page = opened.press("Sign the ruling", {"grade": "verified", "rationale": "Weighed."})
    assert "Nothing was signed. The sources have changed" in page.text
    newcomer.work()
    assert reviewer.get(opened.path).follow("Open its new review").path != opened.path
    page = page.press("Sign the ruling")
    assert ("has been graded again" in page.text, "Second printing" in page.text) == (True, True)
    assert newcomer.standing(record)["claims"][0]["ruling"] is None
    assert "Your ruling is signed" in page.press("Sign the ruling").text
    assert newcomer.standing(record)["claims"][0]["ruling"]["opinions"][0]["rationale"] == "Weighed."


def test_a_passing_grade_is_never_shown_without_its_caveat(newcomer):
    newcomer.apply([source(revision=None)])
    record = newcomer.verify(CHARGE)
    admin = Visitor(newcomer, "admin")
    newcomer.verify(CHARGE, as_of="2025-06-01")

    def grades(name):
        return admin.open(name).all("//tbody/tr/td[2]")

    assert grades("records") == grades("overview") == ["Verified Historical Flagged", "Verified Flagged"]
    assert admin.open("record", record["id"]).all("//h1/..")[0].endswith("Verified Flagged")
    with newcomer.scope():
        signing.revoke(signing.active_key().kid, actor=COMMAND_LINE)
    assert grades("records") == grades("overview") == ["Key revoked"] * 2


def test_the_list_marks_just_the_stale_records_in_the_same_number_of_queries(tenant, admin, outsider):
    def listed():
        with CaptureQueriesContext(connection) as queries:
            return admin.open("records").all("//tbody/tr/td[2]"), len(queries)

    records = [tenant.verify(CHARGE)]
    listed()  # The configuration is read once.
    few = listed()[1]
    records += [tenant.verify(answer) for answer in (UNKNOWN, UNKNOWN, SWITCH)]
    records += [tenant.verify(UNKNOWN, as_of="2025-06-01"), tenant.post("verifications", {"response": CHARGE})]
    tenant.invalidate(records[3])
    tenant.apply([source()], [source("notes", UNKNOWN)])  # Only what no higher tier decided is unsettled.
    tenant.standing(records[2])
    tenant.work("refresh")
    assert listed() == (
        ["Queued", "Unconfirmed Historical", "Invalidated", "Verified", "Unconfirmed Stale", "Verified"],
        few,
    )
    ids = [UUID(record["id"]) for record in [*records, outsider.verify(CHARGE)]]
    with tenant.scope():
        assert standings_of(ids) == {pk: standing_of(pk) for pk in ids[:5]}


def test_taking_an_item_that_another_has_just_taken_says_so_on_its_page(tenant):
    tenant.decision("display", tenant.verify(UNKNOWN))
    first, late = (Visitor(tenant, "reviewer").open("reviews").follow(UNKNOWN) for _ in range(2))
    first.press("Take")
    page = late.press("Take")
    assert (page.path, "Another reviewer has this item" in page.all("//*[@id='messages']")[0]) == (late.path, True)


def test_the_monitor_counts_this_organizations_period(tenant, admin, outsider):
    with time_machine.travel(timezone.now() - timedelta(days=10)):
        tenant.decision("display", tenant.verify(UNKNOWN))
    tenant.verify(f"{CHARGE} {WRONG}")
    outsider.verify(CHARGE)
    assert admin.open("monitor", days="7").all("//h2/strong")[:3] == ["1", "2", "0"]
    page = admin.open("monitor")
    assert page.all("//h2/strong")[:2] == ["2", "3"]
    assert page.all("//dl[@class='bars']/dd")[-4:] == ["0", "0", "0", "1"]
    assert page.all("//dl[@class='bars']/dt")[:5] == ["Extract", "Gather", "Grade", "Resolve", "Attest"]


def test_the_audit_log_is_filtered_and_exported_with_names_as_text(tenant, admin):
    key = tenant.new_key("admin", name='x;=1+1,"ü"')
    tenant.call("DELETE", "sources/manual", key=key)
    assert len(admin.open("audit", action="api_key.created").rows) == 1
    data = b"".join(admin.open("export-audit").reply.streaming_content)
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["number"] for row in rows] == [str(index + 1) for index in range(len(rows))]
    assert rows[-1]["actor_name"] == 'Key “x;\'=1+1,"ü"”'
    assert json.loads(rows[-1]["details"])["section"] == "hierarchy"


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_no_cell_is_a_formula(cell):
    assert next(csv.reader([as_csv([[cell]])]))[0].startswith("'")


def test_a_broken_audit_chain_is_reported(tenant, admin):
    assert "The chain holds" in admin.open("audit").press("Check the chain").text
    with tenant.scope():
        number = AuditEntry.objects.count() + 1
        AuditEntry.objects.create(number=number, at=timezone.now(), actor="system", action="x", details={}, sha256="0")
    assert f"broken. Audit entry {number}" in admin.open("audit").press("Check the chain").text


@given(st.text(min_size=1, max_size=12), st.data())
def test_marking_loses_no_text_and_shows_each_word_at_its_worst(text, data):
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    drawn = data.draw(st.lists(st.tuples(edges, st.sampled_from(WORST_FIRST)), max_size=4))
    spans = [ClaimSpan(number, *bounds, grade) for number, (bounds, grade) in enumerate(drawn)]
    found = pieces(text, spans)
    assert "".join(piece.text for piece in found) == text
    assert sorted(span.number for piece in found for span in piece.ending) == list(range(len(spans)))
    for place, piece in enumerate(part for part in found for _ in part.text):
        here = sorted((span.grade for span in spans if span.start <= place < span.end), key=WORST_FIRST.index)
        assert [span.grade for span in piece.within] == here


def test_a_quote_is_found_whatever_its_spacing():
    assert around("It holds\n4.2 (kg).", "HOLDS 4.2 (kg)") == ("It ", "holds\n4.2 (kg)", ".")
    assert around("It holds 4.2 kg.", "4x2") == ("It holds 4.2 kg.", "", "")


def test_columns_stack_under_a_round_top():
    chart = Columns([date(2025, 1, 1), date(2025, 1, 2)], {"a": [3, 0], "b": [4, 2]})
    assert [(block.series, block.y, block.height) for block in chart.blocks] == [
        ("a", 62.5, 37.5),
        ("b", 12.5, 50),
        ("b", 75, 25),
    ]
    assert [round_up(value) for value in (0, 0.013, 10, 81)] == [1, 0.02, 10, 100]


@pytest.mark.parametrize("is_erased", [False, True])
def test_the_monitor_counts_the_claims_of_an_invalidated_record_as_refused(tenant, admin, is_erased):
    tenant.verify(CHARGE)
    record = tenant.verify(f"{CHARGE} {WRONG} {UNKNOWN}")
    if is_erased:
        admin.open("erase", record["id"]).press("Erase", {"understood": "on"})
    else:
        tenant.invalidate(record)
    page = admin.open("monitor")
    assert "Verified 25% Supported 0% Unconfirmed 0% Contradicted 0% Refused 75%" in page.text
    assert "No claim stands refused" not in page.text


@pytest.mark.parametrize(("shown", "promise"), [("full", "is shown on the public"), ("grades", "Members and exports")])
def test_the_invalidation_form_says_who_sees_the_reason(tenant, admin, shown, promise):
    tenant.apply([source()], records={"public_page": shown})
    assert promise in admin.open("invalidate", tenant.verify(CHARGE)["id"]).text
