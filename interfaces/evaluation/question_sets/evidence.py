"""The first derivation: a question's answer and its evidence, by the rule of the connector that grades claims. Pure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grading.places.maps.arcgis import Feature
from grading.places.maps.federal import EpaSitesSpec, FloodSpec, HistoricDistrictSpec
from grading.places.maps.lookup import ArcgisSpec
from interfaces.evaluation.question_sets.files import MALFORMED_ERRORS, SetQuestion, fingerprint
from truthlock.proofs.canonical import Json

FEDERAL: dict[str, ArcgisSpec] = {
    "fema_sfha": FloodSpec(id="fema", type="fema_flood"),
    "historic_district": HistoricDistrictSpec(id="national-register", type="national_register"),
    "contamination_nearby": EpaSitesSpec(id="epa", type="epa_sites"),
}
"""Each task's question, which fixes its rule."""

_SHARED_WITH_ROW = ("matched_address", "longitude", "latitude")


@dataclass(frozen=True)
class Derivation:
    answer: Json | None
    """None where the layer gives none."""
    qualifying: list[list[Json]]
    """The attributes of the records that count, for each layer."""


def derive(task: str, replies: Sequence[Json]) -> Derivation:
    """`replies` has one for each of the task's layers, in their order."""
    spec = FEDERAL[task]
    features = list[Feature]()
    qualifying = list[list[Json]]()
    for layer, reply in zip(spec.layers, replies, strict=True):
        if "error" in reply or reply.get("exceededTransferLimit"):
            return Derivation(None, [])
        sent = [(feature["attributes"], Feature.of(layer.name, feature)) for feature in reply["features"]]
        features += [feature for _, feature in sent]
        qualifying.append([attributes for attributes, feature in sent if spec.rule.admits(feature)])
    outcome = spec.rule.outcome(features)
    if outcome.answer is None:
        return Derivation(None, qualifying)
    names = outcome.names
    answer: Json
    if task == "fema_sfha":
        answer = {"in_sfha": outcome.answer, "zone": names[0]}
    elif task == "historic_district":
        answer = {"in_historic_district": outcome.answer, "district": "; ".join(names) or None, "districts": names}
    else:
        answer = {"has_nearby_site": outcome.answer, "count": len(names), "radius_miles": spec.rule.within_miles}
        answer["programs"] = sorted(layer.name for layer in spec.layers)
    return Derivation(answer, qualifying)


def faults(question: SetQuestion) -> list[str]:
    """Say what keeps a row's evidence from bearing it out."""
    if question.evidence is None:
        return ["Its evidence is missing, or is not a JSON object."]
    try:
        return list(_faults(question.row, question.evidence))
    except MALFORMED_ERRORS:
        return ["It or its evidence lacks a field, or has one of the wrong kind."]


def _faults(row: Json, evidence: Json) -> Iterator[str]:
    identity = evidence["property_identity"]
    queries = evidence["official_queries"]
    if fingerprint(evidence) != row["evidence_sha256"]:
        yield "Its evidence does not have the hash that the row gives."
    if any(fingerprint(part["raw_response"]) != part["response_sha256"] for part in (identity, *queries)):
        yield "A reply in its evidence does not have its hash."
    if (evidence["item_id"], evidence["task"]) != (row["id"], row["task"]):
        yield "Its evidence is of another question."
    if evidence["retrieved_at"] != row["retrieved_at"]:
        yield "Its evidence is of another time."
    is_same_address = identity["requested_address"].upper() == row["address"].upper()
    if not is_same_address or any(identity[name] != row[name] for name in _SHARED_WITH_ROW):
        yield "Its evidence is of another place."
    answer = derive(row["task"], [query["raw_response"] for query in queries]).answer
    if answer is None or answer != row["answer"] or answer != evidence["gold_answer"]:
        yield "Its answer does not follow from the replies."
