"""Sentence embeddings for search."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from connectors.inference.hub import ONNX_FILES, Lazy, ModelRef, Network, open_tokenizer

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"

_IN_8_BITS = "onnx/model_quantized.onnx"
"""Over twice as fast, and finds as much. Its vectors can be compared with those of the full model."""
_MOST_THREADS = 8
_MOST_TOKENS = 256
"""Only search uses the vectors, and full-text search still reads the rest of a longer passage."""

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    @property
    def model(self) -> str:
        """Vectors can be compared only with others from the same model."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return one row of unit length per text, or raise ModelUnavailableError."""


class LocalEmbedder:
    """A mean-pooled ONNX encoder, loaded on first use."""

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._ref = ModelRef(model)
        self._loaded = Lazy(self._load)

    @property
    def model(self) -> str:
        return self._ref.label

    def prepare(self) -> None:
        """Download and load the model now, or raise ModelUnavailableError."""
        self._loaded.get()

    def embed(self, texts: Sequence[str]) -> Vectors:
        tokenizer, network, pool = self._loaded.get()
        # Each is run alone. In a batch, 8-bit scaling would make its vector depend on the others.
        rows = pool.map(lambda text: network.run(tokenizer.encode(text)).mean(axis=0), texts)
        return np.array([row / np.linalg.norm(row) for row in rows], dtype=np.float32)

    def _load(self) -> tuple[Any, Network, ThreadPoolExecutor]:
        tokenizer = open_tokenizer(self._ref)
        tokenizer.enable_truncation(_MOST_TOKENS)
        path = self._ref.file(*([_IN_8_BITS] if self._ref.name == DEFAULT_MODEL else ONNX_FILES))
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS), "embedder")
        return tokenizer, Network(self._ref, path, on_one_core=True), pool
