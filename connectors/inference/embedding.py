"""The installation's embedding model."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from cachetools import LRUCache
from django.conf import settings
from django.utils.module_loading import import_string

from connectors.inference.embedder import DEFAULT_MODEL, Embedder, LocalEmbedder, Vectors
from orgs.scope import current_org_id
from truthlock.core.wiring import wiring

_vectors = LRUCache[tuple[object, str, bytes], Vectors](20_000)
"""About 35 MB with the default model."""
_lock = threading.Lock()


@cache
def local_embedder() -> LocalEmbedder:
    return LocalEmbedder(settings.EMBEDDING_MODEL or DEFAULT_MODEL)


def embedder() -> Embedder:
    chosen: Embedder = import_string(wiring().EMBEDDER)()
    return chosen


class CachingEmbedder:
    """Keeps recent vectors, since the same queries and sentences come up for claim after claim.

    They are kept by organization and by the hash of their text, so no text outlives its erasure here.
    """

    def __init__(self, inner: Embedder, owner: Callable[[], object] = current_org_id) -> None:
        self._inner = inner
        self._owner = owner

    @property
    def model(self) -> str:
        return self._inner.model

    def embed(self, texts: Sequence[str]) -> Vectors:
        keys = {text: (self._owner(), self.model, hashlib.sha256(text.encode()).digest()) for text in texts}
        with _lock:
            found = {text: vector for text, key in keys.items() if (vector := _vectors.get(key)) is not None}
        if new := [text for text in keys if text not in found]:
            found |= {text: vector.copy() for text, vector in zip(new, self._inner.embed(new), strict=True)}
            with _lock:
                _vectors.update({keys[text]: found[text] for text in new})
        return np.array([found[text] for text in texts], dtype=np.float32)
