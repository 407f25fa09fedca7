"""Runs and orders of integer arrays, with less fixed cost than numpy's general functions."""

from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Value = TypeVar("Value")

#: A table with an entry per possible value beats sorting, up to this many entries per value given.
_SPARSEST_TABLE = 32
_LARGEST_TABLE = 1_000_000

# Once it has freed a block this large, glibc's malloc keeps smaller ones for reuse (see
# M_MMAP_THRESHOLD in mallopt(3)). Otherwise every score's arrays are paged in afresh.
np.empty(8 * 1024 * 1024, np.uint8)


class lazy(cached_property[Value]):
    """A ``cached_property`` without Python 3.11's lock, which costs more than a short array."""

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        value = instance.__dict__[self.attrname] = self.func(instance)
        return value


def run_starts(values: np.ndarray) -> Flags:
    """Mark each value that differs from the one before it, and the first.

    >>> run_starts(np.array([5, 5, 7])).tolist()
    [True, False, True]
    """
    starts = np.empty(len(values), bool)
    starts[:1] = True
    np.not_equal(values[1:], values[:-1], starts[1:])
    return starts


def runs(values: np.ndarray) -> tuple[Integers, Integers]:
    """Return where each run of equal values starts, and its length.

    >>> runs(np.array([5, 5, 7]))
    (array([0, 2]), array([2, 1]))
    """
    is_edge = np.empty(len(values) + 1, bool)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(values[1:], values[:-1], is_edge[1:-1])
    edges = is_edge.nonzero()[0]
    first = edges[:-1]
    return first, edges[1:] - first


def differences(values: np.ndarray) -> np.ndarray:
    """Return each value less the one before it; the first stays.

    >>> differences(np.array([5, 5, 7])).tolist()
    [5, 0, 2]
    """
    result = values.copy()
    result[1:] -= values[:-1]
    return result


def distinct(values: np.ndarray) -> np.ndarray:
    """Return the distinct values in rising order. The array given is sorted in place."""
    values.sort()
    return values[run_starts(values)]


def ranked(values: Integers, limit: int) -> tuple[Integers, Integers]:
    """Return the distinct values, which lie from 0 to ``limit``, and each value's rank in them.

    >>> ranked(np.array([7, 5, 7]), 9)
    (array([5, 7]), array([1, 0, 1]))
    """
    if limit > min(_SPARSEST_TABLE * len(values), _LARGEST_TABLE):
        found = distinct(values.copy())
        return found, found.searchsorted(values)
    occurs, ranks = np.zeros(limit + 1, bool), np.empty(limit + 1, np.int64)
    occurs[values] = True
    found = occurs.nonzero()[0]
    ranks[found] = np.arange(len(found))
    return found, ranks[values]


def sorted_with_order(keys: Integers) -> tuple[Integers, Integers]:
    """Return the keys sorted, and where each stood; equal keys keep their order.

    A key and a position must fit 63 bits together. Sorting them as one number is several times
    quicker than ``argsort``.

    >>> sorted_with_order(np.array([7, 5, 7]))
    (array([5, 7, 7]), array([1, 0, 2]))
    """
    bits = len(keys).bit_length()
    both = keys << bits
    both += np.arange(len(keys))
    both.sort()
    return both >> bits, both & (1 << bits) - 1
