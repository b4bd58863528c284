"""Ways to falsify a question, each of which the second derivation must reject for the right reason. Pure.

The hashes are made right again afterwards, as a forger's would be, so no mutation is caught by a hash alone.
"""

import re
from collections.abc import Callable
from copy import deepcopy
from datetime import timedelta

from interfaces.evaluation.question_sets.files import SetQuestion, fingerprint
from interfaces.evaluation.question_sets.replication import Issue, ReviewCriteria, replicate
from truthlock.proofs.canonical import Json


def _flip_answer(row: Json, evidence: Json, criteria: ReviewCriteria) -> None:
    flipped = {name: not value if isinstance(value, bool) else value for name, value in row["answer"].items()}
    row["answer"] = evidence["gold_answer"] = flipped


def _force_no(row: Json, evidence: Json, criteria: ReviewCriteria) -> None:
    """The service failed, and that was written down as finding nothing."""
    for query in evidence["official_queries"]:
        query |= {"raw_response": {"error": {"code": 500}, "features": []}, "qualifying_records": []}
        query |= {"returned_record_count": 0, "qualifying_record_count": 0}
    denied = {name: False if value is True else value for name, value in row["answer"].items()}
    row["answer"] = evidence["gold_answer"] = denied


def _move_property(row: Json, evidence: Json, criteria: ReviewCriteria) -> None:
    row["latitude"] = evidence["property_identity"]["latitude"] = row["latitude"] + 0.001


def _move_query(row: Json, evidence: Json, criteria: ReviewCriteria) -> None:
    query = evidence["official_queries"][-1]
    elsewhere = f"geometry={row['longitude']},{row['latitude'] + 0.001}"
    query["record_url"] = re.sub(r"\bgeometry=[^&]*", elsewhere, query["record_url"])


def _change_host(row: Json, evidence: Json, criteria: ReviewCriteria) -> None:
    query = evidence["official_queries"][-1]
    query["record_url"] = re.sub(r"//([^/:]*)", r"//\1.invalid", query["record_url"], count=1)


def _invent_record(row: Json, evidence: Json, criteria: ReviewCriteria) -> None:
    query = evidence["official_queries"][-1]
    query["qualifying_records"] = [*query["qualifying_records"][1:], {"OBJECTID": -1}]


def _miscount(row: Json, evidence: Json, criteria: ReviewCriteria) -> None:
    evidence["official_queries"][-1]["returned_record_count"] += 1


def _age(row: Json, evidence: Json, criteria: ReviewCriteria) -> None:
    row["retrieved_at"] = evidence["retrieved_at"] = (criteria.now - criteria.max_age - timedelta(days=1)).isoformat()


MUTATIONS: dict[str, tuple[Callable[[Json, Json, ReviewCriteria], None], Issue]] = {
    "flipped_answer": (_flip_answer, Issue.ANSWER),
    "outage_taken_for_no": (_force_no, Issue.UNKNOWN),
    "moved_property": (_move_property, Issue.PROPERTY),
    "moved_query": (_move_query, Issue.QUERY),
    "unofficial_host": (_change_host, Issue.SOURCE),
    "invented_record": (_invent_record, Issue.RECORDS),
    "miscounted_records": (_miscount, Issue.RECORDS),
    "old_evidence": (_age, Issue.STALE),
}


def missed_mutations(question: SetQuestion, criteria: ReviewCriteria) -> list[str]:
    """Return the mutations of a sound question that were not rejected."""
    missed = []
    for name, (mutate, issue) in MUTATIONS.items():
        row, evidence = deepcopy((question.row, question.evidence or {}))
        mutate(row, evidence, criteria)
        for query in evidence["official_queries"]:
            query["response_sha256"] = fingerprint(query["raw_response"])
        row["evidence_sha256"] = fingerprint(evidence)
        if issue not in replicate(SetQuestion(row, evidence), criteria)[1]:
            missed.append(name)
    return missed
