"""How DeBERTa groups the distances between tokens."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def distance_buckets(tokens: int, buckets: int) -> NDArray[Any]:
    """Return the bucket of each pair of positions: exact for near tokens, logarithmic for far ones."""
    offsets = np.subtract.outer(np.arange(tokens), np.arange(tokens))
    near = buckets // 2
    growth = np.log(np.maximum(abs(offsets), near) / near) / np.log((tokens - 1) / near)
    signed = np.where(abs(offsets) <= near, offsets, np.sign(offsets) * (near + np.ceil(growth * (near - 1))))
    return np.clip(signed.astype(np.int64) + buckets, 0, 2 * buckets - 1)
