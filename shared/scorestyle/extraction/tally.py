"""Counts of whole numbers, and the statistics that the named features take from them."""

import math
from collections.abc import Callable, Iterable
from operator import mul
from typing import Any

import numpy as np

from scorestyle.extraction.texture import runs


def ratio(numerator: float, denominator: float) -> float:
    """Divide, giving NaN for a share of nothing."""
    return numerator / denominator if denominator else math.nan


def share_of(flags: np.ndarray) -> float:
    """Return the share of entries that are true; NaN if there are none."""
    return ratio(int(np.count_nonzero(flags)), flags.size)


def mean_of(values: np.ndarray) -> float:
    """Return the mean; NaN for no values."""
    return ratio(float(np.add.reduce(values, dtype=float)), len(values))


def spread_of(values: np.ndarray) -> float:
    """Return the sample standard deviation; NaN for fewer than two values."""
    if len(values) < 2:
        return math.nan
    offsets = values - mean_of(values)
    return math.sqrt(offsets.dot(offsets) / (len(values) - 1))


def variation_of(values: np.ndarray) -> float:
    """Return the coefficient of variation: the standard deviation divided by the mean."""
    return ratio(spread_of(values), mean_of(values))


class Tally:
    """How often each value occurs. A statistic is NaN when there are too few values for it.

    The counts are plain Python: a score has few distinct values, and a numpy call per
    statistic would cost more than the arithmetic.
    """

    def __init__(self, counts: dict[Any, int]) -> None:
        """Take the counts of the values that occur."""
        self.counts = counts
        self.total = sum(counts.values())
        #: Commonest first; of equally common values, the smallest.
        self._ranked = sorted(sorted(counts), key=counts.__getitem__, reverse=True)

    @classmethod
    def of(cls, values: np.ndarray) -> "Tally":
        """Count an array of integers."""
        ordered = values.copy()
        ordered.sort()
        first, lengths = runs(ordered)
        return cls(dict(zip(ordered[first].tolist(), lengths.tolist(), strict=True)))

    @classmethod
    def of_small(cls, values: np.ndarray) -> "Tally":
        """Count integers from 0 to a few hundred, without sorting them."""
        return cls.of_bins(np.bincount(values))

    @classmethod
    def of_bins(cls, counts: np.ndarray, lowest: int = 0) -> "Tally":
        """Take an array with the count of each integer from ``lowest`` upwards."""
        return cls({value: n for value, n in enumerate(counts.tolist(), lowest) if n})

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

    @property
    def mean(self) -> float:
        return ratio(sum(map(mul, self.counts, self.counts.values())), self.total)

    @property
    def std(self) -> float:
        """The sample standard deviation."""
        if self.total < 2:
            return math.nan
        mean = self.mean
        squares = sum([(value - mean) ** 2 * count for value, count in self.counts.items()])
        return math.sqrt(squares / (self.total - 1))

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
        mean, second, third, fourth = self.mean, 0.0, 0.0, 0.0
        for value, count in self.counts.items():
            offset = value - mean
            square = offset * offset * count
            second, third, fourth = (
                second + square,
                third + square * offset,
                fourth + square * offset * offset,
            )
        variance = second / self.total
        return third / second / math.sqrt(variance), fourth / second / variance - 3

    def commonest(self, rank: int = 0) -> float:
        """Return the commonest value, or for rank 1 the second commonest."""
        return self._ranked[rank] if rank < len(self._ranked) else math.nan

    def share(self, value: float) -> float:
        return ratio(self.counts.get(value, 0), self.total)

    def shares(self, values: Iterable[float]) -> list[float]:
        """Return the share of each of these values."""
        count_of, total = self.counts.get, self.total or math.nan
        return [count_of(value, 0) / total for value in values]

    def ranked_shares(self, ranks: int) -> list[float]:
        """Return the shares of this many values, commonest first; 0 past the last."""
        return self.shares([*self._ranked, *[math.nan] * (ranks - len(self._ranked))][:ranks])

    def share_where(self, condition: Callable[[int], bool]) -> float:
        matches = [count for value, count in self.counts.items() if condition(value)]
        return ratio(sum(matches), self.total)

    def ranked_share(self, rank: int = 0) -> float:
        """Return the share of the value of this rank; 0 when there are fewer values."""
        return self.share(self.commonest(rank))
