"""A place's record over time: refreshing, source history, erasure, the MCP tools and the record's page."""

import json
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from grading.places.history import store
from grading.places.history.models import PlaceEntry, PlaceHistory
from interfaces.mcp.registry import TOOLS
from interfaces.mcp.tool import Caller
from orgs.roles import COMMAND_LINE
from tests.console.visitors import Visitor
from tests.places.kit import apply_starter, graded, place_of
from tests.places.town import DRY, EDGE, FLOOD, MILL, UNMAPPED, outline, zone
from tests.tenants import grades, source
from truthlock.core.errors import NotFoundError
from truthlock.proofs.canonical import digest

IS_DRY = f"{DRY} is not in a flood zone."


def chain(office, record):
    subject = place_of(office, record["claims"][0])["subject"]
    with office.scope():
        return store.entries(subject)


def changes(office, record):
    return [entry.content["change"] for entry in chain(office, record)]


def flood_the_town(town):
    town.layers[FLOOD][0] = zone("AE", True, -3000, -3000, 1000, 3000)


def call(office, name, **arguments):
    tool = next(offered for offered in TOOLS if offered.name == name)
    with office.scope():
        return tool.call(arguments | {"wait": 0}, Caller(COMMAND_LINE, "http://testserver"))


def test_the_same_replies_a_day_later_sign_nothing(office):
    record = graded(office, IS_DRY)
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert office.standing(record)["stale"]
        later = office.refreshed(record)
    assert (later["stale"], later["attestation"]) == (False, record["attestation"])
    assert changes(office, record) == ["case_added", "unchanged"]


def test_each_change_is_classified_and_chained(office, town):
    record = graded(office, IS_DRY)
    (attributes, _) = town.layers[FLOOD][0]
    edits = {
        "metadata_only_change": lambda: town.faults.update(
            {(FLOOD, "esriGeometryPoint"): {"displayFieldName": "A", "features": [{"attributes": attributes}]}}
        ),
        "record_change": lambda: attributes.update(SOURCE_CIT="A new study"),
        "geometry_change": lambda: town.layers.update({FLOOD: [zone("X", False, -3000, -3000, 130, 3000)]}),
        "property_identity_change": lambda: town.addresses.update({"12 MAIN ST": [("12 MAIN ST", 2, 0)]}),
        "source_unavailable": lambda: town.faults.update({FLOOD: {"error": {"code": 500}}}),
    }
    for edit in edits.values():
        edit()
        graded(office, "12 Main Street, Eastwick, Massachusetts is in flood zone X.")
    office.work("follow_place")
    assert changes(office, record) == ["case_added", *edits]
    assert not office.standing(record)["stale"]

    entries = chain(office, record)
    assert store.is_intact(entries)
    assert not store.is_intact(entries[:2] + entries[3:])
    entries[1].content["change"] = "unchanged"
    assert not store.is_intact(entries)


def test_a_changed_answer_makes_its_records_stale_at_once(office, town):
    record = graded(office, IS_DRY)
    other = graded(office, f"{MILL} is in a historic district.")
    flood_the_town(town)
    witness = graded(office, f"{DRY} is in a flood zone.")
    office.work("follow_place")
    assert [office.standing(verification)["stale"] for verification in (record, other, witness)] == [True, False, False]
    assert office.decision("act", record) == "deny"
    later = office.refreshed(record)
    assert (grades(later), later["stale"]) == (["contradicted"], False)
    assert changes(office, record)[:2] == ["case_added", "classification_change"]
    office.check(office.export(later))


def test_erasing_the_last_record_of_an_address_erases_its_history(office):
    first = graded(office, IS_DRY)
    second = graded(office, IS_DRY)
    with office.scope():
        assert "MAIN" not in str([*PlaceHistory.objects.values(), *PlaceEntry.objects.values()]).upper()
    for record, left in ((first, 1), (second, 0)):
        office.post(f"verifications/{record['id']}/erase")
        office.check(office.export(office.standing(record)))
        with office.scope():
            assert (PlaceHistory.objects.count(), PlaceEntry.objects.exists()) == (left, bool(left))
    assert graded(office, IS_DRY)["claims"][0]["evidence"][0]["sha256"] != first["claims"][0]["evidence"][0]["sha256"]


