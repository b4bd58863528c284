"""Prometheus metrics. No label holds a tenant's words or ids, so their number stays small."""

import os
from typing import Literal

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, multiprocess

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)

GRADES = Counter("truthlock_claims", "Claims graded and signed.", ["grade"])
VERDICTS = Counter("truthlock_verdicts", "Claims graded and signed, by the grader's support.", ["grade", "confidence"])
STAGES = Histogram("truthlock_stage_seconds", "Time in one step of a stage.", ["stage"], buckets=_SECONDS)
CONNECTOR_CALLS = Counter("truthlock_connector_calls", "Calls to outside stores.", ["type", "outcome"])
CONNECTOR_SECONDS = Histogram(
    "truthlock_connector_seconds", "Time in one call to an outside store.", ["type", "outcome"], buckets=_SECONDS
)
TOKENS = Counter("truthlock_tokens", "Tokens used by LLM agents.", ["direction"])
JOBS = Counter("truthlock_jobs", "Attempts at jobs.", ["kind", "outcome"])
REQUESTS = Histogram("truthlock_request_seconds", "Time to answer a request.", ["route", "status"], buckets=_SECONDS)


def confidence_band(support: float | None) -> str:
    if support is None:
        return "none"
    if support >= 0.8:
        return "high"
    return "medium" if support >= 0.5 else "low"


def count_connector_call(kind: str, outcome: Literal["success", "timeout", "error"], seconds: float) -> None:
    CONNECTOR_CALLS.labels(kind, "answered" if outcome == "success" else "failed").inc()
    CONNECTOR_SECONDS.labels(kind, outcome).observe(seconds)


def of_all_processes() -> CollectorRegistry:
    """Return the metrics of this server's processes, which share a folder, or else of this process alone."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return REGISTRY
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return registry
