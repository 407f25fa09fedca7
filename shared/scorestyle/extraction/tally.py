"""Counts of whole numbers, and the statistics that the named features take from them."""

import math
from collections.abc import Callable, Iterable
from operator import mul
from typing import Any

import numpy as np

from scorestyle.extraction.arrays import lazy, runs


def ratio(numerator: float, denominator: float) -> float:
    """Divide, giving NaN for a share of nothing."""
    return numerator / denominator if denominator else math.nan


def count_of(flags: np.ndarray) -> int:
    """Return how many entries are true, or not 0."""
    return int(np.count_nonzero(flags))


def share_of(flags: np.ndarray) -> float:
    """Return the share of entries that are true; NaN if there are none."""
    return int(np.count_nonzero(flags)) / flags.size if flags.size else math.nan


def mean_of(values: np.ndarray) -> float:
    """Return the mean; NaN for no values."""
    return float(np.add.reduce(values.astype(float))) / len(values) if len(values) else math.nan


def spread_of(values: np.ndarray) -> float:
    """Return the sample standard deviation; NaN for fewer than two values."""
    return mean_and_spread(values)[1]


def variation_of(values: np.ndarray) -> float:
    """Return the coefficient of variation: the standard deviation divided by the mean."""
    mean, spread = mean_and_spread(values)
    return ratio(spread, mean)


def mean_and_spread(values: np.ndarray) -> tuple[float, float]:
    """Return :func:`mean_of` and :func:`spread_of` together.

    >>> mean_and_spread(np.array([1, 3, 5]))
    (3.0, 2.0)
    """
    if len(values) < 2:
        return mean_of(values), math.nan
    offsets = values.astype(float)
    mean = float(np.add.reduce(offsets)) / len(values)
    offsets -= mean
    return mean, math.sqrt(offsets.dot(offsets) / (len(values) - 1))


class Tally:
    """How often each value occurs. A statistic is NaN when there are too few values for it.

    The counts are plain Python: a score has few distinct values, and a numpy call per
    statistic would cost more than the arithmetic.
    """

    def __init__(self, counts: dict[Any, int]) -> None:
        """Take the counts of the values that occur."""
        self.counts = counts
        self.total = sum(counts.values())

    @lazy
    def _ranked(self) -> list[int]:
        """Commonest first; of equally common values, the smallest."""
        return sorted(sorted(self.counts), key=self.counts.__getitem__, reverse=True)

    @classmethod
    def of(cls, values: np.ndarray) -> "Tally":
        """Count an array of integers."""
        ordered = values.copy()
        ordered.sort()
        first, lengths = runs(ordered)
        return cls(dict(zip(ordered[first].tolist(), lengths.tolist(), strict=True)))

    @classmethod
    def of_small(cls, values: np.ndarray, offset: int = 0) -> "Tally":
        """Count integers from 0 to a few hundred without sorting them, adding an offset to each."""
        return cls.of_bins(np.bincount(values), offset)

    @classmethod
    def of_bins(cls, counts: np.ndarray, lowest: int = 0) -> "Tally":
        """Take an array with the count of each integer from ``lowest`` upwards."""
        used = counts.nonzero()[0]
        values = used + lowest if lowest else used
        return cls(dict(zip(values.tolist(), counts[used].tolist(), strict=True)))

    def regrouped(self, group_of: Callable[[int], int]) -> "Tally":
        """Count a function of the values."""
        counts: dict[int, int] = {}
        for group, count in zip(map(group_of, self.counts), self.counts.values(), strict=True):
            counts[group] = counts.get(group, 0) + count
        return Tally(counts)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def min(self) -> float:
        return min(self.counts, default=math.nan)

    @property
    def max(self) -> float:
        return max(self.counts, default=math.nan)

    def _power_sums(self, highest: int) -> list[int]:
        """Return the exact sums of the values, of their squares, and so on."""
        terms: Iterable[int] = self.counts.values()
        return [sum(terms := list(map(mul, terms, self.counts))) for _ in range(highest)]

    @property
    def mean(self) -> float:
        return ratio(sum(map(mul, self.counts, self.counts.values())), self.total)

    @property
    def std(self) -> float:
        """The sample standard deviation."""
        n, (first, second) = self.total, self._power_sums(2)
        return math.sqrt(ratio(n * second - first * first, n * (n - 1)))

    @property
    def median(self) -> float:
        """The middle value; the lower of two."""
        seen = 0
        for value in sorted(self.counts):
            seen += self.counts[value]
            if 2 * seen >= self.total:
                return value
        return math.nan

    @property
    def entropy(self) -> float:
        """Shannon's entropy of the values, in bits."""
        total = self.total
        return ratio(sum([n * math.log2(total / n) for n in self.counts.values()]), total)

    def shape(self) -> tuple[float, float]:
        """Return the skewness and the excess kurtosis, from the population's moments."""
        if len(self) < 2:
            return math.nan, math.nan
        n, (s1, s2, s3, s4) = self.total, self._power_sums(4)
        # The central moments, times n to their power.
        second = n * s2 - s1**2
        third = n**2 * s3 - 3 * n * s1 * s2 + 2 * s1**3
        fourth = n**3 * s4 - 4 * n**2 * s1 * s3 + 6 * n * s1**2 * s2 - 3 * s1**4
        return third / second**1.5, fourth / second**2 - 3

    def commonest(self, rank: int = 0) -> float:
        """Return the commonest value, or for rank 1 the second commonest."""
        return self._ranked[rank] if rank < len(self._ranked) else math.nan

    def share(self, value: float) -> float:
        return ratio(self.counts.get(value, 0), self.total)

    def shares(self, values: Iterable[float]) -> list[float]:
        """Return the share of each of these values."""
        count, total = self.counts.get, self.total or math.nan
        return [count(value, 0) / total for value in values]

    def ranked_shares(self, ranks: int) -> list[float]:
        """Return the shares of this many values, commonest first; 0 past the last."""
        return self.shares([*self._ranked, *[math.nan] * (ranks - len(self._ranked))][:ranks])

    def share_where(self, condition: Callable[[int], bool]) -> float:
        matches = [count for value, count in self.counts.items() if condition(value)]
        return ratio(sum(matches), self.total)

    def ranked_share(self, rank: int = 0) -> float:
        """Return the share of the value of this rank; 0 when there are fewer values."""
        return self.share(self.commonest(rank))
