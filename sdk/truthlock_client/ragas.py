"""Two metrics for `ragas.evaluate`. Needs the extra `ragas`."""

# Ragas is not installed beside the server.
# mypy: disable-error-code="import-not-found, misc"

import asyncio
from abc import abstractmethod
from datetime import timedelta
from typing import Any

from ragas.dataset_schema import SingleTurnSample
from ragas.metrics.base import MetricType, SingleTurnMetric
from ragas.run_config import RunConfig

from truthlock_client import scoring
from truthlock_client._proofs import LONGEST_DELAY, Roots, Trust
from truthlock_client.clients import TruthLock
from truthlock_client.scoring import PassingGrade, Score
from truthlock_client.shapes import Document


class _Metric(SingleTurnMetric):
    def __init__(self, name: str, columns: set[str]) -> None:
        # All optional: Ragas refuses a whole data set for one missing column, where we score that sample 0.0.
        required = {MetricType.SINGLE_TURN: {f"{column}:optional" for column in columns}}
        super().__init__(_required_columns=required, name=name)
        self._columns = columns
        self._reasons = dict[str, str]()
        self._timeout: float | None = None

    def init(self, run_config: RunConfig) -> None:
        self._timeout = run_config.timeout and 0.9 * run_config.timeout  # At its own timeout, Ragas raises.

    @abstractmethod
    def score(self, sample: SingleTurnSample) -> Score:
        """Score one sample, outside a run."""

    def reason(self, sample: SingleTurnSample) -> str | None:
        """Return why a sample got its score in the latest run that held it."""
        return self._reasons.get(self._key(sample))

    def _key(self, sample: SingleTurnSample) -> str:
        return repr(sample.model_dump(include=self._columns))

    async def _single_turn_ascore(self, sample: SingleTurnSample, callbacks: Any) -> float:
        try:
            score = await asyncio.wait_for(asyncio.to_thread(self.score, sample), self._timeout)
        except Exception as error:  # One sample must never end a run.
            score = Score(0.0, f"It could not be scored: {error!r}")
        self._reasons[self._key(sample)] = score.reason
        return score.value


class ProvenanceMetric(_Metric):
    """1.0 if a genuine receipt covers the sample's exact response, and otherwise 0.0.

    A sample has no free field, so the receipt's JSON, or its id, goes first in `retrieved_context_ids`.
    With `timestamp_roots`, the receipt also needs an outside timestamp that they vouch for.
    """

    def __init__(
        self,
        trust: Trust,
        client: TruthLock | None = None,
        *,
        bind_content: bool = True,
        issue_if_missing: bool = False,
        timestamp_roots: Roots | None = None,
        timestamp_within: timedelta = LONGEST_DELAY,
        name: str = "truthlock_provenance",
    ) -> None:
        if issue_if_missing and client is None:
            raise ValueError("issue_if_missing needs a client.")
        if issue_if_missing and timestamp_roots is not None:
            raise ValueError("A new receipt has no timestamp yet, so issue_if_missing cannot go with timestamp_roots.")
        super().__init__(name, {"response", "retrieved_context_ids"})
        self.trust = trust
        self.client = client
        self.bind_content = bind_content
        self.issue_if_missing = issue_if_missing
        self.timestamp_roots = timestamp_roots
        self.timestamp_within = timestamp_within

    def score(self, sample: SingleTurnSample) -> Score:
        receipt: Any = next(iter(sample.retrieved_context_ids or ()), None)
        is_new = not receipt and self.issue_if_missing and sample.response is not None
        if is_new and self.client:
            receipt = self.client.issue_receipt(sample.response)
        value, reason = scoring.provenance(
            sample.response,
            receipt,
            self.trust,
            self.client,
            bind_content=self.bind_content,
            timestamp_roots=self.timestamp_roots,
            timestamp_within=self.timestamp_within,
        )
        return Score(value, f"It had no receipt, so one was issued in this run. {reason}" if is_new else reason)


class GradeMetric(_Metric):
    """The share of a response's claims that the organization's sources bear out."""

    def __init__(
        self,
        client: TruthLock,
        *,
        at_least: PassingGrade = "supported",
        send_contexts: bool = False,
        name: str = "truthlock_grade",
    ) -> None:
        if at_least not in ("verified", "supported"):
            raise ValueError("at_least must be verified or supported.")
        super().__init__(name, {"response", "user_input", "retrieved_contexts"})
        self.client = client
        self.at_least = at_least
        self.send_contexts = send_contexts

    def score(self, sample: SingleTurnSample) -> Score:
        contexts = sample.retrieved_contexts if self.send_contexts else None
        return scoring.grade(
            sample.response or "",
            self.client,
            question=sample.user_input,
            documents=[Document(text=context) for context in contexts or ()],
            at_least=self.at_least,
        )
