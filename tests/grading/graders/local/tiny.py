"""A made-up DeBERTa, with random weights and a few words, that is converted and run in a moment."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from grading.graders.local.deberta import convert

WIDTH = 64
"""Enough for its layers to be rounded to integers, as the real ones are."""
CAPACITY = 32
NLI_LABELS = ("entailment", "neutral", "contradiction")

_MARKERS = ("[CLS]", "[SEP]", "[UNK]")
_WORDS = (*_MARKERS, "the", "kiln", "burns", "gas", "wood")
_LAYERS = 2
_BUCKETS = 8
_DENSE = (
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
_CONFIG = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
    "hidden_size": WIDTH,
    "num_attention_heads": 2,
    "num_hidden_layers": _LAYERS,
    "max_position_embeddings": CAPACITY,
    "position_buckets": _BUCKETS,
    "layer_norm_eps": 1e-7,
}


def noise(*shape, seed):
    return np.random.default_rng(seed).normal(0, 0.1, shape).astype(np.float32)


def weights(logits=None):
    """With `logits`, it gives those whatever it reads. Otherwise it has three labels."""
    layers = [f"deberta.encoder.layer.{number}" for number in range(_LAYERS)]
    tensors = {
        "deberta.embeddings.word_embeddings.weight": noise(len(_WORDS), WIDTH, seed=100),
        "deberta.encoder.rel_embeddings.weight": noise(2 * _BUCKETS, WIDTH, seed=101),
    }
    for seed, name in enumerate(["pooler.dense", *(f"{layer}.{part}" for layer in layers for part in _DENSE)]):
        tensors |= {f"{name}.weight": noise(WIDTH, WIDTH, seed=seed), f"{name}.bias": noise(WIDTH, seed=seed)}
    outputs = [f"{layer}.{part}" for layer in layers for part in ("attention.output", "output")]
    for name in ("deberta.embeddings", "deberta.encoder", *outputs):
        tensors[f"{name}.LayerNorm.weight"] = np.ones(WIDTH, np.float32)
        tensors[f"{name}.LayerNorm.bias"] = np.zeros(WIDTH, np.float32)
    if logits is None:
        return tensors | classifier(len(NLI_LABELS))
    constant = np.zeros((len(logits), WIDTH), np.float32)
    return tensors | {"classifier.weight": constant, "classifier.bias": np.array(logits, np.float32)}


def classifier(labels):
    return {"classifier.weight": noise(labels, WIDTH, seed=102), "classifier.bias": noise(labels, seed=103)}


def saved(folder, tensors, labels=NLI_LABELS):
    """Write a model as it is published, with no ONNX file."""
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(_CONFIG | {"id2label": dict(enumerate(labels))}))
    save_file(tensors, folder / "model.safetensors")
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(_WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.add_special_tokens(list(_MARKERS))
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 0))
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def exported(folder, tensors, labels=NLI_LABELS):
    """Write a model with its ONNX file, so that loading it starts no process."""
    saved(folder, tensors, labels)
    convert(folder / "config.json", folder / "model.safetensors", folder / "model.onnx")
    return folder
