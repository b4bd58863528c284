import os
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import numpy as np
import onnx
import pytest

from connectors.inference.hub import DamagedModelError, Lazy, ModelRef, Network, open_tokenizer
from grading.graders.local.onnx_graph import Graph
from truthlock.core.errors import ModelUnavailableError


def test_a_folder_gives_the_first_file_that_it_has_and_keeps_its_parents_out_of_records(tmp_path):
    (tmp_path / "b").touch()
    model = ModelRef(str(tmp_path))
    assert model.file("a", "b") == tmp_path / "b"
    assert model.label == tmp_path.name


def test_a_missing_folder_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(ModelUnavailableError, match=r"The model gone has no config\.json"):
        ModelRef(str(tmp_path / "gone")).file("config.json")


def test_a_failed_download_says_what_to_do(monkeypatch):
    def offline(*args, **options):
        raise OSError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(ModelUnavailableError, match="truthlock models fetch"):
        ModelRef("nobody/nothing@1").file("config.json")


@pytest.mark.parametrize("load", [open_tokenizer, lambda model: Network(model, model.file("tokenizer.json"))])
def test_a_damaged_file_is_named(tmp_path, load):
    (tmp_path / "tokenizer.json").write_text("cut off")
    with pytest.raises(ModelUnavailableError, match=r"tokenizer\.json .* cannot be read"):
        load(ModelRef(str(tmp_path)))


def test_many_threads_load_once():
    lazy = Lazy(object)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: lazy.get(), range(50)))) == 1


def test_a_failed_load_is_tried_again():
    divisors = [2, 0]
    lazy = Lazy(lambda: 6 / divisors.pop())
    with pytest.raises(ZeroDivisionError):
        lazy.get()
    assert lazy.get() == 3


def test_weights_that_are_cut_short_are_named_and_not_their_graph(tmp_path, caplog):
    with (weights := tmp_path / "model.data").open("wb") as data:
        graph = Graph(data)
        logits = graph.op(
            "Gather", np.ones((20_000, 2), np.float32), graph.op("ReduceMax", "input_ids", [1], keepdims=0)
        )
        onnx.save(graph.classifier(logits, 2), tmp_path / "model.onnx")
    Network(ModelRef(str(tmp_path)), tmp_path / "model.onnx")
    os.truncate(weights, 1000)
    with pytest.raises(DamagedModelError, match=r"The file model\.data ") as caught:
        Network(ModelRef(str(tmp_path)), tmp_path / "model.onnx")
    assert (caught.value.path, str(weights) in caplog.text) == (weights, True)
    assert str(tmp_path) not in caught.value.message
