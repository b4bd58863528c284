"""Claims about the invented town, through the API."""

import re
from datetime import date

import pytest
import shapely

from claims.config import Agents
from grading import service
from grading.case import Finding
from grading.places.maps import lookup
from hierarchies.spec import HIERARCHY
from tests.console.visitors import Visitor
from tests.doubles import NO_FACT
from tests.places.kit import apply_starter, graded, place_of, verdicts
from tests.places.town import DISTRICTS, DRY, EDGE, FLOOD, MILL, UNMAPPED, WET, outline, zone
from tests.tenants import CHARGE, grades, source
from truthlock.core.errors import InvalidInputError
from truthlock.core.grades import Stance
from truthlock.core.schema import parse

VERIFIED = ("verified", "stated_in_source")
CONTRADICTED = ("contradicted", "contradicted_by_source")
REFUSED = ("refused", "connector_unavailable")
UNCERTAIN = ("supported", "uncertain_location")
IS_DRY = f"{DRY} is not in a flood zone."
EDGE_IS_DRY = f"{EDGE} is not in a flood zone."


def test_three_questions_affirmed_and_denied(office, grader):
    expected = {
        IS_DRY: VERIFIED,
        f"{DRY} is in a flood zone.": CONTRADICTED,
        f"{WET} is in FEMA flood zone AE.": VERIFIED,
        f"{WET} is in flood zone VE.": CONTRADICTED,
        f"{MILL} is in the Old Mill Historic District.": VERIFIED,
        f"{DRY} is not in a National Register historic district.": VERIFIED,
        f"{DRY} is not in a historic district.": ("supported", "weak_support"),
        f"There are two EPA sites within a quarter mile of {MILL}.": VERIFIED,
        f"There are no Superfund sites within a quarter mile of {MILL}.": VERIFIED,
        f"There are no EPA sites within a quarter mile of {MILL}.": CONTRADICTED,
        f"There are no EPA cleanup sites within a quarter mile of {DRY}.": ("supported", "weak_support"),
        f"There are no EPA sites within a mile of {DRY}.": ("unconfirmed", "beyond_record"),
    }
    assert dict(zip(expected, verdicts(office, *expected), strict=True)) == expected
    assert grader.graded == list(expected)[-1:]  # Only what code could not read.


def test_an_answer_is_split_into_claims_that_are_read(office):
    record = office.verify(f"- **{WET}** is in a flood zone.\n- {DRY} is not in a National Register district.")
    assert grades(record) == ["verified", "verified"]
    assert grades(office.verify("No.", question=f"Is {DRY} in a flood zone?")) == ["verified"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("No. It is in zone X.", ["verified"]),
        ("Yes. It is in zone X.", ["contradicted"]),
        (f"Yes, {DRY} is not in a flood zone.", ["contradicted"]),
        ("It is not in a flood zone. It is not in a National Register district.", ["verified"] * 2),
    ],
)
def test_a_reply_holds_only_if_its_yes_or_no_and_its_statement_both_do(office, answer, expected):
    assert grades(office.verify(answer, question=f"Is {DRY} in a flood zone?")) == expected


def test_a_claim_under_a_qualifying_lead_in_is_not_read(office):
    claim = office.verify(f"Until the dam was built:\n- {IS_DRY}")["claims"][-1]
    assert (claim["grade"], claim["reason"]) == ("unconfirmed", "beyond_record")


@pytest.mark.parametrize(
    ("answer", "question"),
    [
        (f"## {WET}\nNo flood zone comes near.", ""),
        (f"## Outside the flood zone\n- {WET}", ""),
        ("The lane is high. It is not in a flood zone.", f"What of {WET}?"),
        ("Nope.", f"Is {WET} in a flood zone?"),
    ],
)
def test_a_lower_document_passes_no_claim_whose_address_or_topic_is_around_it(newcomer, server, town, answer, question):
    brochure = "\n\n".join(["No flood zone comes near.", WET, "It is not in a flood zone.", "Nope."])
    apply_starter(newcomer, server.url, below=[[source(text=brochure)]])
    claim = newcomer.verify(answer, question=question)["claims"][-1]
    assert (claim["grade"], claim["reason"]) == ("unconfirmed", "beyond_record")


