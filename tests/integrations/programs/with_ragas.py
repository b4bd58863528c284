"""Scores the samples on standard input with the real `ragas.evaluate`, and prints each metric's scores and reasons."""

import json
import sys
import time

from ragas import EvaluationDataset, RunConfig, SingleTurnSample, evaluate
from truthlock_client import Trust, TruthLock
from truthlock_client.ragas import GradeMetric, ProvenanceMetric


def scored(rows, *metrics, **options):
    samples = [SingleTurnSample(**row) for row in rows]
    result = evaluate(EvaluationDataset(samples), list(metrics), raise_exceptions=True, show_progress=False, **options)
    return {each.name: list(zip(result[each.name], map(each.reason, samples), strict=True)) for each in metrics}


class Slow(GradeMetric):
    def score(self, sample):
        time.sleep(3)


given = json.load(sys.stdin)
client, down, trust = TruthLock(), TruthLock(given["down"], retries=0), Trust.from_jwks(given["jwks"])
results = scored(
    given["receipted"],
    ProvenanceMetric(trust, client, name="provenance"),
    ProvenanceMetric(trust, down, name="provenance_down"),
)
results |= scored(
    given["answers"],
    GradeMetric(client, name="grade"),
    GradeMetric(client, send_contexts=True, name="with_contexts"),
    GradeMetric(client, send_contexts=True, at_least="verified", name="verified"),
    GradeMetric(down, name="grade_down"),
    ProvenanceMetric(trust, client, issue_if_missing=True, name="issuing"),
    ProvenanceMetric(trust, down, issue_if_missing=True, name="issuing_down"),
)
results |= scored(given["answers"][:1], Slow(client, name="slow"), run_config=RunConfig(timeout=2))
print(json.dumps(results))