def kinds_in(shown):
    return [[entry["change"] for entry in chain["entries"]] for chain in shown["chains"]]


def test_the_api_and_the_command_give_the_history(office, town, outsider, truthlock):
    record = graded(office, IS_DRY)
    flood_the_town(town)
    graded(office, IS_DRY)
    by_address = "source-history?address=12 Main Street, Eastwick, MA"
    shown = office.get(f"verifications/{record['id']}/source-history", role="auditor")
    assert kinds_in(shown) == [["case_added", "classification_change"]]
    assert office.get(by_address) == shown
    last = shown["chains"][0]["entries"][-1]
    assert last["sha256"] == digest({name: value for name, value in last.items() if name != "sha256"})
    assert kinds_in(office.get(f"{by_address}&latest=1")) == [["classification_change"]]
    assert outsider.get(by_address) == {"chains": []}
    assert office.call("GET", "source-history?address=City Hall").status_code == 422

    command = "source-history", "--org", office.slug
    assert json.loads(truthlock(*command, "--verification", record["id"], "--json")[1]) == shown
    assert "classification_change" in truthlock(*command, "--address", DRY)[1]
    assert truthlock(*command)[0] == 64
    with office.scope():
        PlaceEntry.objects.filter(sha256=last["previous"]).delete()
    assert truthlock(*command, "--address", DRY)[0] == 4


def test_a_question_that_no_source_asks_any_more_is_entered_as_removed(office, server):
    record = graded(office, IS_DRY)
    apply_starter(office, server.url, timeout=20)
    office.work("follow_removed_places")
    assert changes(office, record) == ["case_added"]
    for text in ("One manual.", "Another."):
        office.apply([source(text=text)])
        office.work("follow_removed_places")
    assert kinds_in(office.get(f"verifications/{record['id']}/source-history")) == [["case_added", "case_removed"]]
    apply_starter(office, server.url)
    graded(office, IS_DRY)
    assert changes(office, record) == ["case_added", "case_removed", "case_added", "unchanged"]


def test_a_property_is_looked_up_and_checked_again(office, town, outsider):
    found = call(office, "lookup_property_truth", address=MILL)
    assert [(answer.source, answer.answer, answer.names) for answer in found.answers] == [
        ("fema", False, ["X"]),
        ("national-register", True, ["Old Mill Historic District"]),
        ("epa", True, ["Dye Works", "Tannery"]),
    ]
    office.work()
    again = call(office, "verify_property_record", record_id=found.record_id)
    assert [claim.grade for claim in again.verification.claims] == ["verified"] * 3

    flood_the_town(town)
    again = call(office, "verify_property_record", record_id=found.record_id)
    assert [claim.stale for claim in again.verification.claims] == [True, False, False]
    assert (again.answers[0].history[-1].change, again.answers[0].history_intact) == ("classification_change", True)
    with pytest.raises(NotFoundError):
        call(outsider, "verify_property_record", record_id=found.record_id)
    with pytest.raises(NotFoundError, match="no connector for places"):
        call(outsider, "lookup_property_truth", address=MILL)


def test_a_lookup_tells_unknown_and_unreached_from_no(office, town):
    assert call(office, "lookup_property_truth", address=UNMAPPED).answers[0].answer is None
    assert call(office, "lookup_property_truth", address="1 Nowhere Rd, Eastwick, MA").record_id is None
    town.faults[FLOOD] = {"error": {"code": 500}}
    assert [outage.source for outage in call(office, "lookup_property_truth", address=DRY).unreached] == ["fema"]


def test_the_page_draws_the_point_the_rings_and_the_boundary(newcomer, server, town):
    town.layers[FLOOD][1][0]["FLD_ZONE"] = "<b>AE</b>"
    apply_starter(newcomer, server.url, outlines=[outline(EDGE, 950, 0, 990, 20)])
    record = graded(newcomer, f"{EDGE} is not in a flood zone.")
    drawing = Visitor(newcomer, "auditor").open("record", record["id"]).html.xpath("//svg[@role='img'][.//circle]")[0]
    assert drawing.xpath(".//title/text()") == ["X", "<b>AE</b>", "The town's footprints"]
    assert drawing.xpath(".//circle/@r") == ["10", "25", "50", "100", "4"]
    assert [path.count("h0") for path in drawing.xpath(".//path/@d")[-2:]] == [51, 6]
