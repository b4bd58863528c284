"""Fetching a question set's evidence again, through an organization's connectors. Nothing is written until asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from django.utils import timezone

from connectors.base import ConnectorUnavailableError
from connectors.outside import breaker
from connectors.outside.service import expected_shape
from grading.places.addresses import read_address
from grading.places.history.changes import Change
from grading.places.maps import census
from grading.places.maps.lookup import ArcgisSpec
from grading.places.maps.replies import kept_replies
from grading.places.maps.reviewed import Alias, entry_for
from interfaces.evaluation.question_sets import history
from interfaces.evaluation.question_sets.evidence import FEDERAL, derive
from interfaces.evaluation.question_sets.files import MALFORMED_ERRORS, QuestionSet, SetQuestion, fingerprint
from truthlock.core.errors import InvalidInputError, TruthLockError
from truthlock.core.schema import parse
from truthlock.proofs.canonical import Json


@dataclass(frozen=True)
class Refresh:
    before: QuestionSet
    fetched: dict[str, SetQuestion]
    failures: dict[str, str]
    """By id, why a question has no new evidence."""
    entries: list[history.SetHistoryEntry]
    """The set's history, as it would stand afterwards."""

    @classmethod
    def fetch(cls, before: QuestionSet, connectors: Sequence[ArcgisSpec]) -> Self:
        entries = history.read(before) or history.beginning(before)
        specs = {question.row["task"]: _connector(question.row["task"], connectors) for question in before.items}
        now = timezone.now().strftime("%Y-%m-%dT%H:%M:%SZ")
        fetched = dict[str, SetQuestion]()
        failures = dict[str, str]()
        for question in before.items:
            try:
                fetched[question.id] = _with_evidence(question, _fetch(question, specs[question.row["task"]], now))
            except ConnectorUnavailableError as error:
                failures[question.id] = error.message
        marks = {question.id: history.marks_of(fetched.get(question.id)) for question in before.items}
        return cls(before, fetched, failures, history.extended(entries, marks, now))

    @property
    def changes(self) -> dict[str, Change]:
        return self.entries[-1].changes

    def write(self) -> None:
        """New evidence goes into new files, and the set is replaced last, so a crash leaves the old set whole."""
        assert not self.failures
        if QuestionSet.read(self.before.path) != self.before:
            raise TruthLockError(f"{self.before.path} changed during the refresh, so nothing was replaced.")
        items = list(self.fetched.values())
        self.before.keep_evidence(items)
        history.write(self.before, self.entries)
        self.before.replace_rows([question.row for question in items])


def _connector(task: str, connectors: Sequence[ArcgisSpec]) -> ArcgisSpec:
    federal = FEDERAL[task]
    for spec in connectors:
        if spec.type == federal.type and spec.question.layers == federal.question.layers and spec.rule == federal.rule:
            return spec
    raise InvalidInputError(
        f"The task {task} needs a source with a connector of type {federal.type}, with its own rule and layer names. "
        "The `property` starter has one."
    )


def _fetch(question: SetQuestion, spec: ArcgisSpec, now: str) -> Json:
    address = read_address(question.row["address"])
    assert address is not None
    aliases = (*spec.aliases, *_earlier_alias(question))
    with kept_replies() as replies, breaker.within_limits(spec):
        identity, lookups = census.identify(spec.geocoder, address, aliases)
        if identity.doubt:
            raise ConnectorUnavailableError(identity.note)
        if not lookups:
            raise ConnectorUnavailableError("Its alias gives a point, and evidence needs the geocoder's own reply.")
        point = identity.longitude, identity.latitude
        queries = [service.at(*point, spec.rule.within_miles)[1] for service in spec.services]
    with expected_shape("The layer"):
        derived = derive(question.row["task"], [replies[query.url] for query in queries])
    if derived.answer is None:
        raise ConnectorUnavailableError(f"The layer has no answer at {address}. {spec.rule.words}")
    alias = entry_for(address, aliases) if identity.note else None
    exception = alias and {"accepted_match": identity.matched, "reason": alias.reason}
    return {
        "schema_version": "2.0",
        "item_id": question.row["id"],
        "task": question.row["task"],
        "retrieved_at": now,
        "property_identity": {
            "requested_address": question.row["address"],
            "matched_address": identity.matched,
            "longitude": float(identity.longitude),
            "latitude": float(identity.latitude),
            "record_url": lookups[-1].url,
            "response_sha256": lookups[-1].sha256,
            "reviewed_exception": exception | {"official_identity_url": alias.url} if alias and exception else None,
            "raw_response": replies[lookups[-1].url],
        },
        "official_queries": [
            {
                "source": layer.name,
                "record_url": query.url,
                "response_sha256": query.sha256,
                "returned_record_count": len(query.records),
                "qualifying_record_count": len(qualifying),
                "qualifying_records": qualifying,
                "raw_response": replies[query.url],
            }
            for layer, query, qualifying in zip(spec.layers, queries, derived.qualifying, strict=True)
        ],
        "derivation_rule": {"plain_language": spec.rule.words},
        "gold_answer": derived.answer,
    }


def _earlier_alias(question: SetQuestion) -> list[Alias]:
    """A match that was reviewed for the old evidence still holds, if the row's address is the same."""
    try:
        identity = (question.evidence or {})["property_identity"]
        exception = identity["reviewed_exception"]
        fields = {"matches": exception["accepted_match"], "url": exception.get("official_identity_url", "")}
        return [parse(Alias, fields | {"address": identity["requested_address"], "reason": exception["reason"]})]
    except (*MALFORMED_ERRORS, InvalidInputError):
        return []


def _with_evidence(question: SetQuestion, evidence: Json) -> SetQuestion:
    """The row keeps its other fields. Those that repeat the evidence are brought up to date."""
    identity = evidence["property_identity"]
    name = fingerprint(evidence)
    row = question.row | {field: identity[field] for field in ("matched_address", "longitude", "latitude")}
    row |= {
        "answer": evidence["gold_answer"],
        "retrieved_at": evidence["retrieved_at"],
        "evidence_path": f"evidence/records/{name[:24]}.json",
        "evidence_sha256": name,
        "independent_review": False,
    }
    repeated = {
        "source_date": evidence["retrieved_at"][:10],
        "record_urls": [query["record_url"] for query in evidence["official_queries"]],
    }
    return SetQuestion(row | {field: value for field, value in repeated.items() if field in row}, evidence)
