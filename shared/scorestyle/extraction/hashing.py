"""Hashes of consecutive values. They are stored, so they must never depend on the machine."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

#: An odd number that scatters what it multiplies over 64 bits.
MULTIPLIER = 0x9E3779B97F4A7C15


def hash_runs(values: np.ndarray, length: int) -> NDArray[np.uint64]:
    """Hash every run of this many integers. The high bits are the best mixed.

    >>> hashes = hash_runs(np.array([1, 2, 1, 2]), 2)
    >>> (hashes == hashes[0]).tolist()
    [True, False, True]
    """
    if len(values) < length:
        return np.zeros(0, np.uint64)
    powers = _powers(length)
    # A polynomial in the multiplier, whose coefficients are a 1 and then the run.
    hashes = np.correlate(values.astype(np.uint64), powers[1:]) + powers[0]
    return (hashes ^ hashes >> 32) * powers[-2]


@cache
def _powers(highest: int) -> NDArray[np.uint64]:
    return np.array([pow(MULTIPLIER, n, 2**64) for n in range(highest, -1, -1)], np.uint64)
