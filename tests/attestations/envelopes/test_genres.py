"""OPINION and CREATIVE from the shipped models, under the default claim types. Run it with -s for the figures."""

import tomllib
from collections import Counter
from pathlib import Path

import pytest

from connectors.inference.embedder import LocalEmbedder
from connectors.inference.embedding import CachingEmbedder
from grading.graders.local.grader import LocalGrader
from tests.attestations.envelopes.test_envelopes import checked, post
from tests.grading.graders.local.test_models import POTTERY
from tests.interfaces.mcp.conftest import working
from tests.tenants import source

pytestmark = [pytest.mark.model, pytest.mark.slow]

TEXTS = tomllib.loads(Path(__file__).with_name("genres.toml").read_text(encoding="utf-8"))


def test_the_classes_that_the_shipped_models_give(newcomer, monkeypatch):
    monkeypatch.setattr("tests.doubles.GRADER", LocalGrader(CachingEmbedder(LocalEmbedder(), owner=lambda: None)))
    newcomer.apply([source(text=POTTERY["handbook"])])

    def verdicts(texts):
        with working(newcomer):
            return {text: checked(newcomer, post(newcomer, {"claim": text}).json())["verdict"] for text in texts}

    given = {kind: verdicts(texts) for kind, texts in TEXTS.items()}
    counts = {kind: Counter(by_text.values()) for kind, by_text in given.items()}
    unscored = [text for text, verdict in given["facts"].items() if verdict not in ("UNVERIFIED", "CONTESTED")]
    print(counts, {text: given["facts"][text] for text in unscored})
    assert counts["creative"]["CREATIVE"] >= 17
    assert counts["opinions"]["OPINION"] >= 14
    assert counts["courtesies"]["OUT_OF_SCOPE"] >= 9
    assert len(unscored) <= 3

    monkeypatch.setattr("grading.graders.local.grader.genre_of", lambda case, embedder: None)
    assert set(verdicts(unscored).values()) <= {"OPINION", "OUT_OF_SCOPE"}  # The entailment model alone lets them go.
