"""The second derivation of a question's answer, from the raw replies in its evidence. Pure.

It must not share a mistake with the first, so it takes no rule, layer or geometry from `grading.places`: only the
parser of addresses. The stored answer is not looked at until its own has been derived.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from urllib.parse import parse_qsl, urlsplit

from grading.places.addresses import read_address
from interfaces.evaluation.question_sets.files import MALFORMED_ERRORS, SetQuestion, fingerprint
from interfaces.evaluation.questions import moment_of
from truthlock.proofs.canonical import Json

_GEOCODER = "geocoding.geo.census.gov", "/onelineaddress"
_LAYERS = {
    "fema_sfha": [("hazards.fema.gov", "/NFHL/MapServer/28/query")],
    "historic_district": [("mapservices.nps.gov", "/nrhp_locations/MapServer/1/query")],
    "contamination_nearby": [
        ("geopub.epa.gov", "/efpoints/MapServer/0/query"),
        ("geopub.epa.gov", "/efpoints/MapServer/5/query"),
    ],
}
_AT_A_POINT = {"geometryType": "esriGeometryPoint", "inSR": "4326", "spatialRel": "esriSpatialRelIntersects"}
_NEARBY = {"distance": "0.25", "units": "esriSRUnit_StatuteMile"}
_FORMAT_PARAMETERS = ("f", "outFields", "returnGeometry", "outSR")
"""Parameters that cannot change which records are returned."""
_EARTH_RADIUS = 3958.76
_FARTHEST = 0.2515
"""Both in miles. A sphere is up to 0.6% out."""


class Issue(StrEnum):
    MALFORMED = "malformed_evidence"
    INTEGRITY = "broken_hash"
    PROPERTY = "wrong_property"
    SOURCE = "wrong_source"
    QUERY = "wrong_query"
    RECORDS = "wrong_records"
    UNKNOWN = "no_answer"
    ANSWER = "wrong_answer"
    STALE = "stale_evidence"


@dataclass(frozen=True)
class ReviewCriteria:
    """What the evidence is held to."""

    now: datetime
    max_age: timedelta
    mirrors: Collection[str] = ()
    """Hosts that are taken to speak for the official ones."""


def replicate(question: SetQuestion, criteria: ReviewCriteria) -> tuple[Json | None, list[Issue]]:
    """Return the answer that the replies give, and everything that is wrong with the question."""
    row = question.row
    evidence = question.evidence or {}
    try:
        answer = _answer(row["task"], [query["raw_response"] for query in evidence["official_queries"]])
        passed = {
            Issue.INTEGRITY: _hashes_match(row, evidence),
            Issue.PROPERTY: _is_the_property(row, evidence["property_identity"]),
            Issue.SOURCE: _is_official(row["task"], evidence, criteria.mirrors),
            Issue.QUERY: all(_asks_of_the_point(row, query["record_url"]) for query in evidence["official_queries"]),
            Issue.RECORDS: all(_lists_its_records(row, query) for query in evidence["official_queries"]),
            Issue.UNKNOWN: answer is not None,
            Issue.ANSWER: answer is None or answer == row["answer"] == evidence["gold_answer"],
            Issue.STALE: _is_fresh(row, evidence, criteria),
        }
    except MALFORMED_ERRORS:
        return None, [Issue.MALFORMED]
    return answer, [issue for issue, is_met in passed.items() if not is_met]


def _answer(task: str, replies: list[Json]) -> Json | None:
    if any("error" in reply or reply.get("exceededTransferLimit") for reply in replies):
        return None
    layers = [list(_qualifying(task, reply)) for reply in replies]
    if task == "fema_sfha":
        if len(layers[0]) != 1:
            return None
        zone = layers[0][0]["FLD_ZONE"].strip()
        flag = layers[0][0]["SFHA_TF"]
        is_studied = flag in ("T", "F") and zone.upper() not in ("D", "OPEN WATER", "AREA NOT INCLUDED")
        return {"in_sfha": flag == "T", "zone": zone} if is_studied else None
    if task == "historic_district":
        names = sorted({record["RESNAME"].strip() for record in layers[0]})
        return {"in_historic_district": bool(names), "district": "; ".join(names) or None, "districts": names}
    count = 0
    for records in layers:
        count += len({_site(record, index) for index, record in enumerate(records)})
    return {
        "has_nearby_site": count > 0,
        "count": count,
        "radius_miles": 0.25,
        "programs": ["Brownfields", "Superfund"],
    }


def _qualifying(task: str, reply: Json) -> Iterator[Json]:
    for feature in reply.get("features", ()) if "error" in reply else reply["features"]:
        record = feature["attributes"]
        if task != "historic_district" or f"{record['STATUS']} {record['ResType']}".lower() == "listed district":
            yield record


def _site(record: Json, index: int) -> object:
    """Records with the same ids are one site. One with no id is a site of its own."""
    ids = record.get("registry_id"), record.get("pgm_sys_id") or record.get("site_id")
    return ids if any(ids) else index


def _hashes_match(row: Json, evidence: Json) -> bool:
    parts = [evidence["property_identity"], *evidence["official_queries"]]
    return (
        fingerprint(evidence) == row["evidence_sha256"]
        and (evidence["item_id"], evidence["task"]) == (row["id"], row["task"])
        and all(fingerprint(part["raw_response"]) == part["response_sha256"] for part in parts)
    )


def _is_the_property(row: Json, identity: Json) -> bool:
    place = row["matched_address"], row["longitude"], row["latitude"]
    matches = identity["raw_response"]["result"]["addressMatches"]
    offered = [(match["matchedAddress"], match["coordinates"]["x"], match["coordinates"]["y"]) for match in matches]
    asked = read_address(row["address"])
    matched = read_address(row["matched_address"])
    if not asked or not matched or asked != read_address(identity["requested_address"]):
        return False
    if place not in offered or place != (identity["matched_address"], identity["longitude"], identity["latitude"]):
        return False
    if exception := identity.get("reviewed_exception"):
        return exception["accepted_match"] == row["matched_address"] and bool(exception["reason"])
    return len(offered) == 1 and not asked.difference(matched)


def _is_official(task: str, evidence: Json, mirrors: Collection[str]) -> bool:
    urls = [urlsplit(part["record_url"]) for part in (evidence["property_identity"], *evidence["official_queries"])]
    wanted = [_GEOCODER, *_LAYERS[task]]
    return len(urls) == len(wanted) and all(
        ((url.scheme, url.netloc) == ("https", host) or url.hostname in mirrors) and url.path.endswith(path)
        for url, (host, path) in zip(urls, wanted, strict=True)
    )


def _asks_of_the_point(row: Json, url: str) -> bool:
    """Any further parameter, such as `where`, might have left records out."""
    asked = {name: value for name, value in parse_qsl(urlsplit(url).query) if name not in _FORMAT_PARAMETERS}
    point = [float(number) for number in asked.pop("geometry").split(",")]
    wanted = _AT_A_POINT | (_NEARBY if row["task"] == "contamination_nearby" else {})
    return asked == wanted and point == [row["longitude"], row["latitude"]]


def _lists_its_records(row: Json, query: Json) -> bool:
    features = query["raw_response"].get("features", [])
    counted = sorted(map(fingerprint, _qualifying(row["task"], query["raw_response"])))
    added = ("geometry", "program_layer")  # GroundTruth-Geo writes these beside a record's attributes.
    listed = []
    for record in query["qualifying_records"]:
        listed.append({name: record[name] for name in record if name not in added})
    return (
        (query["returned_record_count"], query["qualifying_record_count"]) == (len(features), len(counted))
        and sorted(map(fingerprint, listed)) == counted
        and (row["task"] != "contamination_nearby" or all(_miles(row, site) <= _FARTHEST for site in features))
    )


def _miles(row: Json, site: Json) -> float:
    """By the haversine formula."""
    own_x = math.radians(row["longitude"])
    own_y = math.radians(row["latitude"])
    x = math.radians(site["geometry"]["x"])
    y = math.radians(site["geometry"]["y"])
    chord = math.sin((y - own_y) / 2) ** 2 + math.cos(own_y) * math.cos(y) * math.sin((x - own_x) / 2) ** 2
    return 2 * _EARTH_RADIUS * math.asin(math.sqrt(chord))


def _is_fresh(row: Json, evidence: Json, criteria: ReviewCriteria) -> bool:
    age = criteria.now - moment_of(evidence["retrieved_at"])
    return evidence["retrieved_at"] == row["retrieved_at"] and timedelta(0) <= age <= criteria.max_age