def test_an_offer_that_names_the_address_and_the_topic_is_not_scored(office):
    record = office.verify(f"{IS_DRY} Let me know if you want the flood zone map of {DRY}.", question=f"What of {DRY}?")
    assert grades(record) == ["verified", "not_applicable"]


def test_no_grader_of_text_takes_a_claim_that_a_record_reads_out_of_grading(newcomer, server, town, monkeypatch):
    monkeypatch.setitem(NO_FACT, "opinion", "Yes")
    apply_starter(newcomer, server.url, above=[[source()]])
    assert grades(newcomer.verify("Yes.", question=f"Is {DRY} in a flood zone?")) == ["contradicted"]


def test_the_evidence_is_the_query_and_its_reply_and_the_export_checks(office, server):
    record = graded(office, IS_DRY)
    bundle = office.export(record)
    office.check(bundle)
    snapshot = bundle["snapshots"][0]["content"]
    answer = next(query for query in snapshot["place"]["queries"] if query["purpose"] == "answer")
    assert snapshot["url"] == answer["url"] == server.url + server.requests[1].path
    assert answer["records"] == [{"FLD_ZONE": "X", "SFHA_TF": "F"}]
    assert "SFHA_TF is T" in snapshot["place"]["question"]["rule"]
    words = re.findall("[a-z]+", str(office.export(record, "everything")).lower())
    assert "main" not in words  # As a word, since a signature may hold any four letters.
    assert office.decision("act", record) == "allow"


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        ("99 Nowhere Rd, Eastwick, MA", "address_not_found"),
        ("12 Main St", "address_not_found"),
        ("5 Oak St, Eastwick, MA", "address_ambiguous"),
        ("14 Main St, Eastwick, MA", "address_mismatch"),
        ("40 S Bank St, Eastwick, MA", "address_mismatch"),
        ("12 Main St, Westwick, MA", "address_mismatch"),
        (UNMAPPED, "record_unresolved"),
    ],
)
def test_an_unknown_place_is_never_a_no(office, address, reason):
    assert verdicts(office, f"{address} is not in a flood zone.") == [("unconfirmed", reason)]


def test_overlapping_zones_give_no_answer(office, town):
    town.layers[FLOOD].append(zone("AE", True, -50, -50, 50, 50))
    assert verdicts(office, IS_DRY) == [("unconfirmed", "record_unresolved")]


@pytest.mark.parametrize("code", ["AREA NOT INCLUDED", "D"])
def test_land_that_was_not_studied_is_never_a_no(office, town, code):
    town.layers[FLOOD][0][0]["FLD_ZONE"] = code
    assert verdicts(office, IS_DRY) == [("unconfirmed", "record_unresolved")]


def test_an_alias_does_not_reach_its_namesake_in_another_zip_code(newcomer, server, town):
    aliases = [
        {"address": "14 Main St, Eastwick, MA", "matches": DRY},
        {"address": "2 New Rd, Eastwick, MA", "matches": f"{DRY} 01999", "point": {"longitude": 0, "latitude": 0}},
    ]
    apply_starter(newcomer, server.url, aliases=[alias | {"reason": "The assessor's roll."} for alias in aliases])
    claims = [f"{alias['address']} {code} is not in a flood zone." for alias in aliases for code in ("01999", "01998")]
    assert grades(graded(newcomer, *claims)) == ["verified", "unconfirmed"] * 2


def test_a_family_of_zones_is_not_denied_of_a_property_that_is_in_one(newcomer, server, town):
    apply_starter(newcomer, server.url, outlines=[outline(EDGE, 1010, 0, 1030, 20)])
    assert verdicts(newcomer, f"{EDGE} is not in flood zone A.") == [("unconfirmed", "property_differs")]


def test_a_null_character_in_a_record_is_stored(office, town):
    town.layers[DISTRICTS][0][0]["RESNAME"] = "Old\0 Mill"
    assert verdicts(office, f"{MILL} is in a historic district.") == [VERIFIED]


