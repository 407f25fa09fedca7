"""Looking up many patterns at once among those that a model knows."""

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.patterns.catalogue import Keys

_SLOT_BITS = 18
_MULTIPLIER = np.uint32(0x9E3779B1)


class Vocabulary:
    """A hash table of sorted keys. Only where several share a slot does it search them.

    Examples
    --------
    >>> known, positions = Vocabulary(np.uint32([3, 50, 700])).find(np.uint32([2, 3, 700]))
    >>> known.tolist(), positions.tolist()
    ([1, 2], [0, 2])
    """

    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        #: For each slot, its key's position; past the last position if it has several keys.
        self._positions = np.zeros(1 << _SLOT_BITS, np.min_scalar_type(len(keys)))
        slots, positions = _slots(keys), np.arange(len(keys))
        self._positions[slots] = positions
        self._positions[slots[self._positions[slots] != positions]] = len(keys)

    def find(self, keys: Keys) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return which of these keys are known, and the position of each of those."""
        positions = self._positions.take(_slots(keys)).astype(np.intp)
        crowded = (positions == len(self._keys)).nonzero()[0]
        positions[crowded] = self._keys.searchsorted(keys[crowded])
        known = (self._keys.take(positions, mode="clip") == keys).nonzero()[0]
        return known, positions[known]


def _slots(keys: Keys) -> NDArray[np.integer]:
    return keys * _MULTIPLIER >> (32 - _SLOT_BITS)
