"""Saving a first run's grades as they come, so that a run that is interrupted repeats little."""

import time
from uuid import UUID

from django.db import transaction

from attestations.models import GradedClaim
from attestations.pipeline.grading_run import GatheredClaim, GradingRun
from attestations.pipeline.stage_times import save_times
from claims.texts import NewTexts
from grading.service import Judgement
from orgs.jobs.queue import Lease
from truthlock.core.stages import Stopwatch

SECONDS_BETWEEN_SAVES = 2


class GradeSaver:
    """Saves grades in batches. A crash loses at most a moment's work, and never the result of an LLM call."""

    def __init__(self, verification_id: UUID, run: GradingRun, lease: Lease, stopwatch: Stopwatch) -> None:
        self._verification_id = verification_id
        self._run = run
        self._lease = lease
        self._stopwatch = stopwatch
        self._batch: list[tuple[GatheredClaim, Judgement]] = []
        self._saved_at = time.monotonic()
        self.saved_count = 0

    def add(self, gathered: GatheredClaim, judgement: Judgement) -> None:
        self._batch.append((gathered, judgement))
        if judgement.calls or time.monotonic() >= self._saved_at + SECONDS_BETWEEN_SAVES:
            self.flush()

    def flush(self) -> None:
        if not self._batch:
            return
        new_texts = NewTexts(self._verification_id)
        rows = []
        for gathered, judgement in self._batch:
            leaf, freshness = self._run.leaf_of(gathered, judgement, new_texts)
            stored = freshness.model_dump(mode="json") if freshness else None
            rows.append(GradedClaim(claim=gathered.claim, leaf=leaf, freshness=stored))
        self._run.keep_snapshots(self._batch)
        with transaction.atomic():
            self._lease.renew()
            new_texts.save()
            GradedClaim.objects.bulk_create(rows)
            save_times(self._verification_id, self._stopwatch)
        self.saved_count += len(rows)
        self._batch = []
        self._saved_at = time.monotonic()
