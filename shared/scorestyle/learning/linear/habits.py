"""What is usual for each class, to set a score beside. These are averages, and no score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.patterns import BLOCKS
from scorestyle.extraction.profile import Profile
from scorestyle.learning.linear.columns import MEASURES, Columns, Floats, measures


@dataclass(frozen=True, eq=False)
class Habits:
    """Each array has a row per class."""

    #: The median of each measure: a value that some score has, or NaN.
    measures: Floats
    #: The mean share of each known pattern.
    shares: NDArray[np.float16]
    #: The mean that each block adds to each class's margin.
    block_margins: NDArray[np.float32]

    @classmethod
    def survey(
        cls,
        profiles: Sequence[Profile],
        targets: NDArray[np.intp],
        columns: Columns,
        weights: NDArray[np.float16],
    ) -> "Habits":
        sizes = np.bincount(targets)
        values, shown = np.zeros((2, len(sizes), len(columns)))
        for row, target in zip(map(columns.row, profiles), targets, strict=True):
            values[target, row.columns] += row.values / sizes[target]
            shown[target, row.columns] += row.shown / sizes[target]

        measured = np.array([measures(profile) for profile in profiles])
        by_block = [values[:, block] @ weights[block] for block in columns.groups()[-len(BLOCKS) :]]
        return cls(
            np.array([_medians(measured[targets == target]) for target in range(len(sizes))]),
            shown[:, len(MEASURES) :].astype(np.float16),
            np.stack(by_block, axis=1).astype(np.float32),
        )


def _medians(values: Floats) -> Floats:
    """Return the lower median of each column's defined values."""
    defined = np.count_nonzero(~np.isnan(values), axis=0)
    return np.sort(values, axis=0)[(defined - 1) // 2, np.arange(values.shape[1])]
