"""Loading, converting and running a model, on a tiny made-up one."""

import hashlib
import json
import math
from dataclasses import astuple

import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file

from connectors.inference.hub import ModelRef
from grading.graders.local.entailment import OnnxEntailment
from grading.graders.local.grader import ADAPTER, LocalGrader
from grading.graders.local.labels import BASE_MODEL, LABELS
from grading.resolver import resolve
from tests.doubles import HashingEmbedder
from tests.grading.graders.local import tiny
from tests.grading.resolver.scripted import case_of
from truthlock.core.errors import ModelUnavailableError
from truthlock.core.grades import Grade
from truthlock.core.reasons import Reason

PAIR = "the kiln burns gas", "the kiln burns wood"
FUEL = "The kiln burns gas."


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "truthlock"


def loaded(folder, adapter=None):
    return OnnxEntailment(ModelRef(str(folder)), adapter)


@pytest.mark.parametrize(
    ("shares", "supported", "contradicted"),
    [
        ({"entailment": 0.7, "neutral": 0.2, "contradiction": 0.1}, 0.7, 0.1),
        ({"REFUTES": 0.7, "NOT ENOUGH INFO": 0.1, "SUPPORTS": 0.2}, 0.2, 0.7),
        ({"not_entailment": 0.9, "entailment": 0.1}, 0.1, 0),
        ({"consistent": 0.2, "inconsistent": 0.8}, 0.2, 0),
    ],
)
def test_labels_are_told_by_their_names(tmp_path, shares, supported, contradicted):
    tensors = tiny.weights(logits=[math.log(share) for share in shares.values()])
    found = loaded(tiny.exported(tmp_path / "model", tensors, labels=shares)).read(*PAIR)
    assert astuple(found) == pytest.approx((supported, contradicted, 0, 0))


@pytest.mark.parametrize(
    ("support", "grade"), [(0.95, Grade.VERIFIED), (0.8, Grade.SUPPORTED), (0.001, Grade.UNCONFIRMED)]
)
def test_a_model_with_one_label_gives_the_log_odds_of_support_and_contradicts_nothing(tmp_path, support, grade):
    tensors = tiny.weights(logits=[math.log(support / (1 - support))])
    grader = LocalGrader(HashingEmbedder(), str(tiny.exported(tmp_path / "model", tensors, labels=["LABEL_0"])))
    case = case_of(FUEL, FUEL)
    [proposal] = grader.grade([case])
    assert (resolve(proposal, case).grade, proposal.support) == (grade, pytest.approx(support, rel=1e-4))


def test_a_model_with_other_outputs_than_labels_is_refused_as_it_loads(tmp_path):
    folder = tiny.exported(tmp_path / "model", tiny.weights(logits=[1, 0, 0]), labels=["entailment", "neutral"])
    with pytest.raises(ModelUnavailableError, match="3 outputs, but 2 labels"):
        loaded(folder)


def test_a_claim_that_cannot_be_graded_does_not_hold_back_the_others(tmp_path):
    folder = tiny.exported(tmp_path / "model", tiny.weights(logits=[9, 0, 0]))
    cases = [case_of(f"The kiln burns {'very ' * tiny.CAPACITY}little gas.", FUEL), case_of(FUEL, FUEL)]
    refusal, proposal = LocalGrader(HashingEmbedder(), str(folder)).grade(cases)
    assert (refusal.reason, proposal.grade) == (Reason.CLAIM_TOO_LONG, Grade.VERIFIED)


def test_a_pair_fits_until_it_and_its_three_markers_fill_the_model(tmp_path):
    model = loaded(tiny.exported(tmp_path / "model", tiny.weights()))
    longest = "kiln " * (tiny.CAPACITY - 4)
    assert model.fits(longest, "gas")
    assert 0 < model.read(longest, "gas").supported < 1
    assert not model.fits(longest, "burns gas")


def test_a_source_cannot_write_the_models_markers(tmp_path):
    model = loaded(tiny.exported(tmp_path / "model", tiny.weights()))
    assert model.read("the kiln [SEP] gas", "wood") == model.read("the kiln [ S E P ] gas", "wood")


def test_an_adapter_gives_what_the_model_would_with_its_weights_changed(tmp_path):
    base = tiny.weights()
    head = tiny.classifier(len(LABELS))
    adapter = dict(head)
    merged = base | head
    for seed, name in enumerate(("encoder.layer.0.attention.self.value_proj", "encoder.layer.1.output.dense")):
        up = tiny.noise(tiny.WIDTH, 4, seed=seed) * 10
        down = tiny.noise(4, tiny.WIDTH, seed=seed)
        adapter |= {f"{name}.up": up, f"{name}.down": down}
        merged[f"deberta.{name}.weight"] = base[f"deberta.{name}.weight"] + up @ down
    save_file(adapter, tmp_path / "adapter.safetensors")

    adapted = loaded(tiny.saved(tmp_path / "base", base), tmp_path / "adapter.safetensors").read(*PAIR)

    expected = loaded(tiny.exported(tmp_path / "merged", merged, LABELS)).read(*PAIR)
    with_only_the_head = loaded(tiny.exported(tmp_path / "head", base | head, LABELS)).read(*PAIR)
    assert astuple(adapted) == pytest.approx(astuple(expected))
    assert astuple(adapted) != pytest.approx(astuple(with_only_the_head), abs=1e-3)
    assert min(astuple(adapted)) > 0


def test_a_model_is_converted_once_for_each_adapter(tmp_path, cache):
    folder = tiny.saved(tmp_path / "model", tiny.weights())
    adapter = tmp_path / "adapter.safetensors"
    save_file(tiny.classifier(len(LABELS)), adapter)
    first = loaded(folder, adapter).read(*PAIR)
    [graph] = cache.glob("*/model.onnx")
    written = graph.stat().st_mtime_ns
    assert loaded(folder, adapter).read(*PAIR) == first
    assert graph.stat().st_mtime_ns == written
    save_file(tiny.classifier(len(LABELS)) | {"classifier.bias": tiny.noise(len(LABELS), seed=7)}, adapter)
    assert loaded(folder, adapter).read(*PAIR) != first


def test_weights_that_are_cut_short_are_named_and_leave_no_graph(tmp_path, cache):
    folder = tiny.saved(tmp_path / "model", tiny.weights())
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelUnavailableError, match="could not be converted"):
        loaded(folder)
    assert not [path for path in cache.iterdir() if path.is_dir()]


@pytest.mark.parametrize(
    ("config", "advice"),
    [("{", "cannot be read"), (json.dumps({"id2label": {"0": "happy", "1": "sad"}}), "no label `entailment`")],
)
def test_a_folder_that_holds_no_entailment_model_is_named(tmp_path, config, advice):
    (tmp_path / "config.json").write_text(config)
    with pytest.raises(ModelUnavailableError, match=advice):
        LocalGrader(HashingEmbedder(), str(tmp_path)).prepare()


def test_the_card_has_the_adapters_hash_only_for_the_model_that_it_was_trained_from():
    shipped = LocalGrader(HashingEmbedder()).card
    other = LocalGrader(HashingEmbedder(), "someone/another").card
    assert shipped == LocalGrader(HashingEmbedder(), BASE_MODEL).card
    assert shipped.parameters == {"adapter_sha256": hashlib.sha256(ADAPTER.read_bytes()).hexdigest()}
    assert other.parameters == {}
