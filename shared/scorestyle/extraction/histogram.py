"""Features that are shares or means over one histogram.

A family gives each event a small code and counts the codes once. Every feature is then a row of
weights over the codes, so that dozens of them cost one matrix product.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic

import numpy as np
from numpy.typing import ArrayLike

from scorestyle.extraction.feature import Family, Survey

#: Of more codes than this, most do not occur, and it pays to leave those out.
_FEW_CODES = 130


def digits(*sizes: int) -> np.ndarray:
    """Return, for codes made of digits with these ranges, each digit of every code.

    >>> digits(2, 3).tolist()
    [[0, 0, 0, 1, 1, 1], [0, 1, 2, 0, 1, 2]]
    """
    return np.indices(sizes).reshape(len(sizes), -1)


class Histogram(Generic[Survey]):
    """Adds features to a family; define them all before the family's next formula.

    Parameters
    ----------
    size
        The number of codes.
    codes
        Gives the code of each event of a score. None if ``weights`` gives a total per code.
    weights
        Gives each event's weight, such as its duration. By default each counts once.
    """

    def __init__(
        self,
        family: Family[Survey],
        size: int,
        codes: Callable[[Survey], np.ndarray] | None,
        weights: Callable[[Survey], np.ndarray] | None = None,
    ) -> None:
        self._family, self._size, self._codes, self._weights = family, size, codes, weights
        self._rows: list[ArrayLike] = []
        #: For each feature, the rows of its numerator and denominator.
        self._fractions: list[tuple[int, int]] = []
        self._population, self._words = 0, ""
        family.define_several([], self._measure)

    def among(self, words: str, codes: ArrayLike = True) -> None:
        """Choose the events over which the next features are taken; without any, they are NaN."""
        self._population, self._words = len(self._rows), words
        self._rows.append(codes)

    def share(self, name: str, phrase: str, condition: str, codes: ArrayLike) -> None:
        """Add the share of the events that have these codes. The condition words it."""
        self.mean(name, "share", phrase, f"Share of {self._words} {condition}.", codes)

    def mean(self, name: str, unit: str, phrase: str, description: str, values: ArrayLike) -> None:
        """Add the mean of a value that follows from each event's code."""
        self._family.declare(name, unit, phrase, description)
        self._fractions.append((len(self._rows), self._population))
        self._rows.append(np.multiply(values, self._rows[self._population]))

    @cached_property
    def _matrix(self) -> np.ndarray:
        return np.stack([np.broadcast_to(row, self._size) for row in self._rows], 1, dtype=float)

    def _measure(self, survey: Survey) -> list[float]:
        counts: Any = self._weights(survey) if self._weights else None
        if self._codes:
            counts = np.bincount(self._codes(survey), counts, self._size)
        matrix = self._matrix
        if self._size > _FEW_CODES:
            used = (counts != 0).nonzero()[0]
            counts, matrix = counts[used], matrix.take(used, 0)
        sums = counts.astype(float).dot(matrix).tolist()
        return [sums[a] / (sums[b] or math.nan) for a, b in self._fractions]