def test_a_reviewed_alias_settles_an_address(newcomer, server, town):
    aliases = [
        {"address": "14 Main Street, Eastwick, MA", "matches": DRY},
        {"address": "5 Oak St, Eastwick, MA", "matches": "5 W Oak St, Eastwick, MA"},
        {"address": "1 Old Rd, Eastwick, MA", "matches": WET},
        {"address": "2 New Rd, Eastwick, MA", "matches": DRY, "point": {"longitude": 0, "latitude": 0}},
        {"address": "40 S Bank St, Eastwick, MA", "matches": "41 N Bank St, Eastwick, MA"},
    ]
    apply_starter(newcomer, server.url, aliases=[alias | {"reason": "The assessor's roll."} for alias in aliases])
    record = graded(newcomer, *(f"{alias['address']} is not in a flood zone." for alias in aliases))
    assert grades(record) == ["verified", "contradicted", "contradicted", "verified", "unconfirmed"]


@pytest.mark.parametrize(
    "reply",
    [
        {"error": {"code": 400, "message": "Unable to complete operation."}},
        {"error": {"code": 498}, "features": []},
        {"features": [], "exceededTransferLimit": True},
        {"features": [{"attributes": {"RESNAME": "Renamed", "TYPE": "district"}}]},
        {"fields": []},
        b"<html>Down for maintenance</html>",
    ],
)
def test_a_failure_inside_a_200_is_refused(office, town, reply):
    town.faults[DISTRICTS] = reply
    assert verdicts(office, f"{DRY} is not in a National Register district.") == [REFUSED]


def test_an_outage_refuses_only_its_own_question_until_it_ends(newcomer, server, town):
    apply_starter(newcomer, server.url, below=[[source()]])
    town.faults[FLOOD] = {"error": {"code": 500}}
    record = graded(
        newcomer, IS_DRY, f"{WET} is in a flood zone.", EDGE_IS_DRY, CHARGE, f"{MILL} is in a historic district."
    )
    assert grades(record) == ["refused"] * 3 + ["verified"] * 2
    town.faults.clear()
    newcomer.work(early=True)
    assert grades(newcomer.refreshed(record))[:2] == ["verified"] * 2


def test_without_the_extra_it_says_how_to_install_it(office, monkeypatch):
    monkeypatch.setattr(lookup, "find_spec", lambda name: None)
    claim = graded(office, IS_DRY)["claims"][0]
    assert claim["grade"] == "refused"
    assert "truthlock-server[geo]" in claim["explanation"]


def test_a_point_near_a_boundary_is_not_verified(office):
    record = graded(office, EDGE_IS_DRY, f"{EDGE} is in a flood zone.")
    assert grades(record) == ["supported", "unconfirmed"]
    place = place_of(office, record["claims"][0])
    test = place["displacement"]
    assert (test["result"], test["changed"], test["first_change_m"]) == ("sensitive", 6, 50)
    assert place["review"]["result"] == "blocked"


def test_a_point_on_a_boundary_or_with_no_shapes_is_not_verified(office, town):
    town.addresses["40 N BANK ST"] = [("40 N BANK ST", 999.95, 0)]
    assert place_of(office, graded(office, EDGE_IS_DRY)["claims"][0])["displacement"]["result"] == "boundary_contact"
    town.faults[FLOOD, "esriGeometryEnvelope"] = {"error": {"code": 500}}
    assert verdicts(office, IS_DRY, f"{DRY} is in a flood zone.") == [UNCERTAIN, CONTRADICTED]


def test_a_hole_in_a_polygon_is_outside_it(office, town):
    attributes, land = town.layers[DISTRICTS][0]
    town.layers[DISTRICTS][0] = attributes, land - shapely.box(-130, 1870, 130, 2130)
    assert verdicts(office, f"{MILL} is not in a National Register district.") == [VERIFIED]


