"""The rotation that evens out a layer's channels before they are rounded to integers."""

import numpy as np
from numpy.typing import NDArray

BLOCK = 64


def hadamard(size: int) -> NDArray[np.float32]:
    """Return a rotation whose entries are all equally large. The size is a power of two."""
    matrix = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return np.asarray(matrix / size**0.5, dtype=np.float32)
