"""Scores the samples on standard input with the real `ragas.evaluate`, and prints each metric's scores and reasons."""

import json
import sys
import threading

from ragas import EvaluationDataset, SingleTurnSample, evaluate
from truthlock_client import Roots, Trust, TruthLock
from truthlock_client.ragas import GradeMetric, ProvenanceMetric


def scored(rows, *metrics):
    samples = [SingleTurnSample(**row) for row in rows]
    result = evaluate(EvaluationDataset(samples), list(metrics), raise_exceptions=True, show_progress=False)
    return {metric.name: list(zip(result[metric.name], map(metric.reason, samples), strict=True)) for metric in metrics}


class Slow(GradeMetric):
    """It has no score until it has been given up on."""

    given_up = threading.Event()

    def init(self, run_config):
        super().init(run_config)
        assert 0 < self._timeout < run_config.timeout
        self._timeout = 0.01  # Far from the limit of Ragas, which on a busy machine could otherwise come first.

    def score(self, sample):
        self.given_up.wait()

    async def _single_turn_ascore(self, sample, callbacks):
        try:
            return await super()._single_turn_ascore(sample, callbacks)
        finally:
            self.given_up.set()


given = json.load(sys.stdin)
client = TruthLock()
down = TruthLock(given["down"], retries=0)
trust = Trust.from_jwks(given["jwks"])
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
roots = Roots()
roots.add(given["log_key"].encode())
results |= scored(
    given["timestamped"],
    ProvenanceMetric(trust, timestamp_roots=roots, name="timestamp"),
    ProvenanceMetric(trust, client, timestamp_roots=roots, name="timestamp_fetched"),
    ProvenanceMetric(trust, client, timestamp_roots=Roots(), name="timestamp_untrusted"),
)
results |= scored(given["answers"][:1], Slow(client, name="slow"))
print(json.dumps(results))
