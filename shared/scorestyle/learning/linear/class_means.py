"""What is usual for each class, to set a score beside. These are averages, and no score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.patterns.catalogue import block_of
from scorestyle.learning.linear.columns import Columns, Floats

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
    def of_quotable(cls, measures: Floats, shares: np.ndarray, columns: Columns) -> "ClassMeans":
        """Keep, of the shares of all known patterns, those that a reason could quote."""
        quoted = np.array([block.quoted for block in columns.catalogue.blocks])
        kept = np.flatnonzero(quoted[block_of(columns.keys)] & (shares.max(axis=0) >= MIN_SHARE))
        patterns = (kept + len(columns.mean)).astype(np.int32)
        return cls(measures, patterns, shares[:, kept].astype(np.float16))