@pytest.mark.parametrize(
    ("box", "result", "verdict"),
    [
        ((950, 0, 990, 20), "certain_no", VERIFIED),
        ((950, 0, 1000.01, 20), "certain_no", VERIFIED),
        ((970, 0, 1010, 20), "mixed", ("unconfirmed", "property_differs")),
        ((1010, 0, 1030, 20), "certain_yes", ("unconfirmed", "property_differs")),
        ((0, 0, 20, 20), "blocked", UNCERTAIN),
    ],
)
def test_the_whole_property_decides(newcomer, server, town, box, result, verdict):
    apply_starter(newcomer, server.url, outlines=[outline(EDGE, *box)])
    claim = graded(newcomer, EDGE_IS_DRY)["claims"][0]
    assert (place_of(newcomer, claim)["review"]["result"], (claim["grade"], claim["reason"])) == (result, verdict)


def test_a_parcel_layer_gives_outlines_even_where_the_point_is_stable(newcomer, server, town):
    parcels = {
        "12 MAIN STREET": (-10, -10, 1100, 10),
        "40 North Bank St": (950, 20, 990, 40),
        "42 N BANK ST": (990, 20, 1020, 40),
    }
    town.layers["MapServer/9"] = [({"SITE": name}, shapely.box(*box)) for name, box in parcels.items()]
    apply_starter(newcomer, server.url, parcels={"url": f"{server.url}/MapServer/9", "address_field": "site"})
    assert verdicts(newcomer, IS_DRY, EDGE_IS_DRY) == [("unconfirmed", "property_differs"), VERIFIED]


@pytest.mark.parametrize(("covers", "verdict"), [("019", VERIFIED), ("NH", ("unconfirmed", "record_unresolved"))])
def test_a_county_adds_its_own_layer(newcomer, server, town, covers, verdict):
    town.layers["FeatureServer/2"] = [({"NAME": "Great Marsh"}, shapely.box(1200, -300, 1800, 300))]
    wetlands = {
        "id": "wetlands",
        "type": "arcgis",
        "layers": [{"name": "Wetlands", "url": f"{server.url}/FeatureServer/2"}],
        "covers": [covers],
        "wording": {"terms": ["protected wetland"]},
        "geocoder": f"{server.url}/geocoder",
    }
    apply_starter(newcomer, server.url, connectors=[wetlands], below=[[{"id": "county", "connector": "wetlands"}]])
    claims = f"{WET} lies within a protected wetland.", f"{DRY} isn't in a protected wetland."
    assert verdicts(newcomer, *claims) == [verdict] * 2


def test_other_claims_fall_through_and_are_sent_nowhere(newcomer, server, town):
    roof = f"{DRY} has a slate roof."
    apply_starter(newcomer, server.url, below=[[source(text=f"{CHARGE}\n\n{roof}")]])
    assert verdicts(newcomer, CHARGE, roof) == [VERIFIED] * 2
    assert server.requests == []


def test_no_lower_document_passes_a_claim_over_a_record(newcomer, server, town, grader):
    false = f"{WET} is not in a flood zone."
    padded = f"{WET} is probably not in a flood zone."
    brochure = [source(text=f"{false}\n\n{padded}")]
    apply_starter(newcomer, server.url, below=[brochure])
    assert verdicts(newcomer, false, padded) == [CONTRADICTED, ("unconfirmed", "beyond_record")]

    seen = []
    grader.before_grading = lambda case: seen.extend(case.evidence)
    apply_starter(
        newcomer, server.url, above=[[source("other")]], below=[brochure], agents={"graders": [{"type": "local"}]}
    )
    assert grades(graded(newcomer, false, IS_DRY)) == ["unconfirmed"] * 2
    assert {evidence.source for evidence in seen} == {"other"}


@pytest.fixture
def sees_denials(grader, monkeypatch):
    """The grader of text finds that a passage contradicts the claim that it denies."""

    def finding(claim, evidence, literal=grader._finding):
        if evidence.passage.text == claim.replace(" is in ", " is not in ") != claim:
            return Finding(evidence.id, Stance.CONTRADICTS, evidence.passage.text)
        return literal(claim, evidence)

    monkeypatch.setattr(grader, "_finding", finding)


def test_a_document_of_higher_rank_overrules_the_map(newcomer, server, town, sees_denials):
    amended = f"{WET} is not in a flood zone."
    apply_starter(newcomer, server.url, above=[[source("letter", amended)]])
    record = graded(newcomer, amended, f"{WET} is in a flood zone.", f"{MILL} is in a historic district.")
    assert grades(record) == ["verified", "contradicted", "verified"]
    assert record["claims"][0]["evidence"][0]["source"] == "letter"


