"""With the shipped models, the demo's answer is graded as docs/guide/first-steps.md says."""

import shutil

import pytest

from interfaces.cli.serving import SAMPLE
from tests.docs.guide import tables


@pytest.mark.model
@pytest.mark.slow
def test_the_demos_answer_shows_each_grade_and_leaves_one_claim_for_review(real_models, newcomer, tmp_path):
    org_file = shutil.copytree(SAMPLE, tmp_path / "sample") / "org.yaml"
    org_file.write_text(org_file.read_text().replace("slug: demo", f"slug: {newcomer.slug}"))
    newcomer.apply_path(org_file)
    record = newcomer.verify((SAMPLE / "answer.md").read_text(encoding="utf-8"))
    newcomer.work()
    [rows] = tables("first-steps.md", "Read your first grades")
    graded = [(claim["text"], claim["grade"]) for claim in record["claims"]]
    assert graded == [(row["Claim"], row["Grade"]) for row in rows]
    assert len(newcomer.open_reviews()) == 1
