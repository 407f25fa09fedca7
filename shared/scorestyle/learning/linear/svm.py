"""The fitted SVM: from a score's columns to a margin for each output."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scorestyle.extraction.profile import Profile
from scorestyle.learning.calibration import Matrix
from scorestyle.learning.linear.columns import Columns, Floats, Row, Singles

LARGEST_BYTE = 127


@dataclass(frozen=True, eq=False)
class LinearSvm:
    """A linear map. ``weights`` has a row per column, in multiples of that column's ``step``."""

    columns: Columns
    weights: np.ndarray
    steps: Singles
    #: What the weights give for the centre of the columns.
    origin: Floats
    intercept: Floats

    @classmethod
    def quantised(cls, columns: Columns, weights: Singles, intercept: Singles) -> "LinearSvm":
        """Keep each weight in a byte."""
        steps = np.maximum(abs(weights).max(axis=1) / LARGEST_BYTE, np.float32(1e-20))
        rounded = np.rint(weights / steps[:, None])
        origin = ((columns.centre * steps) @ rounded).astype(np.float64)
        return cls(columns, rounded.astype(np.int8), steps, origin, intercept.astype(np.float64))

    def margins_of(self, row: Row) -> Floats:
        """Return one score's margins."""
        values = (row.values * self.steps[row.columns]).astype(np.float32)
        sums = values @ self.weights.take(row.columns, axis=0).astype(np.float32)
        return (sums - self.origin) / row.length + self.intercept

    def margins(self, profiles: Sequence[Profile]) -> Matrix:
        """Return a row per score and a column per output."""
        margins = [self.margins_of(self.columns.row(profile)) for profile in profiles]
        return np.reshape(margins, (len(profiles), len(self.intercept)))

    def gains(self, row: Row, places: np.ndarray, mixture: Floats) -> Floats:
        """Return what a unit of some of the row's values adds to a mixture of the margins."""
        columns = row.columns[places]
        return self.weights[columns] @ mixture * self.steps[columns] / row.length
