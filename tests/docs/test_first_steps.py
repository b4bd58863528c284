"""With the shipped models, the demo's answer is graded as docs/guide/first-steps.md says."""

import shutil

import pytest

from interfaces.cli.serving import SAMPLE
from tests.tenants import grades
from truthlock.core.wiring import wiring


@pytest.mark.model
def test_the_demos_answer_shows_each_grade_and_leaves_one_claim_for_review(newcomer, monkeypatch, tmp_path):
    monkeypatch.setattr(wiring(), "EMBEDDER", "connectors.inference.embedding.local_embedder")
    monkeypatch.setattr(wiring(), "GRADERS", wiring().GRADERS | {"local": "grading.graders.agents.local_grader"})
    org_file = shutil.copytree(SAMPLE, tmp_path / "sample") / "org.yaml"
    org_file.write_text(org_file.read_text().replace("slug: demo", f"slug: {newcomer.slug}"))
    newcomer.apply_path(org_file)
    record = newcomer.verify((SAMPLE / "answer.md").read_text(encoding="utf-8"))
    newcomer.work()
    assert grades(record) == ["not_applicable", "verified", "contradicted", "unconfirmed", "supported", "unconfirmed"]
    assert len(newcomer.open_reviews()) == 1
