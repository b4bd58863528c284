import numpy as np
import pytest

from connectors.inference.embedder import LocalEmbedder
from truthlock.core.errors import ModelUnavailableError


@pytest.mark.model
def test_vectors_have_unit_length_and_follow_meaning():
    vectors = LocalEmbedder().embed(["The doctor is late.", "A physician was delayed.", "The door is red.", "a " * 900])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


def test_a_missing_model_fails_on_use_and_not_before(tmp_path):
    embedder = LocalEmbedder(str(tmp_path))
    assert embedder.model == tmp_path.name
    with pytest.raises(ModelUnavailableError):
        embedder.embed(["text"])