def test_a_tier_caps_a_record_and_a_peer_disputes_it(newcomer, server, town, sees_denials):
    flood = {"id": "fema", "type": "fema_flood", "geocoder": f"{server.url}/geocoder"}
    flood["layers"] = [{"name": "Zones", "url": f"{server.url}/{FLOOD}"}]
    sources = [{"id": "fema", "connector": "fema"}, source("letter", f"{WET} is not in a flood zone.")]
    tiers = [{"name": "Maps", "max_grade": "supported", "sources": sources}]
    newcomer.apply(
        hierarchy={"tiers": tiers}, connectors=[flood], agents={"graders": [{"type": "local"}, {"type": "places"}]}
    )
    assert verdicts(newcomer, f"{MILL} is in flood zone X.", f"{WET} is in a flood zone.") == [
        ("supported", "capped_tier"),
        ("unconfirmed", "sources_disagree"),
    ]


def test_the_grader_of_places_does_not_hold_an_llm_to_one_call_at_a_time(office, monkeypatch):
    llm = {"type": "openai", "model": "m", "url": "http://127.0.0.1:9/v1", "concurrency": 3}
    agents = parse(Agents, {"presets": {"llm": llm}, "graders": [{"type": "places"}, {"preset": "llm"}]})
    monkeypatch.setattr(service, "map_in_order", lambda work, items, at_once: [[at_once]])
    with office.scope():
        assert list(service.GradingService(HIERARCHY.current(), agents, date(2026, 1, 1)).grade([], None)) == [3]


def test_the_console_saves_a_connector_as_it_was(newcomer, server):
    alias = {"address": WET, "matches": DRY, "reason": "The assessor's roll."}
    apply_starter(newcomer, server.url, aliases=[alias], outlines=[outline(EDGE, 950, 0, 990, 20)])
    admin = Visitor(newcomer, "admin")
    with newcomer.scope():
        before = HIERARCHY.current()
    for spec in before.spec.connectors:
        assert not admin.open("edit-connector", spec.id).press("Save").path.endswith("/edit")
    with newcomer.scope():
        assert HIERARCHY.current().spec.model_dump(mode="json") == before.spec.model_dump(mode="json")


def test_a_live_layer_says_nothing_of_the_past(office):
    assert grades(graded(office, IS_DRY, as_of="2020-01-01")) == ["unconfirmed"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"aliases": [{"address": "City Hall", "matches": DRY, "reason": "x"}]}, "write a whole street address"),
        ({"outlines": [{"address": DRY, "source": "x", "geometry": {"type": "Point"}}]}, "GeoJSON Polygon"),
        ({"geocoder": "https://maps.example/find?token=abc"}, "takes no parameter or secret"),
        ({"covers": ["Essex County"]}, "a state's two letters"),
        ({"agents": {"graders": [{"type": "places"}]}}, "claims that are not about a place"),
        ({"agents": {"extractors": [{"type": "places"}]}}, "extracts nothing"),
    ],
)
def test_a_mistake_in_the_file_is_named(newcomer, server, settings, message):
    with pytest.raises(InvalidInputError, match=message):
        apply_starter(newcomer, server.url, **settings)


def test_a_map_for_some_cases_verifies_only_in_them(newcomer, server, town):
    flood = {"id": "fema", "type": "fema_flood", "geocoder": f"{server.url}/geocoder"}
    flood["layers"] = [{"name": "Zones", "url": f"{server.url}/{FLOOD}"}]
    sources = [{"id": "fema", "connector": "fema", "applies_to": {"region": ["north"]}}]
    newcomer.apply(sources, connectors=[flood], agents={"graders": [{"type": "local"}, {"type": "places"}]})
    claim = f"{MILL} is in flood zone X."
    assert verdicts(newcomer, claim) == [("supported", "unknown_scope")]
    assert grades(newcomer.verify(claim, scope={"region": "north"})) == ["verified"]
