"""What is usual for each class, to set a score beside. These are averages, and no score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.patterns.catalogue import block_of
from scorestyle.learning.linear.columns import Columns, Floats, Row

#: A reason needs this share of its block, or of its events, in the score and in its class.
MIN_SHARE = 0.006


@dataclass(frozen=True, eq=False)
class ClassMeans:
    """``measures`` and ``shares`` have a row per class."""

    #: The median of each measure: a value that some score has, or NaN.
    measures: Floats
    #: The columns of the patterns that a reason could quote, and the mean share of each.
    patterns: NDArray[np.int32]
    shares: NDArray[np.float16]

    @classmethod
    def survey(
        cls, rows: Sequence[Row], members: Sequence[NDArray[np.intp]], columns: Columns
    ) -> "ClassMeans":
        """``members`` gives each class's positions among the rows."""
        count = len(columns.mean)
        measures = np.array([row.measures for row in rows])
        shares = np.zeros((len(members), len(columns)), np.float32)
        for mean, positions in zip(shares, members, strict=True):
            for at in positions:
                mean[rows[at].columns[count:]] += rows[at].shares / len(positions)
        medians = np.array([_medians(measures[positions]) for positions in members])
        return cls.of_quotable(medians, shares[:, count:], columns)

    @classmethod
    def of_quotable(cls, measures: Floats, shares: np.ndarray, columns: Columns) -> "ClassMeans":
        """Keep, of the shares of all known patterns, those that a reason could quote."""
        quoted = np.array([block.quoted for block in columns.catalogue.blocks])
        kept = np.flatnonzero(quoted[block_of(columns.keys)] & (shares.max(axis=0) >= MIN_SHARE))
        patterns = (kept + len(columns.mean)).astype(np.int32)
        return cls(measures, patterns, shares[:, kept].astype(np.float16))


def _medians(values: Floats) -> Floats:
    """Return the lower median of each column's defined values."""
    defined = np.count_nonzero(~np.isnan(values), axis=0)
    return np.sort(values, axis=0)[(defined - 1) // 2, np.arange(values.shape[1])]
